"""What only the organiser can do. All of it goes in the log."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from armoury.installed import current_registry
from campaigns.forms.leagues import AbsentResultForm, CorrectionForm, LeagueForm
from campaigns.leagues import games, membership, service
from campaigns.leagues.board import opponents_in
from campaigns.models import League, Seat, Side
from campaigns.views.league import draw, rules_of
from warbands.access import player_id
from warbands.links import link_to


def _as_organiser(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives a view its league. A form is checked and saved under the league's lock."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **parts: str) -> HttpResponse:
        league = membership.readable(request, slug)
        with service.locked(league) if request.method == "POST" else nullcontext():
            if not membership.is_organiser(request, league):
                raise PermissionDenied("Only the league’s organiser can do that.")
            return view(request, league, **parts)

    return guarded


@require_http_methods(["GET", "HEAD", "POST"])
@_as_organiser
def organise(request: HttpRequest, league: League) -> HttpResponse:
    command = request.POST.get("do", "").strip()
    form = LeagueForm(current_registry(), request.POST if command == "save" else None, league)
    if request.method == "POST" and (command != "save" or form.is_valid()):
        _carry_out(request, league, command, form)
        return redirect("organise", league.slug)
    seats = [
        (seat, seat.claim_token and link_to(request, reverse("claim-seat", args=[seat.claim_token])))
        for seat in league.seats.filter(status=Seat.Status.PLAYING).order_by("pk")
    ]
    links = {
        "invitation": link_to(request, reverse("invitation", args=[league.invite_token])),
        "own_link": link_to(request, reverse("organiser-link", args=[league.organiser_token])),
    }
    return draw(request, league, "organise", 422 if form.errors else 200, form=form, seats=seats, **links)


def _carry_out(request: HttpRequest, league: League, command: str, form: LeagueForm) -> None:
    match command.split():
        case ["save"]:
            rules_name = current_registry().edition_at(form.cleaned_data["edition"]).name
            service.change_settings(league, **form.cleaned_data, rules_name=rules_name)
            messages.info(request, "Saved.")
        case ["remove", key]:
            service.vacate(seat := get_object_or_404(league.seats, key=key), Seat.Status.REMOVED)
            messages.info(
                request, f"Removed {seat.player_name}. To keep them out, replace the invitation link."
            )
        case ["reissue", key]:
            service.reissue(get_object_or_404(league.seats, key=key, status=Seat.Status.PLAYING))
        case ["new-invitation"]:
            membership.replace_invitation(league)
            messages.info(request, "Replaced. Whoever has no seat now needs the new link.")
        case ["new-organiser-link"]:
            membership.remove_other_organisers(league, player_id(request))
            messages.info(
                request, "Replaced. You are now the only organiser, and unused seat links no longer work."
            )
        case _:
            raise Http404


@require_http_methods(["GET", "HEAD", "POST"])
@_as_organiser
def report_game(request: HttpRequest, league: League) -> HttpResponse:
    rules, twins = rules_of(league)[1], []
    form = AbsentResultForm(rules, opponents_in(league), request.POST or None)
    if form.is_valid():
        data = form.cleaned_data
        if games.REMATCH not in request.POST and not league.games.filter(key=data["key"]).exists():
            twins = games.twins_of(league, form.parties, data["scenario"])
        if not twins:
            service.report_for(
                league, data["key"], form.parties, data["outcome"], data["scenario"], rules.figures
            )
            return redirect(league)
    if "key" in form.errors:
        messages.error(request, "That form was incomplete. Open it again from the board.")
    waiting = (
        league.games.filter(is_void=False, sides__word=Side.Word.AWAITED).distinct().prefetch_related("sides")
    )
    return draw(
        request, league, "report", 422 if form.errors else 200, form=form, waiting=waiting, twins=twins
    )


@require_http_methods(["GET", "HEAD", "POST"])
@_as_organiser
def correct_game(request: HttpRequest, league: League, key: str) -> HttpResponse:
    game = get_object_or_404(league.games, key=key)
    form = CorrectionForm(rules_of(league)[1], game, request.POST or None)
    if form.is_valid():
        service.correct(
            game, form.cleaned_data["scenario"], form.results, is_void=form.cleaned_data["is_void"]
        )
        return redirect(league)
    return draw(request, league, "correct", 422 if form.errors else 200, form=form, game=game)
