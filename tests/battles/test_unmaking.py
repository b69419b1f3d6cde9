"""The April 2026 Scripture Guardian's weapon (Dispatch, p. 14)."""

from tests.battles.attacks import aim, fighter
from tests.helpers import model


def test_a_critical_ignores_armour_and_adds_only_the_usual_injury_die():
    guardian = fighter(model("Scripture Guardian"), layers=["april-2026"])
    target = fighter(model("Yeoman", "Standard Armour"), layers=["april-2026"])
    attack = aim(guardian, "Vengeful Scripture", target).first_attack
    assert (attack.injury.dice, attack.injury.modifier) == (0, -1)
    assert (attack.critical_injury.dice, attack.critical_injury.modifier) == (1, 0)
