"""A warband's copy of its league results. The league's rows are the original."""

from collections.abc import Iterable
from typing import Any, cast

from armoury.schema.campaign import Outcome
from campaigns.models import Side
from warbands.document import Campaign, PlayedGame, Result
from warbands.rules.tally import tally_of

# What the league decides. The rest of a record, such as its day and its tracked game, is the warband's.
_RULED = ("scenario", "outcome", "points", "status", "opponents")


def result_for(side: Side) -> Result:
    game = side.game
    return Result(
        opponents=side.opponents,
        scenario=game.scenario,
        outcome=cast(Outcome, side.outcome),
        points=0 if game.is_void else side.points,
        status="void" if game.is_void else "disputed" if game.disputes else None,
        day=game.reported_at.date(),
        reference=game.key,
    )


def ruling_in(result: Result) -> dict[str, Any]:
    return {field: getattr(result, field) for field in _RULED}


def with_results(campaign: Campaign, sides: Iterable[Side], length: int) -> Campaign:
    """The campaign with each of a seat's games as the league has it. Games from before the seat stay."""
    ordered = sorted(sides, key=lambda side: side.game_id)
    results: dict[str | None, Result] = {side.game.key: result_for(side) for side in ordered}
    games = tuple(_ruled(game, results.get(game.reference)) for game in campaign.games)
    known, unfinished = {game.reference for game in games}, campaign.unfinished
    if unfinished and (begun := unfinished.result) and (result := results.get(begun.reference)):
        unfinished = unfinished.model_copy(update={"result": begun.model_copy(update=ruling_in(result))})
        known.add(begun.reference)
    owed = tuple(each for key, each in results.items() if key not in known and each.status != "void")
    campaign = campaign.model_copy(
        update={"games": games, "unfinished": unfinished, "owed": owed, "final_game": length}
    )
    has_extra_final = any(score.is_dropped for score in tally_of(campaign).scores)
    return campaign if has_extra_final else campaign.model_copy(update={"final_game": None})


def _ruled(game: PlayedGame, result: Result | None) -> PlayedGame:
    if result is None:
        return game
    names = tuple(opponent.name for opponent in result.opponents)
    return game.model_copy(update=ruling_in(result) | {"opponents": names})
