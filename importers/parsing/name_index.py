"""The names of the editions that a text may be for. Text has no structure but what these tell."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache

from rapidfuzz import fuzz, process

from armoury.edition import Edition, by_any_name
from armoury.names import fold, slug
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.lists import Entry
from armoury.schema.ruleset import Listing
from importers.parsing.lookup import by_family, is_among, look_up, may_be_typo, runs_of_words
from importers.parsing.short_forms import clipped_forms, looks_short, short_forms

# A shorter name could stand inside another word of a title.
_SHORTEST_WITHIN = 8
_HEAD = 1000
_LIKELY_TYPO = 80
_SURE_TYPO = 89
_MOST_WORDS_IN_A_NAME = 4
_PLACE = re.compile(
    r"(?i)\b(?:at (?:the|a|my|our)(?: local)?|local|(?:war)?gam(?:es|ing|ers)) [^\W\d]+"
    r"|\b[^\W\d]+ (?:night|meeting|league)s?\b"
)


class NameIndex:
    def __init__(self, editions: tuple[Edition, ...]) -> None:
        """Each ruleset comes bare, and then with all its layers."""
        self.editions = editions
        # All names here are folded.
        self.entries: dict[str, object] = {}
        self.entry_words: set[str] = set()
        self.items: dict[str, object] = {}
        self.item_words: set[str] = set()
        self.options: set[str] = set()
        self.families: dict[str, set[str]] = {}
        self.lists: dict[str, str] = {}
        # What a list's options offer, by the list's name.
        self.choices: dict[str, set[str]] = {}
        # The entries that a list can hire, by the list's name.
        self.hired: dict[str, set[str]] = {}
        # Whether a name belongs among a model's "skills" or its "injuries".
        self.marks: dict[str, str] = {}
        self.short_entries: set[str] = set()
        self.short_items: set[str] = set()
        # The words that give a purchase away: any of an entry's name, and the last of a weapon's.
        self.hints: set[str] = set()
        self._entries: dict[str, list[Entry]] = {}
        self._entry_parts: dict[str, list[Entry]] = {}
        for edition in editions:
            self._learn(edition)
        names = {slug(found.name) for edition in editions for found in edition.lists.values()}
        names |= {slug(edition.ruleset.game) for edition in editions}
        # The names of the lists and the game as slugs, longest first, but for any that an entry shares.
        self.titles = sorted((name for name in names if not self.is_entry(name)), key=len, reverse=True)

    def _learn(self, edition: Edition) -> None:
        names = {entry.name for entry in edition.entries.values()}
        self.entries |= edition.entries_by_any_name
        self.items |= edition.items_by_any_name
        for spelling in edition.spellings:
            is_entry = spelling.means and spelling.means[0] in names and not spelling.on
            (self.entries if is_entry else self.items)[fold(spelling.name)] = spelling
        self.entry_words |= {run for name in names for run in runs_of_words(name)}
        for name in edition.items:
            self.item_words.update(runs_of_words(name), clipped_forms(name))
        for name, entry in edition.entries_by_any_name.items():
            self._entries.setdefault(name, []).append(entry)
        for entry in edition.entries.values():
            self.short_entries.update(*short_forms(entry))
            self.hints |= {word for word in slug(entry.name).split("-") if len(word) > 3}
            for run in runs_of_words(entry.name):
                self._entry_parts.setdefault(run, []).append(entry)
        for item in edition.items.values():
            self.short_items.update(*short_forms(item))
            if item.hands or item.range:
                self.hints.add(slug(item.name.partition("(")[0]).rpartition("-")[2])
        self.lists |= {name: found.name for name, found in edition.lists_by_any_name.items()}
        self.options |= {name for found in edition.lists.values() for name in by_any_name(found.options)}
        self.families |= by_family(edition.items.values())
        for found in edition.lists.values():
            hired = by_any_name(entry for entry in found.entries if entry.max != 0)
            self.hired.setdefault(found.name, set()).update(hired)
            offered = (fold(choice) for option in found.options for choice in option.choices)
            self.choices.setdefault(found.name, set()).update(offered)
        if rules := edition.campaign:
            self.marks |= dict.fromkeys(by_any_name(rules.injuries.values()), "injuries")
            self.marks |= dict.fromkeys(by_any_name(rules.skills.values()), "skills")

    def is_entry(self, text: str) -> bool:
        return is_among(text, self.entries)

    def may_be_entry(self, text: str) -> bool:
        """Part of an entry's name, a short form of it, or one that is misspelt."""
        return is_among(text, self.entry_words) or self.is_short_entry(text) or _resembles(text, self.entries)

    def is_short_entry(self, text: str) -> bool:
        return looks_short(text) and is_among(text, self.short_entries)

    def is_short_item(self, text: str) -> bool:
        return looks_short(text) and is_among(text, self.short_items)

    def entries_named(self, text: str) -> list[Entry]:
        return look_up([text], self._entries) or look_up([text], self._entry_parts) or []

    def hints_at_a_purchase(self, text: str) -> bool:
        return any(
            is_among(word, self.hints)
            or (len(word) > 2 and (self.is_short_item(word) or self.is_short_entry(word)))
            for word in text.split()
        )

    def is_misspelt_entry(self, text: str) -> bool:
        return _resembles(text, self.entries, _SURE_TYPO)

    def is_item(self, text: str) -> bool:
        return is_among(text, self.items)

    def is_item_with_brackets(self, text: str) -> bool:
        """They are part of its name, and no remark."""
        return fold(text) in self.items

    def ends_in_family(self, text: str) -> bool:
        words = slug(text).split("-")[-_MOST_WORDS_IN_A_NAME:]
        return bool(look_up(("".join(words[start:]) for start in range(len(words))), self.families))

    def mentions_item(self, text: str) -> bool:
        return _mentions(without_places(text[:400]), self.items)

    def mentions_entry(self, text: str) -> bool:
        return _mentions(text, self.entries)

    def is_mark(self, text: str) -> bool:
        return is_among(text, self.marks)

    def is_list(self, text: str) -> bool:
        return is_among(text, self.lists)

    def may_be_item(self, text: str) -> bool:
        return self.is_item(text) or is_among(text, self.item_words) or self.is_short_item(text)

    def resembles_item(self, text: str) -> bool:
        return _resembles(text, self.items)

    def may_be_misspelt_item(self, name: str) -> bool:
        """For a word that stands where a model's name may."""
        alike = process.extract(
            fold(name[:80]), list(self.items), scorer=fuzz.ratio, score_cutoff=_LIKELY_TYPO
        )
        return any(may_be_typo(name, word) for word, _, _ in alike)

    def list_within(self, text: str) -> str:
        names = [name for name in self.lists if len(name) >= _SHORTEST_WITHIN and name in fold(text)]
        return self.lists[max(names, key=len)] if names else ""

    def edition_within(self, text: str, *, is_ours: bool = False) -> str:
        """The path of the ruleset and layers that a line names, by name, key or version number."""
        folded, versions = fold(text), re.findall(r"\d+\.\d+(?:\.\d+)?", text)
        for ruleset, *layers in (edition.packs for edition in reversed(self.editions)):
            if fold(ruleset.name) in folded or any(ruleset.key.endswith(f"-{each}") for each in versions):
                named = [each for each in layers if fold(each.name) in folded or fold(each.key) in folded]
                return "+".join(_ref(pack, text, is_ours=is_ours) for pack in (ruleset, *named))
        return ""


def _ref(pack: Listing, text: str, *, is_ours: bool) -> str:
    """With the version that follows an added pack's name. Firestep's own text leaves out only a first one."""
    after_name = rf"(?i){re.escape(pack.name)},? \(?(?:[^()]*, )?v(\d{{1,8}})\b"
    stated = re.search(after_name, text.replace("\\", ""))
    if pack.version and (stated or is_ours):
        return f"{pack.key}@{stated.group(1) if stated else 1}"
    return pack.key


def without_places(text: str) -> str:
    """Where and when people play may share a word with an item."""
    return _PLACE.sub("", text)


def _mentions(text: str, names: Collection[str]) -> bool:
    words = slug(text[:200]).split("-")
    sizes = range(1, _MOST_WORDS_IN_A_NAME + 1)
    return any(is_among("".join(words[at : at + n]), names) for at in range(len(words)) for n in sizes)


def _resembles(text: str, names: Collection[str], cutoff: int = _LIKELY_TYPO) -> bool:
    return bool(process.extractOne(fold(text[:80]), list(names), scorer=fuzz.ratio, score_cutoff=cutoff))


def name_index_for(registry: PackRegistry, text: str) -> NameIndex:
    """Those of the game and the packs that the head of the text names, or else of the default game."""
    head, front = fold(text[:_HEAD]), registry.rulesets_of()
    added = [each for each in registry.headers.values() if each.version and fold(each.name) in head]
    extended = {each.extends for each in added}
    mentioned = [each for each in registry.rulesets if fold(each.game) in head or each.key in extended]
    others = [each for each in mentioned if each not in front]
    editions = []
    for ruleset in others or [each for each in front if not each.version or each in added]:
        shipped = [layer.key for layer in registry.layers_of(ruleset.key) if not layer.version]
        named = [layer.key for layer in added if layer.extends == ruleset.key]
        editions += [registry.edition(ruleset.key), registry.edition(ruleset.key, shipped)]
        with suppress(NotInstalledError):
            editions += [registry.edition(ruleset.key, shipped + named)] if named else []
    return _name_index(tuple(editions))


# It saves over a tenth of importing a text.
_name_index = lru_cache(maxsize=4)(NameIndex)
