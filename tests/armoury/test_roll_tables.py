"""Roll tables in a pack, and every table that Firestep ships against its book."""

import re

import pytest

from armoury.packs.read import read_files
from armoury.packs.source import PackError
from armoury.registry import PackRegistry
from tests.helpers import CURRENT, PACKS, REGISTRY

WYRDWARS, GRIMDARK = "wyrdwars-2.2.1", "grimdark-future-3.5.0"
ROLLS = {
    "D6": [1, 2, 3, 4, 5, 6],
    "2D6": list(range(2, 13)),
    "D66": [10 * tens + units for tens in range(1, 7) for units in range(1, 7)],
}
# Each table's dice, and its results from the lowest roll up. "*2" marks a result that covers two rolls.
BOOKS = {
    (WYRDWARS, "Scenarios"): (
        "2D6",
        "Ambush*2, Lost, Breakthrough, The Brawl, Skirmish, Flanking, Extraction, The Map, Artefact Hunt*2",
    ),
    (WYRDWARS, "Random Happenings"): (
        "D66",
        """Rat Swarm*2, Earthquake*2, High Winds*2,
        Lucky Find, Man-Eating Tree, Collapsing Building*2, Flies and Locusts*2,
        Hidden Cache, Sinkhole*2, Mordheim Survivor*2, Silence,
        Dense Fog*2, Forbidden Fruit, Screaming Walls, Suffocating Heat*2,
        The Challenge*2, Flooding*2, Power Surge*2,
        Deep Rumble*2, Chaos Gate*2, Magical Maelstrom*2""",
    ),
    (WYRDWARS, "Magic Item Chart"): (
        "D66",
        """Skull Staff, Skull Wand of Kaloth, Sword of Striking, Sword of Battle, Sword of Might,
        Shrieking Blade, Biting Blade, Sword of Command, Skabskrath, Filth Mace, Black Axe of Krell,
        Battleaxe of the Last Waaagh!, Chaos Tomb Blade, Enchanted Shield, Shield of Ptolos,
        Spelleater Shield, Dragonshield, Dragon Bow, Asp Bow, Ring of Volans, Wand of Jet, Book of Ashur,
        Heart of Woe, Armour of Renald, Grudgebringer Sword, Crown of Command, Van Horstmann’s Speculum,
        Skull of Katam, Golden Shield of Atrazar, Hail of Doom Arrow, Book of Grudges,
        Morning Star of Fracasse, Ruby Chalice, Flail of Skulls, Crimson Amulet, Black Gem of Gnar""",
    ),
    (WYRDWARS, "Miscasts"): (
        "D6",
        "Shattering Pulse, Daemonic Apparition, Memory Lapse, Backlash, Fizzle, Stumbles upon Power Word",
    ),
    (WYRDWARS, "Misfires"): ("D6", "Backfire, Phut, Jammed, Click-click*2, Click-click-Ka-boom!"),
    (GRIMDARK, "Special Objectives"): ("D6", "Mastery, Honor, Casting, Recovery, Rage, Destruction"),
    (GRIMDARK, "Random Events"): (
        "D66",
        """P.O.W., Bring me their Heads, Fragile Guns, Monstrous Spawn, Low Supplies, Combat Fatigue,
        Carnivorous Fauna, Toxic Fumes, Rigged to Blow, Earthquake, Dark Clouds, Finish Them!,
        Psychic Anomaly, The Walking Dead, Crazy Sniper, Old Friend, Escort Mission, Enemy Intel,
        Surprise Attack, Grave Miscalculation, Berserker, No Mercy, Weak Spot, Countdown,
        Hearts & Minds, Moral Victory, Flash Grenades, Suppressing Fire, War Shout, Covered in Blood,
        Ancient Relic, Abandoned Outpost, Alien Cannon, Extortion, Critical Transmission, Time Warp""",
    ),
}
LAYER = f"""
[pack]
key = "weather"
name = "Weather"
summary = "For tests."
extends = "{CURRENT}"

[[roll_tables]]
name = "Weather"
dice = "2D6"
trigger = {{ lowest = 5, highest = 6 }}
rows = [{{ lowest = 12, name = "Fog" }}, {{ lowest = 2, highest = 11, name = "Rain" }}]
"""


def with_layer(text):
    ruleset = next(pack for pack in PACKS if pack.header.key == CURRENT)
    registry = PackRegistry.of([ruleset, read_files({"pack.toml": text}, is_added=True)])
    registry.check()
    return registry.edition(CURRENT, ["weather"])


@pytest.mark.parametrize(("ruleset", "name"), BOOKS)
def test_each_roll_gives_the_result_in_the_book(ruleset, name):
    table, (dice, results) = REGISTRY.edition(ruleset).roll_tables[name], BOOKS[ruleset, name]
    spans = [result.strip().partition("*") for result in results.split(",")]
    assert (table.dice, table.rolls) == (dice, ROLLS[dice])
    assert [table.row_for(roll).name for roll in ROLLS[dice]] == [
        result for result, _, count in spans for _ in range(int(count or 1))
    ]
    assert table.links_to or all(row.text for row in table.rows)


@pytest.mark.parametrize(
    ("ruleset", "name", "faces"), [(WYRDWARS, "Random Happenings", [1]), (GRIMDARK, "Random Events", [5, 6])]
)
def test_the_first_die_that_brings_an_event(ruleset, name, faces):
    trigger = REGISTRY.edition(ruleset).roll_tables[name].trigger
    assert [face for face in ROLLS["D6"] if trigger.covers(face)] == faces


@pytest.mark.parametrize("roll", [0, 17, 20, 67])
def test_a_roll_that_the_dice_cannot_give_has_no_row(roll):
    with pytest.raises(ValueError, match=f"D66 cannot give {roll}"):
        REGISTRY.edition(WYRDWARS).roll_tables["Random Happenings"].row_for(roll)


def test_a_layer_on_any_ruleset_can_add_a_table():
    table = with_layer(LAYER).roll_tables["Weather"]
    assert [(row.label, row.name) for row in table.rows] == [("2–11", "Rain"), ("12", "Fog")]
    assert table.row_for(table.roll_of([6, 6])).name == "Fog"


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        ("highest = 11", "highest = 10", "no row has the roll 11"),
        ("highest = 11", "highest = 12", "'Fog' and 'Rain' both have the roll 12"),
        ("lowest = 2,", "lowest = 1,", "'Rain' has the roll 1, which 2D6 cannot give"),
        ("highest = 11", "highest = 1", "the highest roll, 1, is below the lowest, 2"),
        ("lowest = 12, ", "", "rows[Fog].lowest: Field required"),
        ('"2D6"', '"D66"', "'Rain' has the roll 2, which D66 cannot give"),
        ('"2D6"', '"99D6"', "roll_tables[Weather].dice"),
        ("highest = 6", "highest = 7", "roll_tables[Weather].trigger.highest"),
        ('"2D6"', '"2D6"\nlinks_to = "items"', "'Rain' is not among the items"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(old, new, refusal):
    with pytest.raises(PackError, match=re.escape(refusal)):
        with_layer(LAYER.replace(old, new))
