"""How a variant or a layer changes what it builds on.

A field that is given replaces the old value. Arrays of named tables merge by name, and a profile merges by
characteristic. `remove = true` drops a table, `unset` drops fields, and `based_on` starts from a copy of
another table of the same array. `banned = true` bans an entry or a line, and leaves the limits
that are written beside it for when the ban is lifted.
"""

from typing import Any

from armoury.names import did_you_mean
from armoury.packs.source import LIST_ARRAYS, OFFER_ARRAYS, PackError, RawTable, title_of

_MERGED_ARRAYS = {*LIST_ARRAYS, "abilities", "finds"}
_BOOKKEEPING = {"name", "item", "section", "book", "page", "file", "unset"}
# What makes an entry itself, and so is not copied by `based_on`.
_OWN_FIELDS = {"key", "aliases", "min", "max", "hired_by", "note", "amended"}
_BANS = {"entries": {"min": 0, "max": 0}} | {array: {"limit": 0} for array in OFFER_ARRAYS}


def merge_table(old: RawTable, change: RawTable) -> RawTable:
    merged = {field: value for field, value in old.items() if field not in change.get("unset", ())}
    changed = [field for field in change if field not in _BOOKKEEPING]
    for field in changed:
        if field in _MERGED_ARRAYS:
            merged[field] = merge_array(old.get(field, []), change[field], field)
        elif field == "profile" and isinstance(change[field], dict):
            merged[field] = old.get(field, {}) | change[field]
        else:
            merged[field] = change[field]
    citation = {key: change[key] for key in ("book", "page") if key in change}
    amended = dict.fromkeys([*changed, *change.get("unset", ())], citation)
    return merged | {"amended": old.get("amended", {}) | amended, "file": change["file"]}


def merge_array(old: list[RawTable], changes: list[RawTable], array: str) -> list[RawTable]:
    tables = {_identity(table): table for table in old}
    seen = set()
    for written in changes:
        change = _with_ban(written, array)
        identity = _identity(change)
        if identity in seen:
            raise PackError(change["file"], f"{array}[{title_of(change)}]", "is given twice")
        seen.add(identity)
        if change.get("remove"):
            _find(tables, identity, change, array)
            del tables[identity]
        elif "based_on" in change:
            tables[identity] = _derive(_find(tables, (change["based_on"], "", ""), change, array), change)
        elif identity in tables:
            tables[identity] = merge_table(tables[identity], change)
        else:
            tables[identity] = {field: value for field, value in change.items() if field != "unset"}
    return list(tables.values())


def _with_ban(change: RawTable, array: str) -> RawTable:
    if array not in _BANS or not isinstance(change.get("banned"), bool):
        return change
    fields = {field: value for field, value in change.items() if field != "banned"}
    return fields | _BANS[array] if change["banned"] else fields


def _identity(table: RawTable) -> tuple[Any, ...]:
    """One item may be sold in several sections, and one option may borrow from several factions."""
    return (
        title_of(table),
        str(table.get("section", "")),
        str(table.get("borrows") or table.get("on") or table.get("entry") or ""),
    )


def _find(
    tables: dict[tuple[Any, ...], RawTable], identity: tuple[Any, ...], change: RawTable, array: str
) -> RawTable:
    if not isinstance(identity[0], str) or identity not in tables:
        hint = did_you_mean(str(identity[0]), map(title_of, tables.values()))
        raise PackError(change["file"], f"{array}[{title_of(change)}]", f"there is no '{identity[0]}'{hint}")
    return tables[identity]


def _derive(parent: RawTable, change: RawTable) -> RawTable:
    copy = {field: value for field, value in parent.items() if field not in _OWN_FIELDS}
    copy["counts_as"] = [parent["name"], *parent.get("counts_as", ())]
    derived = merge_table(copy, {field: value for field, value in change.items() if field != "based_on"})
    return derived | {key: change[key] for key in ("name", "book", "page") if key in change}
