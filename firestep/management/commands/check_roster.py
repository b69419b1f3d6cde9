import json
import sys
from typing import Any

from django.core.management import CommandParser

from firestep.management.base import FILE_HELP, SiteCommand, model_prefix, read_roster
from rosters.formats.decode import UnreadableError
from rosters.formats.report import check_report
from warbands.rules import Sheet
from warbands.rules.unread import verdict_word

LEGAL, ILLEGAL, UNREADABLE = 0, 1, 2


class Command(SiteCommand):
    help = (
        "Prices and validates lists. Exit status: 0 all legal, 1 some list illegal, 2 some file unreadable."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", metavar="FILE", nargs="+", help=FILE_HELP)
        parser.add_argument("--json", action="store_true", help="print one JSON object per file")

    def handle(self, *, files: list[str], **options: Any) -> None:
        if status := max(self.check_file(name, as_json=options["json"]) for name in files):
            sys.exit(status)

    def check_file(self, name: str, *, as_json: bool) -> int:
        try:
            imported = read_roster(name)
        except UnreadableError as error:
            refusal = {"file": name, "error": str(error)}
            self.stdout.write(json.dumps(refusal) if as_json else f"{name}: unreadable: {error}")
            return UNREADABLE
        sheet = imported.sheet
        report = {"file": name} | check_report(imported, sheet)
        self.stdout.write(json.dumps(report) if as_json else _as_text(report, sheet))
        return LEGAL if sheet.legal else ILLEGAL


def _as_text(report: dict[str, Any], sheet: Sheet) -> str:
    currencies = sheet.catalogue.edition.ruleset.currencies
    cost = ", ".join(currency.amount(sheet.cost[currency.key]) for currency in currencies)
    lines = [f"{report['file']}: {verdict_word(sheet).lower()}, {cost} ({sheet.catalogue.list.name})"]
    for mark, key in (("-", "problems"), ("note:", "notes")):
        for found in report[key]:
            source = f" ({found['source']})" if found["source"] else ""
            lines.append(f"  {mark} {model_prefix(found['model'])}{found['message']}{source}")
    return "\n".join(lines)
