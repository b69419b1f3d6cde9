"""What a warband's own edits add to its league's log."""

from armoury.installed import current_registry
from campaigns.models import LogLine, Seat
from warbands.careers import signed_amounts
from warbands.document import Document, LedgerLine
from warbands.edits import Change
from warbands.models import Warband
from warbands.revisions import sheet_of


def _adjustments(document: Document) -> list[LedgerLine]:
    return (
        [line for line in document.campaign.ledger if line.kind == "adjustment"] if document.campaign else []
    )


def log_change(seat: Seat, warband: Warband, before: Document, change: Change) -> None:
    after, entries = change.document, list(change.log)
    if not any(kind == "undo" for kind, _text in entries):
        if after.campaign and not before.campaign:  # its start was undone while it had the seat
            entries.append(("adjustment", f"{change.summary}, at game {after.campaign.game}"))
        for line in _adjustments(after)[len(_adjustments(before)) :]:
            edition = sheet_of(warband.latest, current_registry()).catalogue.edition
            amounts = signed_amounts(edition, line.amounts, line.points)
            entries.append(("adjustment", f"{amounts}: {line.text}" if amounts else line.text))
    LogLine.objects.bulk_create(
        LogLine(league=seat.league, who=seat.player_name, kind=kind, text=text) for kind, text in entries
    )
