"""The exact odds of attacks. Every roll is counted; none is sampled."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import Literal, NamedTuple

from armoury.schema.battle import DiceTables

FACES = 6
KEPT = 2
# Each number of a pack is bounded, but rules add up. Dice beyond these are not counted.
MOST_EXTRA = 24
MOST_KEPT = 9
# From best for the target to worst.
OUTCOMES = {
    "miss": "Miss",
    "no_effect": "No Effect",
    "minor": "Minor Hit",
    "down": "Down",
    "out": "Out of Action",
}
MISS, NO_EFFECT, MINOR, DOWN, OUT = range(len(OUTCOMES))
Odds = tuple[Fraction, ...]
Survives = Literal["once", "all but a Bloodbath"] | None


# Many volleys share a roll. With `odds_of`, it saves a third of a purchase.
@lru_cache(maxsize=512)
def totals(kept: int, extra: int) -> Counter[int]:
    """How many rolls give each sum of `kept` dice.

    Those are the highest among `extra` more or, if that is negative, the lowest.
    """
    if kept > MOST_KEPT or abs(extra) > MOST_EXTRA:
        return totals(min(kept, MOST_KEPT), max(-MOST_EXTRA, min(extra, MOST_EXTRA)))
    dice = kept + abs(extra)
    # Dice are placed face by face, the preferred end first, so the first `kept` placed are those kept.
    ways = Counter({(0, 0): 1})
    for face in range(FACES, 0, -1) if extra > 0 else range(1, FACES + 1):
        before, ways = ways, Counter()
        for (placed, total), count in before.items():
            for showing in range(dice - placed + 1):
                added = face * max(0, min(showing, kept - placed))
                ways[placed + showing, total + added] += count * comb(dice - placed, showing)
    return Counter({total: count for (placed, total), count in ways.items() if placed == dice})


def chance_of(lowest: int, dice: int) -> Fraction:
    """That a Success Roll with so many + or - DICE comes to at least `lowest`."""
    rolls = totals(KEPT, dice)
    return Fraction(sum(count for total, count in rolls.items() if total >= lowest), rolls.total())


def signed(number: int) -> str:
    return f"{number:+d}".replace("-", "−")


def percent(chance: Fraction) -> str:
    """Only the impossible is 0%, and only the certain 100%."""
    rounded = round(100 * chance)
    if rounded in (0, 100) and 0 < chance < 1:
        return ">99%" if rounded else "<1%"
    return f"{rounded}%"


class InjuryRoll(NamedTuple):
    dice: int = 0
    modifier: int = 0
    kept: int = KEPT


class Attack(NamedTuple):
    # None hits with no roll.
    dice: int | None
    injury: InjuryRoll
    critical_injury: InjuryRoll


@dataclass(frozen=True)
class Volley:
    """One or more attacks on one target. Markers are spent on the first that hits."""

    attack: Attack
    # The same, once an earlier attack has taken the target Down.
    attack_when_down: Attack
    count: int = 1
    is_risky: bool = False
    survives: Survives = None
    stands_fast: bool = False
    marker_dice: int = 0
    is_bloodbath: bool = False


class _State(NamedTuple):
    worst: int
    survives: Survives
    is_over: bool = False


# Many weapons make the same volley. With `totals`, it saves a third of a purchase.
@lru_cache(maxsize=4096)
def odds_of(volley: Volley, tables: DiceTables) -> Odds:
    """The chance of each outcome being the worst that the target suffers."""
    states = {_State(MISS, volley.survives): Fraction(1)}
    for _ in range(volley.count):
        before, states = states, defaultdict(Fraction)
        for state, chance in before.items():
            for after, share in _next_states(state, volley, tables):
                states[after] += chance * share
    return tuple(
        sum((chance for state, chance in states.items() if state.worst == outcome), Fraction())
        for outcome in range(len(OUTCOMES))
    )


def _next_states(state: _State, volley: Volley, tables: DiceTables) -> list[tuple[_State, Fraction]]:
    if state.is_over:
        return [(state, Fraction(1))]
    attack = volley.attack_when_down if state.worst == DOWN else volley.attack
    is_first_hit = state.worst == MISS
    hit, critical = Fraction(1), Fraction(0)
    if attack.dice is not None:
        hit, critical = chance_of(tables.success, attack.dice), chance_of(tables.critical, attack.dice)
    is_bloodbath, marker_dice = is_first_hit and volley.is_bloodbath, volley.marker_dice * is_first_hit
    found = [(state._replace(is_over=volley.is_risky), 1 - hit)]
    for roll, chance in ((attack.injury, hit - critical), (attack.critical_injury, critical)):
        spent = InjuryRoll(roll.dice + marker_dice, roll.modifier, roll.kept + is_bloodbath)
        found += [
            (
                _injured(state, MINOR if outcome == DOWN and volley.stands_fast else outcome, is_bloodbath),
                chance * share,
            )
            for outcome, share in _injuries(spent, tables).items()
        ]
    return found


def _injuries(roll: InjuryRoll, tables: DiceTables) -> dict[int, Fraction]:
    modifier, found = max(roll.modifier, tables.lowest_modifier), Counter[int]()
    for total, count in totals(roll.kept, roll.dice).items():
        reached = sum(total + modifier >= step for step in (tables.minor, tables.down, tables.out))
        found[NO_EFFECT + reached] += count
    return {outcome: Fraction(count, found.total()) for outcome, count in found.items()}


def _injured(state: _State, outcome: int, is_bloodbath: bool) -> _State:
    survives = state.survives
    if outcome == OUT and survives == "once":
        outcome, survives = DOWN, None
    elif outcome == OUT and survives and not is_bloodbath:
        outcome = DOWN
    return _State(max(state.worst, outcome), survives, outcome == OUT)
