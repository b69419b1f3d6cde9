from typing import Any

from django.contrib.staticfiles.management.commands import runserver

from firestep.startup import refuse_unsafe_database
from firestep.stopping import reporting_errors


class Command(runserver.Command):
    """Django's own would connect, and so replace a lost SQLite database, before it loads wsgi.py."""

    def execute(self, *args: Any, **options: Any) -> None:
        with reporting_errors():
            refuse_unsafe_database()
        super().execute(*args, **options)
