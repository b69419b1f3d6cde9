"""Morale Checks. The Shaken counter is the one record of a failure, whether a check or a hand set it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from armoury.odds import chance_of
from battles.advice.score import is_beaten, stage_of
from battles.game import FAILED, PASSED, WAIVED, Game
from battles.sides import Side, Unit
from battles.turns import Counters, has_activations, kind_of
from warbands.combat.fighters import Source


@dataclass(frozen=True)
class MoraleCheck:
    side: Side
    turn: int
    is_missed: bool
    lost: int
    size: int
    # The casualties at which a check is due.
    threshold: int
    is_due: bool
    # 0, PASSED, FAILED or WAIVED.
    result: int
    # It began the Turn Shaken, and still is.
    stays_shaken: bool
    is_last_chance: bool
    dice: int
    # The rules that give the dice, each with its share.
    bonuses: dict[str, int]
    chance: Fraction
    # The events for each result.
    to_pass: str
    to_fail: str
    to_waive: str
    # For a warband that was made Shaken by hand, the event that puts its failure in the Turn before.
    to_backdate: str

    @property
    def is_waiting(self) -> bool:
        return self.is_due and not self.result


def morale_of(game: Game, side: Side) -> MoraleCheck:
    """The oldest check that was missed, since it decides what the next one risks, or else this Turn's."""
    taken = [number for number in range(1, game.turn + 1) if _closing(game, number)[f"{side.key}.morale"]]
    for number in range(max(taken, default=1), game.turn):
        if (check := _check(game, side, number)).is_waiting:
            return check
    return _check(game, side, game.turn)


def reminders_for(game: Game, side: Side) -> list[Source]:
    """The side's rules that speak of Morale, and that the check could not count."""
    word = game.figures.morale_checks.word.casefold()
    sources = (source for unit in side.units for source in unit.fighter.every_source)
    return list({s.name: s for s in sources if word in s.text.casefold() and not s.holder.morale}.values())


def _closing(game: Game, number: int) -> Counters:
    return game.values if number == game.turn else game.turns[number - 1].closing


def corrected_closing(game: Game, number: int) -> Counters:
    """The counters at the end of a Turn, with the casualties that have been corrected since."""
    counters = dict(_closing(game, number))
    if number < game.turn:
        # For players who mark no Activations, every casualty looks like one that was marked late.
        later = game.turns[number].opening if has_activations(counters) else counters
        for name in counters:
            if kind_of(name) in ("down", "out"):
                counters[name] = max(counters[name], later[name])
            if kind_of(name) == "out":
                counters[name] = min(counters[name], game.values[name])
    return counters


def _has_failed_before(game: Game, side: Side, number: int) -> bool:
    """A failure shows as Shaken from one Turn into the next. Clearing it by hand takes it back."""
    shaken = f"{side.key}.shaken"
    return any(
        game.turns[each - 1].opening[shaken] and _closing(game, each)[shaken] for each in range(2, number + 1)
    )


def _check(game: Game, side: Side, number: int) -> MoraleCheck:
    counters, key, scenario = corrected_closing(game, number), side.key, game.setup.scenario
    lost, size = _losses(game, side, counters)
    threshold, bonuses = -(-size // 2), _bonuses(game, side, counters)
    is_shaken, was_shaken = counters[f"{key}.shaken"], game.turns[number - 1].opening[f"{key}.shaken"]
    stays_shaken = bool(is_shaken and was_shaken)
    is_forced = stays_shaken and not game.shaken_wears_off
    is_last_chance = _has_failed_before(game, side, number) if game.shaken_wears_off else is_forced
    marked = result = counters[f"{key}.morale"]
    if is_shaken and not was_shaken:
        result = FAILED
    elif (marked == FAILED and not counters[f"{key}.fled"]) or (marked == PASSED and is_forced):
        result = 0  # What came of the check has been taken back by hand.
    is_missed = number < game.turn
    can_check = (scenario is None or scenario.has_morale) and not is_beaten(game, side)
    can_check = can_check and (is_missed or stage_of(game) != "over")
    is_by_hand = result == FAILED != marked and number > 1
    return MoraleCheck(
        side=side,
        turn=number,
        is_missed=is_missed,
        lost=lost,
        size=size,
        threshold=threshold,
        is_due=can_check and (is_forced or 0 < threshold <= lost),
        result=result,
        stays_shaken=stays_shaken,
        is_last_chance=is_last_chance,
        dice=sum(bonuses.values()),
        bonuses=bonuses,
        chance=chance_of(game.figures.tables.success, sum(bonuses.values())),
        to_pass=f"turn-{number} {key}.morale:{PASSED}" + f" {key}.shaken:0" * is_forced,
        to_fail=f"turn-{number} {key}.morale:{FAILED} {key}.{'fled' if is_last_chance else 'shaken'}:1",
        to_waive=f"turn-{number} {key}.morale:{WAIVED}",
        to_backdate=f"turn-{number - 1} {key}.morale:{FAILED} {key}.shaken:1"
        if is_by_hand and not _closing(game, number - 1)[f"{key}.shaken"]
        else "",
    )


def counters_barring(unit: Unit, source: Source, needs: str) -> list[str]:
    """The counters of which any one stops a model's rule from counting."""
    used = [f"used-{copy}" for copy, piece in unit.consumables if piece is source.piece]
    absences = {"nothing": (), "present": ("out",), "standing": ("out", "reserve", "down")}[needs]
    return [f"{unit.key}.{kind}" for kind in (*used, *absences)]


def _is_in_effect(counters: Counters, unit: Unit, source: Source, needs: str) -> bool:
    return not any(counters[name] for name in counters_barring(unit, source, needs))


def _losses(game: Game, side: Side, counters: Counters) -> tuple[int, int]:
    """How many are Down or Out of Action, and of how many. Reserves are part of the warband."""
    rules = side.morale_rules
    live = [(s.name, rule) for unit, s, rule in rules if _is_in_effect(counters, unit, s, rule.needs)]
    copies = Counter(name for name, _ in live)
    counted = [unit for unit in side.units if side.counts_for_morale(unit)]
    size = len(counted) if side.sheet else game.size(side)
    size += sum(rule.extra_models * min(copies[name], rule.copies) for name, rule in dict(live).items())
    return min(side.count(counters, ["down", "out"], counted), size), size


def dice_sources(game: Game, side: Side) -> Iterator[tuple[str, int, list[str]]]:
    """Each rule that can change the side's roll: its name, its dice, and the counters that bar it."""
    for holder in sorted(game.sides, key=lambda each: each is not side):
        for unit, source, rule in holder.morale_rules:
            bars = counters_barring(unit, source, rule.needs)
            if holder is side and rule.dice:
                yield source.name, rule.dice, bars
            elif holder is not side and rule.enemy_dice and rule.enemies.matches(side.factions):
                yield f"the enemy’s {source.name}", rule.enemy_dice, bars


def _bonuses(game: Game, side: Side, counters: Counters) -> dict[str, int]:
    sources = dice_sources(game, side)
    return {name: dice for name, dice, bars in sources if not any(counters[each] for each in bars)}
