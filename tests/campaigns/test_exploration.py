"""The Exploration Step's dice, tables and loot (Rulebook, pp. 113-122)."""

import pytest

from tests.campaigns.exploring import at, respond
from tests.campaigns.table import Table
from tests.helpers import model

LIEUTENANT = model("Lieutenant")


def rolling(*skills, outcome="lost", **fields):
    table = Table(model("Lieutenant", skills=list(skills)), game=1, **fields)
    return table.play(outcome).skip_to("exploration")


@pytest.mark.parametrize(
    ("games", "dice", "tables"),
    [
        ((1, 2), 3, ["Common"]),
        ((3, 5), 4, ["Common", "Rare"]),
        ((6, 9), 5, ["Rare"]),
        ((10, 12), 6, ["Rare", "Legendary"]),
    ],
    ids=str,
)
def test_dice_and_tables_go_by_the_games_played(games, dice, tables):
    for game in games:
        table = Table(LIEUTENANT, game=game).play().skip_to("exploration")
        if len(tables) > 1:
            assert table.options == [f"The {name} table" for name in tables]
            table.choose(table.options[0])
        assert table.question.dice == dice
        assert f"on the {tables[0]} table" in table.explore(*[1] * dice).journal


@pytest.mark.parametrize(
    ("outcome", "skills", "rerolls"),
    [
        ("lost", [], 1),
        ("drawn", [], 1),
        ("won", [], 2),
        ("lost", ["Re-roll"], 2),
        ("won", ["Friends in High Places"], 3),
        ("won", ["Re-roll", "Re-roll"], 3),
    ],
    ids=str,
)
def test_everyone_re_rolls_a_die_and_a_win_or_a_skill_another(outcome, skills, rerolls):
    table = rolling(*skills, outcome=outcome).answer(1, 1, 1)
    for _ in range(rerolls):
        table.choose("Re-roll a 1").answer(1)
    assert (table.question, table.ducats) == (None, 30)


def test_no_die_is_re_rolled_twice_and_the_new_face_stands():
    table = rolling(outcome="won").answer(6, 3, 3).choose("Re-roll a 6").answer(1)
    assert table.options == ["Keep the dice", "Re-roll a 3"]
    assert table.choose("Keep the dice").ducats == 70


@pytest.mark.parametrize(("skills", "dice"), [(["Extra Dice"], 4), (["Scavenger", "Extra Dice"], 5)], ids=str)
def test_each_extra_dice_skill_adds_a_die(skills, dice):
    assert rolling(*skills).question.dice == dice


@pytest.mark.parametrize(
    ("skills", "choices", "total"),
    [
        (["Duplicate"], ["Duplicate a 5"], 17),
        (["Duplicate"], ["Keep the dice"], 12),
        (["Set Dice"], ["Turn a 3 to 6"], 15),
        (["Seek"], ["Seek: +1"], 13),
        (["Seek", "Seek", "Seek"], ["Seek: +3"], 15),
        (["Circle Back"], ["Circle Back: -1"], 11),
        (["Lucky"], ["Roll against a 3", 6, "Take the 6 for the 3"], 15),
        (["Lucky"], ["Roll against a 3", 1, "Keep the dice"], 12),
        (["Set Dice", "Duplicate"], ["Turn a 3 to 6", "Duplicate a 6"], 21),
    ],
    ids=str,
)
def test_exploration_skills_change_a_roll_of_3_4_5(skills, choices, total):
    table = respond(rolling(*skills).explore(3, 4, 5), choices)
    assert table.finish().ducats == total * 10


@pytest.mark.parametrize(
    ("discovery", "dice", "question"),
    [
        ("Abandoned Prophetic Radio Post", 4, None),
        ("Map & Document Bag", 3, "exploration re-roll 1 which"),
        ("High-Ranking Captive: Indenture", 3, "exploration set 0"),
        ("Hidden Passages", 3, "exploration duplicate 0"),
    ],
)
def test_discoveries_give_exploration_skills(discovery, dice, question):
    table = rolling(campaign={"discoveries": [discovery]}).answer(*[3] * dice).choose("Re-roll a 3")
    assert getattr(table.answer(6 if dice == 3 else 3).question, "place", None) == question


def test_a_location_found_again_is_pillaged_and_gives_only_loot():
    table = at("Common 11").choose("Report").finish().play().find(11, "Common").finish()
    assert (table.ducats, table.glory, len(table.campaign.discoveries)) == (220, 2, 1)


def test_the_pot_of_manna_adds_10_ducats_to_every_later_loot():
    assert at("Rare 11").finish().play().find(7, "Rare").ducats == 120 + 80
