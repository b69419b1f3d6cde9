"""Moving a warband to another variant, edition or set of layers. Things match by name; none is dropped."""

from collections.abc import Mapping
from typing import TypeVar

from armoury.catalogue import Catalogue, catalogue_of, item_key_of
from armoury.edition import Edition
from armoury.names import fold
from armoury.schema.base import Named
from armoury.schema.lists import Entry
from warbands.document import Choice
from warbands.edits import Change, EditError
from warbands.rules import Sheet, costs
from warbands.rules.evaluate import catalogue_for
from warbands.terms import settle_terms

NamedT = TypeVar("NamedT", bound=Named)


def counterpart(thing: Named, by_any_name: Mapping[str, NamedT]) -> NamedT | None:
    names = (thing.name, thing.key, *thing.aliases)
    return next((by_any_name[fold(name)] for name in names if fold(name) in by_any_name), None)


def nearest_list(catalogue: Catalogue, edition: Edition) -> Catalogue | None:
    """The same list in another edition or, where that edition lacks the variant, its faction."""
    for faction_list in (catalogue.list, catalogue.faction):
        if found := counterpart(faction_list, edition.lists_by_any_name):
            return catalogue_of(edition, found.key)
    return None


def _entry_in(target: Catalogue, entry: Entry, is_other_edition: bool) -> Entry:
    """One edition may give a name of its own to what another calls by the entry that it is based on."""
    found = counterpart(entry, target.entries_by_any_name)
    if not is_other_edition or (found and found.max != 0):
        return found or entry
    allowed = [other for other in target.list.entries if other.max != 0]
    if found:
        kin = [other for other in allowed if found.name in other.counts_as and other.cost == found.cost]
        kin = [other for other in kin if (other.keywords, other.max) == (found.keywords, None)]
    else:
        kin = [other for other in allowed if other.name in entry.counts_as and other.cost == entry.cost]
    return kin[0] if len(kin) == 1 else found or entry


def move(sheet: Sheet, target: Catalogue) -> Change:
    old, edition = sheet.catalogue, target.edition

    if old.edition.ruleset.game != edition.ruleset.game:
        raise EditError(f"{edition.name} is another game, so the warband cannot move to it.")
    if old.in_campaign and edition.campaign is None:
        raise EditError(f"{edition.name} has no campaign rules, so a campaign warband cannot move to it.")
    target = catalogue_for(target, sheet.document.model_copy(update={"list": target.list.key}))

    def item_key(offer_key: str) -> str:
        item = old.offer(item_key_of(offer_key)).item
        return (counterpart(item, edition.items_by_any_name) or item).key

    models = []
    pinned: dict[int, str] = {}
    for model in sheet.models:
        kit = tuple(copy.model_copy(update={"offer": item_key(copy.offer)}) for copy in model.model.kit)
        pinned |= {
            copy.id: copy.offer
            for copy in model.model.kit
            if (offer := target.offers.get(copy.offer)) and (offer.lender or offer.is_glory_item)
        }
        entry = _entry_in(target, model.entry, old.edition is not edition)
        models.append(model.model.model_copy(update={"entry": entry.key, "kit": kit}))

    choices = [
        Choice(option=choice.option, value=item_key(choice.value)) for choice in sheet.document.choices
    ]
    # The agreed size of the game stays; what the list makes of it may differ.
    size = costs.total([costs.difference(sheet.document.budget, old.budget), old.edition.ruleset.budget])
    update = {
        "ruleset": edition.key,
        "layers": edition.layers,
        "list": target.list.key,
        "budget": sheet.document.budget if sheet.document.campaign else target.budget_for(size),
        "choices": tuple(choices),
        "models": tuple(models),
    }
    document = settle_terms(target, sheet.document.model_copy(update=update), pinned)
    summary = f"Moved to {target.list.name}, {edition.name}"
    return Change(document, summary, is_settled=True, log=(("adjustment", summary),))
