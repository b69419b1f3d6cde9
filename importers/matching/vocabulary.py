"""What a name from another builder, or typed by hand, means in one list."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeVar

from rapidfuzz import fuzz, process

from armoury.catalogue import Catalogue
from armoury.edition import by_any_name
from armoury.names import fold, slug
from armoury.schema.base import Named
from armoury.schema.lists import Entry, Item
from importers.parsing.lookup import CLOSING_BRACKETS, by_family, forms_of, look_up, runs_of_words
from importers.parsing.short_forms import clipped_forms, looks_short, spelt_out

NamedT = TypeVar("NamedT", bound=Named)
_HOW_MANY = re.compile(
    r"x?\d+x?|and|plus|or|more|some|few|several|many|lots|couple|pair|trio|both|dozen|squad|"
    r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty"
)


@dataclass(frozen=True)
class Meaning:
    entry: Entry | None = None
    items: tuple[Item, ...] = ()
    # It rests on part of a name or on a short form, so the player is told.
    is_guess: bool = False


def by_part_of_name(things: Iterable[NamedT]) -> dict[str, NamedT]:
    """Each run of words or of initials that only one name has, and each half of a name with a slash."""
    owners: dict[str, dict[str, NamedT]] = {}
    halves: dict[str, NamedT] = {}
    for thing in things:
        initials = "".join(word[:1] for word in slug(thing.name).split("-"))
        for run in runs_of_words(thing.name) + clipped_forms(thing.name) + [initials] * (len(initials) > 2):
            owners.setdefault(run, {})[thing.name] = thing
        first, slash, second = thing.name.partition("/")
        if slash:
            halves |= {fold(first): thing, fold(first.rpartition(" ")[0] + second): thing}
    return {run: next(iter(found.values())) for run, found in owners.items() if len(found) == 1} | halves


def nearest(name: str, known: Iterable[str]) -> list[str]:
    matches = process.extract(
        name[:80], sorted(set(known)), scorer=fuzz.WRatio, processor=slug, limit=3, score_cutoff=62
    )
    return [match[0] for match in matches]


def _last_word(name: str) -> str:
    """In "Sword of Kings" it is "sword"."""
    return slug(re.split(r"\(| of ", name)[0]).rpartition("-")[2]


class Vocabulary:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue, self.edition = catalogue, catalogue.edition

    @cached_property
    def hireable(self) -> list[Entry]:
        return [entry for entry in self.catalogue.list.entries if entry.max != 0]

    @cached_property
    def on_sale(self) -> list[Item]:
        return [offer.item for offer in self.catalogue.offers.values() if not offer.lender]

    @cached_property
    def families(self) -> dict[str, set[str]]:
        return by_family(self.edition.items.values())

    @cached_property
    def by_last_word(self) -> dict[str, tuple[Entry | Item, ...]]:
        """By the words that say what kit is, such as "rifle" or "helmet", or what a model is."""
        items: dict[str, list[Item]] = {}
        for item in self.edition.items.values():
            items.setdefault(_last_word(item.name), []).append(item)
        entries: dict[str, list[Entry]] = {}
        for entry in self.hireable:
            entries.setdefault(_last_word(entry.name), []).append(entry)
        kinds: dict[str, tuple[Entry | Item, ...]] = {
            word: tuple(alike)
            for word, alike in items.items()
            if any(item.hands or item.range for item in alike)
            or sum(" of " not in item.name for item in alike) > 2
        }
        return kinds | {word: tuple(alike) for word, alike in entries.items()}

    @cached_property
    def _spellings(self) -> dict[tuple[str, str], Meaning]:
        """By the entry that they are for, if any, and by name."""
        entries = {
            entry.name: entry for entry in (*self.edition.entries.values(), *self.catalogue.list.entries)
        }
        found: dict[tuple[str, str], Meaning] = {}
        for spelling in self.edition.spellings:
            entry = entries.get(spelling.means[0]) if spelling.means else None
            names = spelling.means[1:] if entry else spelling.means
            items = tuple(self.edition.items[name] for name in names if name in self.edition.items)
            found |= {(owner, fold(spelling.name)): Meaning(entry, items) for owner in spelling.on or ("",)}
        return found

    @cached_property
    def _entries(self) -> list[dict[str, Meaning]]:
        """This list's own, then an upgrade that other builders show as an entry, then any list's."""
        spelt = {name: found for (owner, name), found in self._spellings.items() if found.entry and not owner}
        own = {name: found for name, found in spelt.items() if found.entry in self.hireable}
        upgraded: dict[str, Meaning] = {}
        for offer in self.catalogue.offers.values():
            bearers = [e for e in self.hireable if offer.line.only and e.name in (offer.line.only.any or ())]
            if offer.category.is_upgrade and bearers and offer.line.limit != 0:
                names = (offer.item.name, *offer.item.aliases, *offer.line.aliases)
                upgraded |= {fold(name): Meaning(bearers[0], (offer.item,)) for name in names}
        hireable, listed, anywhere = (
            {name: Meaning(entry) for name, entry in index.items()}
            for index in (
                by_any_name(self.hireable),
                by_any_name(self.catalogue.list.entries),
                self.edition.entries_by_any_name,
            )
        )
        return [upgraded | hireable | own, listed, anywhere | spelt]

    @cached_property
    def _entry_parts(self) -> dict[str, Entry]:
        return by_part_of_name(self.hireable)

    @cached_property
    def _item_parts(self) -> dict[str, Item]:
        return by_part_of_name(self.on_sale)

    @cached_property
    def _items(self) -> dict[str, Item]:
        offers = self.catalogue.offers.values()
        lines = {fold(alias): offer.item for offer in offers for alias in offer.line.aliases}
        return self.edition.items_by_any_name | lines | by_any_name(self.on_sale)

    def purchase(self, name: str) -> Meaning | None:
        """What this list can buy under that very name, or under initials written in capitals."""
        if found := look_up([name], self._entries[0]):
            return found
        if (item := look_up([name], self._items)) and item.key in self.catalogue.offers_by_item:
            return Meaning(items=(item,))
        if (spelt := self._spellings.get(("", fold(name)))) and not spelt.entry:
            is_sold = spelt.items and all(each.key in self.catalogue.offers_by_item for each in spelt.items)
            return spelt if is_sold else None
        if len(name) > 2 and name.removesuffix("s").isupper() and looks_short(name):
            entry, item = spelt_out(name, self.hireable), spelt_out(name, self.on_sale)
            return Meaning(entry) if entry else Meaning(items=(item,)) if item else None
        return None

    def part_of_purchase(self, name: str) -> Meaning | None:
        """An entry or a weapon. The words in the names of other items are too common to tell by."""
        if entry := look_up([name], self._entry_parts):
            return Meaning(entry)
        item = look_up([name], self._item_parts)
        return Meaning(items=(item,)) if item and (item.hands or item.range) else None

    def entry(self, names: Sequence[str]) -> Meaning | None:
        # A better name in another list comes before a worse one in this: it is what tells the lists apart.
        for name in names:
            for index in self._entries:
                if found := look_up([name], index):
                    return found
        if entry := look_up(names, self._entry_parts) or spelt_out(names[0], self.hireable):
            return Meaning(entry, is_guess=True)
        words = slug(CLOSING_BRACKETS.sub("", names[0])).split("-")
        for start in range(1, min(len(words), 4)):
            if found := look_up(["".join(words[start:])], self._entries[0]):
                return self._titled(found, words[:start])
        return None

    def _titled(self, found: Meaning, title: list[str]) -> Meaning | None:
        """Words before an entry are dropped only if they cannot be its kit, its number or another model."""
        if (item := look_up(["".join(title)], self._items)) and item.key in self.catalogue.offers_by_item:
            return Meaning(found.entry, (*found.items, item), is_guess=True)
        runs = runs_of_words(" ".join(title))
        names_more = look_up(runs, self._entries[0]) or look_up(runs, self._items)
        is_short_for_kit = spelt_out(title[-1], self.on_sale) or any(
            slug(CLOSING_BRACKETS.sub("", item.name)).endswith(f"-{title[-1]}") for item in self.on_sale
        )
        if names_more or is_short_for_kit or any(map(_HOW_MANY.fullmatch, title)):
            return None
        return Meaning(found.entry, found.items, is_guess=True)

    def item(self, names: Sequence[str], bearer: Entry | None = None) -> Meaning | None:
        """It may also be another entry, which the bearer then is."""
        owners = (bearer.name, *bearer.counts_as) if bearer else ()
        for form in (form for name in names for form in forms_of(name)):
            kin = self._entries[0].get(form)
            for owner in (*owners, ""):
                if (spelt := self._spellings.get((owner, form))) and (owner or not spelt.entry):
                    return spelt
            item = self._items.get(form)
            is_sold = item and item.key in self.catalogue.offers_by_item
            is_kin = bearer and kin and kin.entry and bearer.name in (kin.entry.name, *kin.entry.counts_as)
            if kin and is_kin and not (kin.items or is_sold or form in self.families):
                return kin
            if item:
                return Meaning(items=(item,))
        item = look_up(names, self._item_parts) or spelt_out(names[0], self.on_sale)
        return Meaning(items=(item,), is_guess="/" not in item.name) if item else None


# A vocabulary holds its indexes, and other caches go by its identity.
@lru_cache(maxsize=256)
def vocabulary_of(catalogue: Catalogue) -> Vocabulary:
    return Vocabulary(catalogue)
