"""Going back in the steps, and whole campaigns with random dice."""

import random

import pytest

from campaigns.dice import roll_dice
from campaigns.sequence import edits
from tests.campaigns.campaigner import check_round_trip
from tests.campaigns.wyrdwars.table import Table, boss, diver, lad


def app_dice(roll):
    return roll_dice("owner", roll.draw, roll.dice, roll.faces)


def test_changing_the_exploration_dice_and_back_gives_the_same_result():
    table = Table(boss("Sword")).dig(2, 2, 2, out=["Boss"]).reply(6, (2, 3), "None").done
    before = table.now.document
    assert table.change("Roll 3 Exploration Dice", 5, 5, 5).question.title == "Market Hall: how much gold?"
    assert table.change("Roll 3 Exploration Dice", 2, 2, 2).done.now.document == before


def test_an_injury_changed_to_death_and_back_keeps_the_level_up():
    table = Table(boss(xp=19)).battle(out=["Boss"]).reply((5, 5), (3, 3), "+1 BS")
    assert table.change("Injury: Boss", 1, 1).done.names == []
    assert table.change("Injury: Boss", 5, 5).done.kit("Boss") == ["+1 BS"]


def test_sending_another_hero_does_not_draw_the_apps_dice_again():
    table = Table(boss(), diver()).dig(1, 1).choose("Boss")
    draw = table.question.draw
    assert table.roll(app_dice).change("Well: which Hero?", "Diver").question.draw == draw


def test_another_scenario_asks_its_own_counts():
    table = Table().fight("won", "Ambush").count({"heroes": 2})
    assert table.correct(scenario="The Brawl").question.key.startswith("feats")
    assert table.correct(scenario="Ambush").question.key == "standing"


def test_the_answers_after_a_game_without_a_scenario_survive_a_roster_file():
    check_round_trip(Table().fight("won", "").count({"dice": 3}).sheet)


@pytest.mark.ci_only
@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_rolled_the_warband_stays_legal(seed):
    chance = random.Random(seed)
    table = Table(boss("Sword", "Lucky Charm"), diver("Spear"), lad("Axe"), game=1)
    for _ in range(5):
        out = [model.name for model in table.sheet.force if chance.random() < 0.3]
        table.fight(kills={model.name: 2 for model in table.sheet.force}, out=out).count({"dice": 12})
        while question := table.question:
            if question.kind == "roll":
                table.answer(*(chance.randint(1, question.faces) for _ in range(question.dice)))
            else:
                table.answer(chance.choice(question.options[:3]).value)
        table.do(edits.confirm, edits.summary_digest(table.sheet))
        assert [each for each in table.problems if "Lockmaster" not in each or "Boss" in table.names] == []
        assert table.duties == []
