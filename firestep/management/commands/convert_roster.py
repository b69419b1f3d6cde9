from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.management import CommandError, CommandParser

from armoury.installed import current_registry
from armoury.registry import NotInstalledError
from firestep.management.base import FILE_HELP, SiteCommand
from rosters.formats.roster_export import roster_file
from rosters.formats.text_export import roster_markdown, roster_text
from warbands.comparison import compare
from warbands.edits import EditError
from warbands.moving import move, nearest_list
from warbands.rules import Sheet, evaluate

WRITERS: dict[str, Callable[[Sheet], str]] = {
    "json": partial(roster_file, carries_packs=True),
    "text": roster_text,
    "markdown": roster_markdown,
}


class Command(SiteCommand):
    help = "Prints a list in another form, or under other rules."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help=FILE_HELP)
        parser.add_argument("--to", type=str.lower, choices=WRITERS, default="json")
        parser.add_argument(
            "--ruleset", metavar="KEY", help="move it to this ruleset; add layers as KEY+LAYER"
        )

    def handle(self, *, file: str, to: str, ruleset: str | None, **options: Any) -> None:
        sheet = self.load_roster(file)
        try:
            sheet = self.moved(sheet, ruleset) if ruleset else sheet
        except (NotInstalledError, EditError) as error:
            raise CommandError(f"{file}: {error}") from None
        self.stdout.write(WRITERS[to](sheet), ending="")

    def moved(self, sheet: Sheet, path: str) -> Sheet:
        """The preview of the move goes to standard error, so that standard output stays one file."""
        registry = current_registry()
        edition = registry.edition_at(path)
        target = nearest_list(sheet.catalogue, edition)
        if target is None:
            raise NotInstalledError(f"{edition.name} has no list for {sheet.catalogue.list.faction}")
        moved = evaluate(target, move(sheet, target).document)
        comparison = compare(sheet, moved)
        lines = [f"{found.subject}: {detail}" for found in comparison.differences for detail in found.details]
        lines += [f"New problem: {line}" for line in comparison.new_problems]
        lines += [f"No longer a problem: {line}" for line in comparison.mended_problems]
        self.stderr.write("\n".join([*lines, f"Cost: {comparison.old_cost} → {comparison.new_cost}"]))
        return moved
