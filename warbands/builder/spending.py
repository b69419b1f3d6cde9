"""The "Spend the rest" panel: recruits and kit that are legal and affordable, the best suited first."""

from collections import Counter
from math import inf
from typing import Any, NamedTuple

from warbands.builder import picker
from warbands.builder.picker import Row
from warbands.builder.recruiting import recruit_rows
from warbands.combat.fighters import typical_fighter
from warbands.edits.titles import title_of
from warbands.rules import Sheet, SheetModel
from warbands.suitability import suitability

# The whole armoury is tried on each model, so the panel looks at this many and links to the others.
_MOST_MODELS = 16
_MOST_ROWS = 4
_MOST_OF_A_CATEGORY = 2
# What a weapon that never fails would gain in suitability.
_FOR_ODDS = 2
# A swap must gain more than this to be suggested, since the player chose what it replaces.
_FOR_A_SWAP = 1


class Buyer(NamedTuple):
    model_id: int
    title: str
    size: int
    suggestions: list[Row]
    # How many items it can afford, or 0 if it was not looked at.
    total: int


def spend_panel(sheet: Sheet) -> dict[str, Any]:
    recruits = [row for rows in recruit_rows(sheet).values() for row in rows if not row.barred]
    edition = sheet.catalogue.edition
    target = typical_fighter(edition, "") if edition.ruleset.battle else None
    buyers = []
    for stack in sheet.stacks[:_MOST_MODELS]:
        if rows := picker.affordable_rows(sheet, stack[0], target):
            buyers.append(Buyer(stack[0].id, title_of(stack), len(stack), _best(stack[0], rows), len(rows)))
    buyers += [
        Buyer(stack[0].id, title_of(stack), len(stack), [], 0) for stack in sheet.stacks[_MOST_MODELS:]
    ]
    return {"affordable_recruits": recruits, "buyers": buyers}


def _best(model: SheetModel, rows: list[Row]) -> list[Row]:
    """A few of each category, and no poor buys."""
    scores = {row.key: _score(model, row) for row in rows}
    offers, shown, best = model.loadout.catalogue.offers, Counter[str](), []
    for row in sorted(rows, key=lambda row: -scores[row.key]):
        category = offers[row.key].category.key
        shown[category] += 1
        if scores[row.key] >= 0 and shown[category] <= _MOST_OF_A_CATEGORY:
            best.append(row)
    return best[:_MOST_ROWS]


def _score(model: SheetModel, row: Row) -> float:
    """A swap scores by how much better the new item suits the model than what it replaces."""
    offers, replaced = model.loadout.catalogue.offers, row.buy.split()[1:]
    if not replaced:
        return suitability(model.loadout, offers[row.key]) + _FOR_ODDS * max(row.chance, 0)
    kept = Counter(piece.offer.key for piece in model.bought) - Counter(replaced)
    without = model.loadout.with_kit(tuple(kept.elements()))
    lost = [piece.offer for piece in model.bought if piece.offer.key in replaced]
    if any(old.category.key != offers[row.key].category.key for old in lost):
        return -inf  # a shield is no replacement for a gun
    gain = suitability(without, offers[row.key]) - sum(max(suitability(without, old), 0) for old in lost)
    return gain - _FOR_A_SWAP
