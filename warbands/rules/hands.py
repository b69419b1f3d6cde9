"""The one place where hands are counted."""

from collections.abc import Sequence
from typing import NamedTuple

from armoury.schema.effects import HandPool
from warbands.rules.loadout import Loadout, Piece


class HandsInUse(NamedTuple):
    pool: HandPool
    used: int
    pieces: tuple[Piece, ...]
    # Why the count is higher than a player might expect.
    remarks: tuple[str, ...]


def count_hands(loadout: Loadout) -> list[HandsInUse]:
    return [_count(pool, loadout, loadout.pieces) for pool in _pools(loadout, loadout.pieces)]


def count_hands_for(newcomer: Piece, loadout: Loadout, kept: Sequence[Piece]) -> list[HandsInUse]:
    """The hands that one more piece would share with those that the model keeps."""
    pieces = [*kept, newcomer]
    return [
        _count(pool, loadout, pieces)
        for pool in _pools(loadout, pieces)
        if pool.weapons.matches(newcomer.traits) or pool.fillers.matches(newcomer.traits)
    ]


def _pools(loadout: Loadout, pieces: Sequence[Piece]) -> list[HandPool]:
    return [
        pool
        for pool in loadout.hand_pools
        if pool.only_with is None or any(pool.only_with.matches(piece.traits) for piece in pieces)
    ]


def _count(pool: HandPool, loadout: Loadout, pieces: Sequence[Piece]) -> HandsInUse:
    weapons, fillers = [], []
    for piece in pieces:
        if pool.weapons.matches(piece.traits):
            weapons.append(piece)
        elif pool.fillers.matches(piece.traits):
            fillers.append(piece)
    two_handed = [piece for piece in weapons if (piece.offer.hands or 0) > 1]
    used = sum(piece.offer.hands or 0 for piece in weapons) + len(fillers)
    remarks = []

    relief = pool.one_handed
    if relief and relief.models.matches(loadout.traits):
        eligible = [piece for piece in two_handed if relief.kit.matches(piece.traits)]
        for piece in eligible[: relief.count]:
            two_handed.remove(piece)
            used -= 1
        for piece in two_handed:
            remarks += [f"{piece.name} is {trait}" for trait in relief.kit.none if trait in piece.traits]

    if pool.combo and fillers and two_handed:
        lacking = [group for group in (two_handed, fillers) if all(pool.combo not in p.traits for p in group)]
        if not lacking:
            used -= 1
        elif len(lacking) == 1:
            remarks.append(f"{lacking[0][0].name} has no {pool.combo}")
    return HandsInUse(pool, used, (*weapons, *fillers), tuple(remarks))
