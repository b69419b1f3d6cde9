"""What the words of a pasted table mean under one edition."""

import re
from collections.abc import Iterator

from armoury.edition import Edition
from armoury.names import fold
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.base import Cost
from armoury.schema.ruleset import EntryTable
from importers.formats.tables.cells import whole_number

_VALUED = re.compile(r"([^(]{1,80}?) ?(?:\((.{1,80})\)|(\d\+?))")
_ALTERNATIVES = re.compile(r"(?i)/| and | or | & ")
_LONGEST_NAME = 4  # in words


def pasteable_editions(registry: PackRegistry) -> list[Edition]:
    """The rulesets that say how to read a table."""
    editions = []
    for header in registry.rulesets:
        try:
            editions.append(registry.edition(header.key))
        except NotInstalledError:
            continue  # Its own page says what is wrong with it.
    return [each for each in editions if each.ruleset.entry_table]


class Vocabulary:
    def __init__(self, edition: Edition) -> None:
        self.edition, ruleset = edition, edition.ruleset
        self.table = ruleset.entry_table or EntryTable()
        self.characteristics = {each.key: each.name for each in ruleset.characteristics}
        self._characteristics = self._index({each.key: [each.name] for each in ruleset.characteristics})
        units = {each.key: [each.one] for each in ruleset.currencies}
        self._currencies = self._index(units)
        words = sorted((word for key in units for word in self._spellings(key, units[key])), key=len)
        # A price with its currency, which marks it out among a line's other figures.
        self.price_pattern = rf"(?i:\d[\d.,]{{0,9}} ?(?:{'|'.join(map(re.escape, words[::-1]))})\b\.?)"
        self._keywords = self._index(
            {each.name: list(each.aliases) for each in edition.keywords if edition.keyword(each.name)}
        )
        entries = (entry for each in edition.lists.values() for entry in each.entries)
        self.abilities = {ability.name for entry in entries for ability in entry.abilities}
        sold = {line.item for each in edition.lists.values() for line in each.armoury}
        self.items = [item for item in edition.items.values() if item.name in sold]
        groups: dict[str, list[str]] = {}
        for item in self.items:
            category = edition.categories[item.category]
            for group in (category.name, *category.tags, *item.tags):
                groups.setdefault(group, []).append(item.name)
        # A name that is both an item's and a group's stays as it is, since a constraint takes it as both.
        self._members = {group: names for group, names in groups.items() if group not in sold}
        self._kit = self._index(
            {group: [] for group in groups} | {item.name: list(item.aliases) for item in self.items}
        )

    def _spellings(self, name: str, others: list[str]) -> list[str]:
        return [name, *others, *self.table.spellings.get(name, ())]

    def _index(self, names: dict[str, list[str]]) -> dict[str, str]:
        return {fold(each): name for name in names for each in self._spellings(name, names[name])}

    def characteristic(self, heading: str) -> str | None:
        return self._characteristics.get(fold(heading))

    def currency(self, word: str) -> str | None:
        return self._currencies.get(fold(word))

    def cost(self, text: str) -> Cost | None:
        """From "35", "35 gc" or "80 ducats + 1 glory". A bare figure is in the main currency."""
        main, cost = self.edition.ruleset.currencies[0].key, {}
        for part in re.sub(r"(?i) (?:to hire|each)\.?$", "", text).split("+"):
            match = re.fullmatch(r"([^\W\d]*) ?(\d+(?:[.,]\d+)?) ?([^\W\d][^\d/]*)?", part.strip())
            if not match or (amount := whole_number(match[2])) is None:
                return {main: 0} if fold(text) == "free" else None
            unit = match[1] + (match[3] or "")
            if not (currency := self.currency(unit) if unit else main) or currency in cost:
                return None
            cost[currency] = amount
        return cost

    def kind(self, text: str) -> str | None:
        keyword = self.keyword(text)
        return keyword if keyword in self.table.kinds else None

    def keyword(self, text: str) -> str | None:
        """As the ruleset prints it, with its value if it has one."""
        if match := _VALUED.fullmatch(text):
            named = (each for each in self.edition.keywords if fold(each.name) == fold(match[1]))
            forms = (f"{each.name} ({match[2] or match[3]})" for each in named)
            if printed := next(filter(self.edition.keyword, forms), None):
                return printed
        return _look_up(self._keywords, text)

    def keywords(self, text: str) -> list[str]:
        """Nothing, unless all of the text is keywords, as "Hero Human" and "Combat / Speed" are."""
        if keyword := self.keyword(text):
            return [keyword]
        words, found = _ALTERNATIVES.sub(" ", text).split(), []
        while words:
            for length in range(_LONGEST_NAME, 0, -1):
                if keyword := self.keyword(" ".join(words[:length])):
                    found.append(keyword)
                    words = words[length:]
                    break
            else:
                return []
        return found

    def kit(self, text: str) -> list[str]:
        """The items that a name, a group or "Sword or Axe" stands for. Nothing, unless all are known."""
        if name := _look_up(self._kit, text):
            return self._members.get(name, [name])
        parts = [part.strip() for part in _ALTERNATIVES.split(text)]
        found = [self.kit(part) for part in parts] if len(parts) > 1 else []
        # "Great Axe or Sword" may mean a Great Sword, so it is left for the player to say.
        if not all(found) or any(self._shared_adjectives(parts)):
            return []
        return [name for names in found for name in names]

    def _shared_adjectives(self, parts: list[str]) -> Iterator[str | None]:
        if adjective := parts[0].rpartition(" ")[0]:
            yield from (_look_up(self._kit, f"{adjective} {part}") for part in parts[1:])


def _look_up(index: dict[str, str], text: str) -> str | None:
    """In the singular or the plural."""
    name = fold(text)
    forms = (name, name.removesuffix("s"), name.removesuffix("es"), f"{name}s") if len(name) > 2 else (name,)
    return next((index[form] for form in forms if form in index), None)
