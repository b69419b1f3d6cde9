"""A warband's campaign: starting it, the overview, the chronicle and the ledger."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods, require_safe

from armoury.names import joined
from campaigns.chronicle import game_records_of, ledger_of
from campaigns.endings import begun_with
from campaigns.forms.ending import StartingEndingForm
from campaigns.leagues.board import board_of
from campaigns.leagues.fixture_list import fixture_list
from campaigns.leagues.membership import leagues_of, own_seats
from campaigns.leagues.settings import is_on_rules_of
from campaigns.leagues.standings import winners
from campaigns.models import League
from campaigns.pages import CampaignPage
from campaigns.system_pages import pages_of
from warbands.builder.roster import balances
from warbands.careers import duties_of, open_step_of, standing_of
from warbands.quartermaster.ledger_editor import today
from warbands.rules.ending import ending_text, is_reached
from warbands.rules.tally import tally_of
from warbands.stat_blocks import force_text, reminder_of, verdict


@require_http_methods(["GET", "HEAD", "POST"])
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    page = CampaignPage.load_caught_up(request, slug, needs_campaign=False)
    if page.sheet.document.campaign is None:
        return _start(page)
    if request.method == "POST":  # The request to start was repeated.
        return page.redirect("campaign")
    sheet, edition = page.sheet, page.sheet.catalogue.edition
    raised = [sheet.catalogue.offer(choice.value).item.name for choice in sheet.raised_limits]
    # No organiser can settle a dispute for a copy, or for a warband that has left that league.
    seated = set(page.seat.sides.values_list("game__key", flat=True)) if page.seat else set()
    return page.render(
        "overview",
        standing=standing_of(sheet),
        disputed=[game for game in tally_of(page.campaign).disputed if game.reference in seated],
        balances=balances(sheet),
        verdict=verdict(sheet),
        force_text=force_text(sheet),
        duties=duties_of(sheet),
        owed=page.campaign.owed,
        open_step=open_step_of(sheet),
        finds=[reminder_of(edition, find) for find in sheet.finds if find.lasts == "campaign"],
        raised=raised,
        end_notice=_end_notice(page),
        leagues=_open_leagues(page),
        fixture_list=fixture_list(page.seat.league, [page.seat]) if page.seat else None,
        **pages_of(sheet).next_game(page),
    )


def _start(page: CampaignPage) -> HttpResponse:
    form = pages_of(page.sheet).start_form(page.sheet, page.request.POST or None)
    ending = StartingEndingForm(page.sheet.catalogue.edition, page.request.POST or None)
    is_valid = all([form.is_valid(), ending.is_valid()])
    if is_valid and page.save(lambda sheet: begun_with(form.start(sheet), sheet, ending.read())):
        return page.redirect("campaign")
    status = 422 if form.errors or ending.errors else 200
    return page.render("start", status, leagues=_open_leagues(page), ending=ending, **form.page_context())


def _end_notice(page: CampaignPage) -> str:
    """What to say once a campaign that records its ending is over for this warband."""
    if (ending := page.campaign.ending) is None:
        return ""
    words = page.sheet.catalogue.edition.ruleset.words
    if page.seat:
        rows = board_of(page.seat.league)
        if won := winners(rows, page.seat.league):
            return f"The campaign is over, and was won by {joined(row.sheet.name for row in won)}."
        by = next(row.eliminated_by for row in rows if row.seat.pk == page.seat.pk)
        return f"This {words.warband} was eliminated by {by}." if by else ""
    if ending.is_eliminated:
        return f"This {words.warband} has been eliminated."
    if is_reached(ending, tally_of(page.campaign), today()):
        return f"The campaign has reached its end: {ending_text(ending, words)}."
    return ""


def _open_leagues(page: CampaignPage) -> list[League]:
    """The player's leagues that this warband could join, and where they have no seat yet."""
    leagues = (each for each in leagues_of(page.request) if is_on_rules_of(each, page.sheet.catalogue))
    return [] if page.seat else [league for league in leagues if not own_seats(page.request, league).exists()]


@require_safe
def chronicle(request: HttpRequest, slug: str) -> HttpResponse:
    page = CampaignPage.load_caught_up(request, slug)
    return page.render(
        "chronicle",
        game_records=game_records_of(page.sheet),
        may_write=True,
        standing=standing_of(page.sheet),
    )


@require_safe
def ledger(request: HttpRequest, slug: str) -> HttpResponse:
    page = CampaignPage.load_caught_up(request, slug)
    return page.render("ledger", entries=ledger_of(page.sheet)[::-1], standing=standing_of(page.sheet))
