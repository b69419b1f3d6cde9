"""Changing a tournament's name, deadline and rules, and deleting it. Players' warbands follow each change."""

from datetime import datetime

from armoury.installed import current_registry
from events.changes import EnteredList, Preview, preview, publish
from tournaments.lists.rows import rows_of
from tournaments.models import Tournament
from warbands.document import EventRules
from warbands.edits import Change, leave_event
from warbands.event_rules import is_for
from warbands.models import Warband
from warbands.revisions import amend
from warbands.rules import Sheet


def preview_of(tournament: Tournament, rules: EventRules) -> Preview:
    """Of the handed-in lists. The warbands themselves are their players' own, and are not shown."""
    new = tournament.event.model_copy(update={"rules": rules})
    lists = [EnteredList(row.player_name, row.sheet) for row in rows_of(tournament) if row.sheet]
    return preview(tournament.event, new, lists, current_registry())


def change_rules(tournament: Tournament, change: Preview) -> None:
    if change.event.rules == tournament.rules:
        return
    tournament.stated_rules = change.event.rules.model_dump(mode="json")
    tournament.save(update_fields=["stated_rules"])
    publish(change, current_registry())
    tournament.log.create(text=f"Changed the rules. {'; '.join(change.changes)}")


def change_details(tournament: Tournament, name: str, deadline: datetime | None, time_zone: str) -> None:
    old, old_deadline = tournament.event, tournament.deadline_text
    tournament.name, tournament.deadline, tournament.time_zone = name, deadline, time_zone
    tournament.save(update_fields=["name", "deadline", "time_zone"])
    if tournament.deadline_text != old_deadline:
        tournament.log.create(text=f"The deadline is now {tournament.deadline_text}")
    if name != old.name:
        registry = current_registry()
        publish(preview(old, tournament.event, [], registry), registry)
        tournament.log.create(text=f"Renamed the tournament from {old.name} to {name}")


def delete(tournament: Tournament) -> None:
    """Its players' warbands are released from its rules, and otherwise stay as they are."""
    event = tournament.event

    def release(sheet: Sheet) -> Change:
        return leave_event(sheet) if is_for(sheet.document, event) else Change(sheet.document, "")

    for warband in Warband.objects.filter(head__content__contains=tournament.slug).order_by("pk"):
        if is_for(warband.latest.document, event):
            amend(warband, current_registry(), release, "tournament")
            warband.notifications.create(text=f"{event.name} was deleted, so its rules no longer apply.")
    tournament.delete()
