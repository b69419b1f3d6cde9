"""The verdict on a file, as `firestep check --json` prints it and the API returns it."""

from typing import Any

from rosters.formats.roster_import import Imported
from warbands.rules import Problem, Sheet


def check_report(imported: Imported, sheet: Sheet) -> dict[str, Any]:
    def lines(problems: list[Problem]) -> list[dict[str, Any]]:
        found = [
            {
                "code": problem.code,
                "model": imported.lines.get(problem.model or 0),
                "message": problem.message,
                "source": sheet.catalogue.edition.source(problem.cited),
            }
            for problem in problems
        ]
        # The models of one line with a `count` all have the same problems.
        return list({tuple(line.values()): line for line in found}.values())

    unread = [
        {"code": note.code, "model": note.model, "message": note.message, "source": ""}
        for note in imported.notes
    ]
    # A file can carry any prices that it likes, so a verdict under them must not pass for the book's.
    house_rules = [
        {
            "code": "house-rules",
            "model": None,
            "message": f"checked under the file’s own pack “{pack.name}”, not the official rules alone",
            "source": "",
        }
        for pack in sheet.catalogue.edition.packs
        if pack.is_private
    ]
    return {
        "legal": sheet.legal,
        "cost": sheet.cost,
        "problems": lines(sheet.problems),
        "notes": house_rules + lines(sheet.notes) + unread,
    }
