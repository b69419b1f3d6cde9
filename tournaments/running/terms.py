"""Changing a tournament's details and rules, and deleting it. Players' warbands follow each change.

What that does to the warbands is a `Rewriting`, which is made before the tournament is locked.
"""

from datetime import datetime

from armoury.installed import current_registry
from events.changes import EnteredList, Preview, preview, publication
from events.rewriting import Rewriting
from tournaments.lists.rows import rows_of
from tournaments.models import Tournament
from warbands.document import EventRules
from warbands.edits import Change, leave_event
from warbands.event_rules import is_for
from warbands.models import Warband
from warbands.rules import Sheet


def preview_of(tournament: Tournament, rules: EventRules) -> Preview:
    """Of the handed-in lists. The warbands themselves are their players' own, and are not shown."""
    new = tournament.event.model_copy(update={"rules": rules})
    lists = [EnteredList(row.player_name, row.sheet) for row in rows_of(tournament) if row.sheet]
    return preview(tournament.event, new, lists, current_registry())


def change_rules(tournament: Tournament, change: Preview, rewriting: Rewriting) -> None:
    if change.event.rules == tournament.rules:
        return
    tournament.stated_rules = change.event.rules.model_dump(mode="json")
    tournament.save(update_fields=["stated_rules"])
    rewriting.save()
    tournament.log.create(text=f"Changed the rules. {'; '.join(change.changes)}")


def renaming(tournament: Tournament, name: str) -> Rewriting | None:
    if name == tournament.name:
        return None
    registry, renamed = current_registry(), tournament.event.model_copy(update={"name": name})
    return publication(preview(tournament.event, renamed, [], registry), registry)


def change_details(
    tournament: Tournament,
    rewriting: Rewriting | None,
    name: str,
    planned_rounds: int | None,
    deadline: datetime | None,
    time_zone: str,
) -> None:
    old_name, old_deadline, old_rounds = tournament.name, tournament.deadline_text, tournament.planned_rounds
    tournament.name, tournament.deadline, tournament.time_zone = name, deadline, time_zone
    tournament.planned_rounds = planned_rounds
    tournament.save(update_fields=["name", "planned_rounds", "deadline", "time_zone"])
    if planned_rounds != old_rounds:
        tournament.log.create(text=f"The number of rounds is now {planned_rounds or 'open'}")
    if tournament.deadline_text != old_deadline:
        tournament.log.create(text=f"The deadline is now {tournament.deadline_text}")
    if rewriting:
        rewriting.save()
        tournament.log.create(text=f"Renamed the tournament from {old_name} to {name}")


def releasing(tournament: Tournament) -> Rewriting:
    """Its players' warbands are released from its rules, and otherwise stay as they are."""
    event = tournament.event

    def release(warband: Warband, sheet: Sheet) -> tuple[Change, str]:
        if not is_for(sheet.document, event):
            return Change(sheet.document, ""), ""
        return leave_event(sheet), f"{event.name} was deleted, so its rules no longer apply."

    return Rewriting(event, current_registry(), release)


def delete(tournament: Tournament, rewriting: Rewriting) -> None:
    rewriting.save()
    tournament.delete()
