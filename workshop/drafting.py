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
from armoury.packs.source import PACK_ARRAYS, PackSource, RawTable, title_of
from armoury.schema.lists import FactionList, Line
from armoury.schema.ruleset import Listing
from rosters.packs.files import Files

LINE_ARRAYS = ("armoury", "upgrades", "glory_items")
# For what all lists share, in a pack whose every file is a list.
_COMMON_FILE = "every-list.toml"
_CITATION = ("book", "page", "rule")


def empty_layer(name: str, ruleset: Listing) -> Files:
    header = {
        "key": slug(name).encode("ascii", "ignore").decode().strip("-").replace("--", "-")[:40].strip("-")
        or "pack",
        "name": name,
        "summary": f"House rules for {ruleset.name}.",
        "extends": ruleset.key,
        "books": {name: name},
    }
    return {HEADER_FILE: tomli_w.dumps({"pack": header})}


@dataclass(frozen=True)
class Place:
    """Where a pack speaks of one entry, item or line. Without a faction, it speaks for every list."""

    array: str
    name: str = ""
    faction: str = ""
    variant: str = ""
    section: str = ""
    entry: str = ""

    @classmethod
    def of(cls, own: FactionList | None, array: str, name: str = "") -> "Place":
        return cls(array, name, own.faction, own.name * own.is_variant) if own else cls(array, name)

    @classmethod
    def of_line(cls, own: FactionList | None, array: str, line: Line) -> "Place":
        return replace(cls.of(own, array, line.item), section=line.section, entry=line.entry)

    @property
    def list_name(self) -> str:
        return self.variant or self.faction

    @property
    def scope(self) -> str:
        return self.list_name or "every list"

    @property
    def code(self) -> str:
        """What stands for it in a form."""
        return "|".join(astuple(self))

    @property
    def identity(self) -> dict[str, str]:
        fields = {"item" if self.array in LINE_ARRAYS else "name": self.name}
        return fields | {field: value for field in ("section", "entry") if (value := getattr(self, field))}

    def at(self, row: RawTable) -> "Place":
        """The place of another row of the same array."""
        return replace(self, name=title_of(row), section=row.get("section", ""), entry=row.get("entry", ""))

    def holds(self, row: RawTable) -> bool:
        return (title_of(row), row.get("section", ""), row.get("entry", "")) == (
            self.name,
            self.section,
            self.entry,
        )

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

    def places(self, *arrays: str) -> Iterator[Place]:
        """Every place where the pack has a row in one of these arrays."""
        for table in self.tables:
            for array in arrays:
                place = Place(array) if array in PACK_ARRAYS else Place(array, "", *names_of(table))
                yield from map(place.at, table.get(array, ()))

    def row(self, place: Place) -> RawTable:
        """What the pack itself says there, which may be nothing."""
        rows = (row for table in self._homes(place) for row in table.get(place.array, ()))
        return next((row for row in reversed(list(rows)) if place.holds(row)), {})

    def rows(self, place: Place, *, with_own: bool = True, with_bans: bool = True) -> list[RawTable]:
        """The place's array once the ruleset and the pack are merged.

        If the place has a name, only the rows of that name and the rows that they are copied from.
        """
        levels = dict.fromkeys([replace(place, faction="", variant=""), replace(place, variant=""), place])
        steps = [
            (level, is_own, rows)
            for level in levels
            for is_own, arrays in (
                (False, self._base_rows(level)),
                (True, [table.get(place.array, []) for table in self._homes(level)]),
            )
            for rows in arrays
        ]
        names = {place.name}
        for row in reversed([row for _, _, rows in steps for row in rows if "based_on" in row]):
            if title_of(row) in names:
                names.add(row["based_on"])
        merged: list[RawTable] = []
        is_common = True
        for level, is_own, rows in steps:
            if is_common and level.faction:
                merged = [row for row in merged if level.faction in row.get("hired_by", [level.faction])]
                is_common = False
            wanted = [row for row in rows if not place.name or (row.get("name") or row["item"]) in names]
            if is_own and not with_own and level == place:
                wanted = [row for row in wanted if not place.holds(row)]
            if is_own:
                wanted = [_mergeable(row, with_bans) for row in wanted]
            merged = merge_array(merged, wanted, place.array)
        return merged

    def resolved(self, place: Place, *, with_own: bool = True, with_bans: bool = True) -> RawTable:
        return next(filter(place.holds, self.rows(place, with_own=with_own, with_bans=with_bans)), {})

    def in_ruleset(self, place: Place) -> RawTable:
        """As it would be without the pack."""
        if not self.base_has_list(place.list_name):
            place = replace(place, variant="")
        return Draft({}, self.edition, self.base).resolved(place)

    def defines(self, place: Place) -> bool:
        """Whether the pack's row there is a new thing, and not a change to one that it inherits."""
        return bool(self.row(place)) and not self.resolved(place, with_own=False)

    def origin(self, place: Place) -> Place | None:
        """Where the pack defines what stands at this place. None if it is the ruleset's."""
        levels = (replace(place, faction="", variant=""), replace(place, variant=""), place)
        return next(filter(self.defines, levels), None)

    def open(self, place: Place) -> RawTable:
        """The pack's row, which is added if need be. Call `tidy` after changing it."""
        if not (row := self.row(place)):
            row = dict(place.identity)
            self.list_table(place.faction, place.variant).setdefault(place.array, []).append(row)
        return row

    def set(self, place: Place, field: str, value: Any, default: Any = None) -> None:
        """Nothing is written where the value would be inherited. None takes an inherited value away."""
        row = self.open(place)
        order = list(row)
        row.pop(field, None)
        keep(row, "unset", [name for name in row.get("unset", ()) if name != field])
        inherited = self.resolved(place, with_bans=not row.get("banned")).get(field, default)
        if field == "profile":
            value = {key: figure for key, figure in value.items() if (inherited or {}).get(key) != figure}
            keep(row, field, value)
        elif _essence(field, inherited) != _essence(field, value):
            row |= {"unset": [*row.get("unset", ()), field]} if value is None else {field: value}
        for name in (*order, *(row.keys() - order)):
            if name in row:
                row[name] = row.pop(name)
        self.tidy(place)

    def tidy(self, place: Place) -> None:
        if self.row(place) == place.identity and self.resolved(place, with_own=False):
            self.drop(place)

    def drop(self, place: Place) -> None:
        for table in self._homes(place):
            if any(map(place.holds, table.get(place.array, ()))):
                keep(table, place.array, [row for row in table[place.array] if not place.holds(row)])
                if table.keys() <= {"faction", "variant"} and self.base_has_list(place.list_name):
                    self.drop_table(table)

    def drop_table(self, table: RawTable) -> None:
        for document in self.documents.values():
            if "lists" in document:
                keep(document, "lists", [each for each in document["lists"] if each is not table])

    def _homes(self, place: Place) -> list[RawTable]:
        return self.tables if place.array in PACK_ARRAYS else self.list_tables(place.faction, place.variant)

    def _base_rows(self, place: Place) -> list[list[RawTable]]:
        if not self.base:
            return []
        if not place.faction:
            return [self.base.shared.get(place.array, [])]
        return [each.get(place.array, []) for each in self.base.lists if each["name"] == place.list_name]


def names_of(table: RawTable) -> tuple[str, str]:
    return table.get("faction", ""), table.get("variant", "")


def keep(table: RawTable, field: str, value: Any) -> None:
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


def _essence(field: str, value: Any) -> Any:
    """What a value means, apart from its order, its citations, and currencies of which it has none."""
    if isinstance(value, dict):
        parts = {
            key: part for key, part in value.items() if key not in _CITATION and (part or field != "cost")
        }
        return sorted((key, _essence(key, part)) for key, part in parts.items())
    if isinstance(value, list):
        return sorted(repr(each if isinstance(each, str) else _essence("", each)) for each in value)
    return [repr(value)] if isinstance(value, str) else value
