"""The link that players join by, and registering without a list. The rest is in events/views/."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods

from events.join_forms import NameForm
from events.join_pages import render_step, welcome
from tournaments import access, handing_in
from tournaments.joining import TournamentEntrance, invite
from tournaments.models import Tournament
from warbands.access import player_of
from warbands.access_links import one_tap_link
from warbands.edits import EditError
from warbands.players import lock_players


def _landing(request: HttpRequest, tournament: Tournament) -> str:
    entrance = TournamentEntrance(request, tournament)
    is_done = entrance.own and (entrance.own.document or entrance.why_closed)
    return entrance.url if is_done else entrance.choose_url


@one_tap_link(invite, _landing)
def join_link(token: str) -> Tournament:
    return get_object_or_404(Tournament, join_token=token)


@require_http_methods(["GET", "HEAD", "POST"])
def register(request: HttpRequest, slug: str) -> HttpResponse:
    entrance = TournamentEntrance.open(request, slug)
    if request.method != "POST":
        return _register(entrance)
    with transaction.atomic():
        lock_players(player_of(request).pk)
        with access.locked(slug):
            return _register(TournamentEntrance.open(request, slug))


def _register(entrance: TournamentEntrance) -> HttpResponse:
    request = entrance.request
    if entrance.own:
        return redirect(entrance.url)
    if entrance.why_closed:
        return redirect(entrance.choose_url)
    form = NameForm(entrance, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            own = handing_in.register(entrance.tournament, form.cleaned_data["player"], player_of(request))
        except EditError as error:
            form.add_error("player", str(error))
        else:
            return welcome(entrance, own.name, "You are registered. Open the same link to hand in your list.")
    return render_step(entrance, "tournaments/register.html", 422 if form.errors else 200, form=form)
