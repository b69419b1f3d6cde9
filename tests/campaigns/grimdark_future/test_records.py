"""Pricing and judging a past that a roster file gives."""

from dataclasses import replace

import pytest

from armoury.packs.source import PackError
from importers.loading import read_warband
from rosters.formats.roster_export import roster_fields
from rosters.formats.text_export import roster_text
from tests.campaigns.grimdark_future.army import BOSS, DOWSER, GANG, RIGS, Army, army_file
from tests.helpers import REGISTRY, messages_of, model, sheet_of
from warbands.rules import evaluate

VETERAN = model(
    BOSS, xp=10, skills=["Agile", "resilient", "Leader", "Tactician", "Toughened"], injuries=["Chest Wound"]
)
CAPTAIN = ["Leader", "Instigator", "Tactician"]
TRAITS = ["Agile", "Headstrong", "Specialist", "Resilient", "Elite", "Specialist"]
CRAWLER = model("Hulk Crawler")


@pytest.mark.parametrize("game", [3, None])
def test_a_record_is_priced_with_or_without_a_campaign(game):
    sheet = sheet_of(army_file(VETERAN, game=game, points=120))
    (boss,) = sheet.models
    assert (sheet.cost, messages_of(sheet)) == ({"points": 60 + 2 * 55 + 5 - 5}, [])
    assert [(each.label, each.cost["points"]) for each in boss.premiums] == [
        ("2 levels at 55", 110),
        ("Talent: Toughened", 5),
        ("Injury: Chest Wound", -5),
    ]
    assert "Tough(4)" in boss.loadout.keywords


@pytest.mark.parametrize(
    ("line", "defense"),
    [(model(GANG, xp=5, skills=["Resilient"]), "4+"), (model(BOSS, injuries=["Chest Wound"]), "5+")],
)
def test_blocking_rolls_show_in_the_defense(line, defense):
    assert sheet_of(army_file(line)).models[0].loadout.profile["defense"] == defense


def test_toughened_adds_to_a_mount():
    (boss,) = sheet_of(army_file(model(BOSS, "Tow Sled Fitting", skills=["Toughened"]))).models
    assert [word for word in boss.loadout.keywords if word.startswith("Tough")] == ["Tough(7)"]


@pytest.mark.parametrize(
    "line",
    [
        model(GANG, xp=30, skills=TRAITS),
        model(GANG, xp=5, skills=["Fast Learner", "Agile"]),
        model(BOSS, xp=30, skills=[*TRAITS, *CAPTAIN, "Duelist", "Fanatic", "Berserker"]),
        model(BOSS, xp=20, skills=["Hunter", *CAPTAIN]),
        model(BOSS, xp=20, skills=["Hunter", "Leader"]),
        model(BOSS, xp=1, skills=["Natural Talent"], injuries=["Traumatised"]),
    ],
)
def test_legal_pasts(line):
    assert messages_of(sheet_of(army_file(line))) == []


@pytest.mark.parametrize("game", [9, None])
@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([model(GANG, xp=31)], "has 31 XP, and no unit can earn more than 30"),
        ([model(GANG, xp=9, skills=["Agile", "Elite"])], "has 2 traits, and 9 XP allows 1"),
        ([model(GANG, xp=4, skills=["Fast Learner"])], "has 1 trait, and 4 XP allows 0"),
        ([model(BOSS, xp=5, skills=CAPTAIN[:2])], "has 2 skills, and 5 XP allows 1"),
        ([model(GANG, xp=10, skills=["Agile"] * 2)], "has Agile 2 times, and can gain it only once"),
        ([model(BOSS, injuries=["Blinded Eye"] * 2)], "has Blinded Eye 2 times"),
        ([model(BOSS, skills=["Crazed"] * 2)], "has Crazed 2 times"),
        ([model(BOSS, xp=19, skills=["Leader", "Hunter"])], "needs all 3 of one set before a second"),
        ([model(BOSS, xp=25, skills=[*CAPTAIN, "Hunter", "Runner"])], "and can have 2"),
        ([model(GANG, xp=5, skills=["Leader"])], "has Leader, which only a hero can gain"),
        ([model(GANG, skills=["Toughened"])], "only a hero"),
        ([model(GANG, injuries=["Smashed Leg"])], "only a hero"),
        ([model(BOSS, injuries=["Dead"])], "has the injury Dead"),
        ([model(BOSS, scars=1, promoted=True)], "has scars and a promotion"),
        ([model(GANG, misses=4, benched=True)], "misses 3 at most"),
        ([model(GANG, misses=1)], "must sit out the next mission"),
        ([model(BOSS, xp=1, count=4)], "has 4 heroes, and may have 3 at once"),
    ],
)
def test_impossible_pasts(lines, words, game):
    (message,) = messages_of(sheet_of(army_file(*lines, game=game)))
    assert words in message


@pytest.mark.parametrize(
    ("lines", "game", "points", "words"),
    [
        ([model(BOSS), model(DOWSER)], 1, 0, "2 heroes, and may have 1 before its first mission"),
        ([model(BOSS, count=3)], 2, 0, "3 heroes, and may have 2 after 1 mission"),
        ([model(GANG)], 1, 201, "has saved 201 points, and may save 200"),
        ([CRAWLER] * 3, 1, 0, "1020 points of units, 20 over the 1000"),
        ([CRAWLER, CRAWLER, model(RIGS)], 1, 125, "and 125 saved, 5 over the 1000"),
        ([model(GANG, xp=1)], 1, 0, "has 1 XP before the first mission"),
        ([VETERAN], 2, 0, "2 injuries and talents after 1 mission"),
        ([model(BOSS, xp=1), model(DOWSER, xp=1)], 2, 0, "can have recruited it only after mission 1"),
        ([VETERAN, VETERAN], 3, 0, "has the record of 2 missions or more, and can have fought 1"),
        ([model(BOSS, xp=1, count=3)], 3, 0, "only after mission 2"),
        ([model(GANG)], 2, -5, "has spent 5 points more than it has"),
    ],
)
def test_bounds_that_follow_from_the_missions_played(lines, game, points, words):
    (message,) = messages_of(sheet_of(army_file(*lines, game=game, points=points)))
    assert words in message


def test_heroes_with_the_longest_records_that_their_recruiting_allows():
    assert Army(model(DOWSER), model(DOWSER, xp=9, skills=["Crazed"]), VETERAN, game=3).problems == []


def test_an_army_has_no_victory_points_before_its_first_mission():
    (message,) = Army(model(GANG), game=1, campaign={"points": 2}).problems
    assert "has 2 VP before its first mission" in message


def test_skills_left_out_of_a_record_are_rolled_from_the_fuller_set():
    army = Army(model(BOSS, xp=20, skills=[*TRAITS[:4], "Hunter", *CAPTAIN[:2]]))
    army.begin("Roll for new levels").finish()
    assert (army.skills(BOSS)[-1], army.problems) == ("Tactician", [])


def test_a_starting_army_at_its_bounds():
    assert Army(model(BOSS), CRAWLER, model(RIGS, count=2), game=1, points=200).problems == []


def test_an_army_stores_nothing():
    assert "cannot store upgrades" in Army(model(GANG), arsenal=["Hull Saw Refit"]).problems[0]


def test_force_organisation_limits_only_the_starting_army():
    gangs, option = model(GANG, count=3), ["Force Organisation: On"]
    assert "may have 2" in Army(gangs, game=1, options=option).problems[0]
    assert Army(gangs, CRAWLER, game=2, options=option).problems == []


def test_missing_rolls_and_names_are_advice():
    army = Army(model(BOSS, xp=10), model(GANG, name="Twins"), model(RIGS, name="twins"), name="Breakers")
    assert (army.problems, army.duties, army.cost(BOSS)) == ([], ["Roll for new levels"], 170)
    assert [note.message for note in army.sheet.notes] == [
        "Wreck Boss has 4 rolls to make for its levels",
        "Each army and unit should have a name of its own: name 3 units",
    ]
    assert Army(model(GANG, name="Rust"), name="Breakers").sheet.notes == []


def test_a_file_written_halfway_through_the_steps_carries_on_alike():
    army = Army(VETERAN, model(GANG, xp=4), campaign={"no_permadeath": True, "extra_funds": 500})
    army.mission(out=[BOSS]).choose("No Mercy").choose(GANG).choose("No").rolls(1, 1, 2).answer(0, 2)
    twin = Army.of(roster_fields(army.sheet))
    assert twin.question == army.question
    assert roster_fields(twin.rolls(2).finish().sheet) == roster_fields(army.rolls(2).finish().sheet)


@pytest.mark.parametrize("extra_funds", [0, 1500, -250])
def test_the_text_export_reads_back(extra_funds):
    hero = VETERAN | {
        "xp": 15,
        "skills": [*VETERAN["skills"], "Specialist: Melee"],
        "kit": ["Tow Sled Fitting", {"name": "Scrap Blaster Refit", "unsold": True}],
    }
    state = {"no_permadeath": True, "extra_funds": extra_funds}
    army = Army(hero, model(GANG, misses=2, benched=True), points=120, campaign=state)
    read = read_warband(roster_text(army.sheet).encode(), REGISTRY)
    assert roster_fields(evaluate(read.catalogue, read.document)) == roster_fields(army.sheet)
    assert not read.notes


def test_the_chronicle_tells_of_a_new_cost():
    (game,) = Army(model(GANG, xp=4)).fight().answer(0).rolls(1).finish().campaign.games
    assert f"{GANG}: Experience: 4 → 5; + Agile; Cost: 100 points → 125 points" in game.changes


def test_a_table_with_a_gap_is_refused():
    tables = Army().rules
    figures = tables.figures.model_copy(update={"casualties": tables.figures.casualties[:2]})
    with pytest.raises(PackError, match="the casualties have 0 results for a roll of 6"):
        replace(tables, figures=figures).check("pack.toml")
