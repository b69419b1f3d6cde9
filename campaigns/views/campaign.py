"""A warband's campaign: starting it, the overview, the chronicle and the ledger."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.chronicle import chapters_of, ledger_of
from campaigns.forms.starting import StartForm
from campaigns.leagues import service
from campaigns.leagues.board import rolled_scenario
from campaigns.leagues.membership import leagues_of, own_seats
from campaigns.models import League
from campaigns.views.lookups import Page
from warbands.builder.roster import balances
from warbands.careers import standing_of
from warbands.quartermaster.duties import duties_of
from warbands.rules import Sheet
from warbands.rules.perks import force_size
from warbands.rules.tally import tally_of
from warbands.stat_blocks import reminder_of, verdict


def caught_up(request: HttpRequest, slug: str, *, needs_campaign: bool = True) -> Page:
    """The page of a warband whose copy of its league's results is in line."""
    page = Page.of(request, slug, needs_campaign=needs_campaign)
    return Page.of(request, slug) if service.catch_up(page.warband) else page


@require_http_methods(["GET", "HEAD", "POST"])
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    page = caught_up(request, slug, needs_campaign=False)
    if page.sheet.document.campaign is None:
        return _start(page)
    if request.method == "POST":  # a second tap on Start
        return page.go("campaign")
    sheet, edition, game = page.sheet, page.sheet.catalogue.edition, page.campaign.game
    raised = [sheet.catalogue.offer(choice.value).item.name for choice in sheet.raised_limits]
    # No organiser can settle a dispute for a copy, or for a warband that has left that league.
    seated = set(page.seat.sides.values_list("game__key", flat=True)) if page.seat else set()
    return page.draw(
        "overview",
        standing=standing_of(sheet),
        disputed=[game for game in tally_of(page.campaign).disputed if game.reference in seated],
        balances=balances(sheet),
        verdict=verdict(sheet),
        force_size=force_size(sheet),
        duties=duties_of(sheet),
        owed=page.campaign.owed,
        band=page.rules.scenario_band(game, page.length),
        band_source=edition.short_source(page.rules.cite("scenarios")),
        scenario=rolled_scenario(
            page.rules, game, page.length, page.dice_owner, "whoever has played fewer games"
        )
        if "roll" in request.GET and not page.seat
        else "",
        finds=[reminder_of(edition, find) for find in sheet.finds if find.lasts == "campaign"],
        raised=raised,
        leagues=_open_leagues(page),
    )


def start_context(sheet: Sheet, form: StartForm) -> dict[str, Any]:
    edition, rules = sheet.catalogue.edition, sheet.catalogue.edition.campaign
    assert rules
    patrons = [
        (patron, [reminder_of(edition, skill) for skill in rules.skills_of(patron.name)])
        for patron in form.patrons
    ]
    return {"form": form, "patrons": patrons, "balances": balances(sheet), "figures": rules.figures}


def _start(page: Page) -> HttpResponse:
    form = StartForm(page.sheet, page.request.POST or None)
    if form.is_valid() and page.save(form.start):
        return page.go("campaign")
    return page.draw(
        "start", 422 if form.errors else 200, leagues=_open_leagues(page), **start_context(page.sheet, form)
    )


def _open_leagues(page: Page) -> list[League]:
    """The player's leagues that this warband could join, and where they have no seat yet."""
    leagues = leagues_of(page.request).filter(edition=page.sheet.catalogue.edition.path)
    return [] if page.seat else [league for league in leagues if not own_seats(page.request, league).exists()]


@require_safe
def chronicle(request: HttpRequest, slug: str) -> HttpResponse:
    page = caught_up(request, slug)
    return page.draw("chronicle", chapters=chapters_of(page.sheet), standing=standing_of(page.sheet))


@require_safe
def ledger(request: HttpRequest, slug: str) -> HttpResponse:
    page = caught_up(request, slug)
    return page.draw("ledger", entries=ledger_of(page.sheet)[::-1], standing=standing_of(page.sheet))
