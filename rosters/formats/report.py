"""The verdict on a file, as `firestep check --json` prints it and the API returns it."""

from typing import Any

from rosters.formats.roster_import import Imported
from warbands.rules import Problem, Sheet

_HOUSE_RULES = "checked under the file’s own pack “{}”, not the official rules alone"


def check_report(imported: Imported, sheet: Sheet) -> dict[str, Any]:
    def lines(problems: list[Problem]) -> list[dict[str, Any]]:
        source = sheet.catalogue.edition.source
        found = [(p.code, imported.lines.get(p.model or 0), p.message, source(p.cited)) for p in problems]
        # The models of one line with a `count` all have the same problems.
        return [_line(*each) for each in dict.fromkeys(found)]

    # A file can carry any prices that it likes, so a verdict under them must not pass for the book's.
    own_packs = [pack.name for pack in sheet.catalogue.edition.packs if pack.is_private]
    notes = [_line("house-rules", None, _HOUSE_RULES.format(name)) for name in own_packs]
    notes += lines(sheet.notes) + [_line(note.code, note.model, note.message) for note in imported.notes]
    return {"legal": sheet.legal, "cost": sheet.cost, "problems": lines(sheet.problems), "notes": notes}


def _line(code: str, model: int | None, message: str, source: str = "") -> dict[str, Any]:
    return {"code": code, "model": model, "message": message, "source": source}
