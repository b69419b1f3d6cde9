"""Who plays whom in the next round. Plain Python, for tournaments and for a league's evenings.

In order of priority, a pairing has the fewest rematches and second byes, gives the bye to the lowest-placed
player, and has the least sum of squared gaps in points.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations


@dataclass(frozen=True)
class Contender:
    key: str
    points: int = 0
    # In the standings, from 1. Players who are level on every tie-break share a place.
    place: int = 1
    # How many rematches it would count as to meet each other player, by key, and to have the bye.
    meetings: Mapping[str, int] = field(default_factory=dict)
    byes: int = 0


@dataclass(frozen=True)
class Pairing:
    # The leaders' table comes first, and at each table the better-placed player.
    tables: list[tuple[str, str]]
    bye: str | None


def pair(contenders: Sequence[Contender]) -> Pairing:
    """Among equally good pairings, the order of the contenders decides. Shuffle them for a random draw."""
    # It takes longer to import than most requests do to answer, and few processes need it.
    import networkx

    graph = networkx.Graph()
    graph.add_weighted_edges_from((*ends, cost) for ends, cost in _costs(contenders).items())
    matched = [sorted(ends) for ends in networkx.min_weight_matching(graph)]
    tables, bye = [], None
    for first, second in sorted(matched):
        if second == len(contenders):
            bye = contenders[first].key
        else:
            tables.append(sorted((contenders[first], contenders[second]), key=lambda each: each.place))
    tables.sort(key=lambda table: (table[0].place, table[1].place))
    return Pairing([(better.key, worse.key) for better, worse in tables], bye)


def _costs(contenders: Sequence[Contender]) -> dict[tuple[int, int], int]:
    """By the positions of two contenders. In an odd field, the position after the last stands for the bye.

    The three priorities become one number: a unit of each outweighs all that the later ones can add up to.
    """
    points, last = [each.points for each in contenders], max((each.place for each in contenders), default=0)
    per_place = len(contenders) * (max(points, default=0) - min(points, default=0)) ** 2 + 1
    per_repeat = per_place * (last + 1)
    costs = {
        (i, j): one.meetings.get(other.key, 0) * per_repeat + (one.points - other.points) ** 2
        for (i, one), (j, other) in combinations(enumerate(contenders), 2)
    }
    if len(contenders) % 2:
        for i, each in enumerate(contenders):
            costs[i, len(contenders)] = each.byes * per_repeat + (last - each.place) * per_place
    return costs
