"""An attack's odds in words and as a bar, with the reasons for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from armoury.odds import OUTCOMES, percent, signed
from warbands.combat.attacks import Engagement
from warbands.combat.fighters import Source, Weapon

_SIDES = {"weapon": "", "attacker": "the attacker’s", "target": "the target’s", "circumstance": ""}


@dataclass(frozen=True)
class Share:
    key: str
    name: str
    percent: str
    # Along a bar of 100.
    start: str
    width: str


@dataclass(frozen=True)
class OddsExplanation:
    weapon: Weapon
    shares: list[Share]
    # Each a label, what it comes to, and what it is made of.
    steps: list[tuple[str, str, str]]
    uncounted: list[tuple[Source, str]]


def _parts(terms: Iterable[tuple[str, int]]) -> list[str]:
    """A keyword such as +1 DICE already says its share."""
    return [name if name[0] in "+-" else f"{name} {signed(number)}" for name, number in terms if number]


def explain_odds(engagement: Engagement) -> OddsExplanation:
    odds = engagement.odds
    shares = [
        Share(key, name, percent(chance), f"{float(100 * (end - chance)):.2f}", f"{float(100 * chance):.2f}")
        for (key, name), chance, end in zip(OUTCOMES.items(), odds, accumulate(odds), strict=True)
    ]
    steps = [_to_hit(engagement), _to_injure(engagement)]
    attack = engagement.first_attack
    if attack.dice is not None:
        names = [each.source.name for each in engagement.clauses if each.clause.on_critical]
        extra = f"{signed(attack.critical_injury.dice - attack.injury.dice)} INJURY DICE"
        steps += [("Critical", extra, ", ".join(dict.fromkeys(names)))] if names else []
    if engagement.count > 1:
        steps.append(("Attacks", str(engagement.count), "all on this target; the bar shows its worst result"))
    steps += [
        (each.source.name, "Down is a Minor Hit", "")
        for each in engagement.clauses
        if each.clause.stands_fast
    ]
    if survives := engagement.survives:
        name = next(each.source.name for each in engagement.clauses if each.clause.survives == survives)
        steps.append(
            (name, "Out of Action is Down", "once" if survives == "once" else "except in a Bloodbath")
        )
    return OddsExplanation(
        engagement.weapon, shares, steps, [(source, _SIDES[side]) for source, side in engagement.uncounted]
    )


def _to_hit(engagement: Engagement) -> tuple[str, str, str]:
    dice, clauses = engagement.first_attack.dice, engagement.clauses
    if dice is None or engagement.characteristic is None:
        return "To hit", "Automatic", next(each.source.name for each in clauses if each.clause.always_hits)
    key, value = engagement.characteristic
    column = next(
        each.name for each in engagement.attacker.edition.ruleset.characteristics if each.key == key
    )
    terms = [(column, value), *((each.source.name, each.number("dice")) for each in clauses)]
    parts = _parts([*terms, ("other", engagement.situation.dice)])
    parts += [f"ignores {name}" for name in engagement.ignored]
    return "To hit", f"{signed(dice)} DICE", ", ".join(parts)


def _to_injure(engagement: Engagement) -> tuple[str, str, str]:
    roll, situation = engagement.first_attack.injury, engagement.situation
    clauses = engagement.without_ignored_armour(
        [each for each in engagement.clauses if not each.clause.on_critical]
    )
    if not roll.kept:
        return "Injury", "No Injury Roll", ""
    dice, kept = roll.dice + situation.marker_dice, roll.kept + situation.is_bloodbath
    total = [
        f"{kept}D6{signed(roll.modifier) * bool(roll.modifier)}",
        *([f"{signed(dice)} INJURY DICE"] if dice else []),
    ]
    terms = [
        (each.source.name, each.number(field)) for each in clauses for field in ("injury_dice", "modifier")
    ]
    parts = _parts([*terms, ("Armour", engagement.armour_left(clauses)), ("spent", situation.marker_dice)])
    is_reduced = engagement.armour_left(clauses) != engagement.target.armour
    parts += [
        each.source.name
        for each in clauses
        if (each.clause.extra_kept) or (is_reduced and (each.clause.pierces or each.clause.ignores_armour))
    ]
    return (
        "Injury",
        ", ".join(total),
        ", ".join(dict.fromkeys(parts + ["Bloodbath"] * situation.is_bloodbath)),
    )
