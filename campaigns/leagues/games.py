"""Reporting, confirming and correcting a league's games."""

from collections.abc import Sequence
from typing import cast

from django.db import transaction

from armoury.schema.campaign import CampaignFigures, Outcome
from campaigns.leagues import ORGANISER
from campaigns.leagues.following import catch_up
from campaigns.models import Game, League, Seat, Side
from warbands.document import Campaign, Opponent, Result
from warbands.edits import EditError

GONE = "That game is no longer waiting: it has been withdrawn, voided or changed."


def played_keys(campaign: Campaign | None) -> set[str | None]:
    """The league games whose steps a warband has finished."""
    return {game.reference for game in campaign.games} if campaign else set()


def begun_key(campaign: Campaign | None) -> str | None:
    """The league game whose steps are under way."""
    result = campaign.unfinished.result if campaign and campaign.unfinished else None
    return result.reference if result else None


def owed_sides(seat: Seat, campaign: Campaign | None) -> list[Side]:
    """The seat's games for which its warband has not finished the steps, oldest first."""
    sides = (
        seat.sides.filter(game__is_void=False).select_related("game").prefetch_related("game__sides__seat")
    )
    return [side for side in sides if side.game.key not in played_keys(campaign)]


def result_for(side: Side) -> Result:
    return Result(
        opponents=side.opponents,
        scenario=side.game.scenario,
        outcome=cast(Outcome, side.outcome),
        points=side.points,
        day=side.game.reported_at.date(),
        reference=side.game.key,
    )


def _outcomes(own: Outcome, opponents: int) -> list[Outcome]:
    """Of several opponents who beat the reporter, the first is the winner."""
    others: Outcome = "drawn" if own == "drawn" else "lost"
    first: Outcome = "won" if own == "lost" else others
    return [own, first, *(others for _ in range(opponents - 1))]


def _write(
    game: Game, parties: Sequence[Opponent], own: Outcome, figures: CampaignFigures, *, settled: bool
) -> None:
    """The first party is the one whose outcome is given."""
    seats = {seat.key: seat for seat in game.league.seats.all()}
    game.save()
    game.sides.all().delete()
    for index, (party, outcome) in enumerate(zip(parties, _outcomes(own, len(parties) - 1), strict=True)):
        seat = seats.get(party.seat or "")
        word = (
            Side.Word.CONFIRMED if settled or not seat else Side.Word.AWAITED if index else Side.Word.REPORTED
        )
        game.sides.create(
            seat=seat, name=party.name, outcome=outcome, points=figures.points[outcome], word=word
        )


def _is_own_to_change(side: Side) -> bool:
    others = [other for other in side.game.sides.all() if other.seat_id and other.pk != side.pk]
    return side.word == Side.Word.REPORTED and all(other.word == Side.Word.AWAITED for other in others)


def _parties(opponents: Sequence[Opponent]) -> list[str]:
    return [each.seat or each.name for each in opponents]


def _may_be(side: Side, result: Result) -> bool:
    """Whether a result could be another telling of this side's game."""
    seats = {each.seat for each in result.opponents if each.seat}
    if not seats:
        return set(_parties(side.opponents)) == set(_parties(result.opponents))
    # Another outcome in another scenario is a rematch, not a dispute.
    is_rematch = (
        side.word in (Side.Word.AWAITED, Side.Word.CONFIRMED)
        and side.outcome != result.outcome
        and len({side.game.scenario, result.scenario} - {""}) == 2
    )
    # No two players need spell an outsider's name alike.
    return not is_rematch and seats == {each.seat for each in side.opponents if each.seat}


def _side_meant(seat: Seat, campaign: Campaign, result: Result) -> Side | None:
    """The owed game that a result fits best, and of equals the oldest."""
    owed = owed_sides(seat, campaign)
    begun = next((side for side in owed if side.game.key == begun_key(campaign)), None)

    def fit(side: Side) -> tuple[bool, ...]:
        outcome = side.outcome == result.outcome
        scenario = bool(result.scenario) and side.game.scenario == result.scenario
        return outcome and scenario, side == begun, scenario, outcome

    if candidates := [side for side in owed if _may_be(side, result)]:
        return max(candidates, key=fit)
    if begun and (_is_own_to_change(begun) or _parties(begun.opponents) == _parties(result.opponents)):
        return begun
    return None


def report(seat: Seat, name: str, campaign: Campaign, result: Result, figures: CampaignFigures) -> Result:
    """Enter a player's result, or match it with the game that is already there. Call inside a transaction."""
    side = _side_meant(seat, campaign, result)
    if side and not _is_own_to_change(side):
        agrees = side.outcome == result.outcome
        give_word(side, Side.Word.CONFIRMED if agrees else Side.Word.DISPUTED)
        # Until the organiser rules, each player goes by their own word.
        own = {"outcome": result.outcome, "points": figures.points[result.outcome]}
        return result_for(side).model_copy(update={} if agrees else own)
    if (
        side is None
        or _parties(side.opponents) != _parties(result.opponents)
        or (side.outcome, side.game.scenario) != (result.outcome, result.scenario)
    ):
        game = side.game if side else Game(league=seat.league)
        game.scenario = result.scenario
        _write(
            game,
            [Opponent(name=name, seat=seat.key), *result.opponents],
            result.outcome,
            figures,
            settled=False,
        )
        game = Game.objects.get(pk=game.pk)
        seat.league.log.create(
            who=seat.player, kind="game", text=f"{'Changed a report to' if side else 'Reported'}: {game}"
        )
        side = game.sides.get(seat=seat)
    return result_for(side)


@transaction.atomic
def give_word(side: Side, word: Side.Word) -> None:
    assert side.seat
    if side.game.is_void:
        raise EditError(GONE)
    if side.word not in (word, Side.Word.REPORTED if word == Side.Word.CONFIRMED else word):
        Side.objects.filter(pk=side.pk).update(word=word)
        side.game.league.log.create(who=side.seat.player, kind="game", text=f"{word.label}: {side.game}")


def may_withdraw(side: Side, campaign: Campaign | None) -> bool:
    return _is_own_to_change(side) and side.game.key not in {*played_keys(campaign), begun_key(campaign)}


@transaction.atomic
def withdraw(side: Side) -> None:
    assert side.seat
    if not may_withdraw(side, side.seat.warband.latest.document.campaign):
        raise EditError("That report can no longer be withdrawn. The organiser can correct or void it.")
    side.game.league.log.create(who=side.seat.player, kind="game", text=f"Withdrew: {side.game}")
    Game.objects.filter(pk=side.game.pk).update(is_void=True)


@transaction.atomic
def report_for(
    league: League,
    key: str,
    parties: Sequence[Opponent],
    outcome: Outcome,
    scenario: str,
    figures: CampaignFigures,
) -> None:
    """The organiser's report needs no confirming. `key` comes with the form, so a repeat adds no game."""
    if not Game.objects.filter(key=key).exists():
        _write(
            game := Game(league=league, key=key, scenario=scenario), parties, outcome, figures, settled=True
        )
        league.log.create(who=ORGANISER, kind="game", text=f"Reported: {game}")


@transaction.atomic
def correct(game: Game, scenario: str, results: dict[int, tuple[str, int]], *, is_void: bool) -> None:
    """`results` are the outcome and points of each side, by its id. What came of the game stays."""
    standing = {side.pk: (side.outcome, side.points) for side in game.sides.filter(word=Side.Word.CONFIRMED)}
    if (game.scenario, game.is_void, standing) == (scenario, is_void, results):
        return
    before = str(game)
    game.scenario, game.is_void = scenario, is_void
    game.save(update_fields=["scenario", "is_void"])
    for side_id, (outcome, points) in results.items():
        game.sides.filter(pk=side_id).update(outcome=outcome, points=points, word=Side.Word.CONFIRMED)
    game = Game.objects.get(pk=game.pk)
    scores = " / ".join(str(side.points) for side in game.sides.all())
    text = f"Voided: {before}" if is_void else f"Corrected “{before}” to “{game}”, for {scores} points"
    game.league.log.create(who=ORGANISER, kind="game", text=text)
    for side in game.sides.all():
        if side.seat:
            catch_up(side.seat)
