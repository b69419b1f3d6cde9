"""How much each army may bring to a mission, and the underdog points of the smaller."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaigns.systems.grimdark_future.schema import Figures


@dataclass(frozen=True)
class Matchup:
    # The most that any army may bring.
    ceiling: int
    # How much of its Force the army must leave at home, and how much the largest of the others must.
    own_excess: int
    their_excess: int
    # The army's underdog points, and those of the smallest of the others.
    own_points: int
    their_points: int


def matchup(figures: Figures, own: int, others: Sequence[int]) -> Matchup:
    """An army that is over the ceiling is taken to bring just that."""
    ceiling = min(own, *others) + figures.gap
    highest = min(max(own, *others), ceiling)
    return Matchup(
        ceiling,
        own_excess=max(0, own - ceiling),
        their_excess=max(0, max(others) - ceiling),
        own_points=max(0, highest - own) // figures.underdog_step,
        their_points=max(0, highest - min(others)) // figures.underdog_step,
    )
