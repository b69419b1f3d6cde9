"""Putting a warband under the rules of a league or a tournament."""

from armoury.catalogue import Catalogue, catalogue_of
from armoury.edition import Edition
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.base import Cost
from armoury.schema.campaign import CampaignFigures
from warbands.document import Document, Event, EventRules
from warbands.edits import EditError
from warbands.moving import counterpart, move
from warbands.rules import Sheet, evaluate
from warbands.rules.event_checks import is_on_edition, own_packs


def game_size(edition: Edition, rules: EventRules, *, is_league: bool = False) -> Cost:
    """For a league, it is the starting size."""
    usual = edition.ruleset.budget
    if is_league and edition.campaign:
        usual = usual | {edition.ruleset.currencies[0].key: edition.campaign.starting_funds(0)}
    return usual | rules.budget


def points_by_outcome(figures: CampaignFigures, rules: EventRules | None) -> dict[str, int]:
    """The book's points, or the league's where it states others."""
    stated = rules.points if rules else {}
    return {outcome: stated.get(outcome, points) for outcome, points in figures.points.items()}


def is_for(document: Document, event: Event) -> bool:
    """Whether the warband is for this event, whichever version of its rules it carries."""
    own = document.event
    return own is not None and (own.kind, own.slug) == (event.kind, event.slug)


def with_event(catalogue: Catalogue, document: Document, event: Event) -> Document:
    """It stays on its edition. It gets the event's budget, unless it has a campaign's own money."""
    budget = document.budget
    if not document.campaign and is_on_edition(catalogue, event.rules):
        size = game_size(catalogue.edition, event.rules, is_league=event.kind == "league")
        budget = catalogue.budget_for(size)
    return document.model_copy(update={"event": event, "budget": budget})


def list_at_event(catalogue: Catalogue, rules: EventRules, registry: PackRegistry) -> Catalogue:
    """The same list in the event's edition. It keeps any pack of the player's that it comes from."""
    if is_on_edition(catalogue, rules):
        return catalogue.plain
    try:
        edition = registry.settled_edition(rules.edition)
        if edition.ruleset.game != catalogue.edition.ruleset.game:
            raise EditError(f"The event plays {edition.name}, which is another game.")
        found = counterpart(catalogue.list, edition.lists_by_any_name)
        books = [pack for pack in own_packs(catalogue) if pack.extends == edition.packs[0].key]
        if books and not found:
            layers = sorted([*edition.packs[1:], *books], key=lambda pack: pack.rank)
            edition = registry.settled_edition((edition.key, *(pack.ref for pack in layers)))
            found = counterpart(catalogue.list, edition.lists_by_any_name)
    except NotInstalledError as error:
        raise EditError(f"The event’s rules are not on this server: {error}.") from None
    if not found:
        raise EditError(f"The event plays {edition.name}, which has no list for {catalogue.list.name}.")
    return catalogue_of(edition, found.key)


def under_rules(sheet: Sheet, event: Event, registry: PackRegistry, earlier: Document | None = None) -> Sheet:
    """The warband on the event's edition and budget, with a copy of its rules.

    `earlier` is the warband as it last was on that edition. What the move away lost comes from it.
    """
    if sheet.document.campaign and event.kind == "tournament":
        raise EditError(f"{sheet.name} is in a campaign, so it cannot play under a tournament’s rules.")
    target = list_at_event(sheet.catalogue, event.rules, registry)
    if earlier and earlier.list != target.list.key:
        # Two lists of that edition may have become this one, and it goes back to the one that it came from.
        was = target.edition.lists.get(earlier.list)
        became = was and counterpart(was, sheet.catalogue.edition.lists_by_any_name)
        if became and became.key == sheet.document.list:
            target = catalogue_of(target.edition, earlier.list)
        else:
            earlier = None
    is_there = target is sheet.catalogue.plain
    document = sheet.document if is_there else move(sheet, target, earlier).document
    return evaluate(target, with_event(target, document, event), like=sheet)


def as_near_as_possible(sheet: Sheet, event: Event, registry: PackRegistry) -> Sheet:
    """A warband that cannot move to the event's edition stays on its own, which is then a problem."""
    try:
        return under_rules(sheet, event, registry)
    except EditError:
        return evaluate(sheet.catalogue, with_event(sheet.catalogue, sheet.document, event), like=sheet)


def detached(sheet: Sheet) -> Document:
    """It keeps its event's rules as they are today, and has no more to do with the event."""
    document = sheet.document
    if (event := document.event) is None or not event.is_worth_naming:
        return document.model_copy(update={"event": None})
    rules, edition = event.rules, sheet.catalogue.edition
    # The copy will not know that it came from a league, whose starting size may not be a game's usual one.
    size = game_size(edition, rules, is_league=event.kind == "league")
    if size != game_size(edition, rules):
        rules = rules.model_copy(update={"budget": size})
    return document.model_copy(update={"event": Event(name=event.name, rules=rules)})


def outside_league(sheet: Sheet) -> Document:
    """A tournament's rules stay linked, so that the warband can be handed in."""
    event = sheet.document.event
    return detached(sheet) if event and event.kind == "league" else sheet.document
