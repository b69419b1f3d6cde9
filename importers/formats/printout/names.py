"""The names that tell a print-out's kit from the keywords and rules that are printed around it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from armoury.names import fold, slug
from armoury.schema.lists import Rule
from importers.parsing.lookup import is_among, look_up
from importers.parsing.name_index import NameIndex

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


rule_names_of = lru_cache(maxsize=4)(RuleNames)
