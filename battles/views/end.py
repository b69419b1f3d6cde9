"""Ending a game: reporting it to its campaign, keeping it outside, or discarding it."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from armoury.schema.campaign import Outcome
from battles.advice.morale import morale_of
from battles.advice.score import deed_points, final_points, is_beaten, likely_outcome
from battles.forms import LateEventsForm, OutcomeForm
from battles.game import Game
from battles.late_events import changes_since_report, mark_reported, outcome_since_report, with_changes
from battles.lookups import own_battle
from battles.models import Battle
from battles.recording import game_of
from battles.reporting import events_of, result_of
from battles.results import Status, status_of
from campaigns.leagues.board import opponents_in
from campaigns.leagues.games import owed_sides
from campaigns.leagues.locks import lock_and_reload, locked_warband
from campaigns.leagues.membership import seat_of
from campaigns.models import OUTCOMES, Side
from campaigns.pages import CampaignPage
from campaigns.reporting import report_game
from campaigns.sequence import edits
from campaigns.undoing import undone_answers
from warbands.commands import Command, CommandForm, parse_command
from warbands.edits import EditError


@require_http_methods(["GET", "HEAD", "POST"])
def end(request: HttpRequest, slug: str) -> HttpResponse:
    battle = own_battle(request, slug)
    if request.method != "POST":
        return _render(request, status_of(battle))
    command = parse_command(COMMANDS, request.POST, default="report")
    # Reading under the locks lets the later of two devices see what the first has done.
    with locked_warband(battle.warband):
        lock_and_reload(battle)
        status = status_of(battle)
        if status.report and command.name not in ("bring-over", "leave-out"):
            return _already_reported(request, status)
        if status.owed and not (command.name == "report" and status.can_report):
            return _render(request, status, "Nothing was changed.", 409)
        return command.run(request, status)


def _discard(request: HttpRequest, status: Status) -> HttpResponse:
    battle = status.battle
    Battle.objects.filter(pk=battle.pk).update(is_discarded=True)
    return redirect(reverse("play", args=[battle.warband.slug], query={"discarded": battle.slug}))


def _restore(request: HttpRequest, status: Status) -> HttpResponse:
    Battle.objects.filter(pk=status.battle.pk).update(is_discarded=False)
    messages.info(request, f"The game against {status.battle.setup.opponent} is back.")
    return redirect("play", status.battle.warband.slug)


def _finish(
    request: HttpRequest,
    status: Status,
    outcome: Outcome | None,
    was: str | None,
    *,
    keep_outside: bool = False,
) -> HttpResponse:
    battle = status.battle
    if status.is_discarded:
        return _render(request, status, "Nothing was changed: this game has been discarded.", 409)
    if outcome is None:
        return _render(request, status, "Say how the game ended.", 422)
    if was is not None and status.outcome not in ("", outcome, was):
        error = f"This game was ended as {status.outcome} meanwhile. Send this again to change that."
        return _render(request, status, error, 409)
    if status.can_report and not keep_outside:
        return _report(CampaignPage.load(request, battle.warband.slug), status, outcome)
    if status.is_overtaken and not keep_outside:
        return _render(request, status, "Nothing was reported to the campaign.", 409)
    Battle.objects.filter(pk=battle.pk).update(outcome=outcome, is_unlinked=False)
    messages.info(request, f"{OUTCOMES[outcome]} against {battle.setup.opponent}.")
    return redirect("play", battle.warband.slug)


def finish_as_tapped(request: HttpRequest, battle: Battle, outcome: Outcome) -> None:
    """Ends a game by an event, which may be hours old. Whatever needs a decision is left to the end page."""
    status = status_of(battle)
    if status.outcome or status.is_discarded or status.is_overtaken:
        return
    if not status.can_report:
        Battle.objects.filter(pk=battle.pk).update(outcome=outcome, is_unlinked=False)
    elif (on_board := _on_the_board(status)) is None or on_board.outcome == outcome:
        # A report that the campaign refuses must not take the game's taps with it.
        with suppress(EditError), transaction.atomic():
            _report(CampaignPage.load(request, battle.warband.slug), status, outcome)


def _report(page: CampaignPage, status: Status, outcome: Outcome) -> HttpResponse:
    battle = status.battle
    game, keys = game_of(battle)
    seats = list(opponents_in(page.seat.league, besides=page.seat).values()) if page.seat else []
    result = result_of(game, battle.slug, outcome, page.points[outcome], seats)
    if status.owed:
        # The board may have a corrected opponent or scenario, and this is that game all the same.
        result = status.owed.model_copy(update={"outcome": outcome, "points": result.points})
    # This counts only while the campaign has the report, so it is safe to set before a question about it.
    mark_reported(battle, len(keys))
    response = report_game(page, result, events_of(game, outcome, page.rules, page.sheet))
    if status_of(own_battle(page.request, battle.slug)).report:
        Battle.objects.filter(pk=battle.pk).update(outcome="", is_unlinked=False)
    return response


def _already_reported(request: HttpRequest, status: Status) -> HttpResponse:
    game, keys = game_of(status.battle)
    told = f"game {status.number} of the campaign already: {status.outcome} against {status.opponent}"
    messages.info(request, f"This is {told}. Nothing was changed.")
    if changes_since_report(status, game, len(keys)) or outcome_since_report(status, game):
        return redirect("end-game", status.battle.slug)
    return redirect(status.campaign_url)


def _settle_late_events(request: HttpRequest, status: Status, taps: int, *, bring_over: bool) -> HttpResponse:
    """`taps` is how many events the page knew of, so only the changes that it listed reach the report."""
    if status.report is None:
        return _finish(request, status, None, None)
    battle = status.battle
    game, keys = game_of(battle, until=taps)
    if bring_over and (changes := changes_since_report(status, game, len(keys))):
        if status.is_confirmed:
            messages.error(request, f"The steps after game {status.number} were confirmed meanwhile.")
            return redirect("end-game", battle.slug)
        page = CampaignPage.load(request, battle.warband.slug)
        in_steps = page.campaign.unfinished and page.campaign.unfinished.events
        reported = in_steps or events_of(game, status.report.outcome, page.rules, page.sheet)
        events = with_changes(reported, changes)
        if not page.save(lambda sheet: edits.report_events(sheet, page.campaign.game, events)):
            return redirect("end-game", battle.slug)
        if brought := [each.text for each in changes if not each.is_overruled]:
            messages.info(request, f"Brought over: {' '.join(brought)}")
    mark_reported(battle, max(len(keys), battle.reported_events))
    return redirect(status.campaign_url)


COMMANDS = {
    "report": Command(OutcomeForm, _finish),
    "keep": Command(OutcomeForm, partial(_finish, keep_outside=True)),
    "discard": Command(CommandForm, _discard),
    "restore": Command(CommandForm, _restore),
    "bring-over": Command(LateEventsForm, partial(_settle_late_events, bring_over=True)),
    "leave-out": Command(LateEventsForm, partial(_settle_late_events, bring_over=False)),
}


def _on_the_board(status: Status) -> Side | None:
    """Our side of a game against this opponent that someone else has reported."""
    seat, theirs = seat_of(status.battle.warband), status.battle.setup.their_seat
    owed = (
        owed_sides(seat, status.campaign) if seat and theirs and status.can_report and not status.owed else []
    )
    reported = (side for side in owed if side.confirmation != Side.Confirmation.REPORTED)
    return next((side for side in reported if [each.seat for each in side.opponents] == [theirs]), None)


def _choices(request: HttpRequest, status: Status, game: Game) -> dict[str, Any]:
    on_board, checks = _on_the_board(status), (morale_of(game, side) for side in game.sides)
    proposed = status.outcome or (
        on_board.outcome if on_board else game.tapped_outcome or likely_outcome(game)
    )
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
