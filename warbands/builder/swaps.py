"""Finding what a model would have to give up to take an item."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from armoury.catalogue import Offer
from warbands import edits
from warbands.builder.trials import Trial, try_out
from warbands.rules import Problem, Sheet, SheetModel
from warbands.rules.loadout import Loadout, Piece, plain_piece
from warbands.rules.model_checks import in_the_way_of

# These are about the whole warband, so they say nothing of whether an item fits its bearer.
SUPPLY_PROBLEMS = frozenset({"over-budget", "limit"})
# A model may carry far more than the rules allow, and the ways to unload it grow exponentially.
_MOST_GIVEN_UP = 3
_MOST_CANDIDATES = 14


def try_purchase(sheet: Sheet, model: SheetModel, offer: Offer, replaced: Sequence[Piece] = ()) -> Trial:
    copies = [model.copy_id(piece) or 0 for piece in replaced]
    return try_out(sheet, edits.buy(sheet, model.id, offer.key, *copies), purchase=offer)


def best_purchase(sheet: Sheet, model: SheetModel, offer: Offer) -> tuple[Sequence[Piece], Trial]:
    """What to give up for the offer, which is often nothing, and the trial of that purchase.

    Kit of the same kind goes first. Other kit, such as a shield, goes only if that makes the item fit.
    """
    alike = _alike_in_the_way(model.loadout, offer)
    trial = try_purchase(sheet, model, offer, alike)
    for others in _blamed_sets(model, trial):
        replaced = [*alike, *others]
        if _leaves_room(model.loadout, offer, replaced):
            swap = try_purchase(sheet, model, offer, replaced)
            if not _misfits(swap):
                return replaced, swap
    return alike, trial


def _misfits(trial: Trial) -> list[Problem]:
    return [problem for problem in trial.breaks if problem.code not in SUPPLY_PROBLEMS]


def _blamed_sets(model: SheetModel, trial: Trial) -> Iterator[tuple[Piece, ...]]:
    """Sets of carried kit that hold a culprit of every problem, the smallest first."""
    if not (culprits := [set(problem.culprits) for problem in _misfits(trial)]):
        return
    blamed = [
        (copy.id, piece)
        for copy, piece in zip(model.model.kit, model.loadout.bought, strict=True)
        if any(copy.id in ids for ids in culprits)
    ]
    sets = (each for size in range(1, _MOST_GIVEN_UP + 1) for each in combinations(blamed[::-1], size))
    for each in islice(sets, _MOST_CANDIDATES):
        if all(any(copy_id in ids for copy_id, _ in each) for ids in culprits):
            yield tuple(piece for _, piece in reversed(each))


def _alike_in_the_way(loadout: Loadout, offer: Offer) -> list[Piece]:
    """One item of the same kind that is in the way, or else all of them."""
    # By key: an offer that editions share has the category of whichever made it.
    alike = [piece for piece in loadout.bought if piece.offer.category.key == offer.category.key]
    blockers = _blockers(loadout, offer, ()) if alike else []
    rivals = [piece for piece in alike if piece in blockers]
    for replaced in [[piece] for piece in reversed(rivals)] + ([rivals] if len(rivals) > 1 else []):
        if _leaves_room(loadout, offer, replaced):
            return replaced
    return []


def _leaves_room(loadout: Loadout, offer: Offer, replaced: Sequence[Piece]) -> bool:
    """The rules' own count of hands and slots. It is much quicker than a trial, and rules most swaps out."""
    return not _blockers(loadout, offer, replaced)


def _blockers(loadout: Loadout, offer: Offer, replaced: Sequence[Piece]) -> list[Piece]:
    kept = [
        piece
        for piece in loadout.pieces
        if piece not in replaced and not (piece.is_fixed and piece.name in offer.line.replaces)
    ]
    return in_the_way_of(plain_piece(offer, len(loadout.bought)), loadout, kept)
