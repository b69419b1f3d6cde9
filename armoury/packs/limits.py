"""The size and shape of a pack that an operator or a player adds, checked before anything reads it."""

from collections.abc import Iterator
from typing import Any

from armoury.packs.source import PackError

MOST_BYTES = 2 * 1024 * 1024
MOST_FILES = 200
MOST_VALUES = 150_000
MOST_LISTS = 60
MOST_ENTRIES = 300
_LONGEST_TEXT = 4000
_LONGEST_NAME = 200
_LARGEST_NUMBER = 1_000_000
_DEEPEST = 16
_NAMES = ("name", "item", "faction", "variant", "section", "shown_as", "based_on", "book")
# Tables are merged by these before their schema is checked.
_LISTS_OF_NAMES = ("unset", "hired_by", "counts_as")
_FIRESTEPS_OWN = ("file", "amended")


def check_sizes(documents: dict[str, Any]) -> None:
    """Of parsed files, by name."""
    count = 0
    for file, document in documents.items():
        for key, cause in _walk(document, "", 0):
            if cause or (count := count + 1) > MOST_VALUES:
                raise PackError(
                    file, key.lstrip(".")[:200], cause or f"the pack has over {MOST_VALUES:,} values"
                )


def _walk(value: Any, key: str, depth: int) -> Iterator[tuple[str, str]]:
    """Each value's key, and what is wrong with it, if anything."""
    yield key, _fault(value, key, depth)
    if isinstance(value, dict):
        for name, part in value.items():
            yield key, _fault(name, "name", depth)
            yield from _walk(part, f"{key}.{name}", depth + 1)
    elif isinstance(value, list):
        for position, part in enumerate(value, start=1):
            yield from _walk(part, f"{key}[{position}]", depth + 1)


def _fault(value: Any, key: str, depth: int) -> str:
    field = key.rpartition(".")[2]
    if depth > _DEEPEST:
        return "is nested too deeply"
    if field in _FIRESTEPS_OWN:
        return "unknown key"
    if field in _NAMES and not isinstance(value, str):
        return "must be text"
    if field in _LISTS_OF_NAMES and not (
        isinstance(value, list) and all(type(each) is str for each in value)
    ):
        return "must be a list of names"
    if isinstance(value, str):
        most = _LONGEST_NAME if field in _NAMES else _LONGEST_TEXT
        return (
            f"is over the limit of {most} characters"
            if len(value) > most
            else "holds a NUL" * ("\0" in value)
        )
    if isinstance(value, int | float):
        is_small = abs(value) <= _LARGEST_NUMBER
        return "" if is_small else f"is over the limit of {_LARGEST_NUMBER:,}"
    return "" if isinstance(value, dict | list) else "must not be a date or a time"
