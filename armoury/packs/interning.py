"""Variants and layers repeat most of what they build on. Each such table is checked and kept only once."""

import hashlib
from typing import Any
from weakref import WeakValueDictionary

from pydantic import BaseModel

from armoury.packs.source import LIST_ARRAYS, RawTable, title_of, validate
from armoury.schema.lists import FactionList

# By the field or array that holds a table, and a digest of it. Tables are frozen, so any edition may use one.
_known: WeakValueDictionary[tuple[str, bytes], BaseModel] = WeakValueDictionary()


def _cache_key(array: str, table: RawTable) -> tuple[str, bytes]:
    return array, hashlib.sha256(repr(table).encode(errors="backslashreplace")).digest()


def interned_table(schema: type[BaseModel], array: str, table: RawTable) -> Any:
    key = _cache_key(schema.__name__, table)
    return _known.get(key) or _known.setdefault(key, validate(schema, table, f"{array}[{title_of(table)}]"))


def interned_list(table: RawTable) -> FactionList:
    keys = {
        array: [_cache_key(array, row) for row in table[array]] for array in LIST_ARRAYS if array in table
    }
    rows = {
        array: [_known.get(key, row) for key, row in zip(keys[array], table[array], strict=True)]
        for array in keys
    }
    faction_list: FactionList = validate(FactionList, table | rows)
    for array in keys:
        _known.update(zip(keys[array], getattr(faction_list, array), strict=True))
    return faction_list
