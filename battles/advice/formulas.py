"""Arithmetic on a game's counters, as data, so that the tracker's script can give advice and know no rule.

A formula is a number, the name of a counter, or an operation followed by formulas. 0 is false and 1 is true.
static/js/tracker-formulas.js works them out.
"""

from typing import Literal

Formula = int | str | tuple[Literal["sum", "product", "min", "below"], *tuple["Formula", ...]]


def total(*terms: Formula) -> Formula:
    return ("sum", *terms)


def product(*factors: Formula) -> Formula:
    return ("product", *factors)


def least(first: Formula, second: Formula) -> Formula:
    return ("min", first, second)


def below(low: Formula, high: Formula) -> Formula:
    return ("below", low, high)


def any_of(*terms: Formula) -> Formula:
    return below(0, total(*terms))


def none_of(*terms: Formula) -> Formula:
    return below(total(*terms), 1)


def equals(term: Formula, number: int) -> Formula:
    return product(below(number - 1, term), below(term, number + 1))
