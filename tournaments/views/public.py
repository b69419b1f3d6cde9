"""What anyone who has a tournament's URL can read. None of it holds a secret link or a list."""

from collections.abc import Sequence
from math import ceil
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from armoury.installed import current_registry
from rosters.downloads import named_file
from tournaments import access
from tournaments.board import Board, RoundSheet, version_of
from tournaments.pages import is_on_show, render_tournament
from tournaments.spreadsheets import as_csv
from warbands.errors import NotFoundError
from warbands.links import link_to

Row = TypeVar("Row")
# For a field of up to so many rows: the number of columns, and the size of text in tournament-screen.css.
_LAYOUTS = [(10, 1, "huge"), (20, 2, "huge"), (32, 2, "large"), (44, 2, "medium"), (66, 3, "medium")]
_FULLEST_LAYOUT = (4, "small")


@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = access.public(slug)
    if is_on_show(request, version := version_of(tournament)):
        return HttpResponse(status=204)
    board, own = Board(tournament), access.own_participant(request, tournament)
    match = board.latest and board.latest.match_of(own)
    return render_tournament(
        request,
        tournament,
        "overview",
        version=version,
        board=board,
        sheet=board.round_or_latest(request.GET.get("round", "")),
        own=own,
        own_standing=next((row for player, row in board.standings if player == own), None),
        match=match,
        opponent=next((each for each in match.players if each != own), None) if match else None,
        scenario_url=_scenario_url(board) if match else "",
    )


def _scenario_url(board: Board) -> str:
    """Added packs are left out of it, since not every player may read them."""
    packs = current_registry().settled_edition(board.tournament.rules.edition).packs
    if not board.latest or packs[0].is_private:
        return ""
    edition = current_registry().settled_edition(tuple(pack.ref for pack in packs if not pack.is_private))
    keys = {each.name: key for key, each in edition.scenarios.items()}
    key = keys.get(board.latest.round.scenario)
    return reverse("scenario", args=[edition.path, key]) if key else ""


@require_safe
def screen(request: HttpRequest, slug: str) -> HttpResponse:
    """For a projector. Left to itself, it shows the pairings while games are on, and then the standings."""
    tournament = access.public(slug)
    if is_on_show(request, version := version_of(tournament)):
        return HttpResponse(status=204)
    board = Board(tournament)
    sheet, asked = board.latest, request.GET.get("show", "")
    shows_pairings = sheet and asked != "standings" and (asked == "pairings" or sheet.unsettled)
    context = _in_columns(sheet.by_name) if sheet and shows_pairings else _in_columns(board.standings)
    context.update(tournament=tournament, board=board, sheet=sheet, shows_pairings=shows_pairings)
    context.update(version=version, link=link_to(request, tournament.get_absolute_url()))
    return render(request, "tournaments/screen.html", context)


def _in_columns(rows: Sequence[Row]) -> dict[str, Any]:
    count, size = next((layout[1:] for layout in _LAYOUTS if len(rows) <= layout[0]), _FULLEST_LAYOUT)
    height = ceil(len(rows) / count) or 1
    return {"columns": [rows[top : top + height] for top in range(0, len(rows), height)], "size": size}


def _numbered(board: Board, number: int) -> RoundSheet:
    if not 1 <= number <= len(board.rounds):
        raise NotFoundError(f"Round {number} has not been paired, or has been taken back.")
    return board.rounds[number - 1]


@require_safe
def printable_pairings(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    board = Board(access.public(slug))
    sheet, is_by_name = _numbered(board, number), request.GET.get("by") == "name"
    return render_tournament(request, board.tournament, "print_pairings", sheet=sheet, is_by_name=is_by_name)


@require_safe
def standings_csv(request: HttpRequest, slug: str) -> HttpResponse:
    board = Board(access.public(slug))
    figures = ["Points", "Opponents’ points", "Score difference", "Total score"]
    rows: list[list[str | int]] = [["Place", "Player", *figures, "Won", "Drawn", "Lost", "Byes", "Dropped"]]
    for player, row in board.standings:
        record = (row.won, row.drawn, row.lost, row.byes)
        rows.append([row.place, player.name, *row.figures, *record, "yes" if player.is_dropped else ""])
    name = f"{slugify(board.tournament.name) or 'tournament'}-standings.csv"
    return named_file(as_csv(rows), "text/csv; charset=utf-8", name)
