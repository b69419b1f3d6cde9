"""Two or three warbands in columns, with a row for each thing that they can be compared by.

Entries and kit are matched by name, since their keys differ between factions and editions.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_

from armoury.names import fold
from armoury.schema.battle import Target
from warbands.careers import mark_name
from warbands.combat.fighters import typical_fighter
from warbands.combat.firepower import MOST_WEAPONS, Firepower, firepower_of
from warbands.edits.titles import tallied
from warbands.rules import Sheet, SheetModel
from warbands.rules.options import choice_text

MOST_COLUMNS = 3


@dataclass(frozen=True)
class Build:
    """A model without its own name and photo, which change nothing in play."""

    entry: str
    # Its bought kit, skills and injuries.
    parts: tuple[str, ...]
    price: str

    @property
    def likeness(self) -> tuple[str, tuple[str, ...], str]:
        return fold(self.entry), tuple(sorted(map(fold, self.parts))), self.price


@dataclass(frozen=True)
class Line:
    """Some models of one build."""

    build: Build
    count: int
    # The parts that another warband's models of this entry lack.
    distinctive: frozenset[str] = frozenset()


@dataclass(frozen=True)
class ModelRow:
    # It is empty in the row that gathers the entries which only one of the warbands has.
    entry: str
    cells: list[list[Line]]


@dataclass(frozen=True)
class ModelComparison:
    differing: list[ModelRow]
    same: list[Line]

    @property
    def same_count(self) -> int:
        return sum(line.count for line in self.same)


@dataclass(frozen=True)
class ListRow:
    title: str
    cells: list[list[str]]


@dataclass(frozen=True)
class OddsCell:
    firepower: Firepower | None
    # Why it has no figure.
    reason: str = ""
    is_best: bool = False


def compare_models(sheets: Sequence[Sheet]) -> ModelComparison:
    """Compare the Forces. Benched models are left out, as they are from the cost."""
    forces = _forces(sheets)
    same = reduce(and_, forces)
    by_entry: defaultdict[str, list[Counter[Build]]] = defaultdict(lambda: [Counter() for _ in sheets])
    for column, force in enumerate(forces):
        for build, count in force.items():
            by_entry[fold(build.entry)][column][build] = count

    rows, unmatched = [], ModelRow("", [[] for _ in sheets])
    for columns in by_entry.values():
        cells = _differing_lines(columns, same)
        if sum(map(bool, columns)) == 1:
            for cell, lines in zip(unmatched.cells, cells, strict=True):
                cell.extend(lines)
        elif lines := [line for cell in cells for line in cell]:
            rows.append(ModelRow(lines[0].build.entry, cells))
    if any(unmatched.cells):
        rows.append(unmatched)
    return ModelComparison(rows, [Line(build, count) for build, count in same.items()])


def _forces(sheets: Sequence[Sheet]) -> list[Counter[Build]]:
    """How many models of each build each Force has. The first spelling of a build stands for the others."""
    builds = [[_build_of(sheet, model) for model in _sorted_force(sheet)] for sheet in sheets]
    first = {build.likeness: build for force in reversed(builds) for build in reversed(force)}
    return [Counter(first[build.likeness] for build in force) for force in builds]


def _sorted_force(sheet: Sheet) -> list[SheetModel]:
    groups = sheet.catalogue.edition.ruleset.groups
    return sorted(sheet.force, key=lambda model: groups.index(sheet.group_of(model)))


def _build_of(sheet: Sheet, model: SheetModel) -> Build:
    edition = sheet.catalogue.edition
    parts = list(tallied(piece.offer.item.title for piece in model.bought))
    if rules := edition.campaign:
        marks = (*model.career.skills, *model.career.injuries)
        parts += [mark_name(rules, mark) for mark in marks if not mark.healed]
    return Build(model.entry.name, tuple(parts), edition.short_price(model.cost))


def _differing_lines(columns: list[Counter[Build]], same: Counter[Build]) -> list[list[Line]]:
    """The models of one entry that are left in each warband once those common to all are taken out."""
    left = [builds - same for builds in columns]
    parts = [{fold(part) for build in builds for part in build.parts} for builds in left if builds]
    shared = set.intersection(*parts) if parts else set()
    return [
        [
            Line(build, count, frozenset(part for part in build.parts if fold(part) not in shared))
            for build, count in builds.items()
        ]
        for builds in left
    ]


def compare_lists(sheets: Sequence[Sheet]) -> list[ListRow]:
    """Whatever differs apart from the Forces."""
    described = [_lists_of(sheet) for sheet in sheets]
    rows = [ListRow(title, [each[title] for each in described]) for title in described[0]]
    return [row for row in rows if any(cell != row.cells[0] for cell in row.cells)]


def _lists_of(sheet: Sheet) -> dict[str, list[str]]:
    catalogue = sheet.catalogue
    return {
        "List": [catalogue.list.name],
        "Rules": [catalogue.edition.name],
        "Options": sorted(choice_text(catalogue, choice) for choice in sheet.document.choices),
        "Bench": list(tallied(sorted(model.entry.name for model in sheet.all_models if model.is_benched))),
        "Arsenal": list(tallied(sorted(stored.offer.item.title for stored in sheet.arsenal))),
    }


def targets_for(sheets: Sequence[Sheet]) -> dict[str, str]:
    """The name of each target that any of these warbands' rules has, by key."""
    return {target.key: target.name for sheet in sheets for target in _targets_of(sheet)}


def _targets_of(sheet: Sheet) -> tuple[Target, ...]:
    figures = sheet.catalogue.edition.ruleset.battle
    return figures.targets if figures else ()


def compare_odds(sheets: Sequence[Sheet], target: str) -> dict[str, list[OddsCell]]:
    """A row for each kind of attack."""
    columns = [_odds_column(sheet, target) for sheet in sheets]
    battles = [sheet.catalogue.edition.ruleset.battle for sheet in sheets]
    rows = {}
    for kind in dict.fromkeys(kind.name for battle in battles if battle for kind in battle.attacks):
        found = [by_kind.get(kind) for by_kind, _ in columns]
        figures = {each.figure for each in found if each}
        best = max(figures) if len(figures) > 1 else None
        rows[kind] = [
            OddsCell(each, reason, is_best=each is not None and each.figure == best)
            for each, (_, reason) in zip(found, columns, strict=True)
        ]
    return rows


def _odds_column(sheet: Sheet, target: str) -> tuple[dict[str, Firepower], str]:
    """Its figures by kind of attack, or else why it has none."""
    if target not in targets_for([sheet]):
        return {}, "Its rules have no such target" if _targets_of(sheet) else "No odds for this game"
    by_kind = firepower_of(sheet, typical_fighter(sheet.catalogue.edition, target))
    return (by_kind, "") if by_kind else ({}, f"Over {MOST_WEAPONS} weapons to work out")
