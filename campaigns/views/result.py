"""The result of a game, which begins the steps after it."""

from contextlib import nullcontext

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from campaigns.forms.result import ResultForm
from campaigns.leagues import fixtures, games
from campaigns.leagues.board import opponents_in
from campaigns.leagues.locks import locked_warband
from campaigns.leagues.results import GONE
from campaigns.leagues.warband_results import result_for
from campaigns.pages import CampaignPage
from campaigns.reporting import report_signer, submit_result
from campaigns.step_pages import answers_so_far
from warbands.access import editable
from warbands.document import Unfinished
from warbands.edits import EditError


@require_http_methods(["GET", "HEAD", "POST"])
def result(request: HttpRequest, slug: str) -> HttpResponse:
    # The form is merged with the result as it is now, which must not change before it is saved.
    with locked_warband(editable(request, slug)) if request.method == "POST" else nullcontext():
        page = CampaignPage.load_caught_up(request, slug)
        if page.campaign.unfinished and not page.campaign.unfinished.result:
            return page.redirect("steps")
        if request.method == "POST" and page.posted_game != page.campaign.game:
            messages.info(request, f"That form was for another game. The next is game {page.campaign.game}.")
            return page.redirect("campaign")
        try:
            if request.POST.get("take"):
                return _take(page, request.POST["take"])
            if "report" in request.POST:
                return _answer_rematch(page)
        except EditError as error:
            messages.error(request, str(error))
            return page.redirect("result")
        return _fill_in(page)


def _fill_in(page: CampaignPage) -> HttpResponse:
    campaign, seat, earlier = page.campaign, page.seat, page.result
    begun = games.begun_side(seat, campaign) if seat else None
    if earlier and begun and begun.claim:
        earlier = earlier.model_copy(
            update={"outcome": begun.claim, "score": begun.own_way_round(begun.claimed_score)}
        )
    form = ResultForm(
        page.rules,
        opponents_in(seat.league, besides=seat) if seat else {},
        page.request.POST or None,
        game=campaign.game,
        length=page.length,
        earlier=earlier,
        asks_points=not seat,
        points=page.points,
    )
    if seat and not earlier and (fixture := fixtures.named_by(page.request, seat)):
        form.suggest(seat0=fixture.opponent_of(seat).key, scenario=fixture.scenario)
    if not seat:
        form.fields["points"].label = page.sheet.catalogue.edition.ruleset.words.victory_points
    if form.is_valid():
        try:
            return page.redirect("events") if form.result == earlier else submit_result(page, form.result)
        except EditError as error:
            form.add_error(None, str(error))
    owed = [side for side in games.owed_sides(seat, campaign) if side != begun] if seat else []
    status = 422 if form.errors else 200
    context = answers_so_far(page) | {"form": form, "owed": owed, "begun": begun}
    return page.render("result", status, **context, step="Result")


def _take(page: CampaignPage, key: str) -> HttpResponse:
    """Accept a game that is on the board."""
    for side in games.owed_sides(page.seat, page.campaign) if page.seat else []:
        if side.game.key == key and page.request.POST.get("seen", "") in ("", side.game.fingerprint):
            return submit_result(page, result_for(side), meant=key)
    raise EditError(GONE)


def _answer_rematch(page: CampaignPage) -> HttpResponse:
    try:
        report = Unfinished.model_validate(report_signer(page).unsign_object(page.request.POST["report"]))
    except signing.BadSignature:
        raise EditError("That report could not be read. Give the result again.") from None
    assert report.result
    earlier, meant = page.result, page.request.POST.get("meant", "")
    # A tracked game never replaces a result that has been given meanwhile, whoever that was against.
    if earlier and (
        report.result.battle
        or games.seats_among(earlier.opponents) == games.seats_among(report.result.opponents)
    ):
        messages.info(page.request, "The steps after a game have already begun, with this result.")
        return page.redirect("result")
    return submit_result(page, report.result, report.events, meant)
