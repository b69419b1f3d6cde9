"""Adding the next round to a tournament's file, as the pages would pair it. Plain Python."""

from typing import Any

from armoury.names import joined
from events.pairing import pair
from rosters.formats.decode import UnreadableError
from tournaments.event_file.schema import GameLine, PlayerLine, Results, parse_file
from tournaments.standings import MAX_ROUNDS, contenders


def with_next_round(fields: dict[str, Any]) -> dict[str, Any]:
    """Every other field stays exactly as it was given, and the same fields always give the same round."""
    event = parse_file(Results[PlayerLine, GameLine], fields)
    _require_ready(event)
    field = contenders(
        [player.name for player in event.players],
        [game.result for games in event.rounds for game in games],
        seed=f"{event.name}/{len(event.rounds) + 1}",
        dropped={player.name for player in event.players if player.dropped},
    )
    pairing = pair(field)
    games = [*pairing.tables, (pairing.bye,)] if pairing.bye else [*pairing.tables]
    # Reading tidies the spaces in a name, and another program must find it as it wrote it.
    spelt = {read.name: given["name"] for read, given in zip(event.players, fields["players"], strict=True)}
    added = [{"players": [spelt[name] for name in game]} for game in games]
    return fields | {"rounds": [*(fields.get("rounds") or []), added]}


def _require_ready(event: Results[PlayerLine, GameLine]) -> None:
    for number, games in enumerate(event.rounds, start=1):
        if game := next((game for game in games if not game.result.is_settled), None):
            players = joined(f"'{name}'" for name in game.players)
            raise UnreadableError(f"the game of {players} in round {number} has no 'scores'")
    if (playing := sum(not player.dropped for player in event.players)) < 2:
        raise UnreadableError(f"a round needs 2 players who have not dropped, and the file has {playing}")
    if len(event.rounds) >= MAX_ROUNDS:
        raise UnreadableError(f"a tournament has {MAX_ROUNDS} rounds at most")
