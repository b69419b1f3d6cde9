"""Moving a warband to another variant, edition or set of layers. Things match by name; none is dropped."""

from collections.abc import Mapping
from typing import TypeVar

from armoury.catalogue import Catalogue, catalogue_of, item_key_of
from armoury.edition import Edition, by_any_name
from armoury.names import fold
from armoury.schema.base import Cost, Named
from armoury.schema.lists import Entry
from warbands.document import Campaign, Choice, Document, Model, OwnedItem
from warbands.edits import Change, EditError
from warbands.moving_back import restore_unedited
from warbands.offers import settle_terms, storage_offer
from warbands.rules import Sheet, costs, evaluate
from warbands.rules.evaluate import catalogue_for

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


def _same_thing(thing: Named, things: Mapping[str, NamedT]) -> NamedT | None:
    """One must go by the other's own name. Two things that only share a nickname are not the same."""
    own, nicknames = {fold(thing.name), fold(thing.key)}, [fold(alias) for alias in thing.aliases]
    by_name = (things.get(name) for name in sorted(own, key=lambda name: name != fold(thing.name)))
    by_alias = (found for name in nicknames if (found := things.get(name)) and fold(found.name) == name)
    return next(filter(None, by_name), None) or next(by_alias, None)


def _entry_in(target: Catalogue, entry: Entry, is_other_ruleset: bool) -> Entry:
    """One ruleset may give a name of its own to what another calls by the entry that it is based on."""
    if not is_other_ruleset:  # the lists and layers of a ruleset share their keys
        return entry
    found = _same_thing(entry, by_any_name(target.list.entries))
    found = found or _same_thing(entry, target.entries_by_any_name)
    if found and found.max != 0:
        return found
    allowed = [other for other in target.list.entries if other.max != 0]
    if found:
        kin = [other for other in allowed if found.name in other.counts_as and other.cost == found.cost]
        kin = [other for other in kin if (other.keywords, other.max) == (found.keywords, None)]
    else:
        kin = [other for other in allowed if other.name in entry.counts_as and other.cost == entry.cost]
    return kin[0] if len(kin) == 1 else found or entry


class _Mover:
    """Gives each part of a document the keys that another list knows it by."""

    def __init__(self, old: Catalogue, target: Catalogue) -> None:
        self.old, self.target = old, target
        self.is_other_ruleset = old.edition.packs[0].key != target.edition.packs[0].key

    def item(self, offer_key: str) -> str:
        key = item_key_of(offer_key)
        if not self.is_other_ruleset and key in self.target.edition.items_by_key:
            return key
        item = self.old.offer(key).item
        return (_same_thing(item, self.target.edition.items_by_any_name) or item).key

    def choice(self, choice: Choice) -> Choice:
        earlier = choice.earlier and self.item(choice.earlier)
        return Choice(option=choice.option, value=self.item(choice.value), earlier=earlier)

    def has_terms(self, key: str) -> bool:
        """Whether the target has this very offer. It does not borrow from its own armoury."""
        return key in self.target.offers and self.target.offers[key].lender != self.target.list.faction

    def keeps_terms(self, key: str) -> bool:
        """A Glory Item or a pick from a section stays one, as does a loan unless the faction changes."""
        if not self.has_terms(key):
            return False
        offer, is_same_faction = self.target.offers[key], self.old.list.faction == self.target.list.faction
        return offer.is_glory_item or bool(offer.line.entry) or (bool(offer.lender) and is_same_faction)

    def same_terms(self, key: str) -> str:
        """The key of an entry's own upgrade holds the entry's name, which a pack may have corrected."""
        offer = self.old.offer(key)
        entry = self.old.entries_by_any_name.get(fold(offer.line.entry))
        if key in self.target.offers or not entry or entry.key not in self.target.entries:
            return key
        wanted = (self.target.entries[entry.key].name, offer.line.section)
        others = self.target.offers_by_item.get(offer.item.key, ())
        return next((each.key for each in others if (each.line.entry, each.line.section) == wanted), key)

    def pinned(self, copies: tuple[OwnedItem, ...]) -> dict[int, str]:
        """The offers of those copies that keep their terms, by id."""
        terms = {copy.id: self.same_terms(copy.offer) for copy in copies}
        return {copy_id: key for copy_id, key in terms.items() if self.keeps_terms(key)}

    def stored_offer(self, key: str) -> str:
        """Terms that the target lacks are kept for a move back, unless it has the item on others."""
        item = self.item(key)
        is_unsold = item == item_key_of(key) and item not in self.target.offers_by_item
        return key if self.has_terms(key) or is_unsold else storage_offer(self.target, item)

    def stored(self, copies: tuple[OwnedItem, ...]) -> tuple[OwnedItem, ...]:
        return tuple(copy.model_copy(update={"offer": self.stored_offer(copy.offer)}) for copy in copies)

    def model(self, model: Model, kit: tuple[OwnedItem, ...]) -> Model:
        entry = _entry_in(self.target, self.old.entry(model.entry)[0], self.is_other_ruleset)
        team = "joined_unit" if self.target.edition.ruleset.units else "fireteam"
        teams = {"fireteam": None, "joined_unit": None, team: model.team}
        return model.model_copy(update={"entry": entry.key, "kit": kit, **teams})

    def recruit(self, model: Model) -> Model:
        """Its copies name only their items, until their terms are settled."""
        return self.model(model, tuple(c.model_copy(update={"offer": self.item(c.offer)}) for c in model.kit))

    def campaign(self, campaign: Campaign) -> Campaign:
        fallen = tuple(
            each.model_copy(update={"model": self.model(each.model, self.stored(each.model.kit))})
            for each in campaign.fallen
        )
        raised = tuple(
            Choice(option=choice.option, value=self.stored_offer(choice.value))
            for choice in campaign.raised_limits
        )
        return campaign.model_copy(update={"fallen": fallen, "raised_limits": raised})

    def budget(self, budget: Cost) -> Cost:
        """The agreed size of the game stays; what the list makes of it may differ."""
        old_offset, new_offset = (
            costs.difference(each.budget, each.edition.ruleset.budget) for each in (self.old, self.target)
        )
        if old_offset == new_offset:
            return budget
        return self.target.budget_for(costs.difference(budget, old_offset))


def in_terms_of(target: Catalogue, old: Catalogue, model: Model) -> tuple[Model, dict[int, str]]:
    """One model as another list knows it, and the offers to pin when its terms are settled."""
    mover = _Mover(old, target)
    return mover.recruit(model), mover.pinned(model.kit)


def _moved(sheet: Sheet, target: Catalogue) -> Document:
    document, edition = sheet.document, target.edition
    target = catalogue_for(target, document.model_copy(update={"list": target.list.key}))
    mover = _Mover(sheet.catalogue, target)
    update = {
        "ruleset": edition.key,
        "layers": edition.layers,
        "list": target.list.key,
        "budget": document.budget if document.campaign else mover.budget(document.budget),
        "choices": tuple(map(mover.choice, document.choices)),
        "models": tuple(map(mover.recruit, document.models)),
        "arsenal": mover.stored(document.arsenal),
        "campaign": document.campaign and mover.campaign(document.campaign),
    }
    return settle_terms(target, document.model_copy(update=update), mover.pinned(document.carried))


def move(sheet: Sheet, target: Catalogue, earlier: Document | None = None) -> Change:
    """`earlier` is the warband as it last was on the target list. What the move away lost comes from it."""
    old, edition = sheet.catalogue, target.edition
    if old.edition.ruleset.game != edition.ruleset.game:
        raise EditError(f"{edition.name} is another game, so the warband cannot move to it.")
    if old.in_campaign and edition.campaign is None:
        raise EditError(f"{edition.name} has no campaign rules, so a campaign warband cannot move to it.")
    document = _moved(sheet, target)
    if earlier:
        on_arrival = _moved(evaluate(target, earlier), old.plain)
        document = restore_unedited(document, now=sheet.document, on_arrival=on_arrival, earlier=earlier)
    summary = f"Moved to {target.list.name}, {edition.name}"
    return Change(document, summary, is_settled=True, log=(("adjustment", summary),))
