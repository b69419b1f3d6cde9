"""WyrdWars 2.2.1: the book's figures, and each rule at its cap and one over."""

import pytest

from armoury.packs.read import read_pack
from armoury.registry import PackRegistry
from tests.helpers import PACKS, messages_of, model, roster, sheet_of
from warbands.builder.picker import all_offers
from warbands.rules import evaluate
from warbands.starting import starter_warband

RULESET = "wyrdwars-2.2.1"
CLUB, TALENT = "Club / Hammer / Mace", "The Lad’s Got Talent!"

# Pages 12 to 15. A missile weapon has its price, range and Strength.
CLOSE_COMBAT = {
    CLUB: 5,
    "Axe": 5,
    "Sword": 5,
    "Great Club / Hammer / Mace": 10,
    "Great Axe": 10,
    "Great Sword": 10,
    "Spear": 5,
    "Halberd": 10,
    "Morning Star": 10,
    "Flail": 10,
    "Combat Whip": 5,
    "Fighting Claw": 5,
}
MISSILE = {
    "Sling": (5, '18"', 2),
    "Short Bow": (5, '18"', 3),
    "Bow": (5, '24"', 3),
    "Long Bow": (10, '30"', 3),
    "Light Crossbow": (10, '24"', 3),
    "Crossbow": (20, '30"', 4),
    "Crossbow Pistol": (10, '6"', 3),
    "Throwing Knives / Stars": (5, '6"', 2),
    "Throwing Axes": (10, '6"', 4),
    "Javelins": (5, '12"', 3),
    "Bolas": (5, '12"', 3),
    "Blowpipe": (5, '12"', 3),
    "Pistol": (10, '6"', 4),
    "Handgun": (20, '24"', 4),
    "Blunderbuss": (15, "Flame Template", 3),
    "Duelling Pistol": (15, '6"', 4),
}
ARMOUR = {"Light Armour": 10, "Heavy Armour": 20, "Shield": 5, "Nets": 5}
FOR_HENCHMEN = {
    "Rope & Hook": 5,
    "Lantern": 5,
    "Sling Bullets": 5,
    "Hunting Arrows": 10,
    "Serrated Bolts": 10,
    "Mercurial Rounds": 10,
    "Aiming Scope": 10,
    "Poison Vial": 5,
    "Tears of Shallaya": 5,
}
FOR_HEROES = {
    "Lucky Charm": 10,
    "Healing Herbs": 5,
    "Crimson Shade": 5,
    "Madcap Mushrooms": 5,
    "Mandrake Root": 5,
}
FOR_WIZARDS = {"Power Scroll": 5, "Spellbook": 10}
FOR_PRIESTS = {"Holy Tome": 10, "Holy Relic": 10}
SPECIAL = FOR_HENCHMEN | FOR_HEROES | FOR_WIZARDS | FOR_PRIESTS

# Pages 17 to 19.
SKILLS = {
    "Combat": "Swashbuckler, Buccaneer, Dodge: Close, Strike to Injure, Swordmaster, Sentry, Swiftstrider, "
    "Sixth Sense, Weapons Training: Close",
    "Shooting": "Eagle Eyes, Crack Shot, Skirmisher, Aim to Injure, Rapid Reload, Pistolier, Quick Shot, "
    "Blackpowder Expert, Weapons Training: Ranged",
    "Academic": "Apothecary, Animal Trainer, Quartermaster, Battle Tongue, Acolyte, Streetwise, Quick Mind",
    "Strength": "Killing Blow, Crushing Blow, Indomitable, Sturdy, Stout, Impale, Backswing, Whirling Death, "
    "Strongman",
    "Speed": "Dodge: Ranged, Wall Runner, Sprint, Stealth, Quick Hands, Lightning Reflexes, Rooftop Fighter, "
    "Quicksilver, Alley Cat",
}

# Page 42.
STEPS = (2, 4, 6, 8, 11, 14, 17, 20, 24, 28, 32, 36, 41, 46, 51, 57, 63, 69, 76, 83, 90)
COLUMNS = ("WS", "BS", "S", "T", "W", "I", "A", "Ld")
MAXIMUMS = {
    "Human": (8, 8, 4, 4, 3, 8, 2, 9),
    "Halfling": (7, 9, 3, 2, 3, 9, 2, 8),
    "Dwarf": (10, 8, 4, 4, 3, 6, 2, 10),
    "Elf": (10, 10, 4, 3, 3, 10, 2, 10),
    "Skaven": (8, 8, 4, 4, 3, 9, 2, 7),
    "Ungor": (7, 7, 4, 3, 3, 8, 2, 7),
    "Gor": (9, 6, 4, 4, 3, 8, 2, 7),
    "Daemon": (10, 8, 5, 4, 3, 9, 2, 10),
    "Vampire": (10, 8, 5, 4, 3, 10, 2, 10),
    "Skeleton": (10, 7, 4, 4, 3, 6, 2, 8),
    "Ghoul": (7, 7, 4, 4, 3, 8, 2, 7),
    "Orc": (8, 7, 4, 4, 3, 7, 2, 9),
    "Goblin": (7, 8, 3, 2, 3, 8, 2, 7),
    "Dryad": (10, 7, 4, 4, 3, 9, 2, 10),
    "Hobgoblin": (7, 8, 4, 2, 3, 8, 2, 7),
    "Skink": (7, 8, 3, 2, 3, 9, 2, 7),
    "Saurus": (9, 7, 4, 4, 3, 6, 2, 10),
    "Ogre": (8, 7, 6, 5, 3, 7, 2, 9),
}

LAYER = f"""
faction = "Testers"
summary = "A list as a player would add it."
[pack]
key = "testers"
name = "Testers"
summary = "For tests."
extends = "{RULESET}"
"""
PROFILE = '{ m = "4", ws = "2", bs = "2", s = "2", t = "2", w = "2", i = "2", a = "1", ld = "6" }'


def entry(name, *keywords, cost=10, takes=None, more=""):
    lines = [f"name = {name!r}", f"cost = {{ gold = {cost} }}", f"keywords = {list(keywords)}", more]
    if takes:
        lines.append(f"constraints = [{{ takes_only = {[*takes, 'Special Equipment', 'Trained']} }}]")
    return "\n".join(["[[entries]]", f"profile = {PROFILE}", *lines, ""])


EVERY_LIST = [f"{name} skills" for name in SKILLS]
ENTRIES = [
    entry("Captain", "Hero", "Human", *EVERY_LIST),
    entry("Veteran", "Hero", "Human", more="xp = 8"),
    entry("Archer", "Hero", *EVERY_LIST, takes=["Sword", "Bow", "Pistol"]),
    entry("Page", "Hero", takes=["Short Bow", "Duelling Pistol"]),
    entry("Mage", "Hero", "Wizard"),
    entry("Cleric", "Hero", "Priest"),
    entry("Soldier", "Henchman", "Human"),
    entry("Marksman", "Henchman", "Human", more="max = 2"),
    entry("Hound", "Henchman", "Animal"),
    entry("Prince", "Hero", cost=495),
    entry("Urchin", "Henchman", cost=1),
    *(entry(f"{race} Hero", "Hero", race) for race in MAXIMUMS),
    *(entry(f"{name} Pupil", "Hero", f"{name} skills") for name in SKILLS),
]


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    folder = tmp_path_factory.mktemp("testers")
    (folder / "pack.toml").write_text(LAYER + "".join(ENTRIES), encoding="utf-8")
    return PackRegistry.of([*(pack for pack in PACKS if pack.header.key == RULESET), read_pack(folder)])


@pytest.fixture
def sheet(registry):
    def of(*models):
        return sheet_of(roster(*models, faction="Testers", ruleset=RULESET, layers=["testers"]), registry)

    return of


@pytest.fixture
def codes(sheet):
    return lambda *models: [problem.code for problem in sheet(*models).problems]


def test_the_pack_is_sound(registry):
    registry.check()


def test_every_list_pays_the_prices_of_the_book(registry):
    prices = CLOSE_COMBAT | {name: row[0] for name, row in MISSILE.items()} | ARMOUR | SPECIAL
    for found in registry.edition(RULESET, ["testers"]).lists.values():
        assert {line.item: line.cost["gold"] for line in found.armoury} == prices
        assert {line.cost["gold"] for line in found.upgrades} == {0}


def test_ranges_strengths_and_saves(registry):
    items = registry.edition(RULESET).items
    assert {items[name].range for name in CLOSE_COMBAT} == {"Melee"}
    for name, (_, reach, strength) in MISSILE.items():
        assert (items[name].range, items[name].keywords[0]) == (reach, f"Strength {strength}")
    saves = [items[name].keywords[0] for name in ("Light Armour", "Heavy Armour", "Shield")]
    assert saves == ["Armour Save 6+", "Armour Save 5+", "Armour Save 6+"]


def test_the_example_is_legal_and_cites_no_page(registry):
    catalogue = registry.catalogue(RULESET, [], "canal-dredgers")
    starter = evaluate(catalogue, starter_warband(catalogue, catalogue.budget))
    assert (messages_of(starter), starter.notes, starter.cost) == ([], [], {"gold": 500})
    sources = {catalogue.edition.source(table) for table in (catalogue.list, *catalogue.list.entries)}
    assert sources == {"Firestep’s own example"}


def test_500_gold(codes):
    assert codes(model("Prince", "Sword")) == []
    assert codes(model("Prince", "Sword"), model("Urchin")) == ["over-budget"]


def test_15_warriors(sheet):
    assert sheet(model("Captain"), model("Soldier", count=13), model("Hound")).legal
    over = sheet(model("Captain"), model("Soldier", count=14), model("Hound"))
    assert messages_of(over) == ["The warband has 16 × warrior, and may have 15 (Warband Specifications)"]


def test_6_heroes(codes):
    assert codes(model("Captain", count=6)) == []
    assert codes(model("Captain", count=7)) == ["too-many"]


@pytest.mark.parametrize(
    ("who", "kit", "expected"),
    [
        ("Soldier", [*CLOSE_COMBAT, *MISSILE, "Sword", "Pistol", "Shield"], []),
        ("Soldier", ["Heavy Armour", "Shield"], []),
        ("Soldier", ["Light Armour", "Nets"], []),
        ("Soldier", ["Light Armour", "Heavy Armour"], ["too-many"]),
        ("Soldier", ["Light Armour", "Light Armour"], ["too-many"]),
        ("Soldier", ["Shield", "Nets"], ["too-many"]),
        ("Soldier", ["Shield", "Shield"], ["too-many"]),
        ("Soldier", ["Nets", "Nets"], ["too-many"]),
        ("Captain", [*FOR_HENCHMEN, *FOR_HEROES], []),
        ("Captain", ["Lantern", "Lantern"], ["duplicate"]),
        ("Archer", ["Sword", "Bow", "Short Bow", "Pistol", "Duelling Pistol", "Lantern"], []),
        ("Archer", ["Long Bow"], ["forbidden"]),
        ("Archer", ["Crossbow Pistol"], ["forbidden"]),
        ("Archer", ["Light Armour"], ["forbidden"]),
        ("Page", ["Short Bow", "Duelling Pistol"], []),
        ("Page", ["Bow"], ["forbidden"]),
        ("Page", ["Pistol"], ["forbidden"]),
    ],
)
def test_arming_warriors(codes, who, kit, expected):
    assert codes(model(who, *kit)) == expected


@pytest.mark.parametrize(
    ("who", "allowed"),
    [
        ("Hound", {}),
        ("Soldier", FOR_HENCHMEN),
        ("Captain", FOR_HENCHMEN | FOR_HEROES),
        ("Mage", FOR_HENCHMEN | FOR_HEROES | FOR_WIZARDS),
        ("Cleric", FOR_HENCHMEN | FOR_HEROES | FOR_PRIESTS),
    ],
)
def test_who_may_have_special_equipment(sheet, who, allowed):
    assert {name for name in SPECIAL if sheet(model(who, name)).legal} == set(allowed)


@pytest.mark.parametrize("armour", ARMOUR)
def test_a_wizard_in_armour_gets_a_note(sheet, armour):
    mage = sheet(model("Mage", armour))
    assert (mage.legal, len(mage.notes)) == (True, 1)
    assert sheet(model("Cleric", armour)).notes == []


@pytest.mark.parametrize(
    ("skill", "opened"), [("Weapons Training: Close", CLOSE_COMBAT), ("Weapons Training: Ranged", MISSILE)]
)
def test_weapons_training_opens_its_own_kind_only(sheet, skill, opened):
    kit = [*CLOSE_COMBAT, *MISSILE, *ARMOUR]
    allowed = {name for name in kit if sheet(model("Archer", name, xp=2, skills=[skill])).legal}
    assert allowed == {*opened, "Sword", "Bow", "Short Bow", "Pistol", "Duelling Pistol"}


@pytest.mark.parametrize("name", SKILLS)
def test_a_skill_list_opens_its_own_skills(registry, sheet, name):
    every = [item.name for item in registry.edition(RULESET).items.values() if item.category == "skill"]
    allowed = [skill for skill in every if sheet(model(f"{name} Pupil", xp=2, skills=[skill])).legal]
    assert allowed == SKILLS[name].split(", ")


def test_a_skill_is_taken_once_and_a_spell_again(codes):
    assert codes(model("Captain", xp=4, skills=["Sprint", "Sturdy"])) == []
    assert codes(model("Captain", xp=4, skills=["Sprint", "Sprint"])) == ["duplicate"]
    for caster in ("Mage", "Cleric"):
        assert codes(model(caster, xp=4, skills=["Extra Spell or Prayer"] * 2)) == []


def test_a_henchman_has_no_experience_skills_or_advances(codes):
    assert codes(model("Soldier", xp=1)) == ["experience"]
    assert codes(model("Soldier", skills=["Sprint"])) == ["only-for"]
    assert codes(model("Soldier", skills=["+1 WS"])) == ["only-for"]


@pytest.mark.parametrize(("count", "xp"), list(enumerate(STEPS, start=1)))
def test_each_step_earns_one_level_up(codes, count, xp):
    skills = ["+1 WS", *", ".join(SKILLS.values()).split(", ")][:count]
    assert codes(model("Captain", xp=xp, skills=skills)) == []
    assert codes(model("Captain", xp=xp - 1, skills=skills)) == ["experience"]


def test_starting_experience_earns_nothing(sheet, codes):
    assert sheet(model("Veteran")).notes == []
    assert codes(model("Veteran", xp=10, skills=["+1 WS"])) == ["experience"]
    assert codes(model("Veteran", xp=11, skills=["+1 WS"])) == []
    assert codes(model("Veteran", xp=11, skills=["+1 WS", "+1 BS"])) == ["experience"]


@pytest.mark.parametrize("race", MAXIMUMS)
def test_racial_maximums(sheet, codes, race):
    hero = f"{race} Hero"
    start = sheet(model(hero)).models[0].loadout.profile
    for column, most in zip(COLUMNS, MAXIMUMS[race], strict=True):
        if column == "W":
            continue
        advances = [f"+1 {column}"] * (most - int(start[column.lower()]))
        capped = sheet(model(hero, xp=90, skills=advances))
        assert (capped.legal, capped.models[0].loadout.profile[column.lower()]) == (True, str(most))
        assert codes(model(hero, xp=90, skills=[*advances, f"+1 {column}"])) == ["too-many"]


def test_heavy_armour_slows_all_but_the_stout(sheet, codes):
    for skills, initiative in (([], "1"), (["Stout"], "2")):
        captain = sheet(model("Captain", "Heavy Armour", xp=2, skills=skills)).models[0]
        assert captain.loadout.profile["i"] == initiative
    assert codes(model("Captain", "Heavy Armour", xp=90, skills=["+1 I"] * 7)) == ["too-many"]


@pytest.mark.parametrize(
    ("weapon", "beside", "gained", "lost"),
    [
        ("Sling", "Sling Bullets", {"Strength 3"}, {"Strength 2"}),
        ("Crossbow", "Serrated Bolts", {"Sunder (1)"}, set()),
        ("Light Crossbow", "Serrated Bolts", set(), set()),
        ("Handgun", "Rapid Reload", set(), {"Move or Fire"}),
        ("Short Bow", "Quick Shot", {"Multiple Shots x2"}, set()),
        ("Crossbow", "Quick Shot", set(), set()),
        ("Great Axe", "Backswing", set(), {"Slow Swing"}),
        ("Flail", "Backswing", set(), set()),
        ("Flail", "Strongman", {"Strength +2"}, {"Strength +2 in first round"}),
    ],
)
def test_equipment_and_skills_show_on_the_weapon(sheet, weapon, beside, gained, lost):
    piece = sheet(model("Captain", weapon, beside, xp=2)).models[0].pieces[0]
    printed, final = set(piece.offer.item.keywords), set(piece.keywords)
    assert (final - printed, printed - final) == (gained, lost)


PICKS = [f"{name} Skill List" for name in SKILLS]


def promoted(who, *kit, **fields):
    return model(who, TALENT, *PICKS[:3], *kit, **fields)


def test_a_promoted_henchman_is_one_of_the_6_heroes(sheet, codes):
    full = sheet(model("Captain", count=5), promoted("Soldier"), model("Soldier"))
    assert (full.problems, full.notes) == ([], [])
    assert [full.group_of(each).name for each in full.models] == ["Heroes"] * 6 + ["Henchmen"]
    assert codes(model("Captain", count=6), promoted("Soldier")) == ["too-many"]


def test_a_promoted_henchman_keeps_its_maximum(codes):
    assert codes(promoted("Marksman"), model("Marksman")) == []
    assert codes(promoted("Marksman"), model("Marksman", count=2)) == ["too-many"]


def test_a_promoted_henchman_grows_as_a_hero(codes):
    assert codes(promoted("Soldier", "Lucky Charm", xp=4, skills=["Sentry", "+1 A"])) == []
    assert codes(promoted("Soldier", skills=["Sentry"])) == ["experience"]
    assert codes(promoted("Soldier", xp=2, skills=["Sprint"])) == ["only-for"]
    assert codes(promoted("Soldier", xp=4, skills=["+1 A", "+1 A"])) == ["too-many"]
    assert codes(promoted("Hound", "Lantern")) == ["forbidden"]


def test_a_promotion_gives_three_skill_lists(sheet, codes):
    assert codes(promoted("Soldier", PICKS[3])) == ["too-many"]
    assert codes(model("Soldier", TALENT, PICKS[0], PICKS[0])) == ["duplicate"]
    short = sheet(model("Soldier", TALENT, *PICKS[:2]))
    assert (short.legal, len(short.notes)) == (True, 1)


def test_only_a_henchman_is_promoted_and_only_once(codes):
    assert codes(model("Veteran", TALENT)) == ["only-for"]
    assert codes(model("Veteran", PICKS[0])) == ["only-for"]
    assert codes(model("Soldier", PICKS[0])) == ["only-for"]
    assert codes(promoted("Soldier", TALENT)) == ["too-many"]


def test_the_picker_shows_only_the_upgrades_within_reach(sheet):
    def shown(who):
        offers = all_offers(sheet(who).models[0])
        return [offer.item.name for offer in offers if offer.is_upgrade and offer.category.name != "Advance"]

    assert shown(model("Soldier")) == [TALENT]
    assert shown(model("Soldier", TALENT)) == [TALENT, *PICKS]
    assert shown(model("Speed Pupil")) == SKILLS["Speed"].split(", ")
