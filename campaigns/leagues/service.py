"""Keeping each warband's copy of its results and ransoms in line with the league's rows."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from armoury.installed import current_registry
from campaigns.leagues import games
from campaigns.leagues.board import is_eliminated
from campaigns.leagues.effects import effects_on
from campaigns.leagues.locks import lock_and_reload, locked_warband
from campaigns.leagues.log import log_change
from campaigns.leagues.membership import seat_of
from campaigns.leagues.notices import pass_on_notices
from campaigns.leagues.ransoms import paid_by, with_ransoms
from campaigns.leagues.rewards import with_corrected_rewards
from campaigns.leagues.rivals import with_rivals
from campaigns.leagues.settings import ending_rules_of, ruled_by
from campaigns.leagues.warband_results import with_results
from campaigns.models import League, Ransom, Seat
from warbands.careers import call_names
from warbands.document import Campaign, Document, Event
from warbands.edits import Change, EditError
from warbands.event_rules import outside_league
from warbands.models import Warband
from warbands.revisions import amend, sheet_of
from warbands.rules import Sheet, evaluate


@contextmanager
def saving(warband: Warband, before: Document, change: Change) -> Iterator[None]:
    """Wraps the saving of a campaign warband's revision. Settings name it as LEAGUE_SERVICE."""
    with locked_warband(warband) as seat:
        if seat and before.event and not change.document.event:
            raise EditError(f"It has a seat in {seat.league.name}, so it stays under the league’s rules.")
        yield
        if seat is None:
            align(warband, None)
            return
        log_change(seat, warband, before, change)
        if paid_by(before.campaign) != paid_by(change.document.campaign):
            pass_on_ransoms(seat, warband)
        pass_on_notices(seat, before, change.document)
        is_going_back = any(kind == "undo" for kind, _ in change.log)
        cause = f"Going back does not change the league’s {ruled_by(seat.league)}." if is_going_back else ""
        # An undone game is owed again, so its points leave only to come straight back.
        align(warband, seat, cause, tell_points=not is_going_back, before=before.campaign)


def catch_up(warband: Warband) -> bool:
    """Mend a copy that version 0.1.0 left out of line, and say whether it was. Otherwise this only reads."""
    seat, campaign = seat_of(warband), warband.latest.document.campaign
    if campaign is None or _SeatRows(seat).applied_to(campaign) == campaign:
        return False
    with locked_warband(warband) as seat:
        lock_and_reload(warband)
        align(warband, seat, "Firestep brought this warband into line with its league." if seat else "")
    return True


def catch_up_all() -> None:
    """For a database that has just been migrated, so that its share pages agree with the board at once."""
    for pk in list(Seat.objects.filter(status=Seat.Status.PLAYING).values_list("warband", flat=True)):
        catch_up(Warband.objects.get(pk=pk))


class _SeatRows:
    """What a league's rows say of one seat. They are read once, however often a campaign is compared."""

    def __init__(self, seat: Seat | None) -> None:
        self.seat = seat
        self.sides = games.sides_of(seat) if seat else []
        self.ransoms = list(seat.ransoms_taken.select_related("game").order_by("pk")) if seat else []

    def applied_to(self, campaign: Campaign, before: Campaign | None = None) -> Campaign:
        if (seat := self.seat) is None:
            return campaign.model_copy(update={"owed": ()}) if campaign.owed else campaign
        campaign = with_results(
            campaign, self.sides, seat.league.ending, ending_rules_of(seat.league), before
        )
        if campaign.ending:
            ending = campaign.ending.model_copy(update={"is_eliminated": is_eliminated(seat)})
            campaign = campaign.model_copy(update={"ending": ending})
        return with_ransoms(campaign, seat, self.ransoms)


def _rules_for(document: Document, seat: Seat | None) -> Event | None:
    """A warband needs no copy of the rules until its league departs from the book."""
    if seat and (document.event or seat.league.event.is_worth_naming):
        return seat.league.event
    return document.event


def release(warband: Warband) -> None:
    """A warband that has lost its seat carries on under the rules that it had, and is free to leave them."""

    def edit(sheet: Sheet) -> Change:
        document = outside_league(sheet)
        return Change(document, "No longer follows its changes of rules", is_settled=True)

    if warband.latest.document.event:
        amend(warband, current_registry(), edit)


def align(
    warband: Warband,
    seat: Seat | None,
    cause: str = "",
    *,
    always_tell: bool = False,
    tell_points: bool = True,
    before: Campaign | None = None,
    changed: str = "",
) -> None:
    """Write the league's results into a warband. With a `cause`, its player is told of any effect.

    `changed` is the key of a game that has just been reported or corrected.
    """
    effects: list[str] = []
    rows, stored = _SeatRows(seat), warband.latest.document
    ruled = stored.campaign and rows.applied_to(stored.campaign, before)

    def edit(sheet: Sheet) -> Change:
        campaign, event = sheet.document.campaign, _rules_for(sheet.document, seat)
        if campaign and ruled:
            # `amend` runs this again, on another campaign, if it finds a newer revision.
            campaign = ruled if campaign == stored.campaign else rows.applied_to(campaign, before)
            campaign = with_corrected_rewards(campaign, sheet)
            campaign = with_rivals(campaign, sheet, seat, changed) if seat else campaign
        document = sheet.document.model_copy(update={"campaign": campaign, "event": event})
        if document != sheet.document:
            after = evaluate(sheet.catalogue, document, like=sheet)
            effects[:] = effects_on(sheet, after, points=tell_points)
        usual = (
            "Brought the league’s games up to date" if event == sheet.document.event else "Took on its rules"
        )
        return Change(document, " ".join(effects) or usual, is_settled=True)

    # Working out a sheet takes time. Steps under way always need one, to see if their rivals have changed.
    if ruled and (
        ruled != stored.campaign or _rules_for(stored, seat) != stored.event or (seat and ruled.unfinished)
    ):
        amend(warband, current_registry(), edit)
    if cause and (effects or always_tell):
        warband.notifications.create(text=" ".join([cause, *effects]))


def align_seats(
    league: League, ids: Iterable[int | None], cause: str, *, always_tell: bool = True, changed: str = ""
) -> None:
    seats = league.seats.filter(pk__in=[each for each in ids if each], status=Seat.Status.PLAYING)
    for seat in seats.select_related("warband__head").order_by("pk"):
        align(seat.warband, seat, cause, always_tell=always_tell, changed=changed)


def pass_on_ransoms(payer: Seat, warband: Warband) -> None:
    league, sheet = payer.league, sheet_of(warband.latest, current_registry())
    seats = {seat.key: seat for seat in league.seats.all()}
    played = {game.key: game for game in league.games.filter(sides__seat=payer)}
    paid = {
        (played[key.game].pk, seats[key.captor].pk, key.model): amounts
        for key, amounts in paid_by(sheet.document.campaign).items()
        if key.game in played and key.captor in seats
    }
    causes = {}
    for row in Ransom.objects.filter(payer=payer):
        if paid.get(found := (row.game_id, row.captor_id, row.model)) == row.amounts:
            del paid[found]
        else:
            causes[row.captor_id] = f"{payer.player_name} went back on the steps in which they paid a ransom."
            row.delete()
    for (game, captor, model), amounts in paid.items():
        text = f"Ransom for {call_names(sheet).get(model, 'a captive')}, from {sheet.name}"
        payer.ransoms_paid.create(game_id=game, captor_id=captor, model=model, text=text, amounts=amounts)
        causes[captor] = f"{payer.player_name} confirmed their steps."
    for captor, cause in causes.items():
        align_seats(league, [captor], cause, always_tell=False)
