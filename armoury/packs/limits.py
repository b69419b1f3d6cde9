"""The size and shape of a pack that an operator or a player adds, checked before anything reads it."""

from collections.abc import Iterator
from typing import Any

from armoury.packs.source import PackError
from armoury.schema.size_limits import MAX_LENGTHS, too_long

MOST_BYTES = 2 * 1024 * 1024
MOST_FILES = 200
MOST_VALUES = 150_000
MOST_LISTS = 60
MOST_ENTRIES = 300
# The members of these arrays may be gone through for every model. The largest shipped ruleset has under 900.
_RULE_ARRAYS = ("rules", "effects", "constraints", "combat")
_MOST_RULES = 3000
# A pack that an earlier release accepted may have lists that are too long, by this factor at most.
_LEEWAY = 10
_LONGEST_TEXT = 4000
_LONGEST_NAME = 200
_LARGEST_NUMBER = 1_000_000
_DEEPEST = 16
_NAMES = ("name", "item", "faction", "variant", "section", "shown_as", "based_on", "book")
# Tables are merged by these before their schema is checked.
_LISTS_OF_NAMES = ("unset", "hired_by", "counts_as")
_FIRESTEPS_OWN = ("file", "amended")


def check_sizes(documents: dict[str, Any]) -> None:
    """`documents` are the parsed files, by name."""
    count = rules = 0
    for file, document in documents.items():
        for key, cause in _walk(document, "", 0):
            if cause or (count := count + 1) > MOST_VALUES:
                raise PackError(
                    file, key.lstrip(".")[:200], cause or f"the pack has over {MOST_VALUES:,} values"
                )
        if (rules := rules + _count_rules(document)) > _MOST_RULES:
            cause = f"the pack has over {_MOST_RULES:,} rules, effects, constraints and combat clauses"
            raise PackError(file, "", cause)


def _count_rules(value: Any) -> int:
    if isinstance(value, dict):
        own = sum(len(value[array]) for array in _RULE_ARRAYS if isinstance(value.get(array), list))
        return own + sum(map(_count_rules, value.values()))
    return sum(map(_count_rules, value)) if isinstance(value, list) else 0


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
    if isinstance(value, list) and field in MAX_LENGTHS and len(value) > _LEEWAY * MAX_LENGTHS[field]:
        return too_long(field, len(value))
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
