"""Arithmetic on characteristics as the books print them: `+2`, `6"/Infantry`, `30x60mm`, or `-` for none."""

import re
from collections.abc import Iterable, Sequence

from armoury.schema.effects import ChangeProfile
from armoury.schema.ruleset import Characteristic

_NUMBER = re.compile(r"[+-]?\d+")


def plus(value: str, amount: int, *, signed: bool = False, lowest: int | None = None) -> str:
    """Add to the first number in a value. A value without a number stays as it is."""

    def shifted(match: re.Match[str]) -> str:
        number = int(match.group()) + amount
        number = number if lowest is None else max(number, lowest)
        return f"{number:+d}" if signed else str(number)

    return _NUMBER.sub(shifted, value, count=1)


def size_of(value: str) -> int:
    return max((int(number) for number in _NUMBER.findall(value)), default=0)


def final_profile(
    columns: Iterable[Characteristic],
    printed: dict[str, str],
    effects: Sequence[ChangeProfile],
    included: Sequence[ChangeProfile],
) -> dict[str, str]:
    """Set, then add, then raise to any floor, so that the order of kit does not matter.

    The printed profile already counts the `included` effects, those of the entry's fixed kit.
    """
    profile = {}
    for column in columns:
        key = column.key
        value = printed.get(key, "-")
        for effect in effects:
            value = effect.set.get(key, value)
        amount = sum(effect.add.get(key, 0) for effect in effects)
        if amount := amount - sum(effect.add.get(key, 0) for effect in included):
            value = plus(value, amount, signed=column.signed, lowest=column.lowest)
        floors = [effect.at_least[key] for effect in effects if key in effect.at_least]
        profile[key] = max([value, *floors], key=size_of) if floors else value
    return profile
