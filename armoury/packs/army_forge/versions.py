"""A book that is converted again: finding its earlier pack, and keeping the keys that warbands hold."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from armoury.edition import Edition
from armoury.names import fold, slug
from armoury.packs.army_forge.naming import identity
from armoury.packs.source import RawTable
from armoury.registry import stem_of
from armoury.schema.ruleset import Listing

# Raise this when the same book would be converted to a better pack.
CONVERSION = 2
# The first converter recorded no revision, and these words of its summary are its only mark.
_FIRST_MARK = " army book from Army Forge"


def is_outdated(pack: Listing) -> bool:
    """Whether adding its book again would correct it. A pack does not hold the book that it came from."""
    is_converted = pack.conversion > 0 or (pack.is_army and _FIRST_MARK in pack.summary)
    return is_converted and pack.conversion < CONVERSION


def has_faction(pack: Listing, name: str) -> bool:
    return fold(name) in map(fold, pack.factions)


def is_pack_of(pack: Listing, book: str) -> bool:
    """A player's pack has the start of the book's key, and then an ending of its own."""
    return slug(book).startswith(stem_of(pack)) and has_faction(pack, book)


def keep_keys(items: Mapping[str, RawTable], lines: Iterable[RawTable], earlier: Edition) -> None:
    """An upgrade is named with its profile, and a warband must not lose it when that profile changes.

    So an upgrade with a new name takes the key of one that has gone, if a unit had that one by the same
    short name.
    """
    old_items = {identity(item.name): item for item in earlier.items.values()}
    names = set(map(identity, items))
    gone = defaultdict[tuple[str, str], list[str]](list)
    for old in (line for each in earlier.lists.values() for line in each.upgrades):
        if identity(old.item) not in names:
            item = earlier.items[old.item]
            gone[fold(old.entry), fold(item.title)].append(item.key)
    taken = set(names)
    for line in lines:
        table, same = items[line["item"]], old_items.get(identity(line["item"]))
        for key in [same.key] if same else gone[fold(line["entry"]), fold(table["shown_as"])]:
            is_free = fold(key) not in taken or fold(key) == identity(table["name"])
            if is_free and "key" not in table and key != slug(table["name"]):
                table["key"] = key
                taken.add(fold(key))
