"""Founding a league, and the links that let people in. Taking a seat is in events/views/."""

from functools import partial

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from campaigns.forms.league_settings import LeagueForm
from campaigns.leagues import ORGANISER, membership, seats
from campaigns.leagues.locks import lock_and_reload, locked_league
from campaigns.leagues.settings import words_of
from campaigns.models import League, Seat
from warbands.access import player_of
from warbands.access_links import one_tap_link
from warbands.packs import registry_of


@require_http_methods(["GET", "HEAD", "POST"])
def leagues(request: HttpRequest) -> HttpResponse:
    form = LeagueForm(registry_of(request), request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            lock_and_reload(player_of(request))
            league = League(name=form.cleaned_data["name"], time_zone=form.time_zone)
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
    names = ["name", "edition", "time_zone", "ends", "began", "is_averaged"]
    if not was_rolled:
        names.append("length")
    alike = membership.leagues_of(request).filter(
        **{name: getattr(league, name) for name in names}, seats=None
    )
    return next((each for each in alike if each.rules == league.rules), None)


def _landing(request: HttpRequest, league: League) -> str:
    is_seated = membership.own_seats(request, league).exists()
    return reverse("league" if is_seated else "league-join", args=[league.slug])


@one_tap_link(membership.admit, _landing)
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
