"""A Turn's Morale Check as formulas, for a tracker with no connection. A test holds them to morale.py."""

from collections import defaultdict

from battles.advice.formulas import Formula, any_of, below, equals, least, none_of, product, total
from battles.advice.morale import corrected_closing, counters_barring, dice_sources
from battles.game import FAILED, PASSED, Game
from battles.sides import THEM, US, Side
from battles.turns import Counters, Turn


def memory_of(turns: tuple[Turn, ...]) -> Counters:
    """What the formulas need to know of earlier Turns, as further counters."""
    memory = {}
    for key in (US, THEM):
        shaken = f"{key}.shaken"
        memory[f"{key}.was-shaken"] = turns[-1].opening[shaken]
        memory[f"{key}.has-failed"] = int(any(t.opening[shaken] and t.closing[shaken] for t in turns[1:-1]))
    return memory


def closings_of(game: Game) -> list[Counters]:
    """What the formulas need of each Turn that has ended. Most counters are 0, and those are left out."""
    closings = (corrected_closing(game, n) | memory_of(game.turns[:n]) for n in range(1, game.turn))
    return [{name: value for name, value in counters.items() if value} for counters in closings]


def turn_end_formulas(game: Game) -> dict[str, Formula]:
    """What the end of a Turn makes of the counters that it does not simply clear."""
    formulas = {}
    for key in (US, THEM):
        shaken, was_shaken, has_failed = f"{key}.shaken", f"{key}.was-shaken", f"{key}.has-failed"
        still_shaken = product(shaken, none_of(was_shaken)) if game.shaken_wears_off else shaken
        formulas[shaken] = formulas[was_shaken] = still_shaken
        formulas[has_failed] = any_of(has_failed, product(shaken, was_shaken))
    return formulas


def check_formulas(game: Game, side: Side) -> dict[str, Formula]:
    key, scenario = side.key, game.setup.scenario
    shaken, was_shaken, marked = f"{key}.shaken", f"{key}.was-shaken", f"{key}.morale"
    lost, size = _losses(side)
    stays_shaken = product(shaken, was_shaken)
    is_forced = 0 if game.shaken_wears_off else stays_shaken
    is_last_chance = any_of(f"{key}.has-failed", stays_shaken) if game.shaken_wears_off else is_forced
    is_taken_back = any_of(
        product(equals(marked, FAILED), none_of(f"{key}.fled")), product(equals(marked, PASSED), is_forced)
    )
    has_result = any_of(product(shaken, none_of(was_shaken)), product(marked, none_of(is_taken_back)))
    has_lost_half = product(below(0, size), none_of(below(product(2, lost), size)))
    has_morale = int(scenario is None or scenario.has_morale)
    return {
        "lost": lost,
        "size": size,
        "dice": _dice(game, side),
        "is_waiting": product(
            has_morale, any_of(is_forced, has_lost_half), none_of(has_result, _is_beaten(side))
        ),
        "is_forced": is_forced,
        "is_last_chance": is_last_chance,
    }


def _losses(side: Side) -> tuple[Formula, Formula]:
    if side.sheet is None:
        models = f"{side.key}.models"
        return least(total(f"{side.key}.down", f"{side.key}.out"), models), models
    counted = [unit for unit in side.units if side.counts_for_morale(unit)]
    copies, rules = defaultdict(list), {}
    for unit, source, rule in side.morale_rules:
        if rule.extra_models:
            copies[source.name].append(none_of(*counters_barring(unit, source, rule.needs)))
            rules[source.name] = rule
    extras = (product(r.extra_models, least(total(*copies[name]), r.copies)) for name, r in rules.items())
    size = total(len(counted), *extras)
    return least(total(*(any_of(f"{unit.key}.down", f"{unit.key}.out") for unit in counted)), size), size


def _is_beaten(side: Side) -> Formula:
    size = len(side.models) if side.sheet else f"{side.key}.models"
    out = total(*(f"{unit.key}.out" for unit in side.models)) if side.sheet else f"{side.key}.out"
    return any_of(f"{side.key}.fled", product(size, none_of(below(out, size))))


def _dice(game: Game, side: Side) -> Formula:
    """A rule gives its dice once, however many models have it."""
    bearers, dice_by_name = defaultdict(list), {}
    for name, dice, bars in dice_sources(game, side):
        bearers[name].append(none_of(*bars))
        dice_by_name[name] = dice
    return total(*(product(dice, any_of(*bearers[name])) for name, dice in dice_by_name.items()))
