"""Arithmetic on costs, which hold one amount per currency."""

import math
from collections.abc import Iterable

from armoury.schema.base import Cost
from armoury.schema.effects import ChangePrice
from armoury.schema.perks import Discount

# Effects multiply each other, and enough of them would make a number too large to print.
_DEAREST = 10**15


def total(costs: Iterable[Cost]) -> Cost:
    result: Cost = {}
    for cost in costs:
        for currency, amount in cost.items():
            result[currency] = result.get(currency, 0) + amount
    return result


def difference(cost: Cost, other: Cost) -> Cost:
    return {currency: cost.get(currency, 0) - other.get(currency, 0) for currency in cost | other}


def reaches(cost: Cost, threshold: Cost) -> bool:
    return all(cost.get(currency, 0) >= amount for currency, amount in threshold.items())


def repriced(cost: Cost, effect: ChangePrice) -> Cost:
    amounts = (effect.price or cost).items()
    return {
        key: math.ceil(max(-_DEAREST, min(amount * effect.price_times, _DEAREST))) for key, amount in amounts
    }


def discounted(cost: Cost, effect: Discount) -> Cost:
    return {
        key: min(amount, max(effect.down_to, amount - effect.discount.get(key, 0)))
        for key, amount in cost.items()
    }


def negated(cost: Cost) -> Cost:
    return {currency: -amount for currency, amount in cost.items()}


def halved(cost: Cost) -> Cost:
    """Rounded up."""
    return {currency: (amount + 1) // 2 for currency, amount in cost.items()}
