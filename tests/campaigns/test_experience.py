"""Glorious Deeds, Experience Points, Advancement Rolls and skills (Rulebook, pp. 87-98 and 105-111)."""

import pytest

from tests.campaigns.table import ANTIOCH, COURT, GRAIL, HERETICS, PILGRIMS, SULTANATE, Table
from tests.helpers import model
from warbands.careers import victory_points

LIEUTENANT, CLERIC = model("Lieutenant"), model("Trench Cleric")
FIGHTING, OTHERS = "Melee & Strength + Ranged", "Stealth & Speed + Wildcard"
# From 3 to 11.
TABLES = {
    "Melee & Strength": "Stand Firm, Parry, Close Quarters Combat, Relentless Charge, Melee Proficiency, "
    "Strength of Samson, Hard as Nails, Surgical Strike, Champion",
    "Ranged": "Hunter, Gunslinger, Far Shot, Sharp Eyes, Ranged Proficiency, Sniper’s Nest, Point Blank, "
    "Hip Shot, Headshot",
    "Stealth & Speed": "Sixth Sense, Assassinate, Shadow Walker, Athletic, Sprinter, Disengage, Incoming, "
    "Nimble, Dodge",
    "Wildcard": "War-Luck, ’Tis But a Scratch, Bad Company, Scavenger, Skill & Expertise, Show Off, "
    "Friends in High Places, Glory Hound, War Stories",
}


def xp(table):
    return [each.career.xp for each in table.now.models]


def pupil(*skills, entry="Lieutenant", others=(), **fields):
    """Ada is one game short of an Advancement Roll."""
    ada = model(entry, name="Ada", xp=[1, 3, 6, 9][len(skills)], skills=list(skills))
    return Table(ada, *others, **fields).play()


@pytest.mark.parametrize(("outcome", "points"), [("won", 15), ("drawn", 10), ("lost", 7)])
def test_campaign_victory_points(outcome, points):
    assert victory_points(Table(LIEUTENANT).play(outcome).finish().campaign) == points


def test_an_elite_gains_a_point_for_taking_part_even_out_of_action_and_a_troop_none():
    table = Table(LIEUTENANT, CLERIC, model("Sniper Priest", benched=True), model("Yeoman"))
    assert xp(table.play(out=["Trench Cleric"]).trauma(44).finish()) == [1, 1, 0, 0]


def test_any_number_of_deeds_is_one_more_point_and_each_is_one_glory():
    deeds = [("Sniper", "Lieutenant"), ("Relic Hunter", "Lieutenant"), ("Cast Them Down", "Yeoman")]
    table = Table(LIEUTENANT, CLERIC, model("Yeoman")).play(deeds=deeds).finish()
    assert (xp(table), table.glory) == ([2, 1, 0], 3)


def test_the_deed_of_a_model_that_dies_still_earns_glory():
    assert Table(LIEUTENANT).play(out=["Lieutenant"], deeds=[("Sniper", "Lieutenant")]).trauma(11).glory == 1


def test_a_deed_of_the_warband_gives_its_point_to_the_leader():
    table = Table(CLERIC, LIEUTENANT).play(scenario="Claim No Man’s Land", deeds=[("Hold Your Ground", None)])
    assert (xp(table), table.glory) == ([1, 2], 1)


@pytest.mark.parametrize(("outcome", "glory"), [("won", 1), ("drawn", 0)])
def test_victory_or_death_is_done_by_winning(outcome, glory):
    table = Table(LIEUTENANT).play(outcome, "Trench Warfare")
    assert (xp(table), table.glory) == ([1 + glory], glory)


def test_war_stories_teach_every_other_elite_that_took_part():
    table = Table(model("Lieutenant", skills=["War Stories"]), CLERIC, model("Sniper Priest", benched=True))
    assert xp(table.play()) == [1, 2, 0]


@pytest.mark.parametrize(
    ("faction", "entry"),
    [
        (PILGRIMS, "Communicant"),
        (SULTANATE, "Lion of Jabir"),
        (SULTANATE, "Brazen Bull"),
        (SULTANATE, "Takwin Homunculus"),
        (HERETICS, "Artillery Witch"),
        (COURT, "Pit Locust"),
        (COURT, "Desecrated Saint"),
    ],
)
def test_limited_potential_stops_at_7(faction, entry):
    variant = "House of Wisdom" if "Homunculus" in entry else ""
    table = Table(model(entry, promoted=True, xp=6), faction=faction, variant=variant)
    assert xp(table.play(deeds=[("Sniper", entry)])) == [7]


@pytest.mark.parametrize("reached", range(1, 20))
def test_the_circles_of_the_roster_sheet_bring_advancement_rolls(reached):
    circles = [2, 4, 7, 10, 14, 18]
    veteran = model("Lieutenant", xp=reached - 1, advancements=sum(box < reached for box in circles))
    assert Table(veteran).play().question.key.startswith("advancement") is (reached in circles)


def test_passing_two_circles_brings_two_rolls():
    table = Table(LIEUTENANT).play(out=["Lieutenant"]).trauma(65).answer(3)
    table.advance(FIGHTING, 4, 4).choose("Parry").advance(OTHERS, 11, 3).choose("Dodge")
    assert table.finish().skills("Lieutenant") == ["Parry", "Dodge"]


def test_any_two_different_tables_may_be_picked():
    pairs = [frozenset(option.split(" + ")) for option in pupil().options]
    assert set(pairs) == {frozenset([a, b]) for a in TABLES for b in TABLES if a != b}


@pytest.mark.parametrize("roll", range(3, 12))
@pytest.mark.parametrize("tables", [FIGHTING, OTHERS])
def test_the_skill_tables(tables, roll):
    expected = [TABLES[table].split(", ")[roll - 3] for table in tables.split(" + ")]
    assert pupil().advance(tables, roll, roll).options == expected


@pytest.mark.parametrize(
    ("held", "roll", "offered"),
    [
        (["Melee Proficiency"], 7, "Relentless Charge"),
        (["Melee Proficiency", "Relentless Charge"], 7, "Close Quarters Combat"),
        (["Stand Firm"], 3, "Parry"),
        (["Stand Firm", "Parry", "Close Quarters Combat"], 4, "Relentless Charge"),
    ],
    ids=str,
)
def test_a_skill_already_held_gives_the_next_lowest_or_else_the_next_highest(held, roll, offered):
    assert pupil(*held).advance(FIGHTING, roll, 3).options == [offered, "Hunter"]


def test_only_one_model_learns_war_stories():
    table = pupil(others=[model("Trench Cleric", skills=["War Stories"])])
    assert table.advance(OTHERS, 11, 11).options == ["Dodge", "Glory Hound"]


@pytest.mark.parametrize("roll", [2, 12])
def test_a_2_or_a_12_offers_the_skills_of_the_patron(roll):
    assert pupil().advance(FIGHTING, roll, 3).options == [
        "Armour & Equipment Procurement",
        "Melee Weapon Procurement",
        "Mendelist Chemicals",
        "Ranged Weapon Procurement",
        "Sniper School",
        "Special Assault Training",
        "Hunter",
    ]


def test_patron_skills_that_are_taken_are_not_offered():
    cleric = model("Trench Cleric", skills=["Melee Weapon Procurement", "Mendelist Chemicals"])
    options = pupil("Sniper School", others=[cleric]).advance(FIGHTING, 2, 12).options
    assert len(options) == 4
    assert not {"Sniper School", "Melee Weapon Procurement"} & set(options)


def test_skill_and_expertise_writes_down_its_action():
    table = pupil().advance(OTHERS, 3, 7).choose("Skill & Expertise").answer("Dash")
    assert table.skills("Ada") == ["Skill & Expertise (Dash)"]


def test_an_unsecured_loan_pays_100_ducats_once():
    table = pupil(entry="Heretic Priest", faction=HERETICS).advance(FIGHTING, 2, 3).choose("Unsecured Loan")
    assert table.ducats == 100
    assert table.find(7, "Common").finish().play().ducats == 170


def test_sword_of_allah_brings_any_melee_skill():
    table = pupil(entry="Yüzbaşı", faction=SULTANATE).advance(FIGHTING, 2, 3).choose("Sword of Allah")
    assert table.options == TABLES["Melee & Strength"].split(", ")
    assert table.choose("Champion").finish().skills("Ada") == ["Sword of Allah", "Champion"]


@pytest.mark.parametrize("skill", ["Dodge", "Lucky", "Healing Arts"])
def test_walk_with_god_brings_any_skill_and_uses_up_no_later_roll(skill):
    table = pupil(campaign={"patron": "Learned Saint"}).advance(FIGHTING, 2, 3).choose("Walk with God")
    assert table.choose(skill).finish().skills("Ada") == ["Walk with God", skill]
    assert table.play(deeds=[("Sniper", "Ada")]).question.title == "Advancement Roll for Ada"


@pytest.mark.parametrize(
    "source", [{"skills": ["Glory Hound"]}, {"skills": ["Favoured by God"]}, {"kit": ["Knighthood"]}], ids=str
)
def test_some_earn_glory_by_ending_the_game_on_the_battlefield(source):
    def glory(out=(), **career):
        return Table(model("Lieutenant", **source, **career)).play(out=out).glory

    assert (glory(), glory(out=["Lieutenant"]), glory(benched=True)) == (1, 0, 0)


@pytest.mark.parametrize("skill", ["Pennies from Heaven", "30 Pieces of Silver"])
def test_some_skills_earn_d6_times_5_ducats_for_each_model(skill):
    table = Table(model("Lieutenant", skills=[skill]), model("Trench Cleric", skills=[skill]))
    assert table.play().answer(4).answer(1).ducats == 25


def test_a_salvage_golem_earns_d6_times_5_ducats_from_the_arsenal():
    assert Table(LIEUTENANT, arsenal=["Salvage Golem"]).play().answer(6).ducats == 30


def test_aureate_skin_earns_5_ducats_for_each_blood_marker():
    table = Table(model("Heretic Priest", skills=["Aureate Skin"]), faction=HERETICS)
    assert table.play(out=["Heretic Priest"]).answer(3).ducats == 15


def loadout(*kit, entry="Lieutenant", faction=ANTIOCH, **career):
    return Table(model(entry, *kit, **career), faction=faction)[entry].loadout


@pytest.mark.parametrize(
    ("career", "expected"),
    [
        ({"skills": ["Melee Proficiency"]}, {"ranged": "+2", "melee": "+3"}),
        ({"skills": ["Ranged Proficiency"]}, {"ranged": "+3", "melee": "+2"}),
        ({"skills": ["Swine Hybrid"]}, {"movement": '8"/Infantry'}),
        ({"injuries": ["Leg Wound"]}, {"movement": '4"/Infantry'}),
        ({"injuries": ["Lost an Eye"]}, {"ranged": "+1"}),
        ({"skills": ["Ranged Proficiency"], "injuries": ["Lost an Eye"]}, {"ranged": "+2"}),
    ],
    ids=str,
)
def test_skills_and_injuries_change_the_profile(career, expected):
    profile = loadout(**career).profile
    assert {key: profile[key] for key in expected} == expected


def test_a_leg_wound_slows_a_model_whose_armour_sets_its_movement():
    knight = loadout("Armour of the Fly", entry="Plague Knight", faction=GRAIL, injuries=["Leg Wound"])
    assert knight.profile["movement"] == '6"/Flying'


@pytest.mark.parametrize(
    ("mark", "keywords"),
    [
        ("Strength of Samson", {"STRONG"}),
        ("Blessings of the Warrior Saint", {"BLESSED D3"}),
        ("Janissary Training", {"IGNORE OFF-HAND WEAPON"}),
        ("Eyes of the Fly", {"IGNORE COVER", "IGNORE LONG RANGE"}),
        ("Wings of the Fly", {"FLYING"}),
        ("Hardened", {"NEGATE FEAR"}),
    ],
)
def test_skills_and_trauma_give_keywords(mark, keywords):
    assert set(loadout(skills=[mark]).keywords) - set(loadout().keywords) == keywords


def test_an_insomniac_is_no_infiltrator():
    commando = {"entry": "Death Commando", "faction": HERETICS}
    assert "INFILTRATOR" in loadout(**commando).keywords
    assert "INFILTRATOR" not in loadout(**commando, injuries=["Insomniac"]).keywords


@pytest.mark.parametrize(
    ("skill", "weapon", "gained"),
    [
        ("Champion", "Sword/Axe", {"CLEAVE 2"}),
        ("Champion", "Sniper Rifle", set()),
        ("Hunter", "Sniper Rifle", {"IGNORE COVER"}),
        ("Sharp Eyes", "Sniper Rifle", {"IGNORE LONG RANGE"}),
        ("Hip Shot", "Sniper Rifle", {"ASSAULT"}),
        ("Gunslinger", "Pistol", {"ASSAULT", "IGNORE OFF-HAND WEAPON"}),
        ("Gunslinger", "Sniper Rifle", set()),
    ],
)
def test_skills_give_weapons_keywords(skill, weapon, gained):
    skilled, plain = loadout(weapon, skills=[skill]).bought[0], loadout(weapon).bought[0]
    assert set(skilled.keywords) - set(plain.keywords) == gained


@pytest.mark.parametrize(
    ("weapon", "reach"), [("Bolt-Action Rifle", '30"'), ("Pistol", '18"'), ("Shotgun", '12"')]
)
def test_far_shot_adds_6_inches_to_rifles_and_pistols(weapon, reach):
    assert reach in loadout(weapon, skills=["Far Shot"]).bought[0].range


@pytest.mark.parametrize(
    ("kit", "is_legal"),
    [(["Pistol"], True), (["Shotgun"], False), (["Pistol", "Trench Shield"], False)],
    ids=str,
)
def test_a_lost_arm_leaves_one_hand(kit, is_legal):
    assert Table(model("Lieutenant", *kit, injuries=["Lost Arm"])).sheet.legal is is_legal
