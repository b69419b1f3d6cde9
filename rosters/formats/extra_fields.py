"""Fields of a roster file that Firestep does not know. Most are harmless, but some could hold a purchase."""

import json
from collections.abc import Iterator
from typing import Any

from armoury.edition import Edition
from armoury.names import fold
from rosters.formats.roster_schema import Fields, RosterFile
from warbands.text import clean_line

_MOST_TOLD = 10
_COUNTS = ("qty", "quantity", "number", "amount", "copies", "count")
_PURCHASES = (
    *("entry", "models", "units", "troops", "elites", "mercenaries", "reserves", "forces"),
    *("kit", "battlekit", "equipment", "gear", "wargear", "weapon", "weapons", "armour", "armor", "upgrades"),
)


def extra_fields(roster: RosterFile, edition: Edition) -> tuple[list[str], list[str]]:
    """A quotation of each that could hold a model or kit, and a sentence about each of the others."""
    unread, remarks = [], []
    for place, fields in _places(roster):
        harmless = []
        for key, value in (fields.model_extra or {}).items():
            if key.startswith(("$", "_")):
                continue
            is_count = bool(place) and key in _COUNTS and value not in (1, "1")
            if is_count or _could_hold_a_purchase({key: value}, edition):
                quoted = f'{place}"{key}": {json.dumps(value, ensure_ascii=False)}'
                unread.append(clean_line(quoted[:200]))
            else:
                harmless.append(f"{place}the field '{key[:80]}' means nothing to Firestep and was left out")
        remarks += harmless[:_MOST_TOLD]
    return unread, remarks


def _places(roster: RosterFile) -> Iterator[tuple[str, Fields]]:
    yield "", roster
    yield "unresolved: ", roster.unresolved
    if roster.event:
        yield "event: ", roster.event
    if roster.campaign:
        yield "campaign: ", roster.campaign
    for index, line in enumerate(roster.model_lines, start=1):
        yield from ((f"model {index}: ", fields) for fields in (line, *line.kit))
    yield from (("arsenal: ", line) for line in roster.arsenal)


def _could_hold_a_purchase(field: dict[str, Any], edition: Edition) -> bool:
    waiting: list[Any] = [field]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            if any(key.lower() in _PURCHASES and _has_words(part) for key, part in value.items()):
                return True
            waiting += [*value.values(), *(() if value is field else value)]
        elif isinstance(value, list):
            waiting += value
        elif isinstance(value, str):
            name = fold(value[:200])
            if name in edition.entries_by_any_name or name in edition.items_by_any_name:
                return True
    return False


def _has_words(value: Any) -> bool:
    """A bare figure under such a name is a total or a characteristic."""
    return bool(value) and isinstance(value, str | list | dict)
