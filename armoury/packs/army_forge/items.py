"""The items of an army book: the upgrades that are sold, and the weapons and gear that they give."""

from collections.abc import Iterable, Mapping, Sequence

from armoury.edition import Edition
from armoury.packs.army_forge.book import FILE, Gear, Option, Rule, Weapon
from armoury.packs.army_forge.glossary import Glossary
from armoury.packs.army_forge.naming import Namer, identity
from armoury.packs.source import PackError, RawTable
from armoury.schema.lists import Item

# The categories that a ruleset needs for army books.
WEAPON, GEAR, UPGRADE = "weapon", "gear", "upgrade"
MOST_PIECES = 500


class Items:
    """Layers merge items by name. Only an upgrade may share one, and only with another layer's upgrade."""

    def __init__(self, book: str, glossary: Glossary, ruleset: Edition, others: Mapping[str, Item]) -> None:
        self._book, self._glossary = book, glossary
        self._namer = Namer(name for item in others.values() for name in (item.name, item.key, *item.aliases))
        self._reserved = set(map(identity, others))
        self._shareable = {
            identity(name): name
            for name, item in others.items()
            if item.category == UPGRADE and name not in ruleset.items
        }
        self._upgrades: dict[tuple[str, int], RawTable] = {}
        self._kit: dict[tuple[object, ...], str] = {}
        self.tables: dict[str, RawTable] = {}

    def stock(self, option: Option, repeat: int) -> None:
        """Before any kit is named, so that labels have first choice. `repeat` counts a section's twins."""
        label, rules = identity(option.label), self._rules_of(option.gains)
        if table := self._upgrades.get((label, repeat)):
            table["keywords"] = [rule for rule in table["keywords"] if rule in rules]
            return
        name = None if repeat else self._shareable.get(label)
        name = name or self._namer.claim(self._own(option.label) if label in self._reserved else option.label)
        self._upgrades[label, repeat] = self.tables[name] = {
            "name": name,
            "shown_as": _short(option) or option.label,
            "category": UPGRADE,
            "keywords": rules,
        }

    def sale(self, option: Option, repeat: int, key: str) -> tuple[str, list[str]]:
        """The upgrade, and what it gives. A rule that others with this label lack is given as gear."""
        table = self._upgrades[identity(option.label), repeat]
        own = [rule for rule in self._rules_of(option.gains) if rule not in table["keywords"]]
        gives = self.pieces(option.gains, 1, key) + [self._piece(rule, GEAR, [rule]) for rule in own]
        return table["name"], gives

    def pieces(self, gains: Sequence[Weapon | Gear | Rule], usual_count: int, key: str) -> list[str]:
        names: list[str] = []
        for gain in gains:
            if isinstance(gain, Weapon):
                keywords = [f"A{gain.attacks}", *self._rules_of(gain.special_rules)]
                name = self._piece(gain.name, WEAPON, keywords, f'{gain.range}"' if gain.range else "Melee")
            elif isinstance(gain, Gear):
                parts = self.pieces(gain.content, 1, key)
                name = self._piece(gain.name, GEAR, self._rules_of(gain.content), includes=parts)
            else:
                continue
            names += [name] * (gain.count or usual_count)
        if len(names) > MOST_PIECES:
            raise PackError(FILE, key, f"it has {len(names)} pieces of kit, over the limit of {MOST_PIECES}")
        return names

    def titles(self, names: Iterable[str]) -> list[str]:
        """What these pieces and their parts are shown as."""
        tables = [self.tables[name] for name in dict.fromkeys(names)]
        tables += [self.tables[part] for table in tables for part in dict.fromkeys(table.get("includes", ()))]
        return [table["shown_as"] for table in tables]

    def mention(self, title: str) -> None:
        """Define something that a section asks for and its unit can never have."""
        self._piece(title, GEAR, [])

    def _piece(
        self, title: str, category: str, keywords: list[str], reach: str = "", includes: Sequence[str] = ()
    ) -> str:
        profile = (title, category, reach, tuple(keywords), tuple(includes))
        if profile not in self._kit:
            details = ", ".join(filter(None, [reach, *self.titles(includes), *keywords]))
            name = self._kit[profile] = self._namer.claim(
                self._own(f"{title} ({details})" if details else title)
            )
            fields = {"range": reach, "keywords": keywords, "includes": list(includes)}
            self.tables[name] = {"name": name, "shown_as": title, "category": category} | {
                field: value for field, value in fields.items() if value
            }
        return self._kit[profile]

    def _own(self, name: str) -> str:
        return f"{name} [{self._book}]"

    def _rules_of(self, gains: Sequence[Weapon | Gear | Rule]) -> list[str]:
        return [self._glossary.printed(gain) for gain in gains if isinstance(gain, Rule)]


def _short(option: Option) -> str:
    """Its label without the profiles."""
    kept, depth = "", 0
    for before, letter in zip(f" {option.label}", option.label, strict=False):
        # A bracket with no space before it holds a rule's value, which stays.
        if letter == "(" and (depth or before == " "):
            depth += 1
        elif letter == ")" and depth:
            depth -= 1
        elif not depth:
            kept += letter
    return " ".join(kept.split()).replace(" ,", ",")
