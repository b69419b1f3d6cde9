"""Edits to the warband's own fields: its name, notes, budget and choices."""

from armoury.names import joined
from armoury.schema.base import Cost
from warbands.choices import with_choice
from warbands.document import (
    Choice,
    Document,
)
from warbands.edits.change import Change, EditError
from warbands.rules import Sheet
from warbands.rules.options import accepts, choice_text


def describe(sheet: Sheet, name: str, notes: str, budget: Cost) -> Change:
    old, sizes = sheet.document, sheet.catalogue.edition.price_text(budget)
    if old.event and budget != old.budget:
        raise EditError(f"{old.event.name} sets the budget, so it was not changed.")
    lines = [
        (name != old.name, f"named the warband {name}" if name else "took the name off the warband"),
        (budget != old.budget, f"set the budget to {sizes}"),
        (notes != old.notes, "changed the warband's notes"),
    ]
    summary = joined(line for is_changed, line in lines if is_changed)
    document = old.model_copy(update={"name": name, "notes": notes, "budget": budget})
    return Change(document, summary[:1].upper() + summary[1:])


def leave_event(sheet: Sheet) -> Change:
    """It keeps the event's edition and budget, which the player can then change."""
    if (event := sheet.document.event) is None:
        return Change(sheet.document, "")
    document = sheet.document.model_copy(update={"event": None})
    return Change(document, f"Left the rules of {event.name}", is_noteworthy=True)


def choose(sheet: Sheet, option_key: str, value: str = "") -> Change:
    """Make the choice for an option, or with no value clear it."""
    catalogue, option = sheet.catalogue, sheet.catalogue.options.get(option_key)
    if value and not (option and accepts(catalogue, option, value)):
        raise EditError("That choice is not open to this list.")
    summary = f"Chose {choice_text(catalogue, Choice(option=option_key, value=value))}" if value else ""
    return Change(with_choice(catalogue, sheet.document, option_key, value), summary or "Cleared a choice")


def naming_choices(sheet: Sheet, document: Document, summary: str) -> Change:
    """A change that may also have made or cleared the choice of a borrowed item, and then says so."""
    if document.choices is sheet.document.choices:
        return Change(document, summary)
    old, new = (
        [choice_text(sheet.catalogue, c) for c in each.choices] for each in (sheet.document, document)
    )
    remarks = [f"cleared {choice}" for choice in old if choice not in new]
    remarks += [f"chose {choice}" for choice in new if choice not in old]
    return Change(document, "; ".join([summary, *remarks]), is_noteworthy=bool(remarks))
