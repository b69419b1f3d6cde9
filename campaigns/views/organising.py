"""What only the organiser can do. All of it goes in the log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from campaigns.forms.commands import SeatForm
from campaigns.forms.league_settings import LeagueForm
from campaigns.forms.leagues import AbsentResultForm, CorrectionForm
from campaigns.leagues import fixtures, games, membership, reports, seats
from campaigns.leagues.board import opponents_in
from campaigns.leagues.changing import (
    basis_of,
    change_settings,
    change_time_zone,
    preview_change,
    rewriting_for,
)
from campaigns.leagues.locks import locked_league
from campaigns.leagues.settings import words_of
from campaigns.models import League, Seat, Side
from campaigns.pages import render_league, rules_of
from events.changes import Preview
from warbands.access import player_id
from warbands.commands import Command, CommandForm, parse_command
from warbands.comparison_details import changed
from warbands.links import Link, link_to
from warbands.packs import registry_of
from warbands.rules.ending import ending_text


def _organised(request: HttpRequest, slug: str) -> League:
    membership.require_organiser(request, league := membership.readable(request, slug))
    return league


@contextmanager
def _locked(request: HttpRequest, league: League) -> Iterator[None]:
    """The organiser is checked again, since another one may have removed them before the lock was taken."""
    with locked_league(league):
        membership.require_organiser(request, league)
        yield


def _as_organiser(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives a view its league. A form is checked and saved under the league's lock."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **parts: str) -> HttpResponse:
        league = _organised(request, slug)
        with _locked(request, league) if request.method == "POST" else nullcontext():
            return view(request, league, **parts)

    return guarded


@require_http_methods(["GET", "HEAD", "POST"])
def organise(request: HttpRequest, slug: str) -> HttpResponse:
    league = _organised(request, slug)
    if request.method != "POST":
        return _render(request, league, LeagueForm(registry_of(request), None, league))
    command = parse_command(COMMANDS, request.POST)
    with nullcontext() if command.function is _save else _locked(request, league):
        return command.run(request, league) or redirect("organise", league.slug)


def _render(
    request: HttpRequest, league: League, form: LeagueForm, change: Preview | None = None
) -> HttpResponse:
    def link(name: str, token: str) -> Link | None:
        return link_to(request, reverse(name, args=[token])) if token else None

    playing = league.seats.filter(status=Seat.Status.PLAYING).order_by("pk")
    context: dict[str, Any] = {
        "seats": [(seat, link("claim-seat", seat.claim_token)) for seat in playing],
        "invitation": link("invitation", league.invite_token),
        "change": change,
        "other_changes": list(_other_changes(league, form)) if change else [],
        "own_link": link("organiser-link", league.organiser_token),
    }
    return render_league(request, league, "organise", 422 if form.errors else 200, form=form, **context)


def _other_changes(league: League, form: LeagueForm) -> Iterator[str]:
    """What Publish saves besides the rules."""
    words = words_of(league)
    yield from changed("Name", league.name, form.cleaned_data["name"])
    yield from changed("Time zone", league.time_zone, form.time_zone)
    ending = "a number that Firestep rolls" if form.was_rolled else ending_text(form.ending, words)
    yield from changed("Length", ending_text(league.ending, words), ending)
    yield from changed(
        "Parallel play", *("on" if each.is_averaged else "off" for each in (league, form.ending))
    )


def _save(request: HttpRequest, league: League) -> HttpResponse:
    """The slow work is done before the lock is taken, and again if the league has changed by then."""
    while True:
        basis, form = basis_of(league), LeagueForm(registry_of(request), request.POST, league)
        if not form.is_valid():
            return _render(request, league, form)
        change = preview_change(league, form.cleaned_data["name"], form.rules)
        if not change.is_accepted(request.POST):
            return _render(request, league, form, change)
        rewriting = rewriting_for(league, change)
        with _locked(request, league):
            if basis_of(league) == basis:
                change_settings(league, change, rewriting, form.ending, was_rolled=form.was_rolled)
                change_time_zone(league, form.time_zone)
                messages.info(request, "Saved.")
                # A browser would keep the form's own fragment, and so scroll past the message.
                return redirect(reverse("organise", args=[league.slug], fragment="top"))


def _remove(request: HttpRequest, league: League, seat: str) -> None:
    seats.vacate(found := get_object_or_404(league.seats, key=seat), Seat.Status.REMOVED)
    messages.info(request, f"Removed {found.player_name}. To keep them out, replace the invitation link.")


def _reissue(request: HttpRequest, league: League, seat: str) -> None:
    seats.reissue(get_object_or_404(league.seats, key=seat, status=Seat.Status.PLAYING))


def _replace_invitation(request: HttpRequest, league: League) -> None:
    membership.replace_invitation(league)
    messages.info(request, "Replaced. Whoever has no seat now needs the new link.")


def _replace_organiser_link(request: HttpRequest, league: League) -> None:
    membership.remove_other_organisers(league, player_id(request))
    messages.info(request, "Replaced. You are now the only organiser, and unused seat links no longer work.")


COMMANDS: dict[str, Command[HttpResponse | None]] = {
    "save": Command(CommandForm, _save),
    "remove": Command(SeatForm, _remove),
    "reissue": Command(SeatForm, _reissue),
    "new-invitation": Command(CommandForm, _replace_invitation),
    "new-organiser-link": Command(CommandForm, _replace_organiser_link),
}


@require_http_methods(["GET", "HEAD", "POST"])
@_as_organiser
def report_game(request: HttpRequest, league: League) -> HttpResponse:
    rules, twins = rules_of(league)[1], []
    form = AbsentResultForm(rules, words_of(league), opponents_in(league), request.POST or None)
    if fixture := fixtures.open_fixtures(league).filter(key=request.GET.get("fixture", "")).first():
        form.suggest(own=fixture.first.key, seat0=fixture.second.key, scenario=fixture.scenario)
    if form.is_valid():
        data = form.cleaned_data
        if games.REMATCH not in request.POST and not league.games.filter(key=data["key"]).exists():
            twins = games.twins_of(league, form.parties, data["scenario"])
        if not twins:
            reports.report_for(
                league,
                data["key"],
                form.parties,
                data["outcome"],
                form.final_score,
                data["scenario"],
                rules.figures,
            )
            return redirect(league)
    if "key" in form.errors:
        messages.error(request, "That form was incomplete. Open it again from the board.")
    waiting = (
        league.games.filter(is_void=False, sides__confirmation=Side.Confirmation.AWAITED)
        .distinct()
        .prefetch_related("sides")
    )
    return render_league(
        request, league, "report", 422 if form.errors else 200, form=form, waiting=waiting, twins=twins
    )


@require_http_methods(["GET", "HEAD", "POST"])
@_as_organiser
def correct_game(request: HttpRequest, league: League, key: str) -> HttpResponse:
    game = get_object_or_404(league.games, key=key)
    form = CorrectionForm(rules_of(league)[1], game, request.POST or None)
    if form.is_valid():
        reports.correct(
            game,
            form.cleaned_data["scenario"],
            form.score,
            form.results,
            is_void=form.cleaned_data["is_void"],
        )
        return redirect(league)
    return render_league(request, league, "correct", 422 if form.errors else 200, form=form, game=game)
