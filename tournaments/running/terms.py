"""Changing a tournament's name, deadline and rules, and deleting it. Players' warbands follow each change."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from armoury.installed import current_registry
from events.changes import EnteredList, Preview, preview, publish
from tournaments.lists.rows import row_of
from tournaments.models import Tournament
from warbands.document import EventRules
from warbands.edits import Change, leave_event
from warbands.event_rules import is_for
from warbands.models import Warband
from warbands.revisions import amend, sheet_of
from warbands.rules import Sheet


def preview_of(tournament: Tournament, rules: EventRules) -> Preview:
    new = tournament.event.model_copy(update={"rules": rules})
    return preview(tournament.event, new, _entered_lists(tournament), current_registry())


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
        publish(preview(old, tournament.event, _entered_lists(tournament), registry), registry)
        tournament.log.create(text=f"Renamed the tournament from {old.name} to {name}")


def delete(tournament: Tournament) -> None:
    """Its players' warbands are released from its rules, and otherwise stay as they are."""
    event = tournament.event

    def release(sheet: Sheet) -> Change:
        return leave_event(sheet) if is_for(sheet.document, event) else Change(sheet.document, "")

    for warband in _warbands_for(tournament).values():
        amend(warband, current_registry(), release, "tournament")
        warband.notifications.create(text=f"{event.name} was deleted, so its rules no longer apply.")
    tournament.delete()


def _warbands_for(tournament: Tournament) -> dict[int, Warband]:
    """By pk and in that order, in which they must be locked."""
    linked = Warband.objects.filter(pk__in=tournament.participants.values("warband")).select_related("head")
    event = tournament.event
    return {each.pk: each for each in linked.order_by("pk") if is_for(each.latest.document, event)}


def _entered_lists(tournament: Tournament) -> Iterator[EnteredList]:
    """Each player's warband, and their frozen list as well if it differs."""
    registry, warbands = current_registry(), _warbands_for(tournament)
    for participant in tournament.participants.defer("pdf"):
        name, frozen = participant.name, row_of(tournament, participant).sheet
        if warband := warbands.get(participant.warband_id or 0):
            live = sheet_of(warband.latest, registry)
            if frozen and _contents(frozen) == _contents(live):
                frozen = None
            yield EnteredList(f"{name}, in the builder" if frozen else name, live, warband)
        if frozen:
            yield EnteredList(name, frozen)


def _contents(sheet: Sheet) -> dict[str, Any]:
    return sheet.document.model_dump(include={"list", "models"})
