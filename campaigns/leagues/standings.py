"""Who is out of a league, and who has won it, by its kind of ending."""

from __future__ import annotations

from typing import TYPE_CHECKING

from campaigns.models import League, Side
from warbands.quartermaster.ledger_editor import today
from warbands.rules.ending import is_reached

if TYPE_CHECKING:
    from campaigns.leagues.board import Row


def eliminations(rows: list[Row], league: League) -> dict[int, str]:
    """By seat id, the name of the warband that put it out: one that had the most points before their game."""
    if (most := league.ending.most_points) is None:
        return {}
    at_most = {
        (row.seat.pk, score.game.reference)
        for row in rows
        for score in row.tally.scores
        if score.before >= most
    }
    wins = [side for row in rows for side in _counted_sides(row) if side.outcome == "won"]
    found: dict[int, str] = {}
    for win in sorted(wins, key=lambda side: side.game_id):
        if (win.seat_id, win.game.key) in at_most and win.seat_id not in found:
            for side in win.game.sides.all():
                if side.seat_id and side.outcome == "lost":
                    found.setdefault(side.seat_id, win.name)
    return found


def _counted_sides(row: Row) -> list[Side]:
    return [side for side in row.seat.sides.all() if not side.game.is_void]


def is_over(rows: list[Row], league: League) -> bool:
    """Whether the league has come to its end, going by the results as they were reported."""
    ending, playing = league.ending, [row for row in rows if row.is_playing]
    if ending.kind == "elimination":
        left = [row for row in playing if not row.eliminated_by]
        has_beaten = any(row.eliminated_by for row in rows)
        return len(left) == 1 < len(rows) and (has_beaten or left[0].points >= ending.target)
    if ending.kind == "games":
        return all(row.progress >= ending.target for row in playing)
    return any(is_reached(ending, row.tally, today()) for row in playing)


def winners(rows: list[Row], league: League) -> list[Row]:
    """Nobody, until the league is over and every result stands."""
    ending, playing = league.ending, [row for row in rows if row.is_playing]
    # The steps after a last game can still give points. Any other ending is settled by a result or a date.
    waits = any(row.is_provisional or (row.owes_steps and ending.kind == "games") for row in playing)
    if waits or not is_over(rows, league):
        return []
    if ending.kind == "points" and not ending.is_averaged:
        reached = {
            row: _game_that_reached(row, ending.target) for row in playing if row.points >= ending.target
        }
        return [row for row, game in reached.items() if game == min(reached.values())]
    return [row for row in playing if row.rank == 1]


def _game_that_reached(row: Row, target: int) -> int:
    """The id of the last league game that a warband needed to have so many points, or 0 if it needed none."""
    ids = {side.game.key: side.game_id for side in _counted_sides(row)}
    needed = [score.game.reference or "" for score in row.tally.scores if score.before < target]
    return max((ids.get(key, 0) for key in needed), default=0)
