"""Putting a warband under the rules of a league or a tournament."""

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.base import Cost
from warbands.document import Document, Event, EventRules
from warbands.edits import EditError
from warbands.moving import counterpart, move
from warbands.rules import Sheet, evaluate
from warbands.rules.event_checks import is_on_edition


def game_size(edition: Edition, rules: EventRules) -> Cost:
    return edition.ruleset.budget | rules.budget


def is_for(document: Document, event: Event) -> bool:
    """Whether the warband is for this event, whichever version of its rules it carries."""
    own = document.event
    return own is not None and (own.kind, own.slug) == (event.kind, event.slug)


def with_event(catalogue: Catalogue, document: Document, event: Event) -> Document:
    """It stays on its edition. It gets the event's budget, unless it has a campaign's own money."""
    budget = document.budget
    if not document.campaign and is_on_edition(catalogue.edition, event.rules):
        budget = catalogue.budget_for(game_size(catalogue.edition, event.rules))
    return document.model_copy(update={"event": event, "budget": budget})


def list_at_event(catalogue: Catalogue, rules: EventRules, registry: PackRegistry) -> Catalogue:
    """The same list in the event's edition. An army keeps the book that it comes from."""
    if is_on_edition(catalogue.edition, rules):
        return catalogue.plain
    try:
        edition = registry.settled_edition(rules.edition)
        if edition.ruleset.game != catalogue.edition.ruleset.game:
            raise EditError(f"The event plays {edition.name}, which is another game.")
        found = counterpart(catalogue.list, edition.lists_by_any_name)
        books = [
            pack.ref
            for pack in catalogue.edition.packs
            if pack.is_army
            and pack.extends == edition.packs[0].key
            and catalogue.list.faction in pack.factions
        ]
        if books and not found:
            edition = registry.settled_edition((*rules.edition, *books))
            found = counterpart(catalogue.list, edition.lists_by_any_name)
    except NotInstalledError as error:
        raise EditError(f"The event’s rules are not on this server: {error}.") from None
    if not found:
        raise EditError(f"The event plays {edition.name}, which has no list for {catalogue.list.name}.")
    return catalogue_of(edition, found.key)


def under_rules(sheet: Sheet, event: Event, registry: PackRegistry, earlier: Document | None = None) -> Sheet:
    """The warband on the event's edition and budget, with a copy of its rules. `earlier` is for `move`."""
    if sheet.document.campaign and event.kind == "tournament":
        raise EditError(f"{sheet.name} is in a campaign, so it cannot play under a tournament’s rules.")
    target = list_at_event(sheet.catalogue, event.rules, registry)
    is_there = target is sheet.catalogue.plain
    document = sheet.document if is_there else move(sheet, target, earlier).document
    return evaluate(target, with_event(target, document, event), like=sheet)


def as_near_as_possible(sheet: Sheet, event: Event, registry: PackRegistry) -> Sheet:
    """A warband that cannot move to the event's edition stays on its own, which is then a problem."""
    try:
        return under_rules(sheet, event, registry)
    except EditError:
        return evaluate(sheet.catalogue, with_event(sheet.catalogue, sheet.document, event), like=sheet)
