"""Cutting a starter down to its budget."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from armoury.schema.base import Cost
from warbands import edits
from warbands.fitting.search import Search, wrongness
from warbands.rules import Sheet, SheetModel
from warbands.rules.loadout import Piece

# Spare kit goes before a warband is cut to fewer models than this.
_FEW_MODELS = 5


class Cut(NamedTuple):
    saving: int
    edit: Callable[..., edits.Change]
    arguments: tuple[int, ...]


def trimmed(search: Search, sheet: Sheet, leader_id: int) -> Sheet:
    while currency := next((key for key, amount in reversed(sheet.left.items()) if amount < 0), None):
        present, left = wrongness(sheet), sheet.left[currency]
        cuts = (cut for cut in _cuts(sheet, currency, leader_id) if cut.saving > 0)
        results = (search.attempt(cut.edit, sheet, *cut.arguments) for cut in cuts)
        allowed = (each for each in results if each and wrongness(each) <= present)
        if not (cheaper := next((each for each in allowed if each.left[currency] > left), None)):
            break
        sheet = cheaper
    return sheet


def _cuts(sheet: Sheet, currency: str, leader_id: int) -> Iterator[Cut]:
    """From those that harm the warband least to those that harm it most."""
    over = -sheet.left[currency]

    def amount(cost: Cost) -> int:
        return cost.get(currency, 0)

    def closest_first(cuts: list[Cut]) -> list[Cut]:
        """The smallest cut that is enough or, if none is, the largest."""
        return sorted(cuts, key=lambda cut: (cut.saving < over, abs(cut.saving - over)))

    models, spares, essentials = [], list[Cut](), list[Cut]()
    for stack in reversed(sheet.stacks):
        last = stack[-1]
        if last.id != leader_id:
            models.append(Cut(amount(last.cost), edits.remove_member, (last.id,)))
        for copy, piece in last.copies:
            cut = Cut(amount(piece.cost) * len(stack), edits.drop, (last.id, copy.id))
            (essentials if _is_essential(last, piece) else spares).append(cut)
    if len(sheet.models) > _FEW_MODELS:
        small = [cut for cut in spares if over <= cut.saving <= min(each.saving for each in models)]
        yield from closest_first(small + models)
    else:
        # One dear model is a smaller loss than all the kit of the others.
        is_kit_enough = sum(cut.saving for cut in spares) >= 2 * over or len(sheet.models) <= 2
        yield from [] if is_kit_enough else closest_first(models)
    for cuts in (spares, models, essentials):
        yield from closest_first(cuts)


def _is_essential(model: SheetModel, piece: Piece) -> bool:
    """Its dearest weapon of a category, or all that it has bought."""
    rivals = [each for each in model.pieces if each.range and each.offer.category == piece.offer.category]
    dearest = max(rivals, key=lambda each: sum(each.cost.values()), default=None)
    return piece is dearest or len(model.bought) == 1
