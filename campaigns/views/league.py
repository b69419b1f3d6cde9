"""A league as its members see it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from armoury.installed import current_registry
from armoury.registry import NotInstalledError
from campaigns.chronicle import chapters_of
from campaigns.leagues import games, membership, service
from campaigns.leagues.board import board_of, scenario_for, winners
from campaigns.models import League, LogLine, Seat, Side
from rosters.printing.page import reading_context
from warbands.edits import EditError
from warbands.links import link_to
from warbands.packs import lend_packs
from warbands.revisions import sheet_of

_PER_PAGE = 100


def rules_of(league: League) -> tuple[Edition, CampaignRules]:
    try:
        edition = current_registry().settled_edition(tuple(league.edition.split("+")))
    except NotInstalledError as error:
        raise Http404(f"This league’s rules are no longer installed: {error}.") from None
    if edition.campaign is None:
        raise Http404(f"{edition.name} has no campaign rules.")
    return edition, edition.campaign


def draw(
    request: HttpRequest, league: League, template: str, status: int = 200, **context: Any
) -> HttpResponse:
    lend_packs(request, edition := rules_of(league)[0])
    context = {"edition": edition} | context
    context |= {"league": league, "is_organiser": membership.is_organiser(request, league)}
    return render(request, f"campaigns/league/{template}.html", context, status=status)


@require_safe
def board(request: HttpRequest, slug: str) -> HttpResponse:
    league = membership.readable(request, slug)
    rows, own = (
        board_of(league, current_registry()),
        {seat.pk for seat in membership.own_seats(request, league)},
    )
    for row in rows:
        if row.has_drifted:
            service.catch_up(row.seat.warband)
    mine = [row for row in rows if row.seat.pk in own and row.is_playing]
    calls = [
        (row, side, games.may_withdraw(side, row.sheet.document.campaign), side in owed)
        for row in mine
        for owed in [games.owed_sides(row.seat, row.sheet.document.campaign)]
        for side in row.seat.sides.all()
        if not side.game.is_void and (side in owed or side.word in (Side.Word.AWAITED, Side.Word.DISPUTED))
    ]
    return draw(
        request,
        league,
        "board",
        rows=rows,
        playing=[row for row in rows if row.is_playing],
        mine=mine,
        pair=[*mine[:1], *(row for row in rows if row.is_playing and row not in mine[:1])][:2],
        calls=calls,
        winners=winners(rows, league),
        games=league.games.prefetch_related("sides").order_by("-pk"),
        invitation=link_to(request, reverse("invitation", args=[league.invite_token])),
    )


@require_POST
def act(request: HttpRequest, slug: str) -> HttpResponse:
    league = membership.readable(request, slug)
    own = membership.own_seats(request, league)
    try:
        match request.POST.get("do", "").split():
            case ["scenario"]:
                messages.info(request, _scenario(request, league) + ".")
            case ["disband", key]:
                # A second tap finds it disbanded already.
                if not league.seats.filter(key=key, status=Seat.Status.DISBANDED).exists():
                    service.vacate(get_object_or_404(own, key=key), Seat.Status.DISBANDED)
            case ["confirm" | "dispute" | "withdraw" as verb, game, key]:
                side = get_object_or_404(Side, game__key=game, seat__key=key, seat__in=own)
                _answer(verb, side, request.POST.get("seen", ""))
            case _:
                raise Http404
    except EditError as error:
        messages.error(request, str(error))
    return redirect(league)


def _answer(verb: str, side: Side, seen: str) -> None:
    if verb == "withdraw":
        service.withdraw(side, seen)
    else:
        service.give_word(side, Side.Word.CONFIRMED if verb == "confirm" else Side.Word.DISPUTED, seen)


def _scenario(request: HttpRequest, league: League) -> str:
    rows = {row.seat.key: row for row in board_of(league, current_registry()) if row.is_playing}
    first, second = (rows.get(request.POST.get(name, "")) for name in ("first", "second"))
    if first is None or second is None or first is second:
        raise EditError("Choose two different warbands.")
    text = scenario_for(league, rules_of(league)[1], first, second)
    if not league.log.filter(who="Firestep", text=text).exists():
        league.log.create(who="Firestep", kind="roll", text=text)
    return text


@require_safe
def log(request: HttpRequest, slug: str) -> HttpResponse:
    league, kind = membership.readable(request, slug), request.GET.get("kind", "")
    kind = kind if kind in LogLine.Kind.values else ""
    lines = league.log.filter(kind=kind) if kind else league.log.all()
    page = Paginator(lines.order_by("-pk"), _PER_PAGE).get_page(request.GET.get("page"))
    return draw(request, league, "log", page=page, kind=kind, kinds=LogLine.Kind.choices)


@require_safe
def seat(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    """Another member's list, to read."""
    league = membership.readable(request, slug)
    found = get_object_or_404(membership.seats_in_play(league).select_related("warband__head"), key=key)
    service.catch_up(found.warband)
    sheet = sheet_of(found.warband.latest, current_registry())
    context: dict[str, Any] = reading_context(sheet) | {
        "edition": sheet.catalogue.edition,
        "chapters": chapters_of(sheet),
    }
    return draw(request, league, "seat", seat=found, **context)
