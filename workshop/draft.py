"""Changing a pack's files field by field, as its forms do."""

import tomllib
from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Any

import tomli_w

from armoury.edition import Edition
from armoury.names import slug
from armoury.packs.merge import merge_array
from armoury.packs.read import HEADER_FILE
from armoury.packs.source import OFFER_ARRAYS, PACK_ARRAYS, PackSource, RawTable, title_of
from armoury.schema.lists import FactionList, Line
from armoury.schema.ruleset import Listing
from rosters.packs.files import Files

# For what all lists share, in a pack whose every file is a list.
_COMMON_FILE = "every-list.toml"
_CITATION = ("book", "page", "rule")


def empty_layer(name: str, ruleset: Listing, summary: str = "") -> Files:
    header = {
        "key": slug(name).encode("ascii", "ignore").decode().strip("-").replace("--", "-")[:40].strip("-")
        or "pack",
        "name": name,
        "summary": summary or f"House rules for {ruleset.name}.",
        "extends": ruleset.key,
        "books": {name: name},
    }
    return {HEADER_FILE: tomli_w.dumps({"pack": header})}


@dataclass(frozen=True)
class RowPath:
    """Where one entry, item or offer stands in a pack. Without a faction, it is for every list."""

    array: str
    name: str = ""
    faction: str = ""
    variant: str = ""
    section: str = ""
    entry: str = ""

    @classmethod
    def of(cls, own: FactionList | None, array: str, name: str = "") -> "RowPath":
        return cls(array, name, own.faction, own.name * own.is_variant) if own else cls(array, name)

    @classmethod
    def of_line(cls, own: FactionList | None, array: str, line: Line) -> "RowPath":
        return replace(cls.of(own, array, line.item), section=line.section, entry=line.entry)

    @property
    def list_name(self) -> str:
        return self.variant or self.faction

    @property
    def scope(self) -> str:
        return self.list_name or "every list"

    @property
    def code(self) -> str:
        """Its value in a form field."""
        return "|".join(astuple(self))

    @property
    def identity(self) -> dict[str, str]:
        fields = {"item" if self.array in OFFER_ARRAYS else "name": self.name}
        return fields | {field: value for field in ("section", "entry") if (value := getattr(self, field))}

    @property
    def levels(self) -> list["RowPath"]:
        """The same row for every list, for the faction and for the variant. Each inherits from the last."""
        return list(dict.fromkeys([replace(self, faction="", variant=""), replace(self, variant=""), self]))

    def at(self, row: RawTable) -> "RowPath":
        """The path of another row of the same array."""
        return replace(self, name=title_of(row), section=row.get("section", ""), entry=row.get("entry", ""))

    def holds(self, row: RawTable) -> bool:
        key = (title_of(row), row.get("section", ""), row.get("entry", ""))
        return key == (self.name, self.section, self.entry)

    def reaches(self, faction: str, variant: str) -> bool:
        """Whether that list inherits what is said here."""
        return self.faction in ("", faction) and self.variant in ("", variant)


class Draft:
    """A version of a pack, to be changed. `edition` has that version in it, and `base` is what it extends."""

    def __init__(self, files: Files, edition: Edition, base: PackSource | None) -> None:
        self._files, self.edition, self.base = files, edition, base
        self.documents = {name: tomllib.loads(text) for name, text in sorted(files.items())}

    @property
    def files(self) -> Files:
        """A file in which nothing has changed keeps its text."""
        return self._files | {
            name: tomli_w.dumps(document)
            for name, document in self.documents.items()
            if document != tomllib.loads(self._files.get(name, ""))
        }

    @property
    def tables(self) -> list[RawTable]:
        """Each file, and each list inside one."""
        return [table for each in self.documents.values() for table in (each, *each.get("lists", ()))]

    def list_tables(self, faction: str, variant: str = "") -> list[RawTable]:
        return [each for each in self.tables if names_of(each) == (faction, variant)]

    def list_table(self, faction: str, variant: str = "") -> RawTable:
        """What the pack says of a list, or without a faction of all lists. It is added if need be."""
        if tables := self.list_tables(faction, variant):
            return tables[-1] if faction else tables[0]
        if not faction:
            return self.documents.setdefault(_COMMON_FILE, {})
        table = {"faction": faction} | ({"variant": variant} if variant else {})
        self.documents[HEADER_FILE].setdefault("lists", []).append(table)
        return table

    def base_has_list(self, name: str) -> bool:
        return bool(self.base and any(each["name"] == name for each in self.base.lists))

    def paths(self, *arrays: str) -> Iterator[RowPath]:
        """Every path where the pack has a row in one of these arrays."""
        for table in self.tables:
            for array in arrays:
                path = RowPath(array) if array in PACK_ARRAYS else RowPath(array, "", *names_of(table))
                yield from map(path.at, table.get(array, ()))

    def row(self, path: RowPath) -> RawTable:
        """What the pack itself says there, which may be nothing."""
        arrays = (table.get(path.array, []) for table in self._holders(path))
        rows = [row for array in arrays for row in self._narrowed(array, path.name)]
        return next((row for row in reversed(rows) if path.holds(row)), {})

    def rows(self, path: RowPath, *, with_own: bool = True, with_bans: bool = True) -> list[RawTable]:
        """The path's array once the ruleset and the pack are merged.

        If the path has a name, only the rows of that name and the rows that they are copied from.
        """
        steps = [
            (level, is_own, self._narrowed(rows, path.name))
            for level in path.levels
            for is_own, arrays in (
                (False, self._base_rows(level)),
                (True, [table.get(path.array, []) for table in self._holders(level)]),
            )
            for rows in arrays
        ]
        names = {path.name}
        for row in reversed([row for _, _, rows in steps for row in rows if "based_on" in row]):
            if title_of(row) in names:
                names.add(row["based_on"])
        merged: list[RawTable] = []
        is_common = True
        for level, is_own, rows in steps:
            if is_common and level.faction:
                merged = [row for row in merged if level.faction in row.get("hired_by", [level.faction])]
                is_common = False
            wanted = [row for row in rows if not path.name or (row.get("name") or row["item"]) in names]
            if is_own and not with_own and level == path:
                wanted = [row for row in wanted if not path.holds(row)]
            if is_own:
                wanted = [_mergeable(row, with_bans) for row in wanted]
            merged = merge_array(merged, wanted, path.array)
        return merged

    def resolved(self, path: RowPath, *, with_own: bool = True, with_bans: bool = True) -> RawTable:
        return next(filter(path.holds, self.rows(path, with_own=with_own, with_bans=with_bans)), {})

    def in_ruleset(self, path: RowPath) -> RawTable:
        """As it would be without the pack."""
        if not self.base_has_list(path.list_name):
            path = replace(path, variant="")
        return Draft({}, self.edition, self.base).resolved(path)

    def defines(self, path: RowPath) -> bool:
        """Whether the pack's row there is a new thing, and not a change to one that it inherits."""
        return bool(self.row(path)) and not self.resolved(path, with_own=False)

    def origin(self, path: RowPath) -> RowPath | None:
        """Where the pack defines what stands at this path. None if it is the ruleset's."""
        return next(filter(self.defines, path.levels), None)

    def open(self, path: RowPath) -> RawTable:
        """The pack's row, which is added if need be. Call `drop_if_empty` after changing it."""
        if not (row := self.row(path)):
            row = dict(path.identity)
            self.list_table(path.faction, path.variant).setdefault(path.array, []).append(row)
        return row

    def set(self, path: RowPath, field: str, value: Any, default: Any = None) -> None:
        """Nothing is written where the value would be inherited. None takes an inherited value away."""
        row = self.open(path)
        order = list(row)
        row.pop(field, None)
        set_or_omit(row, "unset", [name for name in row.get("unset", ()) if name != field])
        inherited = self.resolved(path, with_bans=not row.get("banned")).get(field, default)
        if field == "profile":
            value = {key: figure for key, figure in value.items() if (inherited or {}).get(key) != figure}
            set_or_omit(row, field, value)
        elif _normalised(field, inherited) != _normalised(field, value):
            row |= {"unset": [*row.get("unset", ()), field]} if value is None else {field: value}
        for name in (*order, *(row.keys() - order)):
            if name in row:
                row[name] = row.pop(name)
        self.drop_if_empty(path)

    def drop_if_empty(self, path: RowPath) -> None:
        if self.row(path) == path.identity and self.resolved(path, with_own=False):
            self.drop(path)

    def drop(self, path: RowPath) -> None:
        for table in self._holders(path):
            if any(map(path.holds, table.get(path.array, ()))):
                set_or_omit(table, path.array, [row for row in table[path.array] if not path.holds(row)])
                if table.keys() <= {"faction", "variant"} and self.base_has_list(path.list_name):
                    self.drop_table(table)

    def drop_table(self, table: RawTable) -> None:
        for document in self.documents.values():
            if "lists" in document:
                set_or_omit(document, "lists", [each for each in document["lists"] if each is not table])

    def _narrowed(self, rows: list[RawTable], name: str) -> list[RawTable]:
        """At least the rows that have a bearing on this name. A subclass may leave out the others."""
        return rows

    def _holders(self, path: RowPath) -> list[RawTable]:
        return self.tables if path.array in PACK_ARRAYS else self.list_tables(path.faction, path.variant)

    def _base_rows(self, path: RowPath) -> list[list[RawTable]]:
        if not self.base:
            return []
        if not path.faction:
            return [self.base.shared.get(path.array, [])]
        return [each.get(path.array, []) for each in self.base.lists if each["name"] == path.list_name]


def names_of(table: RawTable) -> tuple[str, str]:
    return table.get("faction", ""), table.get("variant", "")


def set_or_omit(table: RawTable, field: str, value: Any) -> None:
    """Write the field, or leave it out if it is empty."""
    if value:
        table[field] = value
    else:
        table.pop(field, None)


def as_list(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _mergeable(row: RawTable, with_bans: bool) -> RawTable:
    """Merging expects each row to name its file, as it does once a pack is read."""
    inner = {
        array: [each | {"file": ""} for each in row[array]]
        for array in ("abilities", "rules")
        if array in row
    }
    return (
        {field: value for field, value in row.items() if with_bans or field != "banned"}
        | inner
        | {"file": ""}
    )


def _normalised(field: str, value: Any) -> Any:
    """What a value means, apart from its order, its citations, and currencies of which it has none."""
    if isinstance(value, dict):
        parts = {
            key: part for key, part in value.items() if key not in _CITATION and (part or field != "cost")
        }
        return sorted((key, _normalised(key, part)) for key, part in parts.items())
    if isinstance(value, list):
        return sorted(repr(each if isinstance(each, str) else _normalised("", each)) for each in value)
    return [repr(value)] if isinstance(value, str) else value
