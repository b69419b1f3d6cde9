"""Starting a game, and ending it."""

from typing import get_args

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from armoury.library import current_shelf
from armoury.schema.campaign import Outcome
from battles import advice
from battles.forms import StartForm
from battles.game import Game
from battles.models import Battle
from battles.recording import game_of
from battles.reporting import events_of, result_of
from battles.views.opening import own_battle, playable
from campaigns.leagues.board import opponents_in
from campaigns.leagues.games import owed_sides
from campaigns.leagues.membership import seat_of
from campaigns.models import OUTCOMES, Side
from campaigns.views.opening import Page
from campaigns.views.result import report_game
from warbands.blocks import totals_line
from warbands.revisions import sheet_of

_RECENT_GAMES = 10


@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, slug: str) -> HttpResponse:
    warband, sheet = playable(request, slug)
    form = StartForm(sheet, seat_of(warband), current_shelf(), request.POST or None)
    # Until its steps are done, a new game would have the last one's number, and replace its report.
    campaign = sheet.document.campaign
    owes_steps = bool(campaign and campaign.unfinished and campaign.unfinished.result)
    if form.is_valid() and sheet.force and not owes_steps:
        return redirect(warband.battles.create(content=form.setup.model_dump_json(exclude_none=True)))
    battles = list(warband.battles.order_by("-pk")[:_RECENT_GAMES])
    context = {
        "warband": warband,
        "sheet": sheet,
        "totals_line": totals_line(sheet),
        "form": form,
        "owes_steps": owes_steps,
        "under_way": [battle for battle in battles[:1] if not battle.outcome],
        "earlier": [
            (battle, OUTCOMES.get(battle.outcome))
            for battle in battles
            if battle.outcome or battle != battles[0]
        ],
    }
    return render(request, "battles/start.html", context, status=422 if form.errors else 200)


def _is_campaigns_next(battle: Battle, game: Game) -> bool:
    then, now = (
        game.sheet.document.campaign,
        sheet_of(battle.warband.latest, current_shelf()).document.campaign,
    )
    return bool(then and now and then.game == now.game)


def _on_the_board(battle: Battle, game: Game) -> Side | None:
    """Our side of a game against this opponent that someone else has reported."""
    seat, theirs = seat_of(battle.warband), game.setup.their_seat
    owed = owed_sides(seat, battle.warband.latest.document.campaign) if seat and theirs else []
    reported = (side for side in owed if side.word != Side.Word.REPORTED)
    return next((side for side in reported if [each.seat for each in side.opponents] == [theirs]), None)


@require_http_methods(["GET", "HEAD", "POST"])
def end(request: HttpRequest, slug: str) -> HttpResponse:
    battle = own_battle(request, slug)
    game, _ = game_of(battle)
    is_in_campaign = _is_campaigns_next(battle, game)
    outcome: Outcome
    for outcome in get_args(Outcome):
        if outcome == request.POST.get("outcome"):
            Battle.objects.filter(pk=battle.pk).update(outcome=outcome)
            if is_in_campaign:
                return _report(Page.of(request, battle.warband.slug), game, outcome)
            messages.info(request, f"{OUTCOMES[outcome]} against {game.setup.opponent}.")
            return redirect("play", battle.warband.slug)
    reported = _on_the_board(battle, game) if is_in_campaign else None
    context = {
        "battle": battle,
        "reported": reported,
        "game": game,
        "scores": [
            (
                side,
                advice.final_points(game, side),
                advice.deed_points(game, side),
                advice.is_beaten(game, side),
            )
            for side in game.sides
        ],
        "outcomes": OUTCOMES.items(),
        "chosen": battle.outcome or (reported.outcome if reported else advice.likely_outcome(game)),
        "is_in_campaign": is_in_campaign,
    }
    response = render(request, "battles/end.html", context, status=422 if request.method == "POST" else 200)
    response["Cache-Control"] = "no-store"
    return response


def _report(page: Page, game: Game, outcome: Outcome) -> HttpResponse:
    seats = list(opponents_in(page.seat.league, besides=page.seat).values()) if page.seat else []
    result = result_of(game, outcome, page.rules, seats)
    return report_game(page, result, events_of(game, outcome, page.rules, page.sheet))
