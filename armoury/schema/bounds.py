"""How large a pack may make what the odds, the pages and the steps after a game count through."""

import re
from typing import Any, ClassVar

from pydantic import model_validator

from armoury.schema.base import Table

# By the key that a table stands under, and then by its own keys. A bound holds either side of zero.
BOUNDS = {
    "combat": {"dice": 20, "injury_dice": 20, "attacks": 20, "extra_kept": 6},
    "morale": {"dice": 20, "enemy_dice": 20},
    "markers": {"most": 99},
    "scenarios": {"turns": 99},
    "campaign": {
        "promotion_dice": 20,
        "spread_after": 99,
        "unfit_at": 20,
        "xp_track": 99,
        "latecomer_xp": 99,
    },
    "exploration_bands": {"dice": 20},
    "multiplayer_scenarios": {"sides": 99, "winners": 99},
    "effects": {"promotion_dice": 20, "extra_scars": 20, "max_xp": 99, "xp_for_others": 99},
    "rewards": {"how_many": 99, "xp_for": 99},
    "pick": {"count": 99},
    "tables": {"critical_dice": 20},
    "hands": {"size": 20},
    "items": {"hands": 20},
    "armoury": {"hands": 20},
    "entries": {"xp": 99},
}
# These work as they are written in a stored pack, whose prices must not change. Only a new pack is refused.
_NEW_BOUNDS = {
    "effects": {"price_times": 100, "fireteams": 99},
    "models": {"count": 250},
    **dict.fromkeys(("upgrades", "glory_items"), BOUNDS["armoury"]),
}
MOST_MODELS_IN_A_UNIT = 200
# The most members of a list, by its key. Each of these is gone through for every model, attack or game.
LONGEST = {
    **dict.fromkeys(("currencies", "attacks", "modes"), 10),
    **dict.fromkeys(("characteristics", "hands", "markers", "generator", "combat", "rewards"), 20),
    **dict.fromkeys(("circumstances", "targets", "deeds", "scoring", "includes"), 50),
    **dict.fromkeys(("effects", "constraints", "abilities", "thresholds", "advancements", "steps"), 99),
    "models": 250,
    **dict.fromkeys(("kit", "gives", "replaces", "needs"), 500),
}


def beyond_bound(holder: str, key: str, value: Any) -> str:
    """What is wrong with the value of a key, in a table that stands under `holder`, if anything."""
    most = BOUNDS.get(holder, {}).get(key) or _NEW_BOUNDS.get(holder, {}).get(key)
    if most is None:
        return ""
    for number in value if isinstance(value, list) else [value]:
        if isinstance(number, int | float) and abs(number) > most:
            return f"is over the limit of {most}" if number > 0 else f"is under the limit of -{most}"
    return ""


def too_long(key: str, length: int) -> str:
    return f"is over the limit of {LONGEST[key]} members" if length > LONGEST.get(key, length) else ""


def largest_number(text: str) -> int:
    return max(map(int, re.findall(r"\d+", text)), default=0)


class BoundedTable(Table):
    """A pack that was stored before there were bounds must still open, so its numbers count as the bound."""

    stands_under: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _within_bounds(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        bounds = BOUNDS[cls.stands_under]
        return table | {key: _held_to(most, table[key]) for key, most in bounds.items() if key in table}


def _held_to(most: int, value: Any) -> Any:
    if isinstance(value, list):
        return [_held_to(most, each) for each in value]
    return max(-most, min(value, most)) if type(value) is int else value
