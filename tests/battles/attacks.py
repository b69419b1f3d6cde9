"""One model's attack on another, for tests."""

from tests.helpers import CURRENT, roster, sheet_of
from warbands.combat.attacks import Engagement, Situation
from warbands.combat.fighters import fighter_of


def fighter(line, faction="New Antioch", ruleset=CURRENT, **fields):
    return fighter_of(sheet_of(roster(line, faction=faction, ruleset=ruleset, **fields)).models[0].loadout)


def aim(attacker, weapon, target, *circumstances, kind=None, **situation):
    found = next(each for each in attacker.weapons if each.name == weapon and kind in (None, each.kind.name))
    return Engagement(attacker, found, target, Situation(frozenset(circumstances), **situation))
