"""Founding a league, the links that let people in, and taking a seat."""

from contextlib import nullcontext
from functools import partial

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode
from django.views.decorators.http import require_http_methods, require_safe

from armoury.installed import current_registry
from campaigns.forms.league_settings import LeagueForm
from campaigns.forms.leagues import JoinForm
from campaigns.leagues import ORGANISER, membership, seats
from campaigns.leagues.board import board_of
from campaigns.leagues.locks import lock_and_reload, locked_league
from campaigns.leagues.settings import is_on_rules_of, words_of
from campaigns.models import League, Seat
from campaigns.pages import render_league, rules_of
from campaigns.system_pages import pages_of
from warbands.access import editable, player_of, warbands_of
from warbands.access_links import one_tap_link
from warbands.document import MAX_TARGET
from warbands.edits import EditError
from warbands.models import Warband
from warbands.packs import registry_of
from warbands.revisions import save_edit, sheet_of
from warbands.stat_blocks import list_line, totals_line


@require_http_methods(["GET", "HEAD", "POST"])
def leagues(request: HttpRequest) -> HttpResponse:
    form = LeagueForm(registry_of(request), request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            lock_and_reload(player_of(request))
            league = League(name=form.cleaned_data["name"])
            league.rules, league.ending = form.rules, form.ending
            if twin := _twin_of(request, league, was_rolled=form.was_rolled):
                return redirect(twin)
            league.save()
            membership.admit(request, league, as_organiser=True)
            joint = ", for" if league.ends in ("games", "weeks") else ":"
            text = f"Founded the league{joint} {seats.told_ending(league, was_rolled=form.was_rolled)}"
            league.log.create(who=ORGANISER, kind="seat", text=text)
        return redirect(league)
    context = {"form": form, "leagues": membership.leagues_of(request).order_by("-pk")}
    return render(request, "campaigns/league/list.html", context, status=422 if form.errors else 200)


def _twin_of(request: HttpRequest, league: League, *, was_rolled: bool) -> League | None:
    """The league that this request founded when it was first sent, with whatever it rolled then."""
    names = ["name", "edition", "ends", "began", "is_averaged", *([] if was_rolled else ["length"])]
    alike = membership.leagues_of(request).filter(
        **{name: getattr(league, name) for name in names}, seats=None
    )
    return next((each for each in alike if each.rules == league.rules), None)


@one_tap_link(membership.admit)
def invitation(token: str) -> League:
    return get_object_or_404(League, invite_token=token)


@one_tap_link(partial(membership.admit, as_organiser=True))
def organiser_link(token: str) -> League:
    return get_object_or_404(League, organiser_token=token)


@require_http_methods(["GET", "HEAD", "POST"])
def claim_seat(request: HttpRequest, token: str) -> HttpResponse:
    """It works once, so a chat app's preview must not be what uses it."""
    offered = Seat.objects.filter(status=Seat.Status.PLAYING, claim_token=token)
    seat = get_object_or_404(offered)
    if request.method != "POST":
        return render(request, "campaigns/league/claim.html", {"seat": seat, "words": words_of(seat.league)})
    with transaction.atomic():
        lock_and_reload(player := player_of(request))
        with locked_league(seat.league):
            # It is read again, since another request may have used the link before the lock was taken.
            return redirect(seats.claim(get_object_or_404(offered), player))


def _most_played(league: League) -> int:
    played = [row.played for row in board_of(league) if row.is_playing]
    return min(max(played, default=0), (league.ending.games or MAX_TARGET) - 1)


@require_safe
def choose_warband(request: HttpRequest, slug: str) -> HttpResponse:
    league, registry = membership.readable(request, slug), current_registry()
    (edition, rules), played = rules_of(league), _most_played(league)
    free = warbands_of(request).filter(deleted_at=None).exclude(seats__status=Seat.Status.PLAYING)
    rows = []
    for warband in free.order_by("-head__created_at"):
        sheet = sheet_of(warband.latest, registry)
        # A warband can be moved to other rules, but not to another game.
        if sheet.catalogue.edition.ruleset.game != edition.ruleset.game:
            continue
        fits = is_on_rules_of(league, sheet.catalogue)
        rows.append((warband, sheet, f"{list_line(sheet)} · {totals_line(sheet)}", fits))
    budget = (edition.ruleset.currencies[0].key, rules.starting_funds(played))
    query = urlencode([("ruleset", edition.key), ("layer", edition.layers), budget], doseq=True)
    has_more = rules.starting_funds(played) > rules.starting_funds(0)
    return render_league(request, league, "choose", rows=rows, played=played, has_more=has_more, query=query)


@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, slug: str, warband_slug: str) -> HttpResponse:
    league = membership.readable(request, slug)
    joining = editable(request, warband_slug)
    with locked_league(league, joining) if request.method == "POST" else nullcontext():
        # It is read again, since it may have been edited before the lock was taken.
        return _join(request, league, editable(request, warband_slug))


def _join(request: HttpRequest, league: League, warband: Warband) -> HttpResponse:
    sheet, played = sheet_of(warband.latest, current_registry()), _most_played(league)
    if membership.seats_in_play(league).filter(warband=warband).exists():
        return redirect(league)
    if objection := membership.objection_to(league, warband, sheet):
        messages.error(request, objection)
        return redirect("choose-warband", league.slug)
    who = JoinForm(request.POST or None)
    initial = {"way": "latecomer", "played": played} if played else {}
    start_form = pages_of(sheet).start_form
    start = None if sheet.document.campaign else start_form(sheet, request.POST or None, initial=initial)
    if all([who.is_valid(), start is None or start.is_valid()]):
        try:
            with transaction.atomic():
                if start:
                    save_edit(warband, current_registry(), start.start, None)
                seats.take_seat(league, warband, who.cleaned_data["player"])
        except EditError as error:
            messages.error(request, str(error))
        return redirect(league)
    context = start.page_context() if start else {}
    return render_league(
        request, league, "join", 422 if request.POST else 200, who=who, sheet=sheet, **context
    )
