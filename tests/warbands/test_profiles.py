"""Final profiles include what kit, upgrades and the list's rules do."""

import pytest

from tests.helpers import model, roster, sheet_of

GRAIL, COURT, SULTANATE = "Cult of the Black Grail", "The Court", "Iron Sultanate"


def loadout(entry, *kit, **fields):
    return sheet_of(roster(model(entry, *kit), **fields)).models[0].loadout


@pytest.mark.parametrize(
    ("faction", "entry", "kit", "expected"),
    [
        ("New Antioch", "Lieutenant", ["Standard Armour", "Trench Shield"], {"armour": "-2"}),
        ("New Antioch", "Lieutenant", ["Machine Armour"], {"armour": "-3", "base": "40mm"}),
        ("New Antioch", "Mechanized Heavy Infantry", [], {"armour": "-2"}),
        ("New Antioch", "Mechanized Heavy Infantry", ["Machine Armour"], {"armour": "-3", "base": "40mm"}),
        ("New Antioch", "Combat Engineer", ["Trench Shield"], {"armour": "-3"}),
        ("New Antioch", "Lieutenant", ["Machine Armour", "Trench Shield"], {"armour": "-3"}),
        ("New Antioch", "Mamluk Faris", ["Loadout (Polearm and Trench Shield)"], {"armour": "-3"}),
        ("Trench Pilgrims", "Trench Pilgrim", ["Zealot Strength"], {"base": "32mm"}),
        ("Heretic Legions", "Heretic Trooper", ["Legionnaire (Ranged)"], {"ranged": "+1", "melee": "+0"}),
        (GRAIL, "Plague Knight", ["Knight Companion of the Fly (Melee)"], {"melee": "+3"}),
        ("Fida'i of Alamut", "Master Assassin", ["Thunderbolt of Alamut"], {"movement": '8"/Infantry'}),
        (
            "House of Wisdom",
            "Takwin Homunculus",
            ["Massive Size", "Inhuman Strength"],
            {"base": "50mm", "melee": "+1"},
        ),
        ("House of Wisdom", "Takwin Homunculus", ["Wings"], {"movement": '8"/Flying'}),
    ],
    ids=str,
)
def test_characteristics(faction, entry, kit, expected):
    profile = loadout(entry, *kit, faction=faction).profile
    assert {key: profile[key] for key in expected} == expected


def test_equipment_passes_on_its_keywords_and_weapons_do_not():
    keywords = loadout("Yeoman", "Gas Mask", "Troop Flag", "Sword/Axe", "Standard Armour").keywords
    assert keywords == ("NEW ANTIOCH", "NEGATE GAS", "LEADER")


def test_body_of_gold_takes_tough_away():
    keywords = loadout("Praetor", "Body of Gold", faction=COURT, options=["Sin: Greed"]).keywords
    assert "GOLEM" in keywords
    assert "TOUGH" not in keywords


def test_the_saint_has_the_aura_of_the_sin():
    abilities = loadout("Desecrated Saint", faction=COURT, options=["Sin: Sloth"]).abilities
    assert [rule.name for rule in abilities if "Aura" in rule.name] == ["Aura of Sloth"]


def test_a_muzzle_ends_hateful():
    names = [
        [rule.name for rule in loadout("Yoke Fiend", *kit, faction=COURT).abilities]
        for kit in ([], ["Restraining Muzzle"])
    ]
    assert ["Hateful" in found for found in names] == [True, False]


def test_a_fireteam_gains_its_keyword_and_ability():
    sheet = sheet_of(roster(model("Lieutenant"), model("Yeoman", count=2, fireteam=1)))
    alone, paired = sheet.models[0].loadout, sheet.models[1].loadout
    assert sheet.legal
    assert ("FIRETEAM" in alone.keywords, "FIRETEAM" in paired.keywords) == (False, True)
    assert "Concentrated Attack" in [rule.name for rule in paired.abilities]


def test_a_list_changes_its_weapons():
    assert loadout("Yeoman", "Frag Grenades", variant="Stosstruppen").pieces[0].range == '12"'
    keywords = loadout("Heretic Trooper", "Grenade Launcher", faction="Knights of Avarice").pieces[0].keywords
    assert ("GAS" in keywords, "SHRAPNEL" in keywords) == (True, False)


def test_a_list_does_not_change_its_mercenaries():
    gained = "IGNORE DEFENDED OBSTACLE"
    assert [gained in loadout(entry, variant="Alba").keywords for entry in ("Yeoman", "Observer")] == [
        True,
        False,
    ]


def test_an_anchorite_gun_takes_the_place_of_the_wheel():
    pieces = loadout("Anchorite Shrine", "Autocannon", faction="Saint Methodius").pieces
    assert [(piece.name, piece.offer.hands) for piece in pieces] == [
        ("Bonebreaker Mace", 1),
        ("Autocannon", 1),
    ]
