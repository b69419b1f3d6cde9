"""A warband as text to paste into a chat. `importers/formats/text/firestep.py` reads it back."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from armoury.edition import Edition
from armoury.schema.base import Cost
from rosters.formats.line_export import LineWriter
from warbands.careers import career_remarks, mark_name, standing_of
from warbands.comparison import problem_lines
from warbands.document import Career
from warbands.rules import Sheet, SheetModel, costs
from warbands.stat_blocks import list_line, totals_line, verdict

_MARKDOWN_SIGNS = re.compile(r"[\\`*_~|<>\[\]#&]")
_LOOKS_COUNTED = re.compile(r"\d+ × ")

Style = Callable[[str], str]


def roster_text(sheet: Sheet) -> str:
    return "\n".join(_lines(sheet, plain=str, strong=str)) + "\n"


def roster_markdown(sheet: Sheet) -> str:
    def plain(text: str) -> str:
        return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text)

    # Two spaces end a line in Markdown without ending its paragraph.
    lines = _lines(sheet, plain, strong=lambda text: f"**{plain(text)}**")
    return "\n".join(f"{line}  " if line else line for line in lines) + "\n"


def _lines(sheet: Sheet, plain: Style, strong: Style) -> Iterator[str]:
    writer = LineWriter(sheet)
    yield strong(sheet.name)
    yield plain(list_line(sheet))
    yield f"{totals_line(sheet)} · {verdict(sheet)}"
    yield from map(plain, _campaign(sheet))
    if sheet.arsenal:
        yield plain(f"Arsenal: {_kit(sheet, [writer.stored(stored.copy) for stored in sheet.arsenal])}")
    yield from map(plain, _notes(sheet.document.notes))
    yield from (plain(f"Not read: {line}") for line in sheet.document.unread)
    runs = [(group.name, list(run)) for group, run in groupby(sheet.models, sheet.group_of)]
    # Headings would change the order of a roster file that mixes its groups.
    is_grouped = len(runs) == len(dict(runs))
    for heading, models in runs if is_grouped else [("", sheet.models)]:
        yield from ("", strong(heading)) if heading else ("",)
        for line, run in groupby(models, lambda model: _without_ids(writer.model(model.model))):
            same = list(run)
            is_counted = len(same) > 1 or _LOOKS_COUNTED.match(same[0].name)
            title = f"{len(same)} × {same[0].name}" if is_counted else same[0].name
            yield f"- {strong(title)}{plain(_particulars(sheet, same, line))}"
            details = (*_marks(sheet, writer.career_of(same[0].model)), *_notes(same[0].model.notes))
            yield from (f"  {plain(text)}" for text in details)
    if sheet.problems:
        yield from ("", strong("Problems"))
        yield from (f"- {plain(line)}" for line in problem_lines(sheet, sheet.problems))


def _without_ids(line: dict[str, Any]) -> dict[str, Any]:
    """Only what the text shows, so that models that read alike share a line."""
    hidden = ("id", "paid", "photo")
    kit = [
        {k: v for k, v in item.items() if k not in hidden} if isinstance(item, dict) else {"name": item}
        for item in line.get("kit", ())
    ]
    return {key: value for key, value in line.items() if key not in hidden} | {"kit": kit}


def _notes(notes: str) -> list[str]:
    return [f"Note: {line}".rstrip() for line in notes.splitlines()]


def _campaign(sheet: Sheet) -> Iterator[str]:
    if (standing := standing_of(sheet)) is None:
        return
    parts = [
        f"Patron: {standing.patron}" if standing.patron else "",
        f"Strongbox: {standing.purse}",
        f"Victory Points: {standing.points}",
        f"Failed Promotion Dice: {standing.failed_promotions}" if standing.failed_promotions else "",
    ]
    yield " · ".join(filter(None, parts))
    if standing.discoveries:
        yield f"Discoveries: {'; '.join(standing.discoveries)}"


def _marks(sheet: Sheet, career: Career) -> Iterator[str]:
    rules = sheet.catalogue.edition.campaign
    for label, marks in (("Skills", career.skills), ("Injuries", career.injuries)):
        if marks and rules:
            names = (mark_name(rules, mark) + " (granted)" * bool(mark.granted) for mark in marks)
            yield f"{label}: {'; '.join(names)}"


def kit_joint(edition: Edition) -> str:
    """The name of a unit's upgrade is often a list itself."""
    return "; " if edition.ruleset.units else ", "


def _kit(sheet: Sheet, lines: list[str | dict[str, Any]]) -> str:
    def worded(line: dict[str, Any]) -> str:
        cost: Cost | None = line.get("cost")
        remarks = [
            f"from {line['from']}" if "from" in line else "",
            "found" if line.get("found") else "",
            sheet.catalogue.edition.price_text(cost) if cost else "",
        ]
        return f"{line['name']} [{'; '.join(filter(None, remarks))}]" if any(remarks) else str(line["name"])

    return kit_joint(sheet.catalogue.edition).join(
        line if isinstance(line, str) else worded(line) for line in lines
    )


def _particulars(sheet: Sheet, models: list[SheetModel], line: dict[str, Any]) -> str:
    model = models[0]
    remarks = [
        model.entry.name if model.model.name else "",
        f"{sheet.catalogue.edition.ruleset.team_name} {model.model.team}" if model.model.team else "",
        *career_remarks(model),
        sheet.catalogue.edition.price_text(costs.total(member.cost for member in models)),
    ]
    kit = _kit(
        sheet, [*line["kit"], *(sheet.catalogue.offer(key).item.name for key in line.get("unresolved", ()))]
    )
    return f" ({', '.join(filter(None, remarks))})" + (f": {kit}" if kit else "")
