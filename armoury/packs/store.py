"""Turning a PackSource into rows of the armoury's models, and back."""

from collections.abc import Iterator
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

from armoury import models
from armoury.packs.content import AddedPack
from armoury.packs.source import (
    BATTLE_ARRAYS,
    CAMPAIGN_ARRAYS,
    LIST_ARRAYS,
    PACK_ARRAYS,
    PackSource,
    RawTable,
    title_of,
)
from armoury.schema.constraints import constraint_verb
from armoury.schema.ruleset import Listing

# The model that holds each array, and the values that mark the array's rows.
_ROWS: dict[str, tuple[type[models.PackRow], dict[str, str]]] = {
    "keywords": (models.Keyword, {}),
    "items": (models.Item, {}),
    "rulings": (models.Ruling, {}),
    "starters": (models.Starter, {}),
    "spellings": (models.Spelling, {}),
    "rules": (models.Rule, {}),
    "options": (models.Option, {}),
    "entries": (models.Entry, {}),
    **{array: (models.Offer, {"kind": array}) for array in ("armoury", "upgrades", "glory_items")},
    **{array: (models.CampaignTable, {"kind": array}) for array in CAMPAIGN_ARRAYS},
    **{array: (models.BattleTable, {"kind": array}) for array in BATTLE_ARRAYS},
}


def save_pack(source: PackSource) -> models.Pack:
    pack = models.Pack.objects.create(
        key=source.header.key,
        version=source.header.version,
        is_private=source.header.is_private,
        digest=source.digest,
        header=source.header.model_dump(),
        ruleset=source.ruleset,
    )
    tree: dict[str, Any] = deepcopy({"shared": source.shared, "lists": source.lists})
    models.Constraint.objects.bulk_create(_take_constraints(pack, tree, []))

    holders: list[tuple[Any, dict[str, models.Faction]]] = [(tree["shared"], {})]
    for table in tree["lists"]:
        own = {field: value for field, value in table.items() if field not in LIST_ARRAYS}
        holders.append(
            (table, {"faction": models.Faction.objects.create(pack=pack, **_columns(models.Faction, own))})
        )
    for array, (model, marks) in _ROWS.items():
        model._default_manager.bulk_create(
            model(pack=pack, **marks, **owner, **_columns(model, table))
            for holder, owner in holders
            for table in holder.get(array, ())
        )
    return pack


def load_pack(digest: str) -> PackSource:
    pack = models.Pack.objects.get(digest=digest)
    shared: dict[str, list[RawTable]] = {array: [] for array in PACK_ARRAYS + LIST_ARRAYS}
    lists = {row.pk: _table(row) for row in models.Faction.objects.filter(pack=pack).order_by("pk")}
    for array, (model, marks) in _ROWS.items():
        for row in model._default_manager.filter(pack=pack, **marks).order_by("pk"):
            holder = lists.get(getattr(row, "faction_id", None) or 0, shared)
            holder.setdefault(array, []).append(_table(row))
    tree: Any = {"shared": shared, "lists": list(lists.values())}
    for constraint in models.Constraint.objects.filter(pack=pack).order_by("pk"):
        reduce(getitem, constraint.path, tree)["constraints"].append(_table(constraint))
    header = AddedPack(**pack.header, files=pack.files) if pack.version else Listing(**pack.header)
    return PackSource(header, digest, pack.ruleset, shared, tree["lists"])


def _columns(model: type[models.PackRow], table: RawTable) -> dict[str, Any]:
    details = {field: value for field, value in table.items() if field not in model.columns}
    return {field: table[field] for field in model.columns if field in table} | {"details": details}


def _table(row: models.PackRow) -> RawTable:
    columns = {field: value for field in row.columns if (value := getattr(row, field)) is not None}
    return {**columns, **row.details}


def _take_constraints(pack: models.Pack, node: Any, path: list[str | int]) -> Iterator[models.Constraint]:
    """Move constraints out of the tables that own them, at any depth, into rows of their own."""
    if isinstance(node, dict) and "constraints" in node:
        for table in node["constraints"]:
            columns = _columns(models.Constraint, table)
            yield models.Constraint(
                pack=pack, kind=constraint_verb(table) or "", owner=title_of(node), path=path, **columns
            )
        node["constraints"] = []
    for step, child in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(child, dict | list):
            yield from _take_constraints(pack, child, [*path, step])
