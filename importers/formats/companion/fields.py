"""Trench Companion's ids as names, and its fields as the types that they should have."""

import math
import re

from importers.draft import Fields
from rosters.formats.decode import UnreadableError
from warbands.document import MAX_MODELS

# In the order of a purchase's `cost_type`.
CURRENCIES = ("Ducats", "Glory")
# A bank without a limit holds a huge number, less whatever was spent.
_UNLIMITED = 10**11
# The start of an id says what kind of thing it is: md_ for a model, rel_fc_eq_ for a line of an armoury.
_KIND = re.compile(r"^(?:(?:rel|fc|md|eq|up|sk|es|in|el|pt|rl|ab|kw)_)+")


def _wrong(key: str, kind: str) -> UnreadableError:
    return UnreadableError(f"in this Trench Companion file, '{key}' should be {kind}")


def part(fields: Fields, key: str) -> Fields:
    """The server writes an empty object as an empty list."""
    if not isinstance(value := fields.get(key) or {}, dict):
        raise _wrong(key, "an object")
    return value


def rows(fields: Fields, key: str) -> list[Fields]:
    value = fields.get(key) or []
    if not isinstance(value, list) or not all(isinstance(row, dict) for row in value):
        raise _wrong(key, "a list of objects")
    return value


def models_of(fields: Fields) -> list[Fields]:
    if len(models := rows(fields, "models")) > MAX_MODELS:
        raise UnreadableError(f"the warband has {len(models)} models, over the limit of {MAX_MODELS}")
    return models


def text(fields: Fields, key: str) -> str:
    """The server writes a name that is all digits as a number."""
    value = fields.get(key)
    if isinstance(value, dict | list) and value:
        raise _wrong(key, "text")
    return value if isinstance(value, str) else str(value) if type(value) is int else ""


def number(fields: Fields, key: str) -> int | None:
    value = fields.get(key)
    if value is None or value in ("", math.inf):
        return None
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,20}", value):
        return int(value)
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return int(value)
    raise _wrong(key, "a whole number")


def amounts(fields: Fields, *keys: str) -> dict[str, int] | None:
    """From one key for each currency. An unlimited amount is as good as unstated."""
    stated = zip(CURRENCIES, (number(fields, key) for key in keys), strict=True)
    return {name: amount for name, amount in stated if amount is not None and amount < _UNLIMITED} or None


def id_words(identifier: str) -> list[str]:
    """Each is a name with its spaces left out: md_x_mv_y is the variant y of the model x."""
    return [word for word in _KIND.sub("", identifier[:200]).split("_") if word not in ("", "mv")][:8]


def spellings(identifier: str, shown: str = "") -> list[str]:
    """The name shown, the whole id, ever shorter ends of it, and then its start."""
    words = id_words(identifier)
    names = [shown.strip(), *(" ".join(words[start:]) for start in range(len(words)))]
    if not identifier.startswith("up_"):  # an upgrade's id starts with its group, or with the model
        names += words[:1]
    return list(dict.fromkeys(filter(None, names))) or ["unnamed"]


def without_repeats(equipment: list[Fields], upgrades: list[Fields]) -> list[Fields]:
    """An upgrade that gives the model an item is listed among its equipment too."""
    given = {name for upgrade in upgrades for name in upgrade["names"][:2]}
    return [item for item in equipment if given.isdisjoint(item["names"][:2])]
