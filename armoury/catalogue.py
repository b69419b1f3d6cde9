"""One list of one edition, resolved and indexed: all that the rules need to judge a warband."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal
from weakref import WeakValueDictionary

from armoury.edition import BORROWED, GLORY_ITEM, Edition, by_any_name, hands_trait
from armoury.names import slug
from armoury.schema.base import EVERYTHING, Cost, Selector
from armoury.schema.constraints import Constraint
from armoury.schema.effects import Borrows, RaiseLimit, RaiseMax
from armoury.schema.lists import Entry, FactionList, Item, Line, Option, Rule
from armoury.schema.ruleset import Category

# "foreign": the edition has it and this list does not. "retired": the edition no longer has it.
Standing = Literal["listed", "foreign", "retired"]
_NO_CATEGORY = Category(key="", name="Unknown", tab="")


def item_key_of(offer_key: str) -> str:
    return offer_key.partition("@")[0]


def _name_from(key: str) -> str:
    return key.replace("-", " ").title()


@dataclass(frozen=True, eq=False)
class Offer:
    """An item on the terms of one armoury line."""

    item: Item
    category: Category
    line: Line
    # From the list's `upgrades`, which are shown only to the models that they are meant for.
    is_upgrade: bool = False
    lender: str = ""
    standing: Standing = "listed"
    is_glory_item: bool = False

    @property
    def origin(self) -> str:
        """What tells this offer from others of the same item: its faction if borrowed, else its section."""
        return self.lender or (f"{GLORY_ITEM}s" if self.is_glory_item else self.line.section)

    @cached_property
    def key(self) -> str:
        origin = slug(f"{self.line.entry} {self.origin}")
        return f"{self.item.key}@{origin}" if origin else self.item.key

    @cached_property
    def stipulations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.item.stipulations, *self.line.stipulations)))

    @property
    def hands(self) -> int | None:
        return self.item.hands if self.line.hands is None else self.line.hands

    @cached_property
    def labels(self) -> frozenset[str]:
        """The traits that no effect can change."""
        item, category = self.item, self.category
        names = (item.name, category.name, self.line.section, *category.tags, *item.tags, *self.stipulations)
        return frozenset(filter(None, (*names, self.lender and BORROWED, GLORY_ITEM * self.is_glory_item)))

    @cached_property
    def traits(self) -> frozenset[str]:
        """As the armoury prints it, before any model's effects change its keywords."""
        return self.labels.union(self.item.keywords, [hands_trait(self.hands)] if self.hands else [])


# Lists that share a line share its offer, and so all that is cached about it. An offer keeps its item
# and line alive, so their ids cannot be reused while it is here.
_offers: WeakValueDictionary[tuple[object, ...], Offer] = WeakValueDictionary()


@dataclass(frozen=True, eq=False, repr=False)
class Catalogue:
    edition: Edition
    list: FactionList
    # With the campaign's rules and Glory Items, and with what the warband has discovered added to its list.
    in_campaign: bool = False

    @property
    def plain(self) -> "Catalogue":
        return catalogue_of(self.edition, self.list.key)

    @property
    def faction(self) -> FactionList:
        return self.edition.factions[self.list.faction]

    @cached_property
    def traits(self) -> frozenset[str]:
        """The names that the campaign tables know this list by."""
        return frozenset(filter(None, (self.list.name, self.list.faction, self.list.kin)))

    @cached_property
    def game_rules(self) -> tuple[Rule, ...]:
        campaign = self.edition.campaign
        return (*self.edition.rules, *(campaign.rules if campaign and self.in_campaign else ()))

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return (*self.game_rules, *self.list.rules)

    @cached_property
    def glory_items(self) -> tuple[Line, ...]:
        kin = self.edition.factions[self.list.kin].glory_items if self.list.kin else ()
        return tuple({line.item: line for line in (*kin, *self.list.glory_items)}.values())

    @cached_property
    def warband_constraints(self) -> tuple[tuple[Constraint, Selector], ...]:
        """Those that need the whole warband in view, each with the models that its rule is for."""
        return tuple(
            (constraint, rule.models or EVERYTHING)
            for rule in self.rules
            for constraint in rule.constraints
            if constraint.sees_warband
        )

    @cached_property
    def cap_raises(self) -> tuple[tuple[RaiseLimit | RaiseMax, Selector], ...]:
        """Each with the models that its rule is for."""
        return tuple(
            (effect, rule.models or EVERYTHING)
            for rule in self.rules
            for effect in rule.effects
            if isinstance(effect, RaiseLimit | RaiseMax)
        )

    @cached_property
    def budget(self) -> Cost:
        return self.budget_for(self.edition.ruleset.budget)

    def budget_for(self, game_size: Cost) -> Cost:
        """What this list may spend in a game of an agreed size: some start with less of one currency."""
        usual = self.edition.ruleset.budget
        own = self.list.budget or usual
        currencies = [currency.key for currency in self.edition.ruleset.currencies]
        return {
            key: max(0, game_size.get(key, 0) + own.get(key, 0) - usual.get(key, 0)) for key in currencies
        }

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in self.list.entries}

    @cached_property
    def entries_by_any_name(self) -> dict[str, Entry]:
        return self.edition.entries_by_any_name | by_any_name(self.list.entries)

    def entry(self, key: str) -> tuple[Entry, Standing]:
        """Any key gives an entry, so that nothing in a stored warband is lost from view."""
        if key in self.entries:
            return self.entries[key], "listed"
        if key in self.edition.entries:
            return self.edition.entries[key], "foreign"
        return Entry.model_construct(name=_name_from(key), key=key, cost={}, profile={}), "retired"

    @cached_property
    def options(self) -> dict[str, Option]:
        return {option_key(option): option for option in self.list.options}

    @cached_property
    def lenders(self) -> tuple[str, ...]:
        """The factions whose armouries an option, a rule or an item of this list can open."""
        rules = [*self.rules, *(rule for entry in self.list.entries for rule in entry.abilities)]
        lines = [*self.list.upgrades, *self.list.armoury]
        if self.in_campaign and (campaign := self.edition.campaign):
            rules += [*campaign.skills.values(), *campaign.injuries.values()]
            lines += self.glory_items
        kit = [name for line in lines for name in (line.item, *line.gives)]
        kit += [name for entry in self.list.entries for name in entry.kit]
        kit += [part for name in kit for part in self.edition.items[name].includes]
        effects = [effect for rule in rules for effect in rule.effects]
        effects += [effect for name in dict.fromkeys(kit) for effect in self.edition.items[name].every_effect]
        names = [option.borrows for option in self.list.options if option.borrows]
        names += [name for effect in effects if isinstance(effect, Borrows) for name in effect.borrows]
        return tuple(dict.fromkeys(names))

    @cached_property
    def offers(self) -> dict[str, Offer]:
        """Upgrades, the list's own armoury and Glory Items, then each armoury that it can borrow from."""
        offers = [self._offer(line, is_upgrade=True) for line in self.list.upgrades]
        offers += [self._offer(line) for line in self.list.armoury]
        if self.in_campaign:
            offers += [self._offer(line, is_glory_item=True) for line in self.glory_items]
        for lender in self.lenders:
            offers += [self._offer(line, lender=lender) for line in self.edition.factions[lender].armoury]
        return {offer.key: offer for offer in offers}

    @cached_property
    def offers_by_item(self) -> dict[str, tuple[Offer, ...]]:
        offers: dict[str, tuple[Offer, ...]] = {}
        for offer in self.offers.values():
            offers[offer.item.key] = (*offers.get(offer.item.key, ()), offer)
        return offers

    def offer(self, key: str) -> Offer:
        """Any key gives an offer. An item that this list does not sell keeps the price of one that does."""
        if key in self.offers:
            return self.offers[key]
        item_key = item_key_of(key)
        if own := [offer for offer in self.offers_by_item.get(item_key, ()) if not offer.lender]:
            return own[0]
        if item := self.edition.items_by_key.get(item_key):
            line = self.edition.first_lines.get(item.name) or _unpriced(item)
            line = line.model_copy(update={"section": "", "limit": None, "only": None, "entry": ""})
            return self._offer(line, standing="foreign")
        item = Item.model_construct(name=_name_from(item_key), key=item_key, category="")
        return Offer(item, _NO_CATEGORY, _unpriced(item), standing="retired")

    def fixed(self, item_name: str) -> Offer:
        """An item as fixed kit: free, with the stipulations that this list's armoury gives it."""
        if item_name not in self._fixed:
            item = self.edition.items[item_name]
            sold = self.offers.get(item.key)
            self._fixed[item_name] = self._offer(_unpriced(item, sold.line.stipulations if sold else ()))
        return self._fixed[item_name]

    @cached_property
    def _fixed(self) -> dict[str, Offer]:
        return {}

    def _offer(
        self,
        line: Line,
        *,
        is_upgrade: bool = False,
        lender: str = "",
        standing: Standing = "listed",
        is_glory_item: bool = False,
    ) -> Offer:
        item = self.edition.items[line.item]
        category = self.edition.categories[item.category]
        terms = (is_upgrade, lender, standing, is_glory_item)
        key = (id(item), id(line), category, *terms)
        return _offers.get(key) or _offers.setdefault(key, Offer(item, category, line, *terms))


def _unpriced(item: Item, stipulations: tuple[str, ...] = ()) -> Line:
    return Line.model_construct(
        item=item.name, cost={}, stipulations=stipulations, book=item.book, page=item.page
    )


def option_key(option: Option) -> str:
    return f"{option.key}@{slug(option.borrows)}" if option.borrows else option.key


# Loadouts are cached by their catalogue's identity, so each list must keep one.
@lru_cache(maxsize=48)
def catalogue_of(edition: Edition, list_key: str) -> Catalogue:
    return Catalogue(edition, edition.lists[list_key])


# Loadouts are cached by their catalogue's identity, so each list must keep one.
@lru_cache(maxsize=48)
def campaign_catalogue(edition: Edition, list_key: str, finds: tuple[tuple[str, str], ...] = ()) -> Catalogue:
    """`finds` are the keys of each location and choice that changes the list."""
    own, campaign = edition.lists[list_key], edition.campaign
    found = [find for keys in finds if campaign and (find := campaign.find(*keys))]
    sold = {line.item for line in own.armoury}
    additions = {
        "rules": (*own.rules, *(find.model_copy(update={"building": not find.lasts}) for find in found)),
        "entries": (*own.entries, *(entry for find in found for entry in find.entries)),
        "upgrades": (*own.upgrades, *(line for find in found for line in find.upgrades)),
        "armoury": (
            *own.armoury,
            *(line for find in found for line in find.armoury if line.item not in sold),
        ),
    }
    return Catalogue(edition, own.model_copy(update=additions), in_campaign=True)
