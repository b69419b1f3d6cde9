"""Reporting, confirming and correcting the games of a league. The caller holds the league's lock."""

from collections.abc import Callable, Sequence

from armoury.schema.campaign import CampaignFigures, Outcome
from campaigns.leagues import ORGANISER, fixtures, games, results
from campaigns.leagues.board import board_of
from campaigns.leagues.service import align_seats
from campaigns.leagues.settings import ending_rules_of, words_of
from campaigns.leagues.standings import is_over
from campaigns.leagues.warband_results import result_for
from campaigns.models import Game, League, Seat, Side
from warbands.document import Campaign, Opponent, Result
from warbands.edits import EditError
from warbands.rules import Sheet


def _seats_in(game: Game) -> set[int | None]:
    return set(Side.objects.filter(game=game).values_list("seat", flat=True))


def _announce(
    league: League,
    by: Seat | None,
    text: str,
    ids: set[int | None],
    *,
    always: bool = True,
    changed: str = "",
) -> None:
    """Log what a player or the organiser did to a game, and tell the other seats that played it."""
    who = by.player_name if by else ORGANISER
    league.log.create(who=who, kind="game", text=text)
    others = ids - {by.pk} if by else ids
    align_seats(league, others, f"{who} {text[0].lower()}{text[1:]}.", always_tell=always, changed=changed)


def report(
    seat: Seat,
    sheet: Sheet,
    result: Result,
    figures: CampaignFigures,
    meant: str,
    begin: Callable[[Result], None],
) -> Side:
    """Enter a player's result, or match it with a game on the board, and have `begin` save the league's copy.

    `meant` is a game's key or REMATCH, if the player has been asked.
    """
    league, campaign = seat.league, sheet.document.campaign
    assert campaign
    if games.seats_among(result.opponents) - {each.key for each in league.seats.exclude(pk=seat.pk)}:
        raise EditError("That opponent is not in this league.")
    if meant == games.REMATCH:
        side = None
    else:
        side = _owed_side(seat, campaign, meant) if meant else games.side_meant(seat, campaign, result)
    was = str(side.game) if side else ""
    if side:
        game, touched = side.game, _seats_in(side.game)
        done = results.restate(side, result, figures, is_correction=game.key == games.begun_key(campaign))
    else:
        _refuse_eliminated(seat, result)
        _refuse_after_the_end(league)
        parties = [Opponent(name=sheet.name, seat=seat.key), *result.opponents]
        scenario = result.scenario or fixtures.scenario_between(league, parties)
        game, touched = league.games.create(scenario=scenario), set()
        results.write_sides(game, parties, result.outcome, result.score, figures)
        done = [f"Reported: {game}"]
    if touched != _seats_in(game):
        fixtures.close_with(game)
    now = Side.objects.get(game=game, seat=seat)
    changed = game.key if str(now.game) != was else ""
    is_news = bool(changed) or now.confirmation == Side.Confirmation.DISPUTED
    for text in done:
        _announce(league, seat, text, touched | _seats_in(game), always=is_news, changed=changed)
    begin(result_for(now))
    # The steps may have nothing to save, though the rows have changed.
    align_seats(league, [seat.pk], "", changed=changed if game.key == games.begun_key(campaign) else game.key)
    return now


def _refuse_eliminated(seat: Seat, result: Result) -> None:
    if seat.league.ending.most_points is None:
        return
    playing = {seat.key, *games.seats_among(result.opponents)}
    for row in board_of(seat.league):
        if row.eliminated_by and row.seat.key in playing:
            raise EditError(
                f"{row.sheet.name} has been eliminated. The organiser can report a game from before that."
            )


def _refuse_after_the_end(league: League) -> None:
    """Where the book sets the number of games, it also says how an extra one is scored."""
    if ending_rules_of(league).is_stated and is_over(board_of(league), league):
        game = words_of(league).game
        raise EditError(
            f"The campaign is over. The organiser can report a {game} from before its end, or make it longer."
        )


def _owed_side(seat: Seat, campaign: Campaign, key: str) -> Side:
    for side in games.owed_sides(seat, campaign):
        if side.game.key == key:
            return side
    raise EditError(results.GONE)


def set_confirmation(side: Side, confirmation: Side.Confirmation) -> None:
    if text := results.set_confirmation(side, confirmation):
        league, is_dispute = side.game.league, confirmation == Side.Confirmation.DISPUTED
        _announce(league, side.seat, text, _seats_in(side.game), always=is_dispute)
        align_seats(league, [side.seat_id], "")


def withdraw(side: Side) -> None:
    assert side.seat
    if side.game.is_void:
        return
    if not games.may_withdraw(side, side.seat.warband.latest.document.campaign):
        raise EditError("That report can no longer be withdrawn. The organiser can correct or void it.")
    Game.objects.filter(pk=side.game_id).update(is_void=True)
    _announce(side.game.league, side.seat, f"Withdrew: {side.game}", _seats_in(side.game))
    align_seats(side.game.league, [side.seat_id], "")


def report_for(
    league: League,
    key: str,
    parties: Sequence[Opponent],
    outcome: Outcome,
    score: Sequence[int] | None,
    scenario: str,
    figures: CampaignFigures,
) -> None:
    """The organiser's report needs no confirming. `key` comes with the form, so a repeat adds no game."""
    if not Game.objects.filter(key=key).exists():
        game = league.games.create(key=key, scenario=scenario or fixtures.scenario_between(league, parties))
        results.write_sides(game, parties, outcome, score, figures, settled=True)
        fixtures.close_with(game)
        _announce(league, None, f"Reported: {game}", _seats_in(game))


def correct(
    game: Game, scenario: str, score: list[int] | None, outcomes: dict[int, tuple[str, int]], *, is_void: bool
) -> None:
    """`outcomes` are the outcome and points of each side, by its id. What came of the game stays."""
    settled = {
        side.pk: (side.outcome, side.points)
        for side in game.sides.filter(confirmation=Side.Confirmation.CONFIRMED)
    }
    if (game.scenario, game.score, game.is_void, settled) == (scenario, score, is_void, outcomes):
        return
    before, was_void = str(game), game.is_void
    game.scenario, game.score, game.is_void = scenario, score, is_void
    game.save(update_fields=["scenario", "score", "is_void"])
    for pk, (outcome, points) in outcomes.items():
        game.sides.filter(pk=pk).update(
            outcome=outcome,
            points=points,
            confirmation=Side.Confirmation.CONFIRMED,
            claim="",
            claimed_score=None,
        )
    worth = f"for {' / '.join(str(side.points) for side in game.sides.all())} points"
    if is_void:
        text = f"Voided: {game}"
    elif before == str(game):
        text = f"{'Reinstated' if was_void else 'Settled'}: {game}, {worth}"
    else:
        text = f"Corrected “{before}” to “{game}”, {worth}"
    _announce(game.league, None, text, _seats_in(game), changed=game.key)
