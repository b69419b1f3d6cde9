"""The organiser's page of players."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from tournaments.board import Board
from tournaments.handing_in import register
from tournaments.models import Tournament
from tournaments.pages import as_organiser, render_tournament, run_command
from tournaments.running import players
from tournaments.running.forms import KeyForm, NewPlayerForm, RenameForm
from warbands.commands import Command
from warbands.links import link_to


@require_http_methods(["GET", "HEAD", "POST"])
@as_organiser
def field(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    board = Board(tournament)
    if request.method == "POST":
        run_command(COMMANDS, request, board)
        return redirect(request.get_full_path())
    rows = tournament.participants.only("tournament", "key", "name", "is_dropped", "player", "claim_token")
    participants = sorted(rows, key=lambda each: each.sort_key)
    # A QR code takes a while to make, so only the player who is asked for gets one.
    opened = next((each for each in participants if each.key == request.GET.get("player")), None)
    link = None
    if opened and opened.claim_token:
        link = link_to(request, reverse("tournament-place", args=[opened.claim_token]))
    return render_tournament(
        request,
        tournament,
        "players",
        board=board,
        participants=participants,
        opened=opened,
        link=link,
        forfeit=opened and players.latest_forfeit(board, opened),
    )


def _add(request: HttpRequest, board: Board, name: str) -> None:
    added = register(board.tournament, name, None)
    board.tournament.log.create(text=f"Added “{added}”")
    hint = " They are in the next round. To seat them in this one, go to Rounds." if board.rounds else ""
    messages.info(request, f"Added {added}.{hint}")


def _rename(request: HttpRequest, board: Board, key: str, name: str, seen: str) -> None:
    players.rename(board, board.participant(key), name, seen)


def _drop(request: HttpRequest, board: Board, key: str) -> None:
    messages.info(request, f"{players.drop(board, board.participant(key))}.")


def _bring_back(request: HttpRequest, board: Board, key: str, *, reopens: bool) -> None:
    messages.info(request, f"{players.bring_back(board, board.participant(key), reopens=reopens)}.")


def _remove(request: HttpRequest, board: Board, key: str) -> None:
    if participant := board.by_key.get(key):
        players.remove(board, participant)
        messages.info(request, f"Removed {participant}.")


def _offer_place(request: HttpRequest, board: Board, key: str) -> None:
    players.offer_place(board, board.participant(key))


def _withdraw_offer(request: HttpRequest, board: Board, key: str) -> None:
    players.withdraw_offer(board, board.participant(key))


COMMANDS = {
    "add": Command(NewPlayerForm, _add),
    "rename": Command(RenameForm, _rename),
    "drop": Command(KeyForm, _drop),
    "bring-back": Command(KeyForm, partial(_bring_back, reopens=False)),
    "undo-drop": Command(KeyForm, partial(_bring_back, reopens=True)),
    "remove": Command(KeyForm, _remove),
    "offer-place": Command(KeyForm, _offer_place),
    "withdraw-offer": Command(KeyForm, _withdraw_offer),
}
