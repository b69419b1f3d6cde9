"""Merging a ruleset and its layers into an Edition, and refusing them if any part is wrong."""

import math
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from armoury.names import did_you_mean
from armoury.packs.declarations import check_declarations
from armoury.packs.interning import interned_list, interned_table
from armoury.packs.merge import merge_array, merge_table
from armoury.packs.read import HEADER_FILE
from armoury.packs.source import LIST_ARRAYS, PACK_ARRAYS, PackError, PackSource, RawTable, validate
from armoury.schema.battle import ReferenceSection, Scenario
from armoury.schema.lists import FactionList, Item, Rule, Starter
from armoury.schema.roll_tables import RollTable
from armoury.schema.ruleset import Keyword, Ruleset, Ruling, Spelling
from armoury.systems import DEFAULT_SYSTEM, system_part

# What a variant says for itself, and does not take from its faction.
_OWN_FIELDS = {"name", "key", "aliases", "summary", "book", "page", "file", "amended"}


def assemble(packs: Sequence[PackSource]) -> Edition:
    """The first pack is the ruleset; the others are layers, applied in order."""
    shared: dict[str, list[RawTable]] = {array: [] for array in PACK_ARRAYS + LIST_ARRAYS}
    ruleset: RawTable = {}
    for pack in packs:
        ruleset = _with_layer(ruleset, pack.ruleset)
        for array, changes in pack.shared.items():
            shared[array] = merge_array(shared[array], changes, array)

    def tables(schema: type[BaseModel], array: str) -> list[Any]:
        return [interned_table(schema, array, table) for table in shared[array]]

    def by_key(schema: type[BaseModel], array: str) -> dict[str, Any]:
        return {table.key: table for table in tables(schema, array)}

    game: Ruleset = validate(Ruleset, ruleset, "ruleset", f"{packs[-1].header.key}/{HEADER_FILE}")
    every_scenario = by_key(Scenario, "scenarios")
    scenarios = {key: scenario for key, scenario in every_scenario.items() if not scenario.table}
    roll_tables = {table.name: table for table in tables(RollTable, "roll_tables")}
    campaign = None
    if game.campaign:
        indexed: type[CampaignRules] = system_part(game.campaign.system, "tables").Tables
        arrays = {array: by_key(schema, array) for array, schema in indexed.schemas.items()}
        campaign = indexed(
            game.campaign, tuple(tables(Rule, "campaign_rules")), scenarios, arrays, roll_tables
        )
    edition = Edition(
        packs=tuple(pack.header for pack in packs),
        digests=tuple(pack.digest for pack in packs),
        ruleset=game,
        campaign=campaign,
        scenarios=scenarios,
        scenario_parts=tuple(part for part in every_scenario.values() if part.table),
        reference=tuple(tables(ReferenceSection, "reference")),
        roll_tables=roll_tables,
        keywords=tuple(tables(Keyword, "keywords")),
        items={item.name: item for item in tables(Item, "items")},
        rules=tuple(tables(Rule, "rules")),
        rulings=tuple(tables(Ruling, "rulings")),
        spellings=tuple(tables(Spelling, "spellings")),
        starters={starter.name: starter for starter in tables(Starter, "starters")},
        lists={faction_list.key: faction_list for faction_list in _lists(packs, shared)},
    )
    # Each pack is the last of some edition, and is checked there.
    if not packs[-1].was_accepted:
        check_declarations(packs[-1], edition)
    return edition


def _with_layer(ruleset: RawTable, changes: RawTable) -> RawTable:
    """A layer's `[campaign]` changes only the keys that it gives, unless it names another system."""
    merged, below, above = ruleset | changes, ruleset.get("campaign"), changes.get("campaign")
    if isinstance(below, dict) and isinstance(above, dict):
        system = below.get("system", DEFAULT_SYSTEM)
        if above.get("system", system) == system:
            # The table's pages are those of the book that it began in.
            source = {} if "pages" in above else {"book": below.get("book", "")}
            merged["campaign"] = below | above | source
    return merged


def _lists(packs: Sequence[PackSource], shared: dict[str, list[RawTable]]) -> list[FactionList]:
    # Each list's own table comes first, then what layers say about it.
    histories: dict[str, list[RawTable]] = {}
    for pack in packs:
        for table in sorted(pack.lists, key=_page):
            histories.setdefault(str(table["name"]), []).append(table)
    factions = {
        name: _apply(_common_part(name, shared), history)
        for name, history in histories.items()
        if history[0]["faction"] == name
    }
    lists = []
    for name, history in histories.items():
        faction = str(history[0]["faction"])
        if faction not in factions:
            hint = did_you_mean(faction, factions)
            raise PackError(history[0]["file"], "faction", f"there is no faction '{faction}'{hint}")
        table = factions.get(name) or _apply(factions[faction], history)
        # A mercenary is hired after the list's own entries.
        table["entries"] = sorted(table["entries"], key=lambda entry: "hired_by" in entry)
        lists.append(interned_list(table))
    return lists


def _page(table: RawTable) -> float:
    """Lists stand in the book's order, and those from a source without pages follow."""
    page = table.get("page")
    return page if isinstance(page, int) else math.inf


def _common_part(faction: str, shared: dict[str, list[RawTable]]) -> RawTable:
    entries = [entry for entry in shared["entries"] if faction in entry.get("hired_by", [faction])]
    others = ("options", "armoury", "upgrades", "glory_items")
    return {"entries": entries} | {array: shared[array] for array in others}


def _apply(parent: RawTable, history: list[RawTable]) -> RawTable:
    first, *changes = history
    table = merge_table({field: value for field, value in parent.items() if field not in _OWN_FIELDS}, first)
    table |= {field: first[field] for field in ("name", "book", "page") if field in first}
    for change in changes:
        table = merge_table(table, change)
    return table
