"""The other warbands of a league, for the steps whose figures depend on how those stand."""

from collections.abc import Collection

from campaigns.leagues.board import Row, board_of
from campaigns.leagues.games import seats_among
from campaigns.models import Seat
from campaigns.sequence.replaying import steps_of
from warbands.document import MAX_NAME, Campaign, Result, Rival
from warbands.rules import Sheet


def rival_rows(seat: Seat, opponents: Collection[str] = ()) -> list[Row]:
    """The board's rows of the other warbands in play, as they stand now. The best comes first.

    `opponents` are the keys of seats that count even if they are out, as the game against them may make them.
    """
    return [
        row
        for row in board_of(seat.league)
        if row.seat.pk != seat.pk and (row.is_contending or row.seat.key in opponents)
    ]


def with_rivals(campaign: Campaign, sheet: Sheet, seat: Seat, changed: str = "") -> Campaign:
    """Record the rivals of the game whose steps are under way, if that game has been reported or corrected.

    At any other time they stay as they were, so that nobody else's game changes a step that is answered.
    `campaign` has the league's results, `sheet` has the warband's own copy of them, and `changed` is the key
    of a game whose rows have just been written.
    """
    steps = campaign.unfinished
    if not (steps and steps.result and steps.result.reference and sheet.catalogue.edition.campaign):
        return campaign
    is_current = steps.result.reference != changed and _is_as_stored(steps.result, sheet)
    if not steps_of(sheet).uses_rivals or (steps.rivals is not None and is_current):
        return campaign
    opponents = seats_among(steps.result.opponents)
    rivals = tuple(
        Rival(
            name=row.sheet.name[:MAX_NAME],
            points=row.points,
            seat=row.seat.key,
            is_opponent=row.seat.key in opponents,
            rarities=_rarities(row.sheet),
        )
        for row in rival_rows(seat, opponents)
    )
    return campaign.model_copy(update={"unfinished": steps.model_copy(update={"rivals": rivals})})


def _is_as_stored(result: Result, sheet: Sheet) -> bool:
    """Undo can bring back steps that were begun before their game was corrected."""
    campaign = sheet.document.campaign
    stored = campaign.unfinished.result if campaign and campaign.unfinished else None
    return stored is not None and (stored.outcome, stored.points) == (result.outcome, result.points)


def _rarities(sheet: Sheet) -> tuple[str, ...]:
    if (rules := sheet.catalogue.edition.campaign) is None:
        return ()
    offers = [piece.offer for model in sheet.models for _, piece in model.copies]
    offers += [stored.offer for stored in sheet.arsenal]
    return tuple(
        sorted({each.item.key for each in offers if rules.figures.not_for_sale.matches(each.labels)})
    )
