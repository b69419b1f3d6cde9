"""The one place where hands are counted."""

from dataclasses import dataclass

from armoury.schema.effects import ChangeHands, HandPool
from warbands.rules.loadout import Loadout, Piece


@dataclass(frozen=True)
class HandsInUse:
    pool: HandPool
    used: int
    pieces: tuple[Piece, ...]
    # Why the count is higher than a player might expect.
    remarks: tuple[str, ...]


def count_hands(loadout: Loadout) -> list[HandsInUse]:
    pools = {pool.name: pool for pool in loadout.catalogue.edition.ruleset.hands}
    for effect in loadout.effects_of(ChangeHands):
        for pool in effect.hands:
            pools = {name: kept for name, kept in pools.items() if name not in pool.replaces} | {
                pool.name: pool
            }
    return [
        _count(pool, loadout)
        for pool in pools.values()
        if pool.only_with is None or any(pool.only_with.matches(piece.traits) for piece in loadout.pieces)
    ]


def _count(pool: HandPool, loadout: Loadout) -> HandsInUse:
    weapons = [piece for piece in loadout.pieces if pool.weapons.matches(piece.traits)]
    others = [piece for piece in loadout.pieces if not pool.weapons.matches(piece.traits)]
    fillers = [piece for piece in others if pool.fillers.matches(piece.traits)]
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
