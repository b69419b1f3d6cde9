"""The Trauma Step, and what a game itself earns and uses up (Rulebook, pp. 98-103)."""

import pytest

from tests.campaigns.table import HERETICS, PILGRIMS, SULTANATE, Table
from tests.helpers import model
from warbands.edits import EditError

LIEUTENANT = model("Lieutenant")


def wounded(*kit, entry="Lieutenant", table=None, **career):
    return Table(model(entry, *kit, name="Ada", **career), **(table or {})).play(out=["Ada"])


@pytest.mark.parametrize(("roll", "survives"), [(1, False), (2, False), (3, True), (6, True)])
def test_a_troop_survives_on_3_or_more_and_otherwise_takes_its_kit_along(roll, survives):
    table = wounded("Shotgun", entry="Yeoman").answer(roll).finish()
    assert (table.names, table.arsenal) == (["Ada"] * survives, [])


def test_troops_roll_before_elites_and_only_if_they_went_out_of_action():
    table = Table(LIEUTENANT, model("Yeoman"), model("Shock Trooper")).play(out=["Lieutenant", "Yeoman"])
    assert table.question.title == "Survival Roll for Yeoman"
    assert table.answer(3).question.title == "Trauma for Lieutenant"


def test_one_death_in_a_stack_leaves_the_rest():
    table = Table(model("Yeoman", "Shotgun", count=3)).play(out=["Yeoman"]).answer(2).finish()
    assert [len(stack) for stack in table.sheet.stacks] == [2]


def test_a_promoted_troop_rolls_on_the_trauma_table():
    assert wounded(entry="Yeoman", promoted=True).answer(1, 6).injuries("Ada") == ["Chest Wound"]


@pytest.mark.parametrize("faces", [(0, 1), (7, 1), (3,), (1, 2, 3), ("x", 1)])
def test_faces_that_two_dice_cannot_show_are_refused(faces):
    with pytest.raises(EditError, match="face from 1 to 6"):
        wounded().answer(*faces)


@pytest.mark.parametrize(
    ("roll", "injury", "scars"),
    [
        (13, "Severe Nerve Damage", 1),
        (15, "Lost an Eye", 1),
        (16, "Chest Wound", 1),
        (21, "Insomniac", 1),
        (22, "Head Wound", 1),
        (23, "Shell-shocked", 1),
        (24, "Dark Memory (Foe)", 1),
        (25, "Paranoid", 1),
        (26, "Lost Arm", 1),
        (31, "Leg Wound", 1),
        (32, "Expensive Treatment", 1),
        (33, "Possessed", 1),
        (34, "Muscle Damage", 1),
        (35, "Minor Wound", 1),
        (36, None, 0),
        (41, None, 0),
        (56, None, 0),
        (63, None, 0),
        (64, "Hardened", 0),
        (66, "Prominent Scar (Foe)", 0),
    ],
)
def test_the_trauma_table(roll, injury, scars):
    table = wounded().trauma(roll).finish()
    assert (table.injuries("Ada"), table["Ada"].career.scars) == ([injury] if injury else [], scars)


def test_a_dead_elite_takes_its_kit_along():
    table = wounded("Shotgun").trauma(11).finish()
    assert (table.names, table.arsenal, table.campaign.fallen[0].cause) == ([], [], "Dead")


def test_a_ransom_buys_a_full_recovery():
    table = wounded("Shotgun", table={"ducats": 50}).trauma(12).choose("Pay Foe a ransom").answer(40)
    assert (table.ducats, table.kit("Ada"), table["Ada"].career.scars) == (10, ["Shotgun"], 0)


def test_a_ransom_is_no_more_than_the_strongbox_holds():
    with pytest.raises(EditError, match="0 to 50"):
        wounded(table={"ducats": 50}).trauma(12).choose("Pay Foe a ransom").answer(51)


def test_a_captive_with_no_ransom_is_executed():
    table = wounded("Shotgun").trauma(12).choose("No ransom is agreed")
    assert (table.names, table.arsenal) == ([], [])


@pytest.mark.parametrize(("roll", "hand"), [(3, "left"), (4, "right")])
def test_the_wounded_hand_is_rolled_for(roll, hand):
    assert wounded().trauma(14).answer(roll).injuries("Ada") == [f"Hand Wound ({hand} hand)"]


def test_a_dark_memory_is_of_one_of_several_enemies():
    table = Table(LIEUTENANT).play(out=["Lieutenant"], enemies=["Ash", "Brine"]).trauma(24).choose("Brine")
    assert table.injuries("Lieutenant") == ["Dark Memory (Brine)"]


def test_an_injury_that_the_model_has_is_rolled_again_until_it_is_new():
    table = wounded(injuries=["Leg Wound"], scars=1).trauma(31).trauma(31).trauma(16)
    assert (table.injuries("Ada"), table["Ada"].career.scars) == (["Leg Wound", "Chest Wound"], 2)


def test_a_second_lost_eye_takes_the_model_off_the_roster():
    assert wounded(injuries=["Lost an Eye"], scars=1).trauma(15).names == []


def test_a_sniper_priest_recovers_from_a_lost_eye():
    table = wounded(entry="Sniper Priest").trauma(15)
    assert (table.injuries("Ada"), table["Ada"].career.scars) == ([], 0)


def test_muscle_damage_loses_heavy_kit_and_rules_out_more():
    table = wounded("Machine Gun", "Trench Knife", table={"ducats": 50}).trauma(34).finish()
    assert (table.kit("Ada"), table.arsenal, table.problems) == (["Trench Knife"], [], [])
    assert not table.buy("Ada", "Machine Gun").sheet.legal


def test_a_robbed_model_loses_all_its_kit():
    table = wounded("Shotgun", "Standard Armour", "Gas Mask").trauma(36)
    assert (table.kit("Ada"), table.arsenal) == ([], [])


def test_a_robbed_model_keeps_what_cannot_be_lost():
    table = wounded("Machine Armour", "Shotgun", entry="Mechanized Heavy Infantry", promoted=True)
    assert table.trauma(36).kit("Ada") == ["Machine Armour"]


def test_a_minor_wound_costs_the_next_game_and_no_more():
    table = wounded().trauma(35).finish()
    assert table.sheet.force == []
    table.play().finish()
    assert (len(table.sheet.force), table["Ada"].career.xp, table["Ada"].career.scars) == (1, 1, 1)


@pytest.mark.parametrize(("benched", "ducats"), [(False, 40), (True, 50)])
def test_expensive_treatment_costs_10_ducats_a_deployment_outside_the_threshold(benched, ducats):
    table = Table(model("Lieutenant", injuries=["Expensive Treatment"], benched=benched), ducats=50).play()
    assert (table.ducats, table.now.worth["ducats"]) == (ducats, 70)


def test_bitter_lessons_teach_d3_experience_beside_that_of_the_game():
    table = wounded().trauma(65)
    assert table.question.faces == 3
    assert (table.answer(3)["Ada"].career.xp, table["Ada"].career.scars) == (4, 0)


def test_a_third_scar_sends_the_model_home_and_its_kit_to_the_arsenal():
    table = wounded("Shotgun", scars=2).trauma(16)
    assert (table.names, table.arsenal) == ([], ["Shotgun"])


def test_kit_that_cannot_be_removed_goes_home_with_the_model():
    table = wounded("Machine Armour", "Shotgun", entry="Mechanized Heavy Infantry", promoted=True, scars=2)
    assert table.trauma(16).arsenal == ["Shotgun"]


@pytest.mark.parametrize("skill", ["War-Luck", "Endure the Suffering"])
@pytest.mark.parametrize(("scars", "names"), [(2, ["Ada"]), (3, [])])
def test_some_skills_bear_one_more_scar(skill, scars, names):
    assert wounded(scars=scars, skills=[skill]).trauma(16).names == names


@pytest.mark.parametrize(("scars", "arsenal"), [(2, []), (3, ["Damascus Armour"])])
def test_damascus_armour_comes_off_at_the_fourth_scar(scars, arsenal):
    table = wounded("Damascus Armour", entry="Yüzbaşı", scars=scars, table={"faction": SULTANATE})
    assert table.trauma(16).arsenal == arsenal


@pytest.mark.parametrize("skill", ["’Tis But a Scratch", "Healing Arts"])
def test_some_skills_re_roll_the_result_once(skill):
    assert wounded(skills=[skill]).trauma(11).choose("Re-roll it").trauma(16).injuries("Ada") == [
        "Chest Wound"
    ]


def test_the_resurrection_engine_turns_one_result_to_a_full_recovery():
    table = wounded(table={"arsenal": ["Resurrection Engine"]}).trauma(11).choose("Use it: a full recovery")
    assert (table.names, table["Ada"].career.scars, table.arsenal) == (["Ada"], 0, [])


@pytest.mark.parametrize(("dice", "scars"), [((1, 1), 2), ((1, 2), 1), ((3, 3), 1), ((3, 4), 0)])
def test_the_field_hospital_removes_a_scar_on_7_and_adds_one_on_2(dice, scars):
    table = Table(model("Lieutenant", scars=1), model("Combat Medic"), arsenal=["Field Hospital"]).play()
    assert table.choose("Lieutenant").answer(*dice)["Lieutenant"].career.scars == scars


def test_the_field_hospital_needs_a_medic():
    table = Table(model("Lieutenant", scars=1), arsenal=["Field Hospital"]).play()
    assert table.question.key == "reinforcements"


def test_eternal_debt_brings_every_wretched_back():
    table = Table(model("Heretic Priest", skills=["Eternal Debt"]), model("Wretched"), faction=HERETICS)
    assert table.play(out=["Wretched"]).question.key == "reinforcements"
    assert "Wretched" in table.names


def test_a_consumable_is_gone_only_if_it_was_used():
    table = Table(model("Lieutenant", "Satchel Charge", "Martyrdom Pills")).play(used=["Satchel Charge"])
    assert (table.kit("Lieutenant"), table.arsenal) == (["Martyrdom Pills"], [])


def test_a_pilgrim_broken_on_the_wheel_leaves_its_kit():
    table = Table(model("Anchorite Shrine"), model("Trench Pilgrim", "Musket"), faction=PILGRIMS)
    table.play(struck=["Trench Pilgrim"])
    assert (table.names, table.arsenal) == (["Anchorite Shrine"], ["Musket"])


def test_a_death_frees_the_other_member_of_a_fireteam():
    table = Table(model("Lieutenant", fireteam=1), model("Yeoman", fireteam=1)).play(out=["Yeoman"])
    assert table.answer(1)["Lieutenant"].model.fireteam is None
