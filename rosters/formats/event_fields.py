"""The `event` of a roster file, in both directions."""

from typing import Any

from armoury.catalogue import Catalogue
from armoury.edition import Edition
from armoury.schema.base import Cost
from rosters.formats.line_import import amounts_of, within
from rosters.formats.roster_schema import EventFields
from warbands.bans import UnknownBanError, read_bans
from warbands.document import MAX_BUDGET, Event, EventRules
from warbands.rules import Sheet
from warbands.rules.event_checks import is_on_edition


def event_fields(sheet: Sheet) -> dict[str, Any]:
    event = sheet.document.event
    if event is None or not event.is_worth_naming:
        return {}
    # Another server knows an added pack by another key, and finds out only those of the warband's own.
    implied = {"edition"} if is_on_edition(sheet.catalogue, event.rules) else set()
    return {"name": event.name} | event.rules.model_dump(mode="json", exclude_defaults=True, exclude=implied)


def read_event(fields: EventFields, edition: Edition, size: Cost | None = None) -> tuple[Event, list[str]]:
    """With it come remarks on bans that match nothing. Those are kept, since other rules may know them.

    `size` holds for any currency that the event's budget leaves out.
    """
    banned, remarks = [], []
    for name in fields.banned:
        try:
            banned += read_bans(name, edition)
        except UnknownBanError as error:
            banned.append(name)
            remarks.append(f"one of the event’s bans matches nothing: {error}")
    with within("event"):
        budget = (size or {}) | amounts_of(edition, fields.budget)
    stated = fields.model_dump(include=set(EventRules.model_fields))
    refs = fields.edition or [pack.ref for pack in edition.packs]
    rules = EventRules.model_validate(stated | {"edition": refs, "budget": budget, "banned": banned})
    return Event(name=fields.name, rules=rules), remarks


def unusual_size(catalogue: Catalogue, budget: Cost) -> Cost:
    """The size of game in which this list has this budget, in each currency where that is not the book's."""
    usual = catalogue.edition.ruleset.budget
    return {
        key: min(max(0, usual.get(key, 0) + extra), MAX_BUDGET)
        for key, amount in budget.items()
        if (extra := amount - catalogue.budget.get(key, 0))
    }
