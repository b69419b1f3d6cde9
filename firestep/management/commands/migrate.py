from typing import Any

from django.core.management.commands import migrate

from firestep.startup import migrating, refuse_unsafe_database
from firestep.stopping import reporting_errors


class Command(migrate.Command):
    """Adds start-up's safeguards. `pre_migrate` is too late: connecting replaces a lost SQLite database."""

    def execute(self, *args: Any, **options: Any) -> None:
        if options["plan"] or options["check_unapplied"]:
            with reporting_errors():
                refuse_unsafe_database()
                super().execute(*args, **options)
        else:
            with reporting_errors(), migrating():
                super().execute(*args, **options)
