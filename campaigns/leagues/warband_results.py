"""A warband's copy of its league results. The league's rows are the original."""

from collections.abc import Iterable
from typing import Any, cast

from armoury.schema.campaign import EndingRules, Outcome
from campaigns.models import Side
from warbands.document import Campaign, Ending, PlayedGame, Result
from warbands.rules.tally import tally_of

# What the league decides. The rest of a record, such as its day and its tracked game, is the warband's.
_RULED = ("scenario", "outcome", "points", "score", "status", "opponents")


def result_for(side: Side) -> Result:
    assert side.seat
    game = side.game
    return Result(
        opponents=side.opponents,
        scenario=game.scenario,
        outcome=cast(Outcome, side.outcome),
        points=0 if game.is_void else side.points,
        score=side.own_score,
        status="void" if game.is_void else "disputed" if game.disputes else None,
        day=side.seat.league.day_of(game.reported_at),
        reference=game.key,
    )


def ruling_in(result: Result) -> dict[str, Any]:
    return {field: getattr(result, field) for field in _RULED}


def with_results(
    campaign: Campaign,
    sides: Iterable[Side],
    ending: Ending,
    rules: EndingRules,
    before: Campaign | None = None,
) -> Campaign:
    """The campaign with each of a seat's games as the league has it. Games from before the seat stay.

    `ending` and `rules` are the league's. `before` is the campaign before the edit that made this one.
    """
    ordered = sorted(sides, key=lambda side: side.game_id)
    results: dict[str | None, Result] = {side.game.key: result_for(side) for side in ordered}
    games = tuple(_ruled(game, results.get(game.reference)) for game in campaign.games)
    known, unfinished = {game.reference for game in games}, campaign.unfinished
    if unfinished and (begun := unfinished.result) and (result := results.get(begun.reference)):
        unfinished = unfinished.model_copy(update={"result": begun.model_copy(update=ruling_in(result))})
        known.add(begun.reference)
    tracked = _tracked_games(campaign, before)
    owed = tuple(
        each.model_copy(update={"battle": tracked.get(key)})
        for key, each in results.items()
        if key not in known and each.status != "void"
    )
    # One seat's games cannot tell whether it is eliminated, so that stays as it is.
    ending = ending.model_copy(
        update={"is_eliminated": bool(campaign.ending and campaign.ending.is_eliminated)}
    )
    campaign = campaign.model_copy(
        update={
            "games": games,
            "unfinished": unfinished,
            "owed": owed,
            "final_game": ending.games if rules.has_final_game else None,
            "ending": ending if rules.is_stated else campaign.ending,
        }
    )
    has_extra_final = any(score.is_dropped for score in tally_of(campaign).scores)
    return campaign if has_extra_final else campaign.model_copy(update={"final_game": None})


def _reports(campaign: Campaign) -> list[PlayedGame | Result]:
    begun = campaign.unfinished.result if campaign.unfinished else None
    return [*campaign.games, *([begun] if begun else [])]


def _tracked_games(campaign: Campaign, before: Campaign | None) -> dict[str | None, str]:
    """A game that is cancelled or undone stays on the board, so it still names its tracked game."""
    in_use = {report.battle for report in _reports(campaign)}
    earlier = [*_reports(before), *before.owed] if before else []
    return {
        each.reference: each.battle
        for each in (*campaign.owed, *earlier)
        if each.battle and each.battle not in in_use
    }


def _ruled(game: PlayedGame, result: Result | None) -> PlayedGame:
    if result is None:
        return game
    names = tuple(opponent.name for opponent in result.opponents)
    return game.model_copy(update=ruling_in(result) | {"opponents": names})
