"""The text that other builders put on the clipboard."""

import pytest

from tests.importers.texts import read


@pytest.mark.parametrize("name", ["Death, the Patient", "Bob with the Gun", "Shovel", "Leader"])
def test_a_builder_puts_any_name_before_the_entry(name):
    fields = read(f"Rating: 30 Ducats | 0 Glory\n## Troops ##\n{name} - Heretic Trooper")[0]
    assert fields["models"] == [{"entry": "Heretic Trooper", "name": name}]


def test_new_recruits_text():
    fields, sheet, notes = read(
        """Iron Sultanate - Wall Watch - [177 Ducats, 4 Glory Points]

# ++ Warband ++ [177 Ducats, 4 Glory Points]
## Configuration
Campaign Rules: Disabled

## Elite [81 Ducats]
Yüzbaşı Captain [81 Ducats]: Jezzail [7 Ducats], Sword/Axe [4 Ducats]

## Troop [96 Ducats]
Azebs [96 Ducats]:
• 3x Azeb: Jezzail [7 Ducats]

## Mercenary [4 Glory Points]
Mamluk Faris [4 Glory Points]: Polearm, Trench Shield
"""
    )
    assert (fields["name"], sheet.cost, sheet.model_count) == ("Wall Watch", {"ducats": 177, "glory": 4}, 5)
    assert [code for code, _ in notes] == ["inferred"]


def test_trench_companions_text_brings_the_campaign():
    fields, sheet, _ = read(
        """## Grey Company ##
\x20
Faction: New Antioch
Rating: 156 Ducats | 0 Glory
Patron: Temporal Lord
## Elites ##
Anselm - Lieutenant
• Cost: 76 Ducats | 0 Glory
• Equipment: Pistol
• Skills: Parry
• Injuries: Leg Wound
Yeoman
• Cost: 45 Ducats | 0 Glory
Upgrades & Choices:
Trench Mole
• Battlekit: Bolt-Action Rifle
## Troops ##
Yeoman - 35 D | 0 G
Battlekit: Bolt-Action Rifle
## Reserves ##
Shock Trooper
## Dead ##
Old Tom - Yeoman
## Locations ##
Trench Merchant
## Stash ##
Stashed Ducats: 12
Unspent Glory: 2
Shotgun, Gas Mask
## Fireteams ##
First Fireteam
• Anselm
• Shock Trooper
---
View online:
https://example.org/warband/1
"""
    )
    anselm, promoted, _, benched = fields["models"]
    assert (anselm["skills"], anselm["injuries"], anselm["scars"], anselm["xp"]) == (
        ["Parry"],
        ["Leg Wound"],
        1,
        2,
    )
    assert (promoted["promoted"], benched["benched"], benched["fireteam"], anselm["fireteam"]) == (
        True,
        True,
        1,
        1,
    )
    campaign = fields["campaign"]
    assert (campaign["patron"], campaign["strongbox"]) == ("Temporal Lord", {"ducats": 12, "glory": 2})
    assert (campaign["discoveries"], campaign["fallen"][0]["name"]) == (["Trench Merchant: Trade"], "Old Tom")
    assert (fields["arsenal"], sheet.cost["ducats"], sheet.legal) == (["Shotgun", "Gas Mask"], 156, True)


@pytest.mark.parametrize(
    ("faction", "entry", "ducats", "lines"),
    [
        (
            "Iron Sultanate",
            "Yüzbaşı Captain",
            84,
            "• Upgrades & Choices: Janisary Veteran\n• Equipment: Sword / Axe",
        ),
        (
            "Black Grail",
            "Plague Knight",
            80,
            "• Upgrades & Choices: Knight Companion of the Fly\n• Equipment: Standard Armour",
        ),
    ],
)
def test_trench_companions_own_names_for_upgrades(faction, entry, ducats, lines):
    fields, sheet, _ = read(f"## Band ##\nFaction: {faction}\n## Elites ##\n{entry}\n{lines}")
    assert (sheet.legal, sheet.cost["ducats"], "notes" in fields["models"][0]) == (True, ducats, False)


def test_the_choice_below_a_location_is_its_choice():
    text = "Faction: New Antioch\n## Elites ##\nLieutenant\n## Locations ##\nTrench Merchant\n• Report"
    assert read(text)[0]["campaign"]["discoveries"] == ["Trench Merchant: Report"]
