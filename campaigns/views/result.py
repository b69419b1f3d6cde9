"""The result of a game, which begins the steps after it."""

from contextlib import nullcontext

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods

from armoury.schema.campaign import Outcome
from campaigns.forms.result import ResultForm
from campaigns.leagues import games, service
from campaigns.leagues.board import opponents_in
from campaigns.leagues.copies import result_for
from campaigns.leagues.results import GONE
from campaigns.models import Side
from campaigns.sequence import edits
from campaigns.views.campaign import caught_up
from campaigns.views.lookups import STEPS, Page
from campaigns.views.step_pages import answers_so_far
from warbands.document import Events, Result, Unfinished
from warbands.edits import EditError


class _NotSavedError(Exception):
    """The steps refused the result, and `Page.save` has said why."""


@require_http_methods(["GET", "HEAD", "POST"])
def result(request: HttpRequest, slug: str) -> HttpResponse:
    # The form is merged with the result as it is now, which must not change before it is saved.
    with transaction.atomic() if request.method == "POST" else nullcontext():
        page = caught_up(request, slug)
        if page.campaign.unfinished and not page.campaign.unfinished.result:
            return page.go("steps")
        if request.method == "POST" and page.game_meant != page.campaign.game:
            messages.info(request, f"That form was for another game. The next is game {page.campaign.game}.")
            return page.go("campaign")
        try:
            if request.POST.get("take"):
                return _take(page, request.POST["take"])
            if "report" in request.POST:
                return _answer_rematch(page)
        except EditError as error:
            messages.error(request, str(error))
            return page.go("result")
        return _fill_in(page)


def _earlier(page: Page) -> Result | None:
    return page.campaign.unfinished.result if page.campaign.unfinished else None


def _fill_in(page: Page) -> HttpResponse:
    campaign, seat, earlier = page.campaign, page.seat, _earlier(page)
    begun = games.begun_side(seat, campaign) if seat else None
    if earlier and begun and begun.claim:
        earlier = earlier.model_copy(update={"outcome": begun.claim})
    form = ResultForm(
        page.rules,
        opponents_in(seat.league, besides=seat) if seat else {},
        page.request.POST or None,
        game=campaign.game,
        length=page.length,
        earlier=earlier,
        asks_points=not seat,
    )
    if form.is_valid():
        try:
            return page.go("events") if form.result == earlier else _report(page, form.result)
        except EditError as error:
            form.add_error(None, str(error))
    owed = [side for side in games.owed_sides(seat, campaign) if side != begun] if seat else []
    status = 422 if form.errors else 200
    context = answers_so_far(page) | {"form": form, "owed": owed, "begun": begun}
    return page.draw("result", status, **context, steps=STEPS, step="Result")


def _take(page: Page, key: str) -> HttpResponse:
    """Accept a game that is on the board."""
    for side in games.owed_sides(page.seat, page.campaign) if page.seat else []:
        if side.game.key == key and page.request.POST.get("seen", "") in ("", side.game.fingerprint):
            return _report(page, result_for(side), meant=key)
    raise EditError(GONE)


def _signer(page: Page) -> signing.Signer:
    return signing.Signer(salt=f"firestep.report {page.warband.slug}")


def _ask_rematch(page: Page, sides: list[Side], result: Result, events: Events | None) -> HttpResponse:
    """The page carries the report, so nothing is stored until it is answered."""
    report = Unfinished(result=result, events=events).model_dump(mode="json")
    signed = _signer(page).sign_object(report, compress=True)
    is_begun = sides[0].game.key == games.begun_key(page.campaign)
    template = "league/other_opponent" if is_begun else "league/rematch"
    return page.draw(template, sides=sides, result=result, report=signed, steps=STEPS, step="Result")


def _answer_rematch(page: Page) -> HttpResponse:
    try:
        report = Unfinished.model_validate(_signer(page).unsign_object(page.request.POST["report"]))
    except signing.BadSignature:
        raise EditError("That report could not be read. Give the result again.") from None
    assert report.result
    earlier, meant = _earlier(page), page.request.POST.get("meant", "")
    # A tracked game never replaces a result that has been given meanwhile, whoever that was against.
    if earlier and (
        report.result.battle
        or games.seats_among(earlier.opponents) == games.seats_among(report.result.opponents)
    ):
        messages.info(page.request, "The steps after a game have already begun, with this result.")
        return page.go("result")
    return _report(page, report.result, report.events, meant)


def report_game(page: Page, result: Result, events: Events | None = None) -> HttpResponse:
    """Begins the steps after a game. `events` are a draft of the next form, which the player then checks."""
    try:
        return _report(page, result, events, result.reference or "")
    except EditError as error:
        messages.error(page.request, str(error))
        return page.go("result")


def _report(page: Page, result: Result, events: Events | None = None, meant: str = "") -> HttpResponse:
    game, earlier, seat = page.campaign.game, _earlier(page), page.seat
    tracked = {each.reference: each.battle for each in page.campaign.owed}

    def begin(ruled: Result) -> None:
        battle = result.battle or tracked.get(ruled.reference) or (earlier.battle if earlier else None)
        is_same_game = earlier and earlier.reference in (None, ruled.reference)
        kept = ruled.model_copy(
            update={"battle": battle, "day": earlier.day if earlier and is_same_game else ruled.day}
        )
        if not page.save(lambda sheet: edits.report_result(sheet, game, kept)):
            raise _NotSavedError
        if events and not page.save(lambda sheet: edits.report_events(sheet, game, events)):
            raise _NotSavedError

    try:
        with transaction.atomic():
            if seat:
                side = service.report(seat, page.sheet, result, page.rules.figures, meant, begin)
                _explain(page, side, result.outcome, earlier)
            else:
                begin(result)
    except games.MayBeRematchError as question:
        return _ask_rematch(page, question.sides, result, events)
    except _NotSavedError:
        return page.go("campaign")
    return page.go("events")


def _explain(page: Page, side: Side, given: Outcome, earlier: Result | None) -> None:
    """Say so wherever the league has not simply taken the player's word."""
    if side.outcome != given:
        messages.warning(
            page.request,
            f"That disputes a game on the board: {side.game}. Until the organiser settles it, your points "
            "and steps go by the board. If you meant a later game, do the steps for this one first.",
        )
    left = [each for each in page.campaign.owed if earlier and each.reference == earlier.reference]
    for each in left:
        names = ", ".join(opponent.name for opponent in each.opponents)
        messages.warning(page.request, f"Your game against {names} stays on the board, with its steps owed.")
