from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from armoury.installed import current_registry
from armoury.packs.source import PackError
from armoury.schema.ruleset import Listing
from firestep.management.base import SiteCommand
from rosters.packs.adding import add_for_everyone
from rosters.packs.files import files_at


class Command(SiteCommand):
    help = "Manages this site's packs."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="install a pack or an Army Forge army book, for everyone")
        add.add_argument("file", metavar="FILE", help="a TOML file, a folder or zip of them, or an army book")

    def handle(self, *, file: str, **options: Any) -> None:
        registry = current_registry()
        try:
            pack = add_for_everyone(files_at(Path(file), registry), registry)
        except OSError as error:
            raise CommandError(f"{file}: cannot read the file: {error.strerror}") from None
        except PackError as error:
            raise CommandError(f"{file}: {error}") from None
        added = Listing.model_validate(pack.header)
        self.stdout.write(
            f"Installed {added.name} for {added.game}, as {added.key}, version {added.version}."
        )
        for warning in added.warnings:
            self.stderr.write(f"Warning: {warning}")
