"""WyrdWars' magic items, pages 38 to 41. A layer sells them here, so that a roster can hold them."""

import pytest

from armoury.packs.read import read_files
from armoury.registry import PackRegistry
from tests.helpers import PACKS, REGISTRY, model, roster, sheet_of

RULESET = "wyrdwars-2.2.1"
EDITION = REGISTRY.edition(RULESET)
CHART = EDITION.roll_tables["Magic Item Chart"]
# The rolls of each type's items. The rest are Special Equipment.
TYPES = {
    "Club / Hammer / Mace": (11, 12),
    "Sword": (13, 14, 15, 16, 21, 22, 23, 51),
    "Great Club / Hammer / Mace": (24,),
    "Great Axe": (25, 26),
    "Great Sword": (31,),
    "Shield": (32, 33, 34, 35, 55),
    "Long Bow": (36,),
    "Bow": (41,),
    "Light Armour": (46,),
    "Morning Star": (62,),
    "Flail": (64,),
}
# The keywords that an item has beyond its type's, and those of its type that it lacks.
CHANGES = {
    15: ({"Strength +1"}, set()),
    21: ({"Armour Piercing (2)"}, set()),
    24: ({"Poisonous"}, set()),
    26: ({"Strength +4"}, {"Strength +2"}),
    32: ({"Armour Save 5+"}, {"Armour Save 6+"}),
    35: ({"Scaly Skin (6+)"}, {"Armour Save 6+"}),
    41: ({"Poisonous"}, set()),
    51: ({"Flaming"}, set()),
    62: ({"Concussive (2)"}, set()),
}
PROFILE = '{ m = "4", ws = "2", bs = "2", s = "2", t = "2", w = "2", i = "2", a = "1", ld = "6" }'
ENTRIES = {
    "Captain": 'keywords = ["Hero", "Shooting skills"]',
    "Mage": 'keywords = ["Hero", "Wizard"]',
    "Soldier": 'keywords = ["Henchman"]',
    "Swordsman": 'keywords = ["Hero"], constraints = [{ takes_only = "Sword" }]',
}


def item_at(roll):
    return EDITION.items[CHART.row_for(roll).name]


@pytest.fixture(scope="module")
def sheet():
    lines = ", ".join(f'{{ item = "{row.name}", cost = {{ gold = 0 }} }}' for row in CHART.rows)
    entries = ", ".join(
        f'{{ name = "{name}", cost = {{ gold = 1 }}, profile = {PROFILE}, {more} }}'
        for name, more in ENTRIES.items()
    )
    text = f"""
        faction = "Finders"
        summary = "For tests."
        armoury = [{lines}]
        entries = [{entries}]
        pack = {{ key = "finders", name = "Finders", summary = "For tests.", extends = "{RULESET}" }}
    """
    ruleset = next(pack for pack in PACKS if pack.header.key == RULESET)
    registry = PackRegistry.of([ruleset, read_files({"pack.toml": text})])
    return lambda *names: sheet_of(
        roster(model(*names), faction="Finders", ruleset=RULESET, layers=["finders"]), registry
    )


def test_the_chart_has_every_magic_item_and_no_list_sells_one():
    tagged = {item.name for item in EDITION.items.values() if "Magic Item" in item.tags}
    assert tagged == {row.name for row in CHART.rows}
    assert tagged.isdisjoint(EDITION.first_lines)


def test_each_has_the_properties_of_its_type():
    types = {roll: EDITION.items[name] for name, rolls in TYPES.items() for roll in rolls}
    for roll, plain in types.items():
        item = item_at(roll)
        own, usual = set(item.keywords), set(plain.keywords)
        assert (item.category, item.hands) == (plain.category, plain.hands), roll
        assert item.range == ('36"' if roll == 36 else plain.range), roll
        assert (own - usual, usual - own) == CHANGES.get(roll, (set(), set())), roll
        assert set(item.tags) == {"Magic Item", plain.name, *plain.tags}, roll
    assert {item_at(roll).category for roll in CHART.rolls if roll not in types} == {"special"}


def test_who_may_carry_each(sheet):
    def barred(entry):
        return {roll for roll in CHART.rolls if not sheet(entry, item_at(roll).name).legal}

    special = {roll for roll in CHART.rolls if item_at(roll).category == "special"}
    assert barred("Captain") == {11, 12, 42, 43, 44, 54}
    assert barred("Mage") == {51}
    assert barred("Soldier") == {11, 12, *special}
    assert barred("Swordsman") == set(CHART.rolls) - set(TYPES["Sword"])


def test_a_magic_shield_is_the_warriors_one_shield(sheet):
    assert not sheet("Captain", "Dragonshield", "Shield").legal


@pytest.mark.parametrize(
    ("name", "keyword"),
    [
        ("Shrieking Blade", "Fear"),
        ("Sword of Command", "Leader"),
        ("Crown of Command", "Leader"),
        ("Book of Grudges", "Hatred"),
    ],
)
def test_the_bearer_gains_a_rule(sheet, name, keyword):
    assert keyword in sheet("Captain", name).models[0].loadout.keywords


def test_the_profile_has_the_bonuses(sheet):
    profile = sheet("Captain", "Crown of Command", "Crimson Amulet").models[0].loadout.profile
    assert (profile["ld"], profile["i"]) == ("7", "3")
