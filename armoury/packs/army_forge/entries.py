"""A unit as an entry, with its sections and the lines that sell its upgrades."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from armoury.names import joined
from armoury.packs.army_forge.book import FILE, Book, Option, Section, Unit
from armoury.packs.army_forge.glossary import Glossary
from armoury.packs.army_forge.items import MOST_PIECES, Items
from armoury.packs.army_forge.naming import Namer, identity, pieces_meant
from armoury.packs.army_forge.omissions import Omission
from armoury.packs.army_forge.purchase_limits import PurchaseLimits, gives_a_weapon, limits_of
from armoury.packs.source import PackError, RawTable

MOST_SECTIONS = 100
MOST_LINES = 5000


def units_with_sections(book: Book) -> list[tuple[Unit, list[Section]]]:
    packages = {package.uid: package.sections for package in book.upgrade_packages}
    found = []
    for unit in book.units:
        named = [section for uid in dict.fromkeys(unit.upgrades) for section in packages.get(uid, ())]
        sections = [
            each for each in named if each.options and not _is_among(each, unit.disabled_upgrade_sections)
        ]
        if len(sections) > MOST_SECTIONS:
            cause = f"has {len(sections)} sections, over the limit of {MOST_SECTIONS}"
            raise PackError(FILE, f"units[{unit.name}].upgrades", cause)
        found.append((unit, sections))
    if (lines := sum(len(section.options) for _, sections in found for section in sections)) > MOST_LINES:
        cause = f"the units have {lines} options in all, over the limit of {MOST_LINES}"
        raise PackError(FILE, "upgradePackages", cause)
    return found


def _is_among(section: Section, ids: list[str]) -> bool:
    return any(each and each in ids for each in (section.id, section.uid))


def missing_packages(book: Book) -> Iterator[str]:
    """Published books do name packages that they lack, so this is a warning and no refusal."""
    present = {package.uid for package in book.upgrade_packages}
    for unit in book.units:
        if lost := [f"“{uid[:40]}”" for uid in dict.fromkeys(unit.upgrades) if uid not in present]:
            sets = "a set" if len(lost) == 1 else "sets"
            cause = f"the book mentions {sets} of upgrades that it does not include ({joined(lost)})"
            yield f"{unit.name} may lack some upgrades: {cause}."


def numbered_options(section: Section) -> Iterator[tuple[Option, int]]:
    """Each with how many before it have its label, since a section can sell an item only once."""
    seen = Counter[str]()
    for option in section.options:
        yield option, seen[identity(option.label)]
        seen[identity(option.label)] += 1


@dataclass
class Entries:
    items: Items
    glossary: Glossary
    currency: str
    tables: list[RawTable] = field(default_factory=list)
    lines: list[RawTable] = field(default_factory=list)
    # The book is refused with the first of these if no unit is left.
    unit_faults: list[PackError] = field(default_factory=list)
    omissions: list[Omission] = field(default_factory=list)
    _names: Namer = field(default_factory=Namer)
    # For the whole book, since an offer's key runs its entry and its section together.
    _section_names: Namer = field(default_factory=Namer)

    def add(self, unit: Unit, sections: list[Section]) -> None:
        name = self._names.claim(unit.name)
        try:
            kit = self.items.pieces([*unit.weapons, *unit.items], unit.size, f"units[{unit.name}]")
        except PackError as fault:
            self.omissions.append(Omission(f"unit “{unit.name}”", fault.cause))
            self.unit_faults.append(fault)
            return
        entry: RawTable = {
            "name": name,
            "cost": {self.currency: unit.cost},
            "profile": {"size": str(unit.size), "quality": f"{unit.quality}+", "defense": f"{unit.defense}+"},
            "keywords": [self.glossary.printed(rule) for rule in unit.rules],
            "kit": kit,
            "sections": [],
        }
        # A disabled section still claims its name, so that hiding it changes the keys of no other.
        named = [(self._section_names.claim(section.label, name), section) for section in sections]
        named = [pair for pair in named if not _is_among(pair[1], unit.disabled_sections)]
        sold = [(section, self._sell(entry, unit, title, section)) for title, section in named]
        given = [(section, titles) for section, titles in sold if titles is not None]
        for place, ((section, _), table) in enumerate(zip(given, entry["sections"], strict=True)):
            others = [title for _, titles in given[:place] + given[place + 1 :] for title in titles]
            table |= self._targets(unit, section, [*self.items.titles(kit), *others])
        self.tables.append(entry)

    def _sell(self, entry: RawTable, unit: Unit, name: str, section: Section) -> list[str] | None:
        """Add a section and its lines, and return the titles of all that they give. None if it has none."""
        place = f"units[{unit.name}].sections[{section.label}]"
        if section.variant == "replace" and not section.targets:
            part = f"upgrade section “{section.label}” for {unit.name}"
            self.omissions.append(Omission(part, "the book does not say what it replaces"))
            return None
        limits = limits_of(section, unit.size)
        has_weapons = limits.each_weapon and any(map(gives_a_weapon, section.options))
        each = limits.each_weapon if has_weapons else limits.each
        titles, lines_before = [], len(self.lines)
        for option, repeat in numbered_options(section):
            key = f"{place}.options[{option.label}]"
            part = f"upgrade “{option.label}” for {unit.name}"
            if (price := _price(option, unit)) is None:
                self.omissions.append(Omission(part, "the book does not give its price"))
                continue
            try:
                item, gives = self.items.sale(option, repeat, key)
                if len(gives) * limits.gives > MOST_PIECES:
                    raise PackError(FILE, key, f"it gives over {MOST_PIECES} pieces of kit")
            except PackError as fault:
                self.omissions.append(Omission(part, fault.cause))
                continue
            line = {"entry": entry["name"], "section": name, "item": item, "cost": {self.currency: price}}
            self.lines.append(line | {"gives": gives * limits.gives})
            titles += self.items.titles(gives)
            if each != limits.each and not gives_a_weapon(option):
                entry.setdefault("constraints", []).append({"carries": item, "max": limits.each})
        if len(self.lines) == lines_before:
            return None
        entry["sections"].append(_section_table(name, limits, each))
        return titles

    def _targets(self, unit: Unit, section: Section, titles: list[str]) -> RawTable:
        takes, pieces = limits_of(section, unit.size).takes, []
        for target in section.targets:
            meant = pieces_meant(target, titles)
            if meant[0] not in titles:
                self.items.mention(meant[0])
            # A target may repeat the section's own number: "Replace two" of "2x Claws".
            pieces += meant if len(meant) > 1 else meant * takes
        return {"replaces" if section.variant == "replace" else "needs": pieces} if pieces else {}


def _section_table(name: str, limits: PurchaseLimits, each: int | None) -> RawTable:
    fields = {"name": name, "picks": limits.picks, "each": each, "for_all": limits.for_all}
    fields |= {"per_model": limits.per_model, "per_piece": limits.per_piece}
    return {key: value for key, value in fields.items() if value}


def _price(option: Option, unit: Unit) -> int | None:
    own = (each.cost for each in option.costs if each.unit_id == unit.id and each.cost is not None)
    return next(own, option.cost)
