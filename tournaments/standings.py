"""Results in; the standings and the next round's pairing out. Plain Python, so a file needs no database.

Players are known by any keys that tell them apart.
"""

import random
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from events.pairing import Contender

WIN, DRAW, BYE = 3, 1, 3
MAX_SCORE = 9999
MAX_ROUNDS = 30
MAX_PARTICIPANTS = 128


@dataclass(frozen=True)
class Result:
    """A game of two players, or the bye of one."""

    players: tuple[str, ...]
    scores: tuple[int, int] | None = None
    # Those of the players who left or did not turn up. Such a game has no scores.
    forfeiters: tuple[str, ...] = ()

    @property
    def is_bye(self) -> bool:
        return len(self.players) == 1

    @property
    def is_settled(self) -> bool:
        return self.is_bye or self.scores is not None or bool(self.forfeiters)


@dataclass
class Standing:
    key: str
    place: int = 1
    points: int = 0
    opponents_points: int = 0
    difference: int = 0
    total: int = 0
    # Byes and forfeits are among the wins and the losses.
    won: int = 0
    drawn: int = 0
    lost: int = 0
    byes: int = 0
    opponents: list[str] = field(default_factory=list)

    @property
    def signed_difference(self) -> str:
        return f"{self.difference:+}".replace("-", "−") if self.difference else "0"

    @property
    def figures(self) -> tuple[int, int, int, int]:
        """The points and then each tie-break, in the order in which they decide."""
        return self.points, self.opponents_points, self.difference, self.total


def standings(players: Iterable[str], results: Iterable[Result]) -> list[Standing]:
    """Best first. Level players share a place, and stay in the order given. Unsettled games do not count."""
    rows = {key: Standing(key) for key in players}
    for result in results:
        if result.is_settled:
            for side, key in enumerate(result.players):
                _count(rows[key], result, side)
    for row in rows.values():
        row.opponents_points = sum(rows[key].points for key in row.opponents)
    ranked = sorted(rows.values(), key=lambda row: row.figures, reverse=True)
    places: dict[tuple[int, ...], int] = {}
    for position, row in enumerate(ranked, start=1):
        row.place = places.setdefault(row.figures, position)
    return ranked


def _count(row: Standing, result: Result, side: int) -> None:
    own, theirs = (result.scores[side], result.scores[1 - side]) if result.scores else (0, 0)
    row.total += own
    row.difference += own - theirs
    if not result.is_bye:
        row.opponents.append(result.players[1 - side])
    if row.key in result.forfeiters or own < theirs:
        row.lost += 1
    elif result.is_bye:
        row.won += 1
        row.byes += 1
        row.points += BYE
    elif result.forfeiters or own > theirs:
        row.won += 1
        row.points += WIN
    else:
        row.drawn += 1
        row.points += DRAW


def usual_rounds(players: int) -> int:
    """The fewest Swiss rounds after which only one player can have won every game."""
    return max(1, (players - 1).bit_length())


def contenders(
    players: Sequence[str], results: Iterable[Result], seed: str, dropped: Collection[str] = ()
) -> list[Contender]:
    """What `events.pairing.pair` needs for the next round. The same seed gives the same draw."""
    rows = {row.key: row for row in standings(players, results)}
    playing = [rows[key] for key in players if key not in dropped]
    random.Random(seed).shuffle(playing)
    return [
        Contender(row.key, row.points, row.place, dict.fromkeys(row.opponents, 1), min(row.byes, 1))
        for row in playing
    ]
