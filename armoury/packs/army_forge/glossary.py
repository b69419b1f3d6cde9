"""The keywords that an army book adds to its ruleset."""

from armoury.edition import Edition
from armoury.packs.army_forge.book import FILE, Book, Rule
from armoury.packs.army_forge.naming import identity
from armoury.packs.source import PackError, RawTable

MOST_KEYWORDS = 1000
_UNDESCRIBED = "The army book uses this rule without describing it."
# These stand for a value in a keyword's forms.
_WILDCARDS = str.maketrans("*#", "∗＃")


class Glossary:
    def __init__(self, book: Book, ruleset: Edition) -> None:
        self._ruleset, self._book = ruleset, book.name
        self._core = {identity(keyword.name): keyword for keyword in ruleset.keywords}
        self._own: dict[str, RawTable] = {}
        for rule in book.special_rules:
            name = rule.name.translate(_WILDCARDS)
            if identity(name) not in self._core and not ruleset.keyword(name):
                self._define(name, rule.description or _UNDESCRIBED, is_rated=rule.has_rating)

    @property
    def keywords(self) -> list[RawTable]:
        return list(self._own.values())

    def printed(self, rule: Rule) -> str:
        """As a unit or an item lists it. From now on some keyword explains it."""
        name = rule.name.translate(_WILDCARDS)
        value = f"({rule.rating})" if rule.rating else ""
        core = self._core.get(identity(name))
        name = core.name if core else name
        if self._ruleset.keyword(name + value):
            return name + value
        if core:
            # The ruleset has no such form of it, and its own keyword must stay as it is.
            table = self._define(f"{name} [{self._book.translate(_WILDCARDS)}]", core.text, is_rated=False)
            table["matches"] = sorted({*table.get("matches", ()), f"{name}(*)" if value else name})
            return name + value
        return f"{self._define(name, _UNDESCRIBED, is_rated=bool(value))['name']}{value}"

    def _define(self, name: str, text: str, *, is_rated: bool) -> RawTable:
        table = self._own.setdefault(identity(name), {"name": name, "text": text})
        if is_rated:
            table["matches"] = [table["name"], f"{table['name']}(*)"]
            # The rulebook has every rule with a value stack.
            table["adds_up"] = True
        if len(self._own) > MOST_KEYWORDS:
            raise PackError(FILE, "specialRules", f"the book uses over {MOST_KEYWORDS} different rules")
        return table
