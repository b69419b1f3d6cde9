"""Pairing a league's evening, and changing one fixture."""

from collections.abc import Callable
from contextlib import nullcontext

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from campaigns.forms.evenings import AttendanceForm, FixtureForm, SwapForm
from campaigns.leagues import ORGANISER, evenings, fixtures, membership
from campaigns.leagues.board import board_of
from campaigns.leagues.fixture_list import FixtureList, fixture_list
from campaigns.leagues.locks import locked_league
from campaigns.models import League
from campaigns.pages import render_league, rules_of
from warbands.commands import NotUnderstoodError
from warbands.edits import EditError

_STALE = "The fixtures changed while that page was open, so nothing more was done. These are the new ones."


@require_http_methods(["GET", "HEAD", "POST"])
def evening(request: HttpRequest, slug: str) -> HttpResponse:
    league = membership.readable(request, slug)
    membership.require_organiser(request, league)
    rows, now, rules = board_of(league), fixture_list(league), rules_of(league)[1]
    contending = sorted(
        (row for row in rows if row.is_contending), key=lambda row: row.seat.player_name.lower()
    )
    command = request.POST.get("do")
    if request.method == "POST" and command not in ("pair", "afresh", "new", "swap"):
        raise NotUnderstoodError
    attendance = AttendanceForm(contending, request.POST if command and command != "swap" else None)
    swap = SwapForm(contending, request.POST if command == "swap" else None)
    if attendance.is_valid():
        plan = evenings.plan_evening(
            league, now, attendance.came, afresh=command == "afresh", is_new_evening=command == "new"
        )
        return _save(request, league, now, lambda: evenings.carry_out(league, rules, now, plan))
    if swap.is_valid():
        return _save(request, league, now, lambda: evenings.swap(league, rules, now, rows, *swap.pair))
    played = {pk for each in now.played for pk in each.seat_ids}
    expecting = {row.seat.key for row in contending if row.seat.pk in now.expecting_a_game}
    ticked = set(request.POST.getlist("came")) if attendance.is_bound else expecting
    return render_league(
        request,
        league,
        "evening",
        422 if attendance.errors or swap.errors else 200,
        attendance=attendance,
        swap=swap,
        fixture_list=now,
        seen=request.POST.get("seen", now.fingerprint),
        ticks=[(row, row.seat.key in ticked, row.seat.pk in played) for row in contending],
    )


def _save(request: HttpRequest, league: League, read: FixtureList, write: Callable[[], None]) -> HttpResponse:
    """Writes only if the page, the plan that was made from `read`, and the database all agree."""
    try:
        with locked_league(league):
            membership.require_organiser(request, league)
            now = fixture_list(league)
            if not request.POST.get("seen") == read.fingerprint == now.fingerprint:
                raise EditError(_STALE)
            write()
    except EditError as error:
        messages.error(request, str(error))
    return redirect("evening", league.slug)


@require_http_methods(["GET", "HEAD", "POST"])
def fixture(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    league = membership.readable(request, slug)
    with locked_league(league) if request.method == "POST" else nullcontext():
        if (found := fixtures.open_fixtures(league).filter(key=key).first()) is None:
            messages.info(request, "That fixture has been played or cancelled.")
            return redirect(league)
        own = {seat.pk: seat for seat in membership.own_seats(request, league) if seat.pk in found.seat_ids}
        is_organiser = membership.is_organiser(request, league)
        if not (is_organiser or own):
            raise PermissionDenied("Only its players and the league’s organiser can change a fixture.")
        who = ORGANISER if is_organiser else next(iter(own.values())).player_name
        may_cancel = is_organiser or fixtures.may_cancel(found, set(own))
        if request.POST.get("do") == "cancel":
            if not may_cancel:
                raise PermissionDenied("Only the league’s organiser can cancel one of tonight’s fixtures.")
            fixtures.cancel(found, who)
            return redirect(league)
        may_choose = fixtures.may_choose(found, set(own))
        form = FixtureForm(
            rules_of(league)[1], found, request.POST or None, is_organiser=is_organiser, may_choose=may_choose
        )
        if form.is_valid():
            values = {**form.initial, **form.cleaned_data}
            fixtures.change(found, who, values["scenario"], values["table"])
            return redirect(league)
    status = 422 if form.errors else 200
    return render_league(request, league, "fixture", status, fixture=found, form=form, may_cancel=may_cancel)
