"""Founding a league, the links that let people in, and taking a seat."""

from functools import partial

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from armoury.installed import current_registry
from campaigns.forms.leagues import JoinForm, LeagueForm
from campaigns.forms.starting import StartForm
from campaigns.leagues import ORGANISER, membership, service
from campaigns.leagues.board import board_of
from campaigns.models import League, Seat
from campaigns.views.campaign import start_context
from campaigns.views.league import draw, rules_of
from warbands.access import editable, player_of, warbands_of
from warbands.access_links import one_tap_link
from warbands.careers import purse_text, victory_points
from warbands.edits import EditError
from warbands.packs import registry_of
from warbands.revisions import save_edit, sheet_of
from warbands.rules import Sheet
from warbands.stat_blocks import list_line, totals_line


@require_http_methods(["GET", "HEAD", "POST"])
def leagues(request: HttpRequest) -> HttpResponse:
    form = LeagueForm(registry_of(request), request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            if twin := membership.leagues_of(request).filter(**form.cleaned_data, seats=None).first():
                return redirect(twin)  # a second tap
            league = League.objects.create(**form.cleaned_data)
            membership.admit(request, league, as_organiser=True)
            league.log.create(
                who=ORGANISER, kind="seat", text=f"Founded the league, for {league.length} games"
            )
        return redirect(league)
    context = {"form": form, "leagues": membership.leagues_of(request).order_by("-pk")}
    return render(request, "campaigns/league/list.html", context, status=422 if form.errors else 200)


@one_tap_link(membership.admit)
def invitation(token: str) -> League:
    return get_object_or_404(League, invite_token=token)


@one_tap_link(partial(membership.admit, as_organiser=True))
def organiser_link(token: str) -> League:
    return get_object_or_404(League, organiser_token=token)


@require_http_methods(["GET", "HEAD", "POST"])
def claim_seat(request: HttpRequest, token: str) -> HttpResponse:
    """It works once, so a chat app's preview must not be what uses it."""
    seats = Seat.objects.filter(status=Seat.Status.PLAYING)
    if request.method == "POST":
        with transaction.atomic():
            return redirect(service.claim(get_object_or_404(seats, claim_token=token), player_of(request)))
    return render(
        request, "campaigns/league/claim.html", {"seat": get_object_or_404(seats, claim_token=token)}
    )


def _most_played(league: League) -> int:
    played = [row.played for row in board_of(league, current_registry()) if row.is_playing]
    return min(max(played, default=0), league.length - 1)


@require_safe
def choose_warband(request: HttpRequest, slug: str) -> HttpResponse:
    league, registry = membership.readable(request, slug), current_registry()
    (edition, rules), played = rules_of(league), _most_played(league)
    free = warbands_of(request).filter(deleted_at=None).exclude(seats__status=Seat.Status.PLAYING)
    sheets = [(warband, sheet_of(warband.latest, registry)) for warband in free.order_by("-head__created_at")]
    rows = [
        (
            warband,
            sheet,
            f"{list_line(sheet)} · {totals_line(sheet)}",
            sheet.catalogue.edition.path == league.edition,
        )
        for warband, sheet in sheets
    ]
    size = f"{edition.ruleset.currencies[0].key}={rules.threshold(played + 1).value}"
    query = "&".join([f"ruleset={edition.key}", *(f"layer={layer}" for layer in edition.layers), size])
    return draw(request, league, "choose", rows=rows, played=played, query=query)


@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, slug: str, warband_slug: str) -> HttpResponse:
    league, warband, registry = (
        membership.readable(request, slug),
        editable(request, warband_slug),
        current_registry(),
    )
    sheet, played = sheet_of(warband.latest, registry), _most_played(league)
    if membership.seats_in_play(league).filter(warband=warband).exists():
        return redirect(league)
    if objection := membership.objection_to(league, warband, sheet):
        messages.error(request, objection)
        return redirect("choose-warband", slug)
    who = JoinForm(request.POST or None)
    initial = {"way": "latecomer", "played": played} if played else {}
    start = None if sheet.document.campaign else StartForm(sheet, request.POST or None, initial=initial)
    if all([who.is_valid(), start is None or start.is_valid()]):
        try:
            with transaction.atomic():
                sheet = save_edit(warband, registry, start.start, None)[0] if start else sheet
                player_name = who.cleaned_data["player"]
                service.take_seat(league, warband, player_name, _circumstances(sheet))
        except EditError as error:
            messages.error(request, str(error))
        return redirect(league)
    context = start_context(sheet, start) if start else {}
    return draw(request, league, "join", 422 if request.POST else 200, who=who, sheet=sheet, **context)


def _circumstances(sheet: Sheet) -> str:
    campaign, edition = sheet.document.campaign, sheet.catalogue.edition
    assert campaign
    worth, purse = edition.price_text(sheet.worth), purse_text(edition, sheet.purse)
    points = victory_points(campaign)
    return f"at game {campaign.game}: models worth {worth}, {purse} in hand, {points} Victory Points"
