"""Ending a game: reporting it to its campaign, keeping it outside, or discarding it."""

from typing import Any, get_args

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from armoury.schema.campaign import Outcome
from battles.advice.morale import morale_of
from battles.advice.score import deed_points, final_points, is_beaten, likely_outcome
from battles.game import Game
from battles.late_taps import changes_since_report, mark_reported, outcome_since_report, with_changes
from battles.models import Battle
from battles.recording import game_of
from battles.reporting import events_of, result_of
from battles.results import Report, Status, status_of
from battles.views.lookups import own_battle
from campaigns.leagues.board import opponents_in
from campaigns.leagues.games import owed_sides
from campaigns.leagues.membership import seat_of
from campaigns.models import OUTCOMES, Side
from campaigns.sequence import edits
from campaigns.undoing import undone_answers
from campaigns.views.lookups import Page
from campaigns.views.result import report_game
from warbands.text import whole_number


@require_http_methods(["GET", "HEAD", "POST"])
def end(request: HttpRequest, slug: str) -> HttpResponse:
    if request.method != "POST":
        return _render(request, status_of(own_battle(request, slug)))
    # Reading inside the transaction lets the later of two devices see what the first has done.
    with transaction.atomic():
        status = status_of(own_battle(request, slug))
        if status.report:
            return _revisit(request, status, status.report)
        if status.owed and (request.POST.get("do") or not status.can_report):
            return _render(request, status, "Nothing was changed.", 409)
        if request.POST.get("do") in ("discard", "restore"):
            return _set_discarded(request, status.battle, is_discarded=request.POST["do"] == "discard")
        return _finish(request, status)


def _set_discarded(request: HttpRequest, battle: Battle, *, is_discarded: bool) -> HttpResponse:
    Battle.objects.filter(pk=battle.pk).update(is_discarded=is_discarded)
    listing = reverse("play", args=[battle.warband.slug])
    if is_discarded:
        return redirect(f"{listing}?discarded={battle.slug}")
    messages.info(request, f"The game against {battle.setup.opponent} is back.")
    return redirect(listing)


def _finish(request: HttpRequest, status: Status) -> HttpResponse:
    battle, posted = status.battle, request.POST
    outcome: Outcome | None = next(
        (each for each in get_args(Outcome) if each == posted.get("outcome")), None
    )
    if status.is_discarded:
        return _render(request, status, "Nothing was changed: this game has been discarded.", 409)
    if outcome is None:
        return _render(request, status, "Say how the game ended.", 422)
    if status.outcome not in ("", outcome, posted.get("was", status.outcome)):
        error = f"This game was ended as {status.outcome} meanwhile. Send this again to change that."
        return _render(request, status, error, 409)
    if posted.get("do") != "keep":
        if status.can_report:
            return _report(Page.of(request, battle.warband.slug), status, outcome)
        if status.is_overtaken:
            return _render(request, status, "Nothing was reported to the campaign.", 409)
    Battle.objects.filter(pk=battle.pk).update(outcome=outcome, is_unlinked=False)
    messages.info(request, f"{OUTCOMES[outcome]} against {battle.setup.opponent}.")
    return redirect("play", battle.warband.slug)


def _report(page: Page, status: Status, outcome: Outcome) -> HttpResponse:
    battle = status.battle
    game, keys = game_of(battle)
    seats = list(opponents_in(page.seat.league, besides=page.seat).values()) if page.seat else []
    result = result_of(game, battle.slug, outcome, page.rules, seats)
    if status.owed:
        # The board may have a corrected opponent or scenario, and this is that game all the same.
        result = status.owed.model_copy(update={"outcome": outcome, "points": result.points})
    # This counts only while the campaign has the report, so it is safe to set before a question about it.
    mark_reported(battle, len(keys))
    response = report_game(page, result, events_of(game, outcome, page.rules, page.sheet))
    if status_of(own_battle(page.request, battle.slug)).report:
        Battle.objects.filter(pk=battle.pk).update(outcome="", is_unlinked=False)
    return response


def _revisit(request: HttpRequest, status: Status, report: Report) -> HttpResponse:
    """A game that is reported already. Only the changes that its page listed can reach the report."""
    battle, command = status.battle, request.POST.get("do")
    is_answer = command in ("bring-over", "leave-out")
    game, keys = game_of(
        battle, until=(whole_number(request.POST.get("taps", "")) or 0) if is_answer else None
    )
    changes = changes_since_report(status, game, len(keys))
    if command == "bring-over" and changes:
        if status.is_confirmed:
            messages.error(request, f"The steps after game {status.number} were confirmed meanwhile.")
            return redirect("end-game", battle.slug)
        page = Page.of(request, battle.warband.slug)
        in_steps = page.campaign.unfinished and page.campaign.unfinished.events
        events = with_changes(in_steps or events_of(game, report.outcome, page.rules, page.sheet), changes)
        if not page.save(lambda sheet: edits.report_events(sheet, page.campaign.game, events)):
            return redirect("end-game", battle.slug)
        if brought := [each.text for each in changes if not each.is_overruled]:
            messages.info(request, f"Brought over: {' '.join(brought)}")
    if is_answer:
        mark_reported(battle, max(len(keys), battle.reported_taps))
    else:
        told = f"game {status.number} of the campaign already: {status.outcome} against {status.opponent}"
        messages.info(request, f"This is {told}. Nothing was changed.")
        if changes or outcome_since_report(status, game):
            return redirect("end-game", battle.slug)
    return redirect(status.campaign_url)


def _on_the_board(status: Status) -> Side | None:
    """Our side of a game against this opponent that someone else has reported."""
    seat, theirs = seat_of(status.battle.warband), status.battle.setup.their_seat
    owed = (
        owed_sides(seat, status.campaign) if seat and theirs and status.can_report and not status.owed else []
    )
    reported = (side for side in owed if side.word != Side.Word.REPORTED)
    return next((side for side in reported if [each.seat for each in side.opponents] == [theirs]), None)


def _choices(request: HttpRequest, status: Status, game: Game) -> dict[str, Any]:
    on_board, checks = _on_the_board(status), (morale_of(game, side) for side in game.sides)
    proposed = status.outcome or (on_board.outcome if on_board else likely_outcome(game))
    undone = undone_answers(status.battle.warband)
    return {
        "can_reopen": undone and undone.result and undone.result.battle == status.battle.slug,
        "on_board": on_board,
        "missed": [check.side.name for check in checks if check.is_missed],
        "outcomes": OUTCOMES.items(),
        "chosen": request.POST.get("outcome") or proposed,
    }


def _render(request: HttpRequest, status: Status, error: str = "", code: int = 200) -> HttpResponse:
    game, keys = game_of(status.battle)
    changes = changes_since_report(status, game, len(keys))
    context = {
        "battle": status.battle,
        "status": status,
        "game": game,
        "error": error,
        "scores": [(s, final_points(game, s), deed_points(game, s), is_beaten(game, s)) for s in game.sides],
        "taps": len(keys),
        "changes": changes,
        "new_outcome": outcome_since_report(status, game),
        "can_bring_over": not (status.is_confirmed or all(each.is_overruled for each in changes)),
    }
    if status.report:
        response = render(request, "battles/reported.html", context)
    else:
        response = render(request, "battles/end.html", context | _choices(request, status, game), status=code)
    response["Cache-Control"] = "no-store"
    return response
