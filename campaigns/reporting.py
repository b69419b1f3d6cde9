"""Handing in a game's result, from the form or the tracker. The caller holds the warband's lock."""

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpResponse

from campaigns.leagues import games, reports
from campaigns.models import Side
from campaigns.pages import CampaignPage
from campaigns.sequence import edits
from warbands.document import Events, Result, Unfinished
from warbands.edits import EditError


class _NotSavedError(Exception):
    """The steps refused the result, and `CampaignPage.save` has said why."""


def report_game(page: CampaignPage, result: Result, events: Events | None = None) -> HttpResponse:
    """Begins the steps after a game. `events` are a draft of the next form, which the player then checks."""
    try:
        return submit_result(page, result, events, result.reference or "")
    except EditError as error:
        messages.error(page.request, str(error))
        return page.redirect("result")


def submit_result(
    page: CampaignPage, result: Result, events: Events | None = None, meant: str = ""
) -> HttpResponse:
    game, earlier, seat = page.campaign.game, page.result, page.seat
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
                side = reports.report(seat, page.sheet, result, page.rules.figures, meant, begin)
                _explain(page, side, result, earlier)
            else:
                begin(result)
    except games.MayBeRematchError as question:
        return _ask_rematch(page, question.sides, result, events)
    except _NotSavedError:
        return page.redirect("campaign")
    return page.redirect("events")


def _explain(page: CampaignPage, side: Side, given: Result, earlier: Result | None) -> None:
    """Say so wherever the league has not simply accepted the player's report."""
    if side.outcome != given.outcome or side.claimed_score:
        messages.warning(
            page.request,
            f"That disputes a game on the board: {side.game}. Until the organiser settles it, your points "
            "and steps go by the board. If you meant a later game, do the steps for this one first.",
        )
    left = [each for each in page.campaign.owed if earlier and each.reference == earlier.reference]
    for each in left:
        names = ", ".join(opponent.name for opponent in each.opponents)
        messages.warning(page.request, f"Your game against {names} stays on the board, with its steps owed.")


def report_signer(page: CampaignPage) -> signing.Signer:
    return signing.Signer(salt=f"firestep.report {page.warband.slug}")


def _ask_rematch(
    page: CampaignPage, sides: list[Side], result: Result, events: Events | None
) -> HttpResponse:
    """The page carries the report, so nothing is stored until it is answered."""
    report = Unfinished(result=result, events=events).model_dump(mode="json")
    signed = report_signer(page).sign_object(report, compress=True)
    is_begun = sides[0].game.key == games.begun_key(page.campaign)
    template = "league/other_opponent" if is_begun else "league/rematch"
    return page.render(template, sides=sides, result=result, report=signed, step="Result")
