"""A warband as text to paste into a chat."""

import re
from collections.abc import Callable, Iterator

from warbands.blocks import grouped, list_line, totals_line, verdict
from warbands.careers import career_remarks, mark_name, standing_of, stored_names
from warbands.comparison import problem_lines
from warbands.edits import title_of
from warbands.rules import Sheet, SheetModel, costs

_MARKDOWN_SIGNS = re.compile(r"[\\`*_~|<>\[\]#&]")


def roster_text(sheet: Sheet) -> str:
    return "\n".join(_lines(sheet, plain=str, strong=str)) + "\n"


def roster_markdown(sheet: Sheet) -> str:
    def plain(text: str) -> str:
        return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text)

    # Two spaces end a line in Markdown without ending its paragraph.
    lines = _lines(sheet, plain, strong=lambda text: f"**{plain(text)}**")
    return "\n".join(f"{line}  " if line and not line.startswith("- ") else line for line in lines) + "\n"


def _lines(sheet: Sheet, plain: Callable[[str], str], strong: Callable[[str], str]) -> Iterator[str]:
    yield strong(sheet.name)
    yield plain(list_line(sheet))
    yield f"{totals_line(sheet)} · {verdict(sheet)}"
    if standing := standing_of(sheet):
        patron = [f"Patron: {standing.patron}"] if standing.patron else []
        yield " · ".join([*patron, f"Strongbox: {standing.purse}", f"Victory Points: {standing.points}"])
        yield from [f"Discoveries: {plain('; '.join(standing.discoveries))}"] if standing.discoveries else ()
    if sheet.arsenal:
        yield f"Arsenal: {plain(', '.join(stored_names(sheet)))}"
    yield from (f"Note: {plain(line)}" for line in sheet.document.notes.splitlines() if line)
    for heading, stacks in grouped(sheet).items():
        if stacks:
            yield from ("", strong(heading))
        for stack in stacks:
            yield f"- {strong(title_of(stack))}{plain(_particulars(sheet, stack))}"
            yield from (f"  {plain(line)}" for line in _marks(sheet, stack[0]))
            yield from (f"  Note: {plain(line)}" for line in stack[0].model.notes.splitlines() if line)
    if sheet.problems:
        yield from (
            "",
            strong("Problems"),
            *(f"- {plain(line)}" for line in problem_lines(sheet, sheet.problems)),
        )


def _marks(sheet: Sheet, model: SheetModel) -> Iterator[str]:
    rules = sheet.catalogue.edition.campaign
    for label, marks in (("Skills", model.career.skills), ("Injuries", model.career.injuries)):
        if marks and rules:
            yield f"{label}: {'; '.join(mark_name(rules, mark) for mark in marks)}"


def _particulars(sheet: Sheet, stack: list[SheetModel]) -> str:
    model = stack[0]
    remarks = [
        model.entry.name if model.model.name else "",
        f"Fireteam {model.model.fireteam}" if model.model.fireteam else "",
        *career_remarks(model),
        sheet.catalogue.edition.price_text(costs.total(member.cost for member in stack)),
    ]
    kit = ", ".join(piece.name for piece in model.loadout.bought)
    return f" ({', '.join(filter(None, remarks))})" + (f": {kit}" if kit else "")
