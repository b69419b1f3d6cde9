"""What a player does from their own phone."""

from functools import partial

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_POST

from tournaments import access
from tournaments.models import Match, Participant
from tournaments.pages import render_tournament, run_command
from tournaments.running import players, scores
from tournaments.running.forms import ScoreForm, first_error
from warbands.access import player_of
from warbands.commands import Command, CommandForm
from warbands.edits import EditError
from warbands.players import lock_players


@require_POST
def score(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    try:
        with access.locked(slug) as tournament:
            if not (own := access.own_participant(request, tournament)):
                raise PermissionDenied("Only a game’s players can enter its score. Ask an organiser.")
            match = Match.objects.filter(round__tournament=tournament, key=key).first()
            seen = request.POST.get(f"{key}-seen", "")
            if not (match and own in match.players and match.has_players_of(seen)):
                raise EditError("The pairings have changed, so nothing was saved. Check your table.")
            run_command(COMMANDS, request, match, own, seen)
    except EditError as error:
        messages.error(request, str(error))
    return redirect("tournament", slug)


def _report(request: HttpRequest, match: Match, own: Participant, seen: str) -> None:
    if not (form := ScoreForm(request.POST, match)).is_valid():
        raise EditError(first_error(form))
    if not (given := form.scores):
        raise EditError("Give both players’ scores.")
    scores.report(match, own, given, seen)
    if match.scores != given:
        text = f"You gave {given[0]}–{given[1]}, but your opponent had just entered {match.score_text}."
        messages.warning(request, text)


def _answer(status: Match.Status, request: HttpRequest, match: Match, own: Participant, seen: str) -> None:
    scores.answer(match, own, status, seen)


COMMANDS = {
    "report": Command(CommandForm, _report),
    "confirm": Command(CommandForm, partial(_answer, Match.Status.CONFIRMED)),
    "dispute": Command(CommandForm, partial(_answer, Match.Status.DISPUTED)),
}


@require_http_methods(["GET", "HEAD", "POST"])
def take_place(request: HttpRequest, token: str) -> HttpResponse:
    """It works once, so a chat app's preview must not be what uses it."""
    offered = Participant.objects.defer("pdf").filter(claim_token=token)
    participant = get_object_or_404(offered)
    tournament = participant.tournament
    if request.method != "POST":
        return render_tournament(request, tournament, "take_place", participant=participant)
    player = player_of(request)
    try:
        with transaction.atomic():
            lock_players(player.pk)
            with access.locked(tournament.slug):
                # It is read again, since another request may have used the link before the lock was taken.
                players.take_place(get_object_or_404(offered), player)
    except EditError as error:
        messages.error(request, str(error))
    return redirect(tournament)
