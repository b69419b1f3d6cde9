"""What anyone who has a tournament's URL can read."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tournaments import access
from tournaments.board import Board
from tournaments.pages import render_tournament


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    board = Board(access.public(slug))
    sheet = board.round_or_latest(request.GET.get("round", ""))
    own = access.own_participant(request, board.tournament)
    return render_tournament(request, board.tournament, "overview", board=board, sheet=sheet, own=own)
