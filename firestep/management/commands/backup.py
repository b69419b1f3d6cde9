from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from firestep.backups.archive import explaining_failure
from firestep.backups.saving import save
from firestep.management.base import SiteCommand


class Command(SiteCommand):
    help = "Writes the whole site to one file, even while it runs."
    prepares_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="the zip to write")

    def handle(self, *, file: Path, **options: Any) -> None:
        with explaining_failure(f"back up to {file}"):
            manifest = save(file)
        self.stdout.write(
            f"Backed up {manifest.size} to {file}. It holds the secret key, so keep it private."
        )
