"""Finding what the rules would ignore in a pack, and the numbers that are too large."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError

from armoury.edition import Edition
from armoury.packs.read import HEADER_FILE
from armoury.packs.source import (
    CAMPAIGN_ARRAYS,
    CAMPAIGN_LIST_KEYS,
    OFFER_ARRAYS,
    PackError,
    PackSource,
    RawTable,
    title_of,
)
from armoury.schema.base import Selector
from armoury.schema.constraints import Constraint
from armoury.schema.effects import Effect
from armoury.schema.perks import CampaignEffect
from armoury.schema.placement import Declaration, Fault, Place
from armoury.schema.rewards import Reward
from armoury.schema.size_limits import MOST_MODELS_IN_A_UNIT, largest_number, too_large, too_long

_SCHEMAS: dict[str, TypeAdapter[Any]] = {
    "constraints": TypeAdapter(Constraint),
    "effects": TypeAdapter(Effect),
    "rewards": TypeAdapter(Reward),
}
# A table in any other array stands where its holder does: a rule of an item is on that item.
_PLACES = {
    "campaign_rules": Place.GAME_RULE,
    "finds": Place.DISCOVERY,
    "entries": Place.ENTRY,
    "abilities": Place.ABILITY,
    "items": Place.ITEM,
    "skills": Place.SKILL,
    "injuries": Place.INJURY,
}
# The selectors that are matched without a price.
_UNPRICED = {
    *("models", "only", "count", "has", "lacks", "besides", "besides_cheapest", "members", "strikes_off"),
    *("always_survive", "spares", "lists", "waives", "buys_late", "by", "weapons", "fillers", "only_with"),
    *("when", "weapon", "attacker", "target", "enemies", "heroes", "earners", "gains", "outside_list_rules"),
}


def check_declarations(pack: PackSource, edition: Edition) -> None:
    """Refuse a new pack for its first fault. A new version may keep the faults that the last one had."""
    earlier = declaration_faults(pack.earlier, edition) if pack.earlier else []
    excused = Counter(map(_identity, earlier))
    # An old fault goes by its full key if it can, so that the refusal names the new one.
    old_keys = {fault.key for fault in earlier}
    for fault in sorted(declaration_faults(pack, edition), key=lambda fault: fault.key not in old_keys):
        if not excused[_identity(fault)]:
            raise fault
        excused[_identity(fault)] -= 1


def _identity(fault: PackError) -> tuple[str, str]:
    """What stays the same about a fault when its table is renamed or moved."""
    return fault.key.rpartition(".")[2].partition("[")[0], fault.cause


def declaration_faults(pack: PackSource, edition: Edition) -> list[PackError]:
    """Each fault of the pack's own tables. `edition` is one that the pack is part of."""
    finder = _FaultFinder(edition)
    for key, value in pack.ruleset.items():
        file = pack.ruleset_files.get(key, HEADER_FILE)
        finder.visit({key: value}, "ruleset", file, "" if key in ("campaign", "battle") else "ruleset")
    finder.visit(pack.shared, "", HEADER_FILE, "")
    finder.find_unread(pack.shared, HEADER_FILE, "")
    for table in pack.lists:
        # One file may hold several lists.
        path = f"lists[{table['name']}]" if table["file"].endswith(HEADER_FILE) else ""
        finder.visit(table, "", table["file"], path, Place.LIST_RULE)
        finder.find_unread(table, table["file"], path)
    # An errand's rewards are found twice: with the errand, and as rewards.
    return list({str(fault): fault for fault in finder.faults}.values())


def _combat_faults(table: RawTable, holder: str, place: Place) -> Iterator[Fault]:
    """The faults in the keys that the odds and the tracker read. The table must not be a keyword."""
    if table.get("building"):
        cause = "does nothing on a rule with building = true, which is not in play"
        yield from ((key, cause) for key in ("combat", "attack", "morale") if table.get(key))
    has_weapon = place is Place.ITEM or holder == "circumstances" or "attack" in table
    clauses = table.get("combat")
    for position, clause in enumerate(clauses if isinstance(clauses, list) else (), start=1):
        for key, value in clause.items() if isinstance(clause, dict) else ():
            if value in ("*", ["*"]):
                yield f"combat[{position}].{key}", "can be '*' only on a keyword, which has a value"
            elif (key, value) == ("of", "weapon") and not has_weapon:
                yield f"combat[{position}].of", f"cannot be 'weapon' on {place.value} that has no 'attack'"


class _FaultFinder:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.faults: list[PackError] = []

    def visit(
        self, table: RawTable, holder: str, file: str, path: str, place: Place = Place.GAME_RULE
    ) -> None:
        """`holder` is the key that the table stands under."""
        file, place = table.get("file", file), _PLACES.get(holder, place)
        for key, cause in self._own_faults(table, holder, place):
            self.faults.append(PackError(file, f"{path}.{key}".strip("."), cause))
        for key, value in table.items():
            if isinstance(value, dict):
                self.visit(value, key, file, f"{path}.{key}", place)
            elif isinstance(value, list):
                for position, child in enumerate(value, start=1):
                    if isinstance(child, dict):
                        self.visit(child, key, file, f"{path}.{key}[{title_of(child) or position}]", place)

    def find_unread(self, table: RawTable, file: str, path: str) -> None:
        """The campaign's arrays and keys, in a pack or a list, that its system does not read."""
        campaign = self.edition.campaign
        read = (*campaign.schemas, *campaign.list_keys) if campaign else ()
        for key in (*CAMPAIGN_ARRAYS, *CAMPAIGN_LIST_KEYS):
            if key not in read and (value := table.get(key)):
                first = value[0] if isinstance(value, list) and isinstance(value[0], dict) else {}
                self.faults.append(
                    PackError(first.get("file", file), f"{path}.{key}".strip("."), self._unread)
                )

    @property
    def _unread(self) -> str:
        why = "whose campaign has no such rule" if self.edition.campaign else "which has no campaign"
        return f"does nothing in {self.edition.ruleset.game}, {why}"

    def _own_faults(self, table: RawTable, holder: str, place: Place) -> Iterator[Fault]:
        for key, value in table.items():
            if isinstance(value, list) and (cause := too_long(key, len(value))):
                yield key, cause
            if cause := too_large(holder, key, value):
                yield key, cause
        if campaign := self.edition.campaign:
            yield from ((key, self._unread) for key in campaign.unread_keys.get(holder, ()) if table.get(key))
        if "costs_over" in table and holder in _UNPRICED:
            yield "costs_over", f"matches nothing here, since '{holder}' is not matched by price"
        if holder != "keywords":
            yield from _combat_faults(table, holder, place)
        if holder in _SCHEMAS:
            yield from self._declaration(table, holder, place)
        elif holder == "options":
            unused = ("choices",) if table.get("borrows") else ("kit", "copies")
            cause = f"does nothing {'beside' if table.get('borrows') else 'without'} 'borrows'"
            yield from ((key, cause) for key in unused if table.get(key))
        elif holder in OFFER_ARRAYS:
            for key, needed in (("gives", "units"), ("replacement", "campaign")):
                yield from self._lacking(key, needed) if table.get(key) else ()
        elif holder == "injuries":
            yield from self._injury(table)
        elif holder == "profile" and (units := self.edition.ruleset.units):
            size = largest_number(str(table.get(units.size, "")))
            if size > MOST_MODELS_IN_A_UNIT:
                yield units.size, f"is over the limit of {MOST_MODELS_IN_A_UNIT}"

    def _declaration(self, table: RawTable, holder: str, place: Place) -> Iterator[Fault]:
        try:
            declared: Declaration = _SCHEMAS[holder].validate_python(table)
        except ValidationError:
            # The edition was valid, so a later table has replaced this one.
            return
        yield from declared.faults(place)
        yield from self._lacking("", declared.needs_table) if declared.needs_table else ()
        campaign = self.edition.campaign
        if campaign and isinstance(declared, CampaignEffect) and not isinstance(declared, campaign.effects):
            yield "", self._unread
        for key, selector in vars(declared).items():
            for term in selector.terms if isinstance(selector, Selector) else ():
                if form := self._printed_forms.get(term):
                    yield (
                        key,
                        f"'{term}' matches nothing without its value; write it as it is printed: {form}",
                    )

    def _lacking(self, key: str, needed: str) -> Iterator[Fault]:
        if getattr(self.edition.ruleset, needed) is None:
            yield key, f"does nothing in {self.edition.ruleset.game}, which has no {needed}"

    def _injury(self, table: RawTable) -> Iterator[Fault]:
        injuries = self.edition.campaign.injuries.values() if self.edition.campaign else ()
        if any(injury.name == table.get("name") and not injury.is_recorded for injury in injuries):
            cause = "do nothing on a result that is not written down; its kind must be 'injury' or 'mark'"
            yield from ((key, cause) for key in ("effects", "constraints") if table.get(key))

    @cached_property
    def _printed_forms(self) -> dict[str, str]:
        """The printed form of each keyword that always has a value, such as BLAST, by its bare name."""
        edition = self.edition
        entries = [entry for found in edition.lists.values() for entry in found.entries]
        traits = {*edition.items, *edition.categories, *(entry.name for entry in entries)}
        traits.update(name for entry in entries for name in (*entry.tags, *entry.keywords))
        traits.update(name for item in edition.items.values() for name in (*item.tags, *item.keywords))
        traits.update(name for each in edition.ruleset.categories for name in (each.name, *each.tags))
        traits.update(name for each in edition.keywords for name in (*each.implies, *each.matches))
        return {
            each.name: each.matches[0]
            for each in edition.keywords
            if each.matches and each.name not in traits
        }
