"""The problems that a warband has only under the rules of its league or tournament."""

from collections.abc import Iterator
from functools import lru_cache

from armoury.catalogue import Catalogue
from armoury.edition import Edition
from armoury.schema.base import Cited
from armoury.schema.lists import Entry
from armoury.schema.ruleset import Listing
from warbands.document import Event, EventRules
from warbands.rules.campaign_checks import is_found, is_new
from warbands.rules.perks import force_size
from warbands.rules.sheet import Problem, Sheet


def check_event(sheet: Sheet) -> Iterator[Problem]:
    if (event := sheet.document.event) is None:
        return
    cited = Cited(book=event.name)
    yield from _edition(sheet, event, cited)
    yield from _size(sheet, event, cited)
    if event.rules.budget_steps and not sheet.system.checks_budget:
        yield from _budget_step(sheet, cited)
    if event.rules.banned:
        yield from _bans(sheet, frozenset(event.rules.banned), cited)


def is_on_edition(catalogue: Catalogue, rules: EventRules) -> bool:
    own = {pack.ref for pack in own_packs(catalogue)}.difference(rules.edition)
    return {pack.ref for pack in catalogue.edition.packs} - own == set(rules.edition)


def own_packs(catalogue: Catalogue) -> list[Listing]:
    """Where the book has no lists, each player brings a pack with theirs: an army book or a pasted table."""
    edition, faction = catalogue.edition, catalogue.list.faction
    is_pasted = bool(edition.ruleset.entry_table) and faction not in edition.packs[0].factions
    return [pack for pack in edition.packs if pack.is_army or (is_pasted and faction in pack.factions)]


def _edition(sheet: Sheet, event: Event, cited: Cited) -> Iterator[Problem]:
    edition = sheet.catalogue.edition
    if not is_on_edition(sheet.catalogue, event.rules):
        message = f"The event is not played under {edition.name}"
        yield Problem("event-rules", message, cited, "Not the event’s rules")


def _size(sheet: Sheet, event: Event, cited: Cited) -> Iterator[Problem]:
    most, words = event.rules.most_models, sheet.catalogue.edition.ruleset.words
    if most is not None and (size := force_size(sheet)) > most:
        message = f"It fields {size} {words.models}, and the event allows {most}"
        # A campaign may hire more than it fields, so there it is a problem of the Force alone.
        of_force = sheet.document.campaign is not None
        code, brief = "event-force" if of_force else "event-size", f"At most {most} {words.models}"
        yield Problem(code, message, cited, brief, excess=size - most, of_force=of_force)


def _budget_step(sheet: Sheet, cited: Cited) -> Iterator[Problem]:
    main, step = sheet.catalogue.edition.ruleset.currencies[0], sheet.system.budget_step(sheet)
    if step is not None and (over := sheet.cost[main.key] - step) > 0:
        message = f"The Force costs {main.amount(sheet.cost[main.key])}, and the league allows {step}"
        brief = f"{main.amount(over)} over budget"
        yield Problem("event-force", message, cited, brief, main.key, over, of_force=True)


def _bans(sheet: Sheet, banned: frozenset[str], cited: Cited) -> Iterator[Problem]:
    catalogue = sheet.catalogue

    def problems(name: str, traits: frozenset[str], key: str) -> Iterator[Problem]:
        if found := banned & _with_families(catalogue.edition, traits):
            cause = "" if name in found else f" ({min(found)})"
            yield Problem("event-ban", f"The event bans {name}{cause}", cited, "Banned at this event", key)

    yield from problems(catalogue.list.name, catalogue.traits, catalogue.list.key)
    for model in sheet.force:
        # What kit confers is blamed on the kit, which can be taken off.
        for found in problems(model.entry.name, entry_traits(model.entry), model.entry.key):
            yield found._replace(model=model.id, culprits=(model.id,))
        for copy, piece in model.copies:
            for found in problems(piece.name, piece.traits, piece.offer.key):
                yield found._replace(model=model.id, culprits=(copy.id,))
    # What was found, or bought before the ban, may stay in the Arsenal.
    for stored in sheet.arsenal:
        if is_new(stored.copy) and not is_found(stored.copy):
            for found in problems(stored.offer.item.name, stored.offer.traits, stored.offer.key):
                yield found._replace(culprits=(stored.copy.id,))


def entry_traits(entry: Entry) -> frozenset[str]:
    return frozenset([entry.name, *entry.keywords, *entry.tags, *entry.counts_as])


# The picker asks this of every copy for each of its rows.
@lru_cache(maxsize=2048)
def _with_families(edition: Edition, traits: frozenset[str]) -> frozenset[str]:
    """A ban on a keyword holds whatever value it is printed with."""
    return traits.union(keyword.name for printed in traits if (keyword := edition.keyword(printed)))
