"""The odds against a count of every possible roll."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from armoury.odds import OUTCOMES, Attack, InjuryRoll, Volley, odds_of, percent, totals
from tests.helpers import CURRENT, REGISTRY

TABLES = REGISTRY.edition(CURRENT).ruleset.battle.tables
NAMES = list(OUTCOMES)


@cache
def every_roll(kept, extra):
    rolls = (sorted(roll, reverse=extra > 0) for roll in product(range(1, 7), repeat=kept + abs(extra)))
    counts = Counter(sum(roll[:kept]) for roll in rolls)
    return {total: Fraction(count, counts.total()) for total, count in counts.items()}


def counted(dice, injury_dice=0, modifier=0, critical_dice=1, kept=2):
    """One attack, straight from the rulebook's two tables."""
    found = Counter()
    for to_hit, chance in every_roll(2, dice).items() if dice is not None else [(7, 1)]:
        if to_hit < 7:
            found["miss"] += chance
            continue
        for roll, share in every_roll(kept, injury_dice + critical_dice * (to_hit == 12)).items():
            total = roll + max(modifier, -3)
            name = "no_effect" if total <= 1 else "minor" if total <= 6 else "down" if total <= 8 else "out"
            found[name] += chance * share
    return found


def attack(dice, injury_dice=0, modifier=0, critical_dice=1, kept=2):
    return Attack(
        dice, InjuryRoll(injury_dice, modifier, kept), InjuryRoll(injury_dice + critical_dice, modifier, kept)
    )


def computed(first, when_down=None, **more):
    return Counter(
        dict(zip(OUTCOMES, odds_of(Volley(first, when_down or first, **more), TABLES), strict=True))
    )


@pytest.mark.parametrize(("kept", "extra"), [(k, e) for k in range(1, 5) for e in range(k - 6, 7 - k)])
def test_totals_are_those_of_every_roll(kept, extra):
    chances = {
        total: Fraction(count, 6 ** (kept + abs(extra))) for total, count in totals(kept, extra).items()
    }
    assert chances == every_roll(kept, extra)


@pytest.mark.parametrize("dice", [None, -3, -1, 0, 1, 4])
def test_one_attack(dice):
    for terms in product((-2, -1, 0, 1), (-5, -3, -1, 0, 2), (1, 2), (2, 3)):
        assert computed(attack(dice, *terms)) == counted(dice, *terms)


@pytest.mark.parametrize("kept", [2, 3])
def test_a_bloodbath_adds_a_die_to_those_kept(kept):
    assert computed(attack(0, kept=kept), is_bloodbath=True) == counted(0, kept=kept + 1)


def play_out(left, *, worst="miss", tough=False, risky=False, markers=0):
    """Melee attacks one after another, each on the target as the last left it."""
    if not left or worst == "out":
        return Counter({worst: 1})
    found = Counter()
    for name, chance in counted(1, markers + (worst == "down"), -1).items():
        is_saved = tough and name == "out"
        rest = play_out(
            0 if risky and name == "miss" else left - 1,
            worst=max(worst, "down" if is_saved else name, key=NAMES.index),
            tough=tough and not is_saved,
            risky=risky,
            markers=markers * (name == "miss"),
        )
        found.update({outcome: chance * share for outcome, share in rest.items()})
    return found


@pytest.mark.parametrize(
    ("count", "tough", "risky", "markers"), list(product((1, 2, 3), (False, True), (False, True), (0, 2)))
)
def test_several_attacks(count, tough, risky, markers):
    options = {"survives": "once" if tough else None, "is_risky": risky, "marker_dice": markers}
    odds = computed(attack(1, 0, -1), attack(1, 1, -1), count=count, **options)
    assert odds == play_out(count, tough=tough, risky=risky, markers=markers)


def test_only_a_bloodbath_takes_a_golem_out():
    golem = {"survives": "all but a Bloodbath"}
    assert computed(attack(0), count=3, **golem)["out"] == 0
    assert computed(attack(0), is_bloodbath=True, **golem) == counted(0, kept=3)


def test_standing_fast_turns_down_into_a_minor_hit():
    plain, fast = counted(0), computed(attack(0), stands_fast=True)
    assert (fast["minor"], fast["down"], fast["out"]) == (plain["minor"] + plain["down"], 0, plain["out"])


def test_a_hundred_dice_still_add_up_to_one():
    assert computed(attack(-100, 100)).total() == 1


def test_rounding_never_claims_certainty():
    chances = [Fraction(number, 1000) for number in (0, 1, 500, 999, 1000)]
    assert [percent(chance) for chance in chances] == ["0%", "<1%", "50%", ">99%", "100%"]
