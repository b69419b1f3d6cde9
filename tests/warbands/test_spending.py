"""What "Spend the rest" suggests first."""

from tests.helpers import model, roster, sheet_of
from warbands.builder.spending import spend_panel
from warbands.suitability import suitability


def suggested(entry, *kit):
    [buyer] = spend_panel(sheet_of(roster(model(entry, *kit))))["buyers"]
    return [row.item for row in buyer.suggestions]


def score(entry, item, *kit, **fields):
    sheet = sheet_of(roster(model(entry, *kit), **fields))
    [offer, *_] = sheet.catalogue.offers_by_item[sheet.catalogue.edition.items[item].key]
    return suitability(sheet.models[0].loadout, offer)


def test_an_unarmed_model_is_offered_its_usual_weapon_first():
    items = suggested("Sniper Priest")
    assert items[0] == "Sniper Rifle"
    assert not [item for item in items if "Flamethrower" in item]


def test_an_armed_model_is_offered_the_armour_that_it_lacks_and_no_other_gun():
    items = suggested("Sniper Priest", "Sniper Rifle", "Trench Knife")
    assert items[0] == "Standard Armour"
    assert not {"Heavy Flamethrower", "Machine Gun", "Pistol"}.intersection(items)


def test_a_weapon_suits_the_better_characteristic():
    assert score("Sniper Priest", "Shotgun") > score("Sniper Priest", "Polearm")
    assert score("Shock Trooper", "Polearm") > score("Shock Trooper", "Bolt-Action Rifle")


def test_a_weapon_that_always_hits_wastes_a_good_shot():
    assert score("Sniper Priest", "Flamethrower") < score("Sniper Priest", "Grenade Launcher")


def test_ammunition_needs_a_weapon_that_can_use_it():
    assert score("Azeb", "Alchemical Ammunition", "Jezzail", faction="Iron Sultanate") > 0
    assert score("Azeb", "Alchemical Ammunition", "Sword/Axe", faction="Iron Sultanate") < 0
