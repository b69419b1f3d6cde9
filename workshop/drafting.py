"""Changing a pack's main file, as its forms do."""

import tomllib

import tomli_w

from armoury.names import slug
from armoury.packs.read import HEADER_FILE
from armoury.packs.source import RawTable
from armoury.schema.lists import FactionList
from armoury.schema.ruleset import Listing
from rosters.packs.files import Files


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


class Draft:
    def __init__(self, files: Files) -> None:
        self._files, self.document = files, tomllib.loads(files[HEADER_FILE])

    @property
    def files(self) -> Files:
        return self._files | {HEADER_FILE: tomli_w.dumps(self.document)}

    def list_table(self, faction: str, variant: str = "") -> RawTable:
        """What the pack says of a list, which may be nothing yet."""
        names = {"faction": faction} | ({"variant": variant} if variant else {})
        for table in (self.document, *self.document.setdefault("lists", [])):
            if (table.get("faction"), table.get("variant", "")) == (faction, variant):
                return table
        self.document["lists"].append(names)
        return names

    def table_for(self, own: FactionList) -> RawTable:
        return self.list_table(own.faction, own.name * own.is_variant)


def row_in(table: RawTable, array: str, **identity: str) -> RawTable:
    """The table of an array that has this name, or this item and section. It is added if need be."""
    rows: list[RawTable] = table.setdefault(array, [])
    for row in rows:
        if all(row.get(field, "") == value for field, value in identity.items()):
            return row
    rows.append({field: value for field, value in identity.items() if value})
    return rows[-1]


def set_or_unset(row: RawTable, field: str, value: object) -> None:
    """None also takes away the value that the ruleset gives."""
    unset = [name for name in row.pop("unset", ()) if name != field]
    if value is None:
        row.pop(field, None)
        unset.append(field)
    else:
        row[field] = value
    if unset:
        row["unset"] = unset
