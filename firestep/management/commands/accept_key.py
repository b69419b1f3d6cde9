from typing import Any

from firestep.management.base import SiteCommand
from firestep.startup import prepare_database


class Command(SiteCommand):
    help = "Goes on with a new secret key, though it signs everyone out."
    prepares_database = False

    def handle(self, **options: Any) -> None:
        prepare_database(accepts_another_key=True)
        self.stdout.write(
            "The site now uses this key. Players come back by their recovery links, or by signing in."
        )
