"""How large a pack may make the numbers that the odds and the steps after a game count through."""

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
    "campaign": {"promotion_dice": 20, "spread_after": 99, "unfit_at": 20, "xp_track": 99},
    "exploration_bands": {"dice": 20},
    "multiplayer_scenarios": {"sides": 99, "winners": 99},
    "effects": {"promotion_dice": 20, "extra_scars": 20, "max_xp": 99},
    "rewards": {"how_many": 99, "xp_for": 99},
    "pick": {"count": 99},
}


def beyond_bound(key: str, number: float) -> str:
    """What is wrong with the number at a key such as "rules[1].combat[2].dice", if anything."""
    *_, holder, field = re.sub(r"\[\d+]", "", f".{key}").split(".")
    most = BOUNDS.get(holder, {}).get(field)
    if most is None or abs(number) <= most:
        return ""
    return f"is over the limit of {most}" if number > 0 else f"is under the limit of -{most}"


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
