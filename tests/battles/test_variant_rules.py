"""The odds for The Great Hunger and the Red Brigade. Expected rolls follow New Recruit's catalogue."""

import pytest

from tests.battles.attacks import aim, fighter
from tests.helpers import model


def hunger(entry, *kit):
    return fighter(model(entry, *kit), "Cult of the Black Grail", variant="The Great Hunger")


def yeoman(*kit):
    return fighter(model("Yeoman", *kit))


@pytest.mark.parametrize(("circumstances", "count"), [((), 2), (("Charge",), 3)])
def test_a_gula_attacks_once_more_after_a_charge(circumstances, count):
    found = aim(hunger("Gregori Gula"), "Gnashing and Tearing", yeoman(), *circumstances)
    assert (found.count, found.first_attack.dice, found.first_attack.injury.dice) == (count, 2, 1)


def test_rotten_cutters_give_an_unarmed_attack_cleave():
    assert aim(hunger("Ravenous", "Rotten Cutters"), "Gluttonous Horde", yeoman()).count == 2


def test_vomitus_needs_no_ranged_characteristic():
    found = aim(hunger("Gregori Gula", "Vomitus"), "Vomitus", yeoman()).first_attack
    assert (found.dice, found.injury.modifier) == (None, 1)


@pytest.mark.parametrize(
    ("target", "injury"), [(["Gregori Gula"], -2), (["Ravenous"], -1), (["Ravenous", "Hellfly Host"], 0)]
)
def test_the_undead_are_harder_to_injure_unless_they_have_grown_wings(target, injury):
    assert aim(yeoman("Pistol"), "Pistol", hunger(*target), kind="Ranged").first_attack.injury.dice == injury


def test_an_attack_dog_bites_with_one_more_die():
    dog = fighter(model("Attack Dog"), variant="The Red Brigade")
    assert aim(dog, "Bite", yeoman()).first_attack.dice == 1
