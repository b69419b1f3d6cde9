"""Turning a PackSource into rows of the armoury's models, and back."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import reduce
from operator import getitem
from typing import Any

from django.db import connection

from armoury import models
from armoury.packs.content import AddedPack
from armoury.packs.source import LIST_ARRAYS, OFFER_ARRAYS, PACK_ARRAYS, PackSource, RawTable, title_of
from armoury.schema.constraints import constraint_verb
from armoury.schema.ruleset import Listing

# The arrays whose tables become rows: the model of each, and the values that mark its rows.
# Any other array stays in the `details` of its pack or its list.
_ROW_ARRAYS: dict[str, tuple[type[models.PackRow], dict[str, str]]] = {
    "items": (models.Item, {}),
    "entries": (models.Entry, {}),
    **{array: (models.Offer, {"kind": array}) for array in OFFER_ARRAYS},
}


class _Batch:
    """Rows of one model, with their values ready for the database, apart from the keys of their owners.

    `bulk_create` would convert the values inside the transaction. With 3,000 items, another player's edit
    then takes 18 or more times its usual, against 9 (`python -m benchmarks.scaling --only saves`).
    """

    def __init__(self, model: type[models.PackRow], rows: Iterable[dict[str, Any]]) -> None:
        self._model = model
        self._fields = [
            field for field in model._meta.concrete_fields if not (field.primary_key or field.is_relation)
        ]
        self._values = [
            [field.get_db_prep_save(getattr(row, field.attname), connection) for field in self._fields]
            for row in (model(**fields) for fields in rows)
        ]

    def insert(self, **owner_ids: int) -> None:
        if not self._values:
            return
        quote, names = connection.ops.quote_name, [*owner_ids, *(str(each.column) for each in self._fields)]
        table, columns = quote(self._model._meta.db_table), ", ".join(map(quote, names))
        with connection.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(names))})",
                [[*owner_ids.values(), *values] for values in self._values],
            )


class PackRows:
    """A pack's tables as rows. Making them is the slow half of saving, and needs no lock or version."""

    def __init__(self, source: PackSource) -> None:
        tree: dict[str, Any] = deepcopy({"shared": source.shared, "lists": source.lists})
        constraints = _Batch(models.Constraint, list(_take_constraints(tree, [])))
        self.details = _without_rows(tree["shared"])
        self._shared = [constraints, *_batches(tree["shared"])]
        self._lists = [
            (_columns(models.Faction, _without_rows(each)), _batches(each)) for each in tree["lists"]
        ]

    def insert(self, pack: models.Pack) -> None:
        for batch in self._shared:
            batch.insert(pack_id=pack.pk)
        for columns, batches in self._lists:
            faction = models.Faction.objects.create(pack=pack, **columns)
            for batch in batches:
                batch.insert(pack_id=pack.pk, faction_id=faction.pk)


def save_pack(source: PackSource, rows: PackRows | None = None) -> models.Pack:
    """Store a version unless it is stored already, perhaps by another process. Call it in a transaction.

    A request should make the source's `rows` before its transaction begins.
    """
    rows = rows or PackRows(source)
    pack, is_new = models.Pack.objects.get_or_create(
        digest=source.digest,
        defaults={
            "key": source.header.key,
            "version": source.header.version,
            "is_private": source.header.is_private,
            "header": source.header.model_dump(),
            "ruleset": source.ruleset,
            "details": rows.details,
        },
    )
    if is_new:
        rows.insert(pack)
    return pack


def load_pack(digest: str) -> PackSource:
    pack = models.Pack.objects.get(digest=digest)
    shared: dict[str, list[RawTable]] = {array: [] for array in PACK_ARRAYS + LIST_ARRAYS} | pack.details
    lists = {row.pk: _table(row) for row in models.Faction.objects.filter(pack=pack).order_by("pk")}
    for array, (model, marks) in _ROW_ARRAYS.items():
        for row in model._default_manager.filter(pack=pack, **marks).order_by("pk"):
            holder = lists.get(getattr(row, "faction_id", None) or 0, shared)
            holder.setdefault(array, []).append(_table(row))
    tree: Any = {"shared": shared, "lists": list(lists.values())}
    for constraint in models.Constraint.objects.filter(pack=pack).order_by("pk"):
        reduce(getitem, constraint.path, tree)["constraints"].append(_table(constraint))
    header = AddedPack(**pack.header, files=pack.files) if pack.version else Listing(**pack.header)
    return PackSource(header, digest, pack.ruleset, shared, tree["lists"])


def _without_rows(table: RawTable) -> RawTable:
    return {field: value for field, value in table.items() if field not in _ROW_ARRAYS}


def _batches(holder: RawTable) -> list[_Batch]:
    return [
        _Batch(model, (marks | _columns(model, table) for table in holder.get(array, ())))
        for array, (model, marks) in _ROW_ARRAYS.items()
    ]


def _columns(model: type[models.PackRow], table: RawTable) -> dict[str, Any]:
    details = {field: value for field, value in table.items() if field not in model.columns}
    return {field: table[field] for field in model.columns if field in table} | {"details": details}


def _table(row: models.PackRow) -> RawTable:
    columns = {field: value for field in row.columns if (value := getattr(row, field)) is not None}
    return {**columns, **row.details}


def _take_constraints(node: Any, path: list[str | int]) -> Iterator[dict[str, Any]]:
    """Take the constraints out of their tables, at any depth, and yield the fields of a row for each."""
    if isinstance(node, dict) and "constraints" in node:
        for table in node["constraints"]:
            fields = {"kind": constraint_verb(table) or "", "owner": title_of(node), "path": path}
            yield fields | _columns(models.Constraint, table)
        node["constraints"] = []
    for step, child in node.items() if isinstance(node, dict) else enumerate(node):
        if isinstance(child, dict | list):
            yield from _take_constraints(child, [*path, step])
