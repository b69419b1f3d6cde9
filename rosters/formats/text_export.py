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
from warbands.edits.titles import name_of, shared_name
from warbands.rules import Sheet, SheetModel, costs
from warbands.stat_blocks import list_line, totals_line, verdict

_MARKDOWN_SIGNS = re.compile(r"[\\`*_~|<>\[\]#&]")
_LOOKS_COUNTED = re.compile(r"\d+ × ")

Style = Callable[[str], str]


def roster_text(sheet: Sheet) -> str:
    return "".join(f"{line}\n" for passage in _passages(sheet, plain=str, strong=str) for line in passage)


def roster_markdown(sheet: Sheet) -> str:
    # Two spaces end a line in Markdown without ending its paragraph.
    return "".join(
        f"{line}  \n" if line else "\n" for passage in markdown_passages(sheet) for line in passage
    )


def markdown_passages(sheet: Sheet) -> Iterator[list[str]]:
    return _passages(sheet, escape_markdown, strong=lambda text: f"**{escape_markdown(text)}**")


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text)


def _passages(sheet: Sheet, plain: Style, strong: Style) -> Iterator[list[str]]:
    """The lines that belong together: the heading, then each model with its details, then the problems."""
    writer = LineWriter(sheet)
    yield [strong(sheet.name), *map(plain, _heading(sheet, writer))]
    runs = [(group.name, list(run)) for group, run in groupby(sheet.models, sheet.group_of)]
    # Headings would change the order of a roster file that mixes its groups.
    is_grouped = len(runs) == len(dict(runs))
    for heading, models in runs if is_grouped else [("", sheet.models)]:
        opening = ["", strong(heading)] if heading else [""]
        for same, line in _alike(writer, models):
            name = name_of(same)
            title = f"{len(same)} × {name}" if len(same) > 1 or _LOOKS_COUNTED.match(name) else name
            model = same[0].model
            details = (*_members(same), *_marks(sheet, writer.career_of(model)), *_notes(model.notes))
            yield [
                *opening,
                f"- {strong(title)}{plain(_particulars(sheet, same, line))}",
                *(f"  {plain(text)}" for text in details),
            ]
            opening = []
    if sheet.problems:
        problems = problem_lines(sheet, sheet.problems)
        yield ["", strong("Problems"), *(f"- {plain(line)}" for line in problems)]


def _heading(sheet: Sheet, writer: LineWriter) -> Iterator[str]:
    yield list_line(sheet)
    yield f"{totals_line(sheet)} · {verdict(sheet)}"
    if sheet.document.player_name:
        yield f"Player: {sheet.document.player_name}"
    yield from _campaign(sheet)
    if sheet.arsenal:
        stored = [writer.stored(each.copy) for each in sheet.arsenal]
        yield f"{sheet.words.arsenal.capitalize()}: {_kit(sheet, stored)}"
    yield from _notes(sheet.document.notes)
    yield from (f"Not read: {line}" for line in sheet.document.unread)


def _alike(writer: LineWriter, models: list[SheetModel]) -> list[tuple[list[SheetModel], dict[str, Any]]]:
    """The neighbours that share a line of text, with what that line says."""
    runs: list[tuple[list[SheetModel], dict[str, Any]]] = []
    for model in models:
        line = _without_ids(writer.model(model.model))
        if runs and runs[-1][1] == line and _may_share_a_line(runs[-1][0][-1], model):
            runs[-1][0].append(model)
        else:
            runs.append(([model], line))
    return runs


def _may_share_a_line(first: SheetModel, second: SheetModel) -> bool:
    """Named members are read back one by one, each with an equal part of the line's price."""
    is_stacked = first.model.stack is not None and first.model.stack == second.model.stack
    return first.model.name == second.model.name or (is_stacked and first.cost == second.cost)


def _members(models: list[SheetModel]) -> list[str]:
    if shared_name(models):
        return []
    names = enumerate((each.model.name for each in models), start=1)
    return [f"Member {place}: {name}" for place, name in names if name]


def _without_ids(line: dict[str, Any]) -> dict[str, Any]:
    """Only what the text shows after a name, so that models that read alike share a line."""
    hidden = ("id", "paid", "photo")
    kit = [
        {k: v for k, v in item.items() if k not in hidden} if isinstance(item, dict) else {"name": item}
        for item in line.get("kit", ())
    ]
    return {key: value for key, value in line.items() if key not in (*hidden, "name")} | {"kit": kit}


def _notes(notes: str) -> list[str]:
    return [f"Note: {line}".rstrip() for line in notes.splitlines()]


def _campaign(sheet: Sheet) -> Iterator[str]:
    if (standing := standing_of(sheet)) is None:
        return
    parts = [
        *(fact.line for fact in standing.headings),
        f"Strongbox: {standing.purse}",
        f"Victory Points: {standing.points}",
        *(fact.line for fact in standing.facts if fact.kind != "heading"),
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
            "unsold" if line.get("unsold") else "",
            sheet.catalogue.edition.price_text(cost) if cost else "",
        ]
        return f"{line['name']} [{'; '.join(filter(None, remarks))}]" if any(remarks) else str(line["name"])

    return kit_joint(sheet.catalogue.edition).join(
        line if isinstance(line, str) else worded(line) for line in lines
    )


def _particulars(sheet: Sheet, models: list[SheetModel], line: dict[str, Any]) -> str:
    model = models[0]
    remarks = [
        model.entry.name if shared_name(models) else "",
        f"{sheet.catalogue.edition.ruleset.team_name} {model.model.team}" if model.model.team else "",
        *career_remarks(model),
        sheet.catalogue.edition.price_text(costs.total(member.cost for member in models)),
    ]
    kit = _kit(
        sheet, [*line["kit"], *(sheet.catalogue.offer(key).item.name for key in line.get("unresolved", ()))]
    )
    return f" ({', '.join(filter(None, remarks))})" + (f": {kit}" if kit else "")
