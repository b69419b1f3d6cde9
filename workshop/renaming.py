"""Where a pack refers to an entry, an item or a list: to rename it, or to refuse its deletion."""

from collections.abc import Iterator
from typing import Any

from armoury.names import fold, slug
from armoury.packs.source import PACK_ARRAYS, RawTable, title_of
from workshop.draft import Draft, RowPath, as_list, names_of, set_or_omit

# Fields whose text is never the name of an entry, an item or a list.
_WORDING = {
    *("pack", "lists", "name", "key", "aliases", "book", "text", "note", "why", "label", "summary"),
    *("section", "range", "category", "profile", "choices", "unset", "tags", "keywords", "stipulations"),
    "battlekit",
    *("gain", "lose", "implies", "matches", "alignment", "reading", "words", "currencies", "characteristics"),
}
# Fields that name one kind of thing only. The rest are selectors, which may name any.
_FIELDS_FOR = {
    "entries": {"entry", "counts_as", "starts_with", "on", "recruit", "returns_as"},
    "items": {"item", "kit", "gives", "includes", "replaces", "needs", "shown_as", "takes_only"},
    "lists": {"faction", "variant", "hired_by", "borrows", "kin"},
}


def key_of(row: RawTable) -> str:
    return str(row.get("key") or slug(row["name"]))


def is_called(row: RawTable, name: str) -> bool:
    return fold(name) in map(fold, (row["name"], key_of(row), *as_list(row.get("aliases", []))))


def keep_key(row: RawTable, old: str, new: str) -> None:
    """Warbands store the key, and find it in a new version by the name that it was made from."""
    key = row.get("key") or slug(old)
    aliases = [each for each in as_list(row.get("aliases", [])) if fold(each) != fold(new)]
    is_needed = fold(key) not in map(fold, (new, *aliases))
    set_or_omit(row, "key", key * (key != slug(new)))
    set_or_omit(row, "aliases", aliases + [old] * is_needed)


def rename(draft: Draft, origin: RowPath, new: str) -> None:
    """Rename the entry or item that the pack defines there, with all that refers to it."""
    keep_key(draft.row(origin), origin.name, new)
    for _, holder, position in list(references(draft, origin)):
        holder[position] = new
    for path in list(draft.paths(origin.array)):
        if path.name == origin.name and origin.reaches(path.faction, path.variant):
            draft.row(path)["name"] = new


def references(draft: Draft, origin: RowPath) -> Iterator[tuple[str, Any, Any]]:
    """What refers to the thing: its name, and the table or array and the position that hold the reference."""
    lists = {each.name: each for each in draft.edition.lists.values()}
    reached = {name for name, each in lists.items() if origin.reaches(each.faction, name * each.is_variant)}
    # Another list may have an entry of the same name, and references from outside these lists may mean that.
    has_namesake = origin.array == "entries" and any(
        entry.name == origin.name for name in lists.keys() - reached for entry in lists[name].entries
    )
    skipped = _WORDING.union(*(fields for array, fields in _FIELDS_FOR.items() if array != origin.array))
    for table in draft.tables:
        faction, variant = names_of(table)
        for field, value in table.items():
            if field in skipped:
                continue
            is_reached = origin.reaches(faction, variant) and field not in PACK_ARRAYS
            rows = [row for row in value if isinstance(row, dict)] if isinstance(value, list) else []
            if not rows and (is_reached or not has_namesake):
                yield from (
                    (variant or faction or field, *each) for each in _find(table, field, origin.name, skipped)
                )
            for position, row in enumerate(rows):
                is_starter = field == "starters"
                if is_reached or not has_namesake or (is_starter and row["name"] in reached):
                    user = f"the starter of {row['name']}" if is_starter else title_of(row)
                    yield from ((user, *each) for each in _find(value, position, origin.name, skipped))


def _find(holder: Any, position: Any, name: str, skipped: set[str]) -> Iterator[tuple[Any, Any]]:
    value = holder[position]
    if value == name:
        yield holder, position
    elif isinstance(value, dict | list):
        for inner in value.keys() - skipped if isinstance(value, dict) else range(len(value)):
            yield from _find(value, inner, name, skipped)
