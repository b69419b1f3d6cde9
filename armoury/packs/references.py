"""Checking that every name a pack uses is one that it defines. A misspelt selector would match nothing."""

from collections.abc import Collection, Iterable, Iterator

from pydantic import BaseModel

from armoury.edition import BORROWED, GLORY_ITEM, Edition, hands_trait, option_trait
from armoury.names import did_you_mean, fold
from armoury.packs.read import HEADER_FILE
from armoury.packs.roll_tables import check_row_links
from armoury.packs.source import PackError
from armoury.schema.base import EVERYTHING, Named, Selector
from armoury.schema.effects import ChangeProfile, HandPool
from armoury.schema.lists import Entry, Item, Line, Section, Starter, StarterModel
from armoury.schema.rewards import Pick, Reward
from armoury.schema.ruleset import EntryTable, Spelling

_KEYWORD_FIELDS = (
    *("keywords", "gain", "lose", "implies", "stipulations"),
    *("keyword", "elite", "leader", "hero_keyword"),
)
_PRICE_FIELDS = (
    *("cost", "price", "budget", "spent", "costs_over", "costs_at_least", "worth", "exchange", "income"),
    *("discount", "surcharge", "revival", "sells_for", "with_reinforcements", "glory_items_up_to"),
    *("renown", "replacement", "per_budget"),
)
_ENTRY_FIELDS = ("entry", "counts_as", "starts_with", "on", "recruit", "returns_as")
_FACTION_FIELDS = ("borrows", "hired_by", "kin")
_CHARACTERISTIC_FIELDS = ("sets", "size", "advances_up_to", "uses", "characteristic", "below")
_ITEM_FIELDS = ("kit", "includes", "item", "items", "replaces", "among", "gives")

# What kind of thing a name must be, the names of that kind, and the name in question.
Reference = tuple[str, Collection[str], str]


def check_references(edition: Edition) -> None:
    vocabulary = _Vocabulary(edition)
    header_file = f"{edition.packs[0].key}/{HEADER_FILE}"
    vocabulary.check(edition.ruleset, header_file, "ruleset")
    arrays: dict[str, Iterable[Named | Spelling]] = {
        "keywords": edition.keywords,
        "items": edition.items.values(),
        "rules": edition.rules,
        "spellings": edition.spellings,
        "starters": edition.starters.values(),
        "scenarios": [*edition.scenarios.values(), *edition.scenario_parts],
        "reference": edition.reference,
        "roll_tables": edition.roll_tables.values(),
    }
    if campaign := edition.campaign:
        arrays["campaign_rules"] = campaign.rules
        for array, by_key in campaign.arrays.items():
            arrays[array] = by_key.values()
            _check_distinct(by_key.values(), array)
        campaign.check(header_file)
        campaign.check_links(edition, header_file)
    for array, tables in arrays.items():
        for table in tables:
            vocabulary.check(table, header_file, f"{array}[{table.name}]")
    _check_distinct(edition.items.values(), "items")
    _check_distinct(edition.scenarios.values(), "scenarios")
    _check_generator(edition, header_file)
    _check_distinct(edition.roll_tables.values(), "roll_tables")
    check_row_links(edition)
    # A faction may go by the name of another's variant, since a roster file asks for the two apart.
    _check_distinct(edition.factions.values(), "")
    _check_distinct([found for found in edition.lists.values() if found.is_variant], "")
    for faction_list in edition.lists.values():
        vocabulary.check(faction_list, faction_list.file, "")
        _check_distinct(faction_list.entries, "entries")
        if edition.campaign and not edition.campaign.has_negative_prices:
            _check_no_refunds(faction_list.upgrades)


def _check_no_refunds(upgrades: Iterable[Line]) -> None:
    """A price below zero would fill a campaign's strongbox with each purchase."""
    for line in upgrades:
        if min(line.cost.values()) < 0:
            cause = "cannot be below 0 in a game that has campaigns"
            raise PackError(line.file, f"upgrades[{line.item}].cost", cause)


def _check_generator(edition: Edition, file: str) -> None:
    for table in edition.ruleset.battle.generator if edition.ruleset.battle else ():
        rolls = {part.roll for part in edition.scenario_parts if part.table == table.name}
        if missing := set(range(1, 7)) - rolls:
            raise PackError(file, "scenarios", f"the table '{table.name}' has no roll of {min(missing)}")


def _check_distinct(tables: Collection[Named], array: str) -> None:
    owners: dict[str, str] = {}
    for table in tables:
        for name in (table.name, table.key, *table.aliases):
            owner = owners.setdefault(fold(name), table.name)
            if owner != table.name:
                raise PackError(table.file, f"{array}[{table.name}]", f"'{name}' already names '{owner}'")


class _Vocabulary:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.expectations: dict[tuple[type, str], tuple[str, Collection[str]]] = {}
        # Variants share most of their tables with their faction. Holding a table keeps its id its own.
        self.checked: dict[int, BaseModel] = {}
        ruleset, lists = edition.ruleset, edition.lists.values()
        entries = [entry for faction_list in lists for entry in faction_list.entries]
        entries += edition.discovered_entries
        self.entries = {entry.name for entry in entries}
        self.factions = {faction_list.faction for faction_list in lists}
        self.keywords = {keyword.name for keyword in edition.keywords}
        self.currencies = {currency.key for currency in ruleset.currencies}
        self.characteristics = {characteristic.key for characteristic in ruleset.characteristics}
        self.traits = {
            BORROWED,
            GLORY_ITEM,
            *(faction_list.name for faction_list in lists),
            *self.entries,
            *self.keywords,
            *edition.items,
            *map(hands_trait, (1, 2)),
            *(tag for entry in entries for tag in entry.tags),
            *(tag for item in edition.items.values() for tag in item.tags),
            *(trait for category in ruleset.categories for trait in (category.name, *category.tags)),
        }
        for faction_list in lists:
            self.traits.update(line.section for line in (*faction_list.armoury, *faction_list.upgrades))
            for option in faction_list.options:
                self.traits.update(option_trait(option.name, choice) for choice in option.choices)
        if battle := ruleset.battle:
            self.traits.update(each.name for each in battle.attacks)
            self.traits.update(each.name for each in battle.circumstances)
        if campaign := edition.campaign:
            self.traits.update(mark.name for mark in (*campaign.skills.values(), *campaign.injuries.values()))
            self.traits.update(line.section for find in campaign.every_find() for line in find.armoury)
        self.campaign_names = campaign.names() if campaign else {}

    def check(self, table: BaseModel, file: str, path: str) -> None:
        if id(table) in self.checked:
            return
        self.checked[id(table)] = table
        # A missing attribute is slow to ask a pydantic model for.
        fields = vars(table)
        file = fields.get("file") or file
        for field in type(table).model_fields:
            value = fields[field]
            if not value or isinstance(value, int) or value is EVERYTHING:
                continue
            key = f"{path}.{field}".lstrip(".")
            for kind, known, name in self._references(table, field):
                if name not in known:
                    raise PackError(file, key, f"there is no {kind} '{name}'{did_you_mean(name, known)}")
            if isinstance(value, BaseModel):
                self.check(value, file, key)
            elif isinstance(value, tuple):
                for position, child in enumerate(value, start=1):
                    if isinstance(child, BaseModel):
                        title = vars(child).get("name") or vars(child).get("item", position)
                        self.check(child, file, f"{key}[{title}]")
        if isinstance(table, Entry) and (missing := self.characteristics - table.profile.keys()):
            raise PackError(file, f"{path}.profile", f"lacks '{min(missing)}'")

    def _references(self, table: BaseModel, field: str) -> Iterator[Reference]:
        value = getattr(table, field)
        if (type(table), field) not in self.expectations:
            self.expectations[type(table), field] = self._expected(table, field)
        kind, known = self.expectations[type(table), field]
        if not kind or isinstance(value, BaseModel):
            return
        for name in [value] if isinstance(value, str) else value:
            # A keyword may carry a value, as in AUTOMATIC 2.
            if kind not in ("keyword", "name") or not self.edition.keyword(name):
                yield kind, known, name

    def _expected(self, table: BaseModel, field: str) -> tuple[str, Collection[str]]:
        edition = self.edition
        if isinstance(table, Selector) and field in ("any", "all", "none"):
            return "name", self.traits
        if isinstance(table, Entry | ChangeProfile) and field in ("profile", "set", "add", "at_least"):
            return "characteristic", self.characteristics
        if isinstance(table, Section) and field in ("replaces", "needs"):
            return "item", {item.title for item in edition.items.values()}
        if isinstance(table, Reward) and field == "gain":
            return "currency", self.currencies
        if isinstance(table, Entry | Item | Line | StarterModel | Reward | Pick) and field in _ITEM_FIELDS:
            return "item", edition.items
        if field in _KEYWORD_FIELDS or (isinstance(table, HandPool) and field == "combo"):
            return "keyword", self.keywords
        if isinstance(table, EntryTable) and field == "kinds":
            return "keyword", self.keywords
        if isinstance(table, EntryTable) and field == "spellings":
            return "name", self.traits | self.characteristics | self.currencies
        if isinstance(table, Starter) and field == "name":
            return "list", {faction_list.name for faction_list in edition.lists.values()}
        if field in _PRICE_FIELDS:
            return "currency", self.currencies
        return {
            "book": ("book", edition.books.keys()),
            "category": ("category", edition.categories.keys()),
            "often_banned": ("name", self.traits),
            "means": ("entry or item", self.entries | edition.items.keys()),
            "never_with": ("generator result", {part.name for part in edition.scenario_parts}),
            **dict.fromkeys(_ENTRY_FIELDS, ("entry", self.entries)),
            **dict.fromkeys(_FACTION_FIELDS, ("faction", self.factions)),
            **dict.fromkeys(_CHARACTERISTIC_FIELDS, ("characteristic", self.characteristics)),
            **self.campaign_names,
        }.get(field, ("", ()))
