"""A ruleset with its layers applied: everything that its lists share."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

from armoury.campaign_rules import CampaignRules
from armoury.names import fold
from armoury.schema.base import Cited, Cost, Named
from armoury.schema.battle import ReferenceSection, Scenario
from armoury.schema.effects import RaiseLimit
from armoury.schema.lists import Entry, FactionList, Item, Line, Rule, Starter
from armoury.schema.roll_tables import RollTable
from armoury.schema.ruleset import Category, Keyword, Listing, Ruleset, Ruling, Spelling

NamedT = TypeVar("NamedT", bound=Named)

# The trait of kit bought from another faction's armoury.
BORROWED = "Borrowed"
# The trait of kit from a list's `glory_items`.
GLORY_ITEM = "Glory Item"


def hands_trait(hands: int) -> str:
    return f"{hands}-Handed"


def option_trait(option: str, choice: str) -> str:
    return f"{option}: {choice}"


def by_any_name(tables: Iterable[NamedT]) -> dict[str, NamedT]:
    """Index tables by every folded spelling. A name beats an alias, and the first table beats a later one."""
    ordered = list(tables)[::-1]
    aliases = {fold(alias): table for table in ordered for alias in table.aliases}
    return aliases | {fold(table.name): table for table in ordered}


@dataclass(frozen=True, eq=False, repr=False)
class Edition:
    packs: tuple[Listing, ...]
    digests: tuple[str, ...]
    ruleset: Ruleset
    campaign: CampaignRules | None
    scenarios: dict[str, Scenario]  # by key
    scenario_parts: tuple[Scenario, ...]
    reference: tuple[ReferenceSection, ...]
    roll_tables: dict[str, RollTable]  # by name
    keywords: tuple[Keyword, ...]
    items: dict[str, Item]  # by name, as packs refer to them
    rules: tuple[Rule, ...]
    rulings: tuple[Ruling, ...]
    spellings: tuple[Spelling, ...]
    starters: dict[str, Starter]  # by the name of their list
    lists: dict[str, FactionList]  # by key

    @property
    def key(self) -> str:
        return self.packs[0].ref

    @property
    def layers(self) -> tuple[str, ...]:
        return tuple(pack.ref for pack in self.packs[1:])

    @cached_property
    def path(self) -> str:
        """The edition in a URL or on the command line: its packs' keys, joined by +."""
        return "+".join(pack.ref for pack in self.packs)

    @cached_property
    def name(self) -> str:
        return " + ".join(pack.title for pack in self.packs)

    @cached_property
    def is_private(self) -> bool:
        return any(pack.is_private for pack in self.packs)

    @cached_property
    def books(self) -> dict[str, str]:
        return {short: title for pack in self.packs for short, title in pack.books.items()}

    @cached_property
    def categories(self) -> dict[str, Category]:
        return {category.key: category for category in self.ruleset.categories}

    @cached_property
    def factions(self) -> dict[str, FactionList]:
        return {found.name: found for found in self.lists.values() if not found.is_variant}

    def variants_of(self, faction: FactionList) -> list[FactionList]:
        return [found for found in self.lists.values() if found.is_variant and found.faction == faction.name]

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """Every entry by key, as the first list that has it prints it."""
        lists = reversed(self.lists.values())
        found = {entry.key: entry for entry in self.discovered_entries}
        return found | {entry.key: entry for faction_list in lists for entry in faction_list.entries}

    @cached_property
    def discovered_entries(self) -> list[Entry]:
        """The entries that a list has only through a campaign's discoveries."""
        return (
            [entry for find in self.campaign.every_find() for entry in find.entries] if self.campaign else []
        )

    @cached_property
    def chosen_limits(self) -> list[RaiseLimit]:
        """The effects that raise the Limit of one item of the player's choice."""
        effects = [effect for item in self.items.values() for effect in item.every_effect]
        effects += (
            [e for skill in self.campaign.skills.values() for e in skill.effects] if self.campaign else []
        )
        return [effect for effect in effects if type(effect) is RaiseLimit and effect.chosen]

    @cached_property
    def items_by_key(self) -> dict[str, Item]:
        return {item.key: item for item in self.items.values()}

    @cached_property
    def first_lines(self) -> dict[str, Line]:
        """The first line of any list that sells each item, by item name."""
        lists = reversed(self.lists.values())
        glory = {line.item: line for found in reversed(self.lists.values()) for line in found.glory_items}
        return glory | {line.item: line for found in lists for line in (*found.upgrades, *found.armoury)}

    @cached_property
    def items_by_any_name(self) -> dict[str, Item]:
        lines = [line for found in self.lists.values() for line in (*found.armoury, *found.upgrades)]
        aliases = {fold(alias): self.items[line.item] for line in lines for alias in line.aliases}
        return aliases | by_any_name(self.items.values())

    @cached_property
    def entries_by_any_name(self) -> dict[str, Entry]:
        listed = [entry for faction_list in self.lists.values() for entry in faction_list.entries]
        return by_any_name([*listed, *self.discovered_entries])

    @cached_property
    def lists_by_any_name(self) -> dict[str, FactionList]:
        return by_any_name(self.lists.values())

    @cached_property
    def starters_giving(self) -> dict[tuple[str, str], list[str]]:
        """By the names of an entry and an item: the list of each starter's line that has both."""
        found: dict[tuple[str, str], list[str]] = {}
        for starter in self.starters.values():
            for line in starter.models:
                for item in line.kit:
                    found.setdefault((line.entry, item), []).append(starter.name)
        return found

    @cached_property
    def starter_uses(self) -> Counter[str]:
        """How often the starters give each item."""
        return Counter(item for (_, item), lists in self.starters_giving.items() for _ in lists)

    def keyword(self, printed: str) -> Keyword | None:
        """The glossary entry that explains a keyword as it is printed, value and all."""
        return self._plain_keywords.get(printed) or self._valued_keyword(printed)[0]

    def value_of(self, printed: str) -> str:
        """What stands for * in a keyword's form: "2" in AUTOMATIC 2."""
        return self._valued_keyword(printed)[1]

    @cached_property
    def _valued_keyword(self) -> Callable[[str], tuple[Keyword | None, str]]:
        # Each keyword would be tried against every form again. It saves 4% of a purchase.
        @lru_cache(maxsize=4096)
        def read(printed: str) -> tuple[Keyword | None, str]:
            found = ((keyword, form.fullmatch(printed)) for form, keyword in self._keyword_forms)
            return next(((keyword, match.group(1)) for keyword, match in found if match), (None, ""))

        return read

    @cached_property
    def _plain_keywords(self) -> dict[str, Keyword]:
        return {form: keyword for keyword in self.keywords for form in keyword.matches or [keyword.name]}

    @cached_property
    def _keyword_forms(self) -> list[tuple[re.Pattern[str], Keyword]]:
        # The longest form is the most specific: "* INJURY DICE" before "* DICE".
        forms = sorted(
            (form for form in self._plain_keywords if "*" in form or "#" in form), key=len, reverse=True
        )
        return [
            (
                re.compile(re.escape(form).replace(r"\*", "(.+)").replace(r"\#", r"(\d+)")),
                self._plain_keywords[form],
            )
            for form in forms
        ]

    def source(self, cited: Cited) -> str:
        """A full citation: "Warbands 1.0.2, p. 23"."""
        book = self.books.get(cited.book, cited.book)
        return book if cited.page is None else f"{book}, p. {cited.page}"

    def short_source(self, cited: Cited) -> str:
        """A citation that leaves out the edition's main book: "p. 23", "Rulebook p. 69"."""
        book = "" if cited.book == next(iter(self.books), "") else cited.book
        return book if cited.page is None else f"{book} p. {cited.page}".strip()

    def price_text(self, cost: Cost) -> str:
        """ "35 ducats", "2 glory", "80 ducats + 1 glory" or "0 ducats"."""
        currencies = self.ruleset.currencies
        parts = [currency.amount(cost[currency.key]) for currency in currencies if cost.get(currency.key)]
        return " + ".join(parts).replace("-", "−") or currencies[0].amount(0)

    def short_price(self, cost: Cost) -> str:
        """As `price_text`, with the main currency understood: "35", "2 glory", "80 + 1 glory"."""
        main, *others = self.ruleset.currencies
        parts = [currency.amount(cost[currency.key]) for currency in others if cost.get(currency.key)]
        parts = [str(cost.get(main.key, 0)), *parts] if cost.get(main.key) or not parts else parts
        return " + ".join(parts).replace("-", "−")
