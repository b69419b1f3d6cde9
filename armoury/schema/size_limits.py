"""The largest numbers and longest lists in a pack. Larger ones would stall a request."""

import re
from typing import Any, ClassVar

from pydantic import model_validator

from armoury.schema.base import Table

# By the key that a table stands under, and then by its own keys. A maximum holds on both sides of zero.
MAXIMUMS = {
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
_NEW_PACK_MAXIMUMS = {
    "effects": {"price_times": 100, "fireteams": 99},
    "models": {"count": 250},
    **dict.fromkeys(("upgrades", "glory_items"), MAXIMUMS["armoury"]),
}
MOST_MODELS_IN_A_UNIT = 200
# The most members of a list, by its key. Each of these is gone through for every model, attack or game.
MAX_LENGTHS = {
    **dict.fromkeys(("currencies", "attacks", "modes"), 10),
    **dict.fromkeys(("characteristics", "hands", "markers", "generator", "combat", "rewards"), 20),
    **dict.fromkeys(("circumstances", "targets", "deeds", "scoring", "includes"), 50),
    **dict.fromkeys(("effects", "constraints", "abilities", "thresholds", "advancements", "steps"), 99),
    "models": 250,
    **dict.fromkeys(("kit", "gives", "replaces", "needs"), 500),
}


def too_large(holder: str, key: str, value: Any) -> str:
    """What is wrong with the value of a key, in a table that stands under `holder`, if anything."""
    most = MAXIMUMS.get(holder, {}).get(key) or _NEW_PACK_MAXIMUMS.get(holder, {}).get(key)
    if most is None:
        return ""
    for number in value if isinstance(value, list) else [value]:
        if isinstance(number, int | float) and abs(number) > most:
            return f"is over the limit of {most}" if number > 0 else f"is under the limit of -{most}"
    return ""


def too_long(key: str, length: int) -> str:
    return f"is over the limit of {MAX_LENGTHS[key]} members" if length > MAX_LENGTHS.get(key, length) else ""


def largest_number(text: str) -> int:
    return max(map(int, re.findall(r"\d+", text)), default=0)


class ClampedTable(Table):
    """A stored pack must always open, so a number of it that is too large is read as the maximum."""

    stands_under: ClassVar[str]

    @model_validator(mode="before")
    @classmethod
    def _clamp_numbers(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        maximums = MAXIMUMS[cls.stands_under]
        return table | {key: _clamp(most, table[key]) for key, most in maximums.items() if key in table}


def _clamp(most: int, value: Any) -> Any:
    if isinstance(value, list):
        return [_clamp(most, each) for each in value]
    return max(-most, min(value, most)) if type(value) is int else value
