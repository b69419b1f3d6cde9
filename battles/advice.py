"""What the rules make of a game's state: the Initiative, Morale Checks and the score."""

from collections import Counter
from copy import copy
from dataclasses import dataclass
from fractions import Fraction

from armoury.odds import chance_of
from armoury.schema.campaign import Outcome
from battles.game import BY_OPPONENT, FAILED, PASSED, Game
from battles.sides import US, Side, Unit
from warbands.combat.fighters import Source


@dataclass(frozen=True)
class Initiative:
    # Nobody, if the sides roll off or the opponent's size is not known.
    holder: Side | None
    # The smaller first, as the holder is named first.
    counts: tuple[int, ...]
    is_known: bool


def initiative_of(game: Game) -> Initiative:
    """From the models that each side had when the Turn began."""
    gone = ["opened-out"] if game.figures.initiative.counts_down else ["opened-out", "opened-down"]
    ours, theirs = (
        max(0, game.size(side) - sum(game.of(side, name) for name in gone)) for side in game.sides
    )
    is_known = game.size(game.sides[1]) > 0
    holder = game.sides[theirs < ours] if is_known and ours != theirs else None
    return Initiative(holder, tuple(sorted((ours, theirs))), is_known)


@dataclass(frozen=True)
class MoraleCheck:
    side: Side
    lost: int
    size: int
    # The casualties at which a check is due.
    threshold: int
    is_due: bool
    # 0, PASSED or FAILED.
    result: int
    dice: int
    # The rules that give the dice, each with its share.
    bonuses: dict[str, int]
    chance: Fraction
    is_last_chance: bool
    # The taps for each result.
    to_pass: str
    to_fail: str
    reminders: list[Source]

    @property
    def is_waiting(self) -> bool:
        return self.is_due and not self.result


def _is_in_effect(game: Game, unit: Unit, source: Source, needs: str) -> bool:
    if any(piece is source.piece and game.of(unit, f"used-{each}") for each, piece in unit.consumables):
        return False
    return needs == "nothing" or not (game.of(unit, "out") or (needs == "standing" and game.of(unit, "down")))


def morale_of(game: Game, side: Side) -> MoraleCheck:
    rules, scenario = game.figures.morale_checks, game.setup.scenario
    live = [(s.name, rule) for unit, s, rule in side.morale_rules if _is_in_effect(game, unit, s, rule.needs)]
    copies, by_name = Counter(name for name, _ in live), dict(live)
    counted = [unit for unit in side.units if side.counts_for_morale(unit)]
    size = len(counted) if side.sheet else game.size(side)
    size += sum(rule.extra_models * min(copies[name], rule.copies) for name, rule in by_name.items())
    lost, threshold = min(sum(game.casualties(side, counted)), size), -(-size // 2)
    can_check = (scenario is None or scenario.has_morale) and not is_beaten(game, side)
    is_forced = rules.shaken == "until passed" and bool(game.of(side, "opened-shaken"))
    is_last_chance = is_forced if rules.shaken == "until passed" else game.of(side, "failures") > 0
    bonuses = {name: rule.dice for name, rule in by_name.items() if rule.dice}
    for other in game.sides:
        for unit, source, rule in other.morale_rules if other is not side else ():
            if (
                rule.enemy_dice
                and rule.enemies.matches(side.factions)
                and _is_in_effect(game, unit, source, rule.needs)
            ):
                bonuses[f"the enemy’s {source.name}"] = rule.enemy_dice
    key, word = side.key, rules.word.casefold()
    reminders = {
        source.name: source
        for unit in side.units
        for source in unit.fighter.every_source
        if word in source.text.casefold() and not source.holder.morale
    }
    return MoraleCheck(
        side=side,
        lost=lost,
        size=size,
        threshold=threshold,
        is_due=can_check and (is_forced or 0 < threshold <= lost),
        result=game.of(side, "morale"),
        dice=sum(bonuses.values()),
        bonuses=bonuses,
        chance=chance_of(game.figures.tables.success, sum(bonuses.values())),
        is_last_chance=is_last_chance,
        to_pass=f"{key}.morale:{PASSED}" + f" {key}.shaken:0" * is_forced,
        to_fail=f"{key}.morale:{FAILED} {key}.failures:{game.of(side, 'failures') + 1} "
        f"{key}.{'fled' if is_last_chance else 'shaken'}:1",
        reminders=list(reminders.values()),
    )


def skipped_checks(game: Game) -> list[Side]:
    """Who still had a Morale Check to take, if the last tap ended a Turn."""
    if not (game.history and "turn" in game.history[-1]):
        return []
    before = copy(game)
    before.values = game.values | game.history[-1]
    return [side for side in game.sides if morale_of(before, side).is_waiting]


def deed_points(game: Game, side: Side) -> int:
    scenario = game.setup.scenario
    doers = [game.values[f"deed-{number}"] for number in range(len(game.deeds))]
    done = sum(1 for doer in doers if doer and (doer != BY_OPPONENT) == (side.key == US))
    return done * scenario.deed_points if scenario else 0


def final_points(game: Game, side: Side) -> int:
    return game.of(side, "points") + deed_points(game, side)


def is_beaten(game: Game, side: Side) -> bool:
    models = [unit for unit in side.units if unit.is_model]
    return bool(game.of(side, "fled")) or 0 < game.size(side) <= game.casualties(side, models)[1]


def likely_outcome(game: Game) -> Outcome:
    """A scenario may have other ways to win, so the player has the last word."""
    ours, theirs = ((not is_beaten(game, side), final_points(game, side)) for side in game.sides)
    return "won" if ours > theirs else "lost" if ours < theirs else "drawn"
