"""What Firestep's management commands share."""

from typing import Any

from django.core.management import BaseCommand, CommandError

from armoury.installed import current_registry
from firestep.input_files import read_input
from firestep.startup import prepare_database
from firestep.stopping import reporting_errors
from importers.loading import read_warband
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_import import Imported
from warbands.rules import Sheet

FILE_HELP = "a list in any format that Firestep imports, or - for standard input"


class SiteCommand(BaseCommand):
    """Gets the database ready first, and turns a failure into one line and exit status 2."""

    prepares_database = True
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color"
    }  # fmt: skip

    def execute(self, *args: Any, **options: Any) -> None:
        with reporting_errors():
            if self.prepares_database:
                prepare_database()
            super().execute(*args, **options)

    def load_roster(self, name: str) -> Sheet:
        """Refuses a file that cannot be read, and prints the importer's notes on one that can."""
        try:
            imported = read_roster(name)
        except UnreadableError as error:
            raise CommandError(f"{name}: {error}") from None
        for note in imported.notes:
            self.stderr.write(f"note: {model_prefix(note.model)}{note.message}")
        return imported.sheet


def read_roster(name: str) -> Imported:
    return read_warband(read_input(name), current_registry())


def model_prefix(index: int | None) -> str:
    return "" if index is None else f"model {index + 1}: "
