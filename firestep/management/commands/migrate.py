from typing import Any

from django.core.management.commands import migrate

from firestep.startup import migrating, refuse_unsafe_database
from firestep.stopping import reporting_errors


class Command(migrate.Command):
    """Adds start-up's safeguards. `pre_migrate` is too late: connecting replaces a lost SQLite database."""

    def execute(self, *args: Any, **options: Any) -> Any:
        with reporting_errors():
            if options["plan"] or options["check_unapplied"]:  # These change nothing.
                refuse_unsafe_database()
                return super().execute(*args, **options)
            with migrating():
                return super().execute(*args, **options)
