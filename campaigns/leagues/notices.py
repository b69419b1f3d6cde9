"""Telling a player what a rival's steps have done to their warband."""

from campaigns.models import Seat
from warbands.document import Document, Notice


def _notices_in(document: Document) -> list[tuple[str | None, Notice]]:
    games = document.campaign.games if document.campaign else ()
    return [(game.reference, notice) for game in games for notice in game.notices]


def pass_on_notices(sender: Seat, before: Document, after: Document) -> None:
    """Each is sent when its steps are confirmed, and withdrawn if they are undone."""
    old, new, who = _notices_in(before), _notices_in(after), sender.player_name
    for game, notice in old:
        if (game, notice) not in new:
            advice = "If you entered it under Adjust, take it back."
            _send(sender, notice, f"{who} went back on the steps that gave this: {notice.text} {advice}")
    for game, notice in new:
        if (game, notice) not in old:
            _send(sender, notice, f"{who} confirmed their steps. {notice.text} Enter that under Adjust.")


def _send(sender: Seat, notice: Notice, text: str) -> None:
    if seat := sender.league.seats.filter(key=notice.seat, status=Seat.Status.PLAYING).first():
        seat.warband.notifications.create(text=text)
