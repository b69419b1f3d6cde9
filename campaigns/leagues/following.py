"""Keeping a league and its warbands in step: the log follows each warband, and each warband the league."""

from typing import Any, TypeVar

from armoury.library import current_shelf
from campaigns.leagues.membership import seat_of
from campaigns.models import LogLine, Ransom, Seat, Side
from warbands.careers import signed_amounts
from warbands.document import Document, LedgerLine, PlayedGame, Result
from warbands.edits import Change
from warbands.models import Warband
from warbands.quartermaster.books import Books
from warbands.revisions import amend, sheet_of
from warbands.rules import Sheet, costs

Record = TypeVar("Record", PlayedGame, Result)
# Starts the reference of a ransom in the captor's ledger.
_TAKEN = "taken "


def _lines(document: Document, kind: str) -> list[LedgerLine]:
    return [line for line in document.campaign.ledger if line.kind == kind] if document.campaign else []


def _ransoms_paid(document: Document) -> dict[str, LedgerLine]:
    lines = _lines(document, "ransom")
    return {
        line.reference: line for line in lines if line.reference and not line.reference.startswith(_TAKEN)
    }


def warband_changed(warband: Warband, before: Document, change: Change) -> None:
    if (seat := seat_of(warband)) is None:
        return
    seat.warband, after, entries = warband, change.document, list(change.log)
    if not any(kind == "undo" for kind, _text in entries):
        if after.campaign and not before.campaign:  # its start was undone while it had the seat
            entries.append(("adjustment", f"{change.summary}, at game {after.campaign.game}"))
        for line in _lines(after, "adjustment")[len(_lines(before, "adjustment")) :]:
            amounts = signed_amounts(
                sheet_of(warband.latest, current_shelf()).catalogue.edition, line.amounts, line.points
            )
            entries.append(("adjustment", f"{amounts}: {line.text}" if amounts else line.text))
    LogLine.objects.bulk_create(
        LogLine(league=seat.league, who=seat.player, kind=kind, text=text) for kind, text in entries
    )
    if _ransoms_paid(before) != _ransoms_paid(after):
        _pass_on_ransoms(seat, after)
    # Only these can bring back a state from before the league's last word.
    if entries or (before.campaign and before.campaign.unfinished):
        catch_up(seat)


def _pass_on_ransoms(payer: Seat, document: Document) -> None:
    seats = {seat.key: seat for seat in payer.league.seats.all()}
    captors = {ransom.captor.key for ransom in payer.ransoms_paid.select_related("captor")}
    payer.ransoms_paid.all().delete()
    for reference, line in _ransoms_paid(document).items():
        key, game, *_ = reference.split()
        if key in seats and payer.sides.filter(game__key=game).exists():
            text = f"{line.text.rpartition(', to ')[0]}, from {document.name or payer.player}"
            amounts = costs.negated(line.amounts)
            Ransom.objects.create(
                payer=payer, captor=seats[key], reference=reference, text=text, amounts=amounts
            )
            captors.add(key)
    for key in captors:
        catch_up(seats[key])


def resume(seat: Seat) -> None:
    """Make up for whatever either side did while the warband was out of its seat."""
    _pass_on_ransoms(seat, seat.warband.latest.document)
    catch_up(seat)


def catch_up(seat: Seat) -> None:
    """Give a seat's warband the ransoms paid to it, and the results as the league now has them."""
    if seat.status != Seat.Status.PLAYING:
        return
    ransoms = {
        f"{_TAKEN}{each.payer_id} {each.reference}": each for each in seat.ransoms_taken.order_by("pk")
    }
    sides = {side.game.key: side for side in seat.sides.select_related("game")}
    amend(seat.warband, current_shelf(), lambda sheet: _caught_up(sheet, seat, ransoms, sides))


def _caught_up(sheet: Sheet, seat: Seat, ransoms: dict[str, Ransom], sides: dict[str, Side]) -> Change:
    if sheet.document.campaign is None:
        return Change(sheet.document, "")
    books, notes = Books(sheet), []
    campaign = books.campaign
    # A ransom from a seat in an earlier league is not this league's to take back.
    taken = {
        line.reference: line
        for line in campaign.ledger
        if line.reference and line.reference.startswith(_TAKEN)
    }
    withdrawn = [key for key in taken if key not in ransoms and seat.key in key.split()]
    notes += [f"{taken[key].text} was undone" for key in withdrawn]
    books.update_campaign(ledger=tuple(line for line in campaign.ledger if line.reference not in withdrawn))
    for reference, ransom in ransoms.items():
        if reference not in taken:
            books.post(ransom.text, ransom.amounts, kind="ransom", reference=reference)
            notes.append(ransom.text)
    games, unfinished = tuple(_as_ruled(game, sides) for game in campaign.games), campaign.unfinished
    if unfinished and unfinished.result:
        unfinished = unfinished.model_copy(update={"result": _as_ruled(unfinished.result, sides)})
    if (games, unfinished) != (campaign.games, campaign.unfinished):
        books.update_campaign(games=games, unfinished=unfinished)
        notes.append("a result was corrected")
    return Change(books.document, "; ".join(notes))


def _as_ruled(record: Record, sides: dict[str, Side]) -> Record:
    side = sides.get(record.reference or "")
    if side is None or side.word == Side.Word.DISPUTED:
        return record
    points = 0 if side.game.is_void else side.points
    ruling: dict[str, Any] = {"outcome": side.outcome, "points": points, "scenario": side.game.scenario}
    if isinstance(record, Result):
        ruling["opponents"] = side.opponents
    return record.model_copy(update=ruling)
