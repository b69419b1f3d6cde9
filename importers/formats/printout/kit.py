"""What Trench Companion prints under a model's profile, and under Arsenal."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from armoury.names import fold, slug
from armoury.schema.lists import Rule
from importers.parsing.lookup import is_among, look_up
from importers.parsing.name_index import NameIndex

ABILITIES = "✧"
_RANGE = re.compile(r"(?:^|\s)Range:\s*(?:\d|Melee|Special|-|$)")
_TRACKS = re.compile(r"(?i)(?:(?:Experience|Battle Scars) ?)+|Elites|Troops|Mercenaries")
_LABELLED = re.compile(r"([^:]{2,60}):(?: (.*))?")
# A name has capitals on all but its smallest words.
_PROSE = re.compile(r"[.,:;]$|^[a-z.,)]|\s(?:[a-z]{4,}|is|to|a|an|it|has|can)\b|\s(?:or|and|the|for|of|in)$")
_COPIES = re.compile(r"(?:([1-9]\d?) ?[x×] )?(.*?)(?: [x×] ?([1-9]\d?))?")
_MOST_WORDS_IN_A_NAME = 8
_MOST_WORDS_IN_A_ROW = 30
_FEWEST_WORDS_IN_A_RULE = 6
_LONGEST_KEYWORD = 4


def _words(text: str) -> list[str]:
    """Without figures and signs, so that every value of a keyword reads the same."""
    return [word for word in slug(text).split("-") if word and not re.fullmatch(r"\d*d?\d+", word)]


def _by_name(rules: Iterable[Rule]) -> set[str]:
    """Also without a closing keyword, which Trench Companion leaves off."""
    return {fold(name) for rule in rules for name in (rule.name, re.sub(r" [A-Z]{2,}$", "", rule.name))}


class RuleNames:
    def __init__(self, known: NameIndex) -> None:
        self.known = known
        self._keywords: set[tuple[str, ...]] = set()
        # All names here are folded.
        self._rules: set[str] = set()
        self._shared_rules: set[str] = set()
        self._abilities: dict[str, set[str]] = {}
        for edition in known.editions:
            printed = [keyword.name for keyword in edition.keywords]
            printed += [keyword for item in edition.items.values() for keyword in item.keywords]
            self._keywords |= {tuple(_words(keyword)) for keyword in printed}
            for found in edition.lists.values():
                self._shared_rules |= _by_name(found.rules)
                for entry in found.entries:
                    abilities = _by_name(entry.abilities)
                    self._rules |= abilities
                    for name in (entry.name, *entry.aliases):
                        self._abilities.setdefault(fold(name), set()).update(abilities)
            for item in edition.items.values():
                self._shared_rules |= _by_name(rule for rule in item.rules if rule.name != item.name)
        self._rules |= self._shared_rules

    def is_keywords(self, text: str) -> bool:
        """Any number of them, with nothing between."""
        words, ends = _words(text), {0}
        for end in range(1, len(words) + 1):
            if not (starts := ends.intersection(range(end - _LONGEST_KEYWORD, end))):
                return False
            if any(tuple(words[start:end]) in self._keywords for start in starts):
                ends.add(end)
        return len(words) in ends

    def is_rule(self, name: str) -> bool:
        return is_among(name, self._rules)

    def is_rule_of(self, entry: str, name: str) -> bool:
        """It is printed for this entry without anything being bought."""
        own = look_up([entry], self._abilities)
        return is_among(name, self._shared_rules) or is_among(name, self._rules if own is None else own)


# It saves two thirds of importing a print-out.
rule_names_of = lru_cache(maxsize=4)(RuleNames)


class KitReader:
    """A row is a name, perhaps a range, and keywords. A viewer may give each its own line, in any order."""

    def __init__(self, names: RuleNames, entry: str = "") -> None:
        self.names, self.known, self.entry = names, names.known, entry
        self.kit: list[dict[str, Any]] = []
        self.marks: dict[str, list[dict[str, Any]]] = {"skills": [], "injuries": []}
        self.unread: list[str] = []
        self.unknown_abilities: list[str] = []
        # Names of things that can be bought, which are also printed as a keyword or as the entry's rule.
        self.possible: list[str] = []
        self._has_rule = False

    def read(self, lines: list[str]) -> None:
        abilities: list[str] = []
        for line in self._joined(lines):
            if line.startswith(ABILITIES):
                abilities += filter(None, map(str.strip, line.removeprefix(ABILITIES).split(",")))
            elif not _TRACKS.fullmatch(line) and not self._row(line) and not self._rule(line):
                self.unread.append(line)
        for name in abilities:
            if not self._gained(name) and not self.names.is_rule(name):
                self.unknown_abilities.append(name)

    def _joined(self, lines: list[str]) -> list[str]:
        """With each range beside its weapon, and the abilities on one line."""
        joined: list[str] = []
        for line in lines:
            last = joined[-1] if joined else ""
            is_range = _RANGE.match(line) and last and not _RANGE.search(last) and not _PROSE.search(last)
            if is_range or (last.startswith(ABILITIES) and self._carries_on(last, line)):
                joined[-1] = f"{last} {line}"
            else:
                joined.append(line)
        return joined

    def _carries_on(self, abilities: str, line: str) -> bool:
        name = f"{abilities.rpartition(',')[2]} {line.partition(',')[0]}"
        return abilities.endswith((",", ABILITIES)) or self.names.is_rule(name) or self.known.is_item(name)

    def _row(self, line: str) -> bool:
        if found := _RANGE.search(line):
            if name := line[: found.start()]:
                self._add(name)
            return True
        if line.endswith((".", ",")) or ":" in line or line.count(" ") >= _MOST_WORDS_IN_A_ROW:
            return False
        if self.names.is_keywords(line):
            self.possible += [line] * self.known.is_item(line)
            return not line.isdigit()
        words = line.split()
        ends = range(1, min(len(words), _MOST_WORDS_IN_A_NAME) + 1)
        splits = [(" ".join(words[:end]), " ".join(words[end:])) for end in ends]
        # A figure or a dash belongs to the keywords, so the shortest way to write each name is taken.
        names = {fold(name): name for name, rest in reversed(splits) if self.names.is_keywords(rest)}
        for name in names.values():
            if self.known.is_item(_copies(name)[0]):
                self._add(name)
                return True
            if self.known.is_mark(name):
                return self._gained(name)
        name = list(names.values())[-1] if names else line
        if name != line and not _PROSE.search(line):
            self._add(name)
            return True
        return False

    def _rule(self, line: str) -> bool:
        """An item's rule has a label, and then runs on for some lines."""
        label, text = found.groups("") if (found := _LABELLED.fullmatch(line)) else ("", "")
        listed = [name.strip() for name in text.split(",")]
        if label and not self.names.is_rule(label):
            if self.known.is_entry(label):
                return False
            if all(self.known.is_item(name) or self.known.is_mark(name) for name in listed):
                gained = [self._gained(name) for name in listed]
                return all(gained)
        if label and (
            self._gained(label) or self.names.is_rule(label) or len(text.split()) >= _FEWEST_WORDS_IN_A_RULE
        ):
            self._has_rule = True
            return True
        return self._has_rule and bool(_PROSE.search(line))

    def _gained(self, name: str) -> bool:
        """An upgrade, a skill or an injury is printed like an ability."""
        if any(fold(item["names"][0]) == fold(name) for item in self.kit):
            return True
        if self.names.is_rule_of(self.entry, name):
            self.possible += [name] * self.known.is_item(name)
            return False
        if self.known.is_item(name):
            self._add(name)
            return True
        if kind := look_up([name], self.known.marks):
            if {"names": [name]} not in self.marks[kind]:
                self.marks[kind].append({"names": [name]})
            return True
        return False

    def _add(self, text: str) -> None:
        name, count = _copies(text)
        self.kit += [{"names": [name]}] * count


def _copies(text: str) -> tuple[str, int]:
    found = _COPIES.fullmatch(text)
    assert found
    return found[2], int(found[1] or found[3] or 1)
