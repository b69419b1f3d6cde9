"""The steps after a mission. The names and figures are the book's, pp. 59-64."""

import pytest

from campaigns.systems.grimdark_future.play import MOST_ROLLS
from tests.campaigns.grimdark_future.army import BOSS, DOWSER, GANG, RIGS, Army
from tests.helpers import model
from warbands.careers import victory_points
from warbands.edits import EditError

INJURIES = {2: "Chest Wound", 3: "Blinded Eye", 4: "Arm Injury", 5: "Traumatized", 6: "Smashed Leg"}
TALENTS = ["Natural Talent", "Motivated", "Crazed", "Bitter Rivalry", "Horrible Scars", "Toughened"]
SETS = [
    ((1, 2), "Captain", ["Leader", "Instigator", "Tactician"]),
    ((1, 2), "Support", ["Vanguard", "Scavenger", "Mastermind"]),
    ((3, 4), "Fighter", ["Duellist", "Fanatic", "Berserker"]),
    ((3, 4), "Shooter", ["Hunter", "Destroyer", "Suppressor"]),
    ((5, 6), "Pathfinder", ["Runner", "Prowler", "Climber"]),
    ((5, 6), "Healer", ["Chemist", "Herbalist", "Warden"]),
]
NO_PERMADEATH = {"no_permadeath": True}


@pytest.mark.parametrize(
    ("outcome", "objective", "points", "victory"),
    [("won", "No", 150, 2), ("lost", "No", 300, 0), ("won", "Yes", 225, 2), ("lost", "Yes", 375, 0)],
)
def test_mission_rewards(outcome, objective, points, victory):
    army = Army(model(GANG)).play(outcome, "").choose(objective).finish()
    assert (army.points, victory_points(army.campaign), army.xp(GANG)) == (points, victory, 1)


def test_starting_points_beyond_200_are_lost_with_the_first_mission():
    assert Army(model(GANG), game=1, points=900).fight().finish().points == 200 + 150
    assert Army(model(GANG), game=2, points=900).fight().finish().points == 900 + 150


@pytest.mark.parametrize(("face", "xp"), [(2, 0), (3, 0), (4, 0), (5, 0), (6, 1)])
def test_a_regular_casualty_recovers(face, xp):
    army = Army(model(GANG)).fight(out=[GANG]).rolls(face).finish()
    assert (army.xp(GANG), army.cost(GANG), army.skills(GANG)) == (xp, 100, [])


def test_a_dead_unit_takes_its_points_and_upgrades_along():
    army = Army(model(GANG, "Hull Saw Refit"), model(RIGS)).fight(out=[GANG]).rolls(1).finish()
    assert (army.names, army.points, army.arsenal) == ([RIGS], 150, [])


@pytest.mark.parametrize(("face", "injury"), INJURIES.items())
def test_injuries(face, injury):
    army = Army(model(BOSS)).fight(out=[BOSS]).rolls(1, face).finish()
    assert (army.injuries(BOSS), army.cost(BOSS), army.points, army.problems) == ([injury], 55, 150, [])


def test_a_hero_dies_on_two_ones():
    assert Army(model(BOSS)).fight(out=[BOSS]).rolls(1, 1).finish().names == []


@pytest.mark.parametrize(("face", "talent"), list(enumerate(TALENTS, start=1)))
def test_talents(face, talent):
    army = Army(model(BOSS)).fight(out=[BOSS]).rolls(6, face).finish()
    assert (army.skills(BOSS), army.cost(BOSS), army.points) == ([talent], 65, 150)
    assert army.xp(BOSS) == (talent == "Natural Talent")


def test_an_injury_or_talent_on_record_is_rolled_again():
    hero = model(BOSS, injuries=["Chest Wound"], skills=["Crazed"])
    assert Army(hero).fight(out=[BOSS]).rolls(1, 2, 2, 3).injuries(BOSS) == ["Chest Wound", "Blinded Eye"]
    assert Army(hero).fight(out=[BOSS]).rolls(6, 3, 2).skills(BOSS) == ["Crazed", "Motivated"]


def test_rolling_again_comes_to_an_end():
    army = Army(model(BOSS, skills=["Crazed"])).fight(out=[BOSS]).rolls(6, *[3] * MOST_ROLLS)
    assert army.options == [talent for talent in TALENTS if talent != "Crazed"]


def test_a_hero_with_every_injury_dies_and_one_with_every_talent_recovers():
    assert Army(model(BOSS, injuries=[*INJURIES.values()])).fight(out=[BOSS]).rolls(1).names == []
    assert Army(model(BOSS, skills=TALENTS)).fight(out=[BOSS]).rolls(6).finish().cost(BOSS) == 90


@pytest.mark.parametrize(("name", "faces"), [(GANG, [1]), (BOSS, [1, 1])])
def test_no_permadeath_costs_the_missions_experience_and_d3_missions(name, faces):
    army = Army(model(name, xp=2), model(RIGS), campaign=NO_PERMADEATH).fight(out=[name]).rolls(*faces)
    assert army.question.faces == 3
    army.rolls(2).answer(3, 0).finish()
    for misses in (2, 1, 0):
        career = army[name].career
        assert (career.xp, career.misses, career.benched, career.injuries) == (2, misses, misses > 0, ())
        army.fight().finish()


def test_experience_for_surviving_and_kills():
    army = Army(model(BOSS), model(GANG), model(RIGS, benched=True)).fight(out=[GANG]).rolls(3).answer(3, 2)
    assert [army.xp(name) for name in (BOSS, GANG, RIGS)] == [4, 2, 0]


def test_a_joined_hero_shares_kills_and_falls_by_itself():
    army = Army(model(BOSS, joined=1), model(GANG, joined=1)).fight(out=[BOSS]).rolls(3)
    assert army.options == [f"{BOSS} and {GANG}"]
    assert (army.answer(2).xp(BOSS), army.xp(GANG)) == (2, 3)


def test_combined_units_fall_and_level_up_as_one():
    halves = [model(GANG, name=name, joined=1, xp=4) for name in "AB"]
    army = Army(*halves).fight(out=["A"]).answer(0).rolls(1).finish()
    assert [(army.xp(name), army.skills(name), army.cost(name)) for name in "AB"] == [(5, ["Agile"], 125)] * 2
    promotions = army.sheet.document.campaign.games[-1].promotions
    assert [(fate.name, fate.what) for fate in promotions] == [(name, "Reached level 1") for name in "AB"]
    assert Army(*halves).fight(out=["A", "B"]).rolls(1).finish().names == []


def test_combined_units_stay_combined_when_their_hero_dies():
    army = Army(model(BOSS, joined=1), model(GANG, joined=1, count=2)).fight(out=[BOSS]).rolls(1, 1).finish()
    assert ([each.model.joined_unit for each in army.sheet.models], army.problems) == ([1, 1], [])


@pytest.mark.parametrize(("face", "trait"), [(1, "Agile"), (2, "Headstrong"), (4, "Resilient"), (5, "Elite")])
def test_traits(face, trait):
    army = Army(model(GANG, xp=4)).fight().answer(0).rolls(face).finish()
    assert (army.skills(GANG), army.cost(GANG), army.points, army.problems) == ([trait], 125, 150, [])


def test_only_specialist_is_gained_twice():
    army = Army(model(GANG, xp=14, skills=["Agile", "Specialist: Melee"])).fight().answer(0).rolls(1, 3)
    assert army.choose("Shooting").skills(GANG) == ["Agile", "Specialist (Melee)", "Specialist (Shooting)"]
    assert army.finish().problems == []


def test_a_fast_learner_picks_a_trait_that_it_lacks():
    army = Army(model(GANG, xp=9, skills=["Agile"])).fight().answer(0).rolls(6)
    assert army.options == ["Headstrong", "Specialist", "Resilient", "Elite"]
    army.choose("Elite").finish()
    assert (army.skills(GANG), army.problems, army.duties) == (["Agile", "Fast Learner", "Elite"], [], [])


def test_a_fast_learner_from_a_file_still_has_its_pick():
    army = Army(model(GANG, xp=5, skills=["Fast Learner"])).begin("Roll for new levels").choose("Agile")
    assert army.finish().skills(GANG) == ["Fast Learner", "Agile"]


def test_experience_stops_at_30_and_six_levels():
    army = Army(model(GANG)).fight().answer(40).rolls(1, 2, 4, 5, 3).choose("Melee").rolls(3).finish()
    assert (army.xp(GANG), len(army.skills(GANG)), army.cost(GANG), army.problems) == (30, 6, 250, [])


@pytest.mark.parametrize(("faces", "name", "skills"), SETS)
def test_skill_sets(faces, name, skills):
    for face in range(1, 7):
        army = Army(model(BOSS, xp=5, skills=["Agile"])).begin("Roll for new levels").rolls(faces[face % 2])
        army.choose(name).rolls(face)
        assert (army.skills(BOSS), army.cost(BOSS)) == (["Agile", skills[(face - 1) // 2]], 115)


def test_a_hero_completes_its_set_and_then_rolls_a_second():
    army = Army(model(BOSS, xp=9, skills=["Agile", "Leader"])).fight().answer(10).rolls(2, 4, 5)
    # The third skill of a set needs no roll, and of the pair that a 1 gives, only one set is left.
    army.rolls(1, 6).rolls(1).rolls(3).finish()
    assert army.skills(BOSS)[-3:] == ["Tactician", "Instigator", "Scavenger"]
    assert (army.cost(BOSS), army.problems, army.duties) == (60 + 4 * 55, [], [])


@pytest.mark.parametrize(
    ("event", "answers", "points", "victory", "xp"),
    [
        ("Bring me their Heads", [3], 75, 0, 0),
        ("Finish Them!", [2], 0, 0, 2),
        ("Escort Mission", [3], 75, 0, 0),
        ("Enemy Intel", [], 0, 1, 0),
        ("No Mercy", [], 0, 0, 1),
        ("Moral Victory", [], 0, 0, 1),
        ("Ancient Relic", [3], 0, 0, 3),
        ("Abandoned Outpost", [2], 100, 0, 0),
        ("Extortion", [2], 50, 0, 0),
        ("Critical Transmission", [], 0, 1, 0),
        ("P.O.W.", [2, "pay"], -100, 0, 0),
    ],
)
def test_random_events(event, answers, points, victory, xp):
    army = Army(model(GANG)).mission().choose(event)
    for answer in answers:
        army.answer(answer)
    army.choose("No").finish()
    assert (army.points - 150, victory_points(army.campaign) - 2, army.xp(GANG) - 1) == (points, victory, xp)


def test_a_prisoner_that_is_not_bought_back_is_disbanded():
    army = Army(model(GANG), model(RIGS), campaign=NO_PERMADEATH).mission().choose("P.O.W.").choose(GANG)
    assert (army.rolls(3).choose("Disband it").finish().names, army.points) == ([RIGS], 150)


def test_countdown_shares_5_xp_evenly():
    army = Army(model(GANG), model(RIGS)).mission().choose("Countdown")
    with pytest.raises(EditError, match="2 or 3 for each unit"):
        army.answer(4, 1)
    assert (army.answer(2, 3).finish().xp(GANG), army.xp(RIGS)) == (3, 4)


def test_hearts_and_minds_is_paid_once_and_rolls_each_1_again_once():
    army = Army(model(GANG), model(RIGS)).mission(out=[GANG, RIGS]).choose("Hearts & Minds").choose("No")
    army.rolls(1).choose("Pay 50 points").rolls(3).rolls(1, 1).finish()
    assert (army.names, army.points) == ([GANG], 100)


def test_time_warp():
    won = Army(model(GANG)).mission(out=[GANG]).choose("Time Warp, won").choose("No").answer(0).finish()
    assert (won.xp(GANG), won.points) == (3, 300)
    assert Army(model(BOSS)).mission(out=[BOSS]).choose("Time Warp, lost").choose("No").names == []
    assert "Time Warp, won" not in Army(model(GANG)).mission().options


def test_changing_any_answer_and_changing_it_back_gives_the_same_army():
    army = Army(model(BOSS, xp=4), model(DOWSER), model(GANG, xp=3)).mission(out=[BOSS, DOWSER, GANG])
    army.choose("Ancient Relic").choose(GANG).rolls(2).choose("No").rolls(6, 1, 1, 4, 3).answer(1, 2, 0)
    army.rolls(6).choose("Specialist").choose("Melee").rolls(3).choose("Shooter").rolls(5, 2)
    assert army.question is None
    settled = army.now.document
    for each in army.progress.used:
        question = each.question
        others = {
            "roll": [[face] for face in range(1, getattr(question, "faces", 0) + 1)],
            "choose": [[option.value] for option in getattr(question, "options", ())[:4]],
            "spread": [[0, 9, 0]],
        }
        for values in others[question.kind]:
            army.change(question.title, *values).change(question.title, *each.values)
            assert army.now.document == settled, (question.title, values)
