"""A whole Force's odds against one target, for comparing it with another."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from armoury.odds import OUT
from warbands.combat.attacks import Engagement, Situation
from warbands.combat.fighters import Fighter, fighter_of, figures_of
from warbands.rules import Sheet

# The most weapon profiles that are worked out for one Force. Models with the same loadout count once.
MOST_WEAPONS = 200


@dataclass(frozen=True)
class Firepower:
    """Of one kind of attack, if each model attacks a target of its own with its best weapon."""

    attackers: int
    # The average number of targets that are taken Out of Action.
    casualties: Fraction
    leaves_out_a_rule: bool

    @property
    def figure(self) -> float:
        """The casualties as they are shown."""
        return float(round(self.casualties, 1))


def firepower_of(sheet: Sheet, target: Fighter) -> dict[str, Firepower] | None:
    """By the name of each kind of attack. It is None for a Force with more than `MOST_WEAPONS`."""
    loadouts = Counter(model.loadout for model in sheet.force)
    fighters = {fighter_of(loadout): count for loadout, count in loadouts.items()}
    if sum(len(fighter.weapons) for fighter in fighters) > MOST_WEAPONS:
        return None
    kinds = figures_of(sheet.catalogue.edition).attacks
    return {kind.name: _firepower(fighters, kind.name, target) for kind in kinds}


def _firepower(fighters: dict[Fighter, int], kind: str, target: Fighter) -> Firepower:
    attacks = {best: count for each, count in fighters.items() if (best := _best_attack(each, kind, target))}
    return Firepower(
        attackers=sum(attacks.values()),
        casualties=sum((attack.odds[OUT] * count for attack, count in attacks.items()), Fraction()),
        leaves_out_a_rule=any(attack.uncounted for attack in attacks),
    )


def _best_attack(fighter: Fighter, kind: str, target: Fighter) -> Engagement | None:
    weapons = [weapon for weapon in fighter.weapons if weapon.kind.name == kind]
    attacks = [Engagement(fighter, weapon, target, Situation()) for weapon in weapons]
    return max((each for each in attacks if each.can_attack), key=lambda each: each.odds[OUT], default=None)
