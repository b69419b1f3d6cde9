"""A league as its members see it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from armoury.installed import current_registry
from campaigns.chronicle import game_records_of
from campaigns.forms.commands import PairForm, SeatForm, SideForm
from campaigns.leagues import fixtures, games, membership, reports, seats, service
from campaigns.leagues.board import Row, board_of
from campaigns.leagues.fixture_list import fixture_list
from campaigns.leagues.locks import locked_league
from campaigns.leagues.settings import words_of
from campaigns.leagues.standings import winners
from campaigns.models import League, LogLine, Seat, Side
from campaigns.pages import render_league, rules_of
from rosters.showcase import showcase_context
from warbands.commands import Command, parse_command
from warbands.edits import EditError
from warbands.links import link_to
from warbands.pictures.serving import picture_response
from warbands.revisions import sheet_of

_PER_PAGE = 100


@require_safe
def board(request: HttpRequest, slug: str) -> HttpResponse:
    league = membership.readable(request, slug)
    rows = board_of(league)
    own = {seat.pk for seat in membership.own_seats(request, league)}
    for row in rows:
        if row.has_drifted:
            service.catch_up(row.seat.warband)
    mine = [row for row in rows if row.seat.pk in own and row.is_playing]
    contending = [row for row in rows if row.is_contending]
    writers = _report_writers(rows)
    played = list(league.games.prefetch_related("sides__seat").order_by("-pk"))
    return render_league(
        request,
        league,
        "board",
        rows=rows,
        playing=[row for row in rows if row.is_playing],
        contending=contending,
        mine=mine,
        pair=sorted(contending, key=lambda row: row not in mine[:1])[:2],
        calls=[call for row in mine for call in _calls_for(row)],
        winners=winners(rows, league),
        fixture_list=fixture_list(league, [row.seat for row in mine]),
        games=[(game, writers[game.key]) for game in played],
        disputed=[game for game in played if game.disputes and not game.is_void],
        invitation=link_to(request, reverse("invitation", args=[league.invite_token])),
    )


def _report_writers(rows: list[Row]) -> defaultdict[str | None, list[Seat]]:
    """The seats that have a battle report to read, by the key of its game."""
    writers = defaultdict(list)
    for row in rows:
        campaign = row.sheet.document.campaign
        for report in campaign.reports if campaign and row.is_playing else ():
            writers[report.reference].append(row.seat)
    return writers


def _calls_for(row: Row) -> Iterator[tuple[Row, Side, bool, bool]]:
    """Each game that waits for this seat, with whether it can be withdrawn and whether its steps are owed."""
    campaign = row.sheet.document.campaign
    owed = games.owed_sides(row.seat, campaign)
    for side in row.seat.sides.all():
        is_open = side.confirmation in (Side.Confirmation.AWAITED, Side.Confirmation.DISPUTED)
        if not side.game.is_void and (is_open or side in owed):
            yield row, side, games.may_withdraw(side, campaign), side in owed


@require_POST
def act(request: HttpRequest, slug: str) -> HttpResponse:
    league = membership.readable(request, slug)
    try:
        with locked_league(league):
            parse_command(COMMANDS, request.POST).run(request, league)
    except EditError as error:
        messages.error(request, str(error))
    return redirect(league)


def _roll_scenario(request: HttpRequest, league: League, first: str, second: str) -> None:
    rows = {row.seat.key: row for row in board_of(league) if row.is_contending}
    if first == second or first not in rows or second not in rows:
        raise EditError(f"Choose two different {words_of(league).warbands}.")
    if not (rules := rules_of(league)[1]).scenarios:
        raise EditError("These rules have no scenarios to roll for.")
    # Pairing keeps an arranged fixture, so an onlooker who could make one could choose others' opponents.
    is_own = any(seat.key in (first, second) for seat in membership.own_seats(request, league))
    is_kept = is_own or membership.is_organiser(request, league)
    messages.info(request, f"{fixtures.arrange(league, rules, rows[first], rows[second], is_kept=is_kept)}.")


def _disband(request: HttpRequest, league: League, seat: str) -> None:
    # A repeated request finds it disbanded already.
    if not league.seats.filter(key=seat, status=Seat.Status.DISBANDED).exists():
        seats.vacate(
            get_object_or_404(membership.own_seats(request, league), key=seat), Seat.Status.DISBANDED
        )


def _on_own_side(action: Callable[[Side], None]) -> Command[None]:
    """A command that acts on the player's side of a game, unless the result has changed since they saw it."""

    def run(request: HttpRequest, league: League, game: str, seat: str, seen: str) -> None:
        own = membership.own_seats(request, league)
        side = get_object_or_404(Side, game__key=game, seat__key=seat, seat__in=own)
        if seen not in ("", side.game.fingerprint):
            raise EditError("That report has just been changed. Read it again.")
        action(side)

    return Command(SideForm, run)


COMMANDS = {
    "scenario": Command(PairForm, _roll_scenario),
    "disband": Command(SeatForm, _disband),
    "confirm": _on_own_side(partial(reports.set_confirmation, confirmation=Side.Confirmation.CONFIRMED)),
    "dispute": _on_own_side(partial(reports.set_confirmation, confirmation=Side.Confirmation.DISPUTED)),
    "withdraw": _on_own_side(reports.withdraw),
}


@require_safe
def log(request: HttpRequest, slug: str) -> HttpResponse:
    league, kind = membership.readable(request, slug), request.GET.get("kind", "")
    kind = kind if kind in LogLine.Kind.values else ""
    lines = league.log.filter(kind=kind) if kind else league.log.all()
    page = Paginator(lines.order_by("-pk"), _PER_PAGE).get_page(request.GET.get("page"))
    return render_league(request, league, "log", page=page, kind=kind, kinds=LogLine.Kind.choices)


@require_safe
def seat(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    """Another member's list, to read."""
    league = membership.readable(request, slug)
    found = get_object_or_404(membership.seats_in_play(league).select_related("warband__head"), key=key)
    service.catch_up(found.warband)
    sheet = sheet_of(found.warband.latest, current_registry())
    context = showcase_context(
        sheet, lambda picture, size: reverse("seat-picture", args=[slug, key, picture, size])
    )
    return render_league(request, league, "seat", seat=found, game_records=game_records_of(sheet), **context)


@require_safe
def seat_picture(request: HttpRequest, slug: str, seat_key: str, key: str, size: str) -> HttpResponse:
    seats = membership.seats_in_play(membership.readable(request, slug)).select_related("warband__head")
    warband = get_object_or_404(seats, key=seat_key).warband
    return picture_response(request, warband, key, size, warband.latest.document)
