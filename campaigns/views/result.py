"""The result of a game, which begins the steps after it."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from campaigns.forms.result import ResultForm
from campaigns.leagues import games
from campaigns.leagues.board import opponents_in
from campaigns.models import Side
from campaigns.sequence import edits
from campaigns.views.opening import STEPS, Page
from warbands.document import Events, Result


@require_http_methods(["GET", "HEAD", "POST"])
def result(request: HttpRequest, slug: str) -> HttpResponse:
    page = Page.of(request, slug)
    campaign, seat = page.campaign, page.seat
    if campaign.unfinished and not campaign.unfinished.result:
        return page.go("steps")
    if request.method == "POST" and page.game_meant != campaign.game:
        return page.go("campaign")
    owed = games.owed_sides(seat, campaign) if seat else []
    if side := next((side for side in owed if side.game.key == request.POST.get("take")), None):
        with transaction.atomic():
            games.give_word(side, Side.Word.CONFIRMED)
            return _report(page, games.result_for(side))
    if request.POST.get("take"):
        messages.error(request, games.GONE)
        return page.go("result")
    earlier = campaign.unfinished.result if campaign.unfinished else None
    seats = opponents_in(seat.league, besides=seat) if seat else {}
    form = ResultForm(
        page.rules, seats, request.POST or None, game=campaign.game, length=page.length, earlier=earlier
    )
    if not form.is_valid():
        owed = [side for side in owed if side.game.key != games.begun_key(campaign)]
        return page.draw(
            "result", 422 if form.errors else 200, form=form, owed=owed, steps=STEPS, step="Result"
        )
    return report_game(page, form.result)


@transaction.atomic
def report_game(page: Page, result: Result, events: Events | None = None) -> HttpResponse:
    """Begins the steps after a game. `events` are a draft of the next form, which the player then checks."""
    if seat := page.seat:
        result = games.report(seat, page.sheet.name, page.campaign, result, page.rules.figures)
        if side := seat.sides.filter(game__key=result.reference, word=Side.Word.DISPUTED).first():
            messages.warning(
                page.request,
                f"That disputes a game on the board: {side.game}. The organiser can settle it. "
                "If you meant a later game, go Back and do the steps for this one first.",
            )
    return _report(page, result, events)


def _report(page: Page, result: Result, events: Events | None = None) -> HttpResponse:
    game = page.campaign.game
    if page.save(lambda sheet: edits.report_result(sheet, game, result)):
        if events:
            page.save(lambda sheet: edits.report_events(sheet, game, events))
        return page.go("events")
    transaction.set_rollback(True)
    return page.go("campaign")
