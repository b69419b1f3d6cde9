"""Any answer after a game can be changed, and the others stay with what they were about."""

import json

import pytest

from campaigns.sequence import edits
from rosters.formats.roster_export import roster_fields
from tests.campaigns.table import Table
from tests.helpers import model
from warbands.document import Answer, Opponent
from warbands.edits import Change

LIEUTENANT = model("Lieutenant")
ADA, BEN, CY = (model("Yeoman", "Pistol", name=name) for name in ("Ada", "Ben", "Cy"))
SNIPER = [("Sniper", None)]


class Dice:
    """The app's dice, which remember what was drawn. The first Promotion Die is a 6, and all else is a 2."""

    def __init__(self):
        self.draws = []

    def __call__(self, roll):
        self.draws.append(roll.draw)
        return [6 if roll.draw == "promotion 1" else 2] * roll.dice


def promoted(table):
    return sorted(each.name for each in table.now.models if each.career.promoted)


def rewrite(table, **fields):
    table.do(lambda sheet: Change(sheet.document.model_copy(update=fields), "", is_settled=True))
    return table


def reverse_the_roster(table):
    return rewrite(table, models=table.sheet.document.models[::-1])


def against(*names):
    return tuple(Opponent(name=name) for name in names)


def test_changing_a_survival_roll_asks_nothing_again():
    table = Table(LIEUTENANT, ADA, BEN).play(out=["Ada", "Lieutenant"]).answer(3).trauma(14).answer(1)
    before = table.choose("Ben").skip_to("").sheet.document
    table.change("Survival Roll for Ada", 1)
    assert (table.question, table.lapsed, table.names) == (None, [], ["Lieutenant", "Ben"])
    assert table.change("Survival Roll for Ada", 3).sheet.document == before


def test_a_forgotten_casualty_adds_one_question():
    table = Table(LIEUTENANT, ADA, BEN).play(out=["Ben"]).skip_to("")
    table.correct(out_of_action=(table["Ada"].id, table["Ben"].id))
    assert (table.question.title, table.lapsed) == ("Survival Roll for Ada", [])
    assert table.answer(4).question is None


def test_an_answer_is_named_once_the_steps_have_passed_it():
    table = Table(LIEUTENANT, ADA, BEN).play(out=["Lieutenant"]).trauma(14).answer(1).skip_to("")
    table.change("Trauma for Lieutenant", 6, 5)
    assert table.question.title == "Bitter Lessons for Lieutenant"
    assert table.lapsed == []
    assert table.answer(1).lapsed == ["Hand Wound for Lieutenant: 1"]


def test_an_answer_given_in_between_does_not_outlast_the_change():
    table = Table(LIEUTENANT, ADA, BEN, CY).play(out=["Ada"]).answer(3).choose("Ada").answer(6).skip_to("")
    summary = table.now.document
    table.change("Survival Roll for Ada", 1)
    assert table.lapsed == ["Who gets the Promotion Die?: Ada", "Promotion Die for Ada: 6"]
    table.choose("Ben").answer(2).change("Survival Roll for Ada", 3)
    assert table.now.document == summary


def test_dismissing_the_model_that_rolled_a_six_promotes_nobody_else():
    dice = Dice()
    table = Table(LIEUTENANT, ADA, BEN).play().choose("Ada").roll(dice).skip_to("").remove("Ada")
    assert (table.question.title, promoted(table)) == ("Promotion Die for Ben", [])
    assert "Promotion Die for Ada: 6" in table.lapsed
    assert (table.roll(dice).question, promoted(table)) == (None, [])
    assert len(set(dice.draws)) == 2


def test_undoing_a_dismissal_does_not_keep_the_die_that_took_the_place_of_its_own():
    table = Table(LIEUTENANT, ADA, BEN).play().choose("Ada").roll(Dice())
    models = table.sheet.document.models
    rewrite(table.remove("Ada").roll(Dice()), models=models).change("Who gets the Promotion Die?", "Ben")
    assert (table.question.title, table.question.draw) == ("Promotion Die for Ben", "promotion 1")


def test_sharing_the_dice_out_again_neither_draws_new_ones_nor_doubles_a_six():
    dice = Dice()
    table = Table(LIEUTENANT, ADA, BEN).play(deeds=SNIPER).answer(2, 0).roll(dice)
    table.change("Assign 2 Promotion Dice", 0, 2).roll(dice)
    table.change("Assign 2 Promotion Dice", 1, 1).roll(dice)
    assert (dice.draws, promoted(table)) == (["promotion 1", "promotion 1", "promotion 2"], ["Ada"])


def test_promotion_dice_stay_with_their_models_through_any_roster_edit():
    table = Table(LIEUTENANT, ADA, BEN, CY).play(deeds=SNIPER).answer(1, 1, 0).answer(2).answer(6).skip_to("")
    reverse_the_roster(table.remove("Cy").hire("Yeoman"))
    assert (table.question, table.lapsed, promoted(table)) == (None, [], ["Ben"])
    assert table.now.document.campaign.state["failed_promotions"] == 0


def test_a_latecomers_experience_stays_with_its_models():
    table = Table(LIEUTENANT, model("Trench Cleric"), campaign={"spare_xp": 1})
    reverse_the_roster(table.begin("Share out 1 Experience Points").answer(0, 1))
    assert (table["Lieutenant"].career.xp, table["Trench Cleric"].career.xp) == (0, 1)


@pytest.mark.parametrize(
    ("before", "after", "captor"),
    [
        (["Bobb"], ["Bob"], "Bob"),
        (["Bobb"], ["Robert"], "Robert"),
        (["Bobb", "Cleo"], ["Cleo", "Bobb"], "Bobb"),
        (["Bobb", "Cleo"], ["Cleo", "Dan", "Bob"], "Bob"),
        (["Bobb", "Cleo"], ["Dan", "Cleo"], None),
        (["Bobb", "Bob"], ["Bob"], None),
    ],
)
def test_a_ransom_goes_to_the_opponent_who_was_chosen(before, after, captor):
    table = Table(LIEUTENANT, ducats=9).play(out=["Lieutenant"], enemies=before).trauma(12)
    table.choose("Pay Bobb a ransom").answer(5).correct(opponents=against(*after))
    paid = [line.text for line in table.now.document.campaign.ledger if line.kind == "ransom"]
    assert paid == ([f"Ransom for Lieutenant, to {captor}"] if captor else [])


@pytest.mark.parametrize(("seat", "name", "stands"), [("one", "Renamed", True), ("two", "Bob", False)])
def test_an_opponent_in_a_league_is_known_by_its_seat(seat, name, stands):
    table = Table(LIEUTENANT).play(out=["Lieutenant"]).correct(opponents=(Opponent(name="Bob", seat="one"),))
    table.trauma(12).choose("Pay Bob a ransom").correct(opponents=(Opponent(name=name, seat=seat),))
    assert ("is ransomed" in table.journal) is stands


def test_a_skill_roll_stays_with_its_table():
    table = Table(model("Lieutenant", xp=1)).play().advance("Melee & Strength + Ranged", 5, 8)
    table.change("Advancement Roll for Lieutenant", "Ranged + Wildcard")
    assert "rolls 8 on Ranged" in table.journal
    assert table.question.title == "Wildcard Skills for Lieutenant"
    assert table.question.draw.endswith("roll 0")


def test_a_re_roll_stays_with_the_die_that_it_was_for():
    table = Table(LIEUTENANT, game=1).play().skip_to("exploration").answer(1, 2, 2).choose("Re-roll a 1")
    table.answer(2).change("The dice show 1, 2, 2", "Re-roll a 2")
    assert table.question.title == "Re-roll the 2"
    assert table.change("Exploration Roll", 1, 1, 2).question.title == "The dice show 1, 1, 2"


def test_deeds_of_another_scenario_earn_nothing_until_it_is_changed_back():
    table = Table(LIEUTENANT).play(deeds=[("Relic Hunter", "Lieutenant")])
    assert table.correct(scenario="Claim No Man’s Land").glory == 0
    assert table.correct(scenario="Relic Hunt").glory == 1


def test_unused_answers_are_bounded(monkeypatch):
    monkeypatch.setattr(edits, "MOST_UNUSED", 3)
    table = Table(LIEUTENANT, game=1).play().explore(1, 1, 1)
    for face in range(2, 7):
        table.change("Exploration Roll", 1, 1, face).choose("Keep the dice")
    assert table.lapsed == [f"The dice show 1, 1, {face}: Keep the dice" for face in (3, 4, 5)]


def test_a_roster_file_carries_the_answers_that_no_longer_apply():
    table = Table(LIEUTENANT, ADA, BEN).play(out=["Lieutenant"], deeds=SNIPER).trauma(12)
    table.choose("Pay Foe a ransom").skip_to("")
    journal = table.journal
    table.change("Trauma for Lieutenant", 4, 1)
    again = Table.of(json.loads(json.dumps(roster_fields(table.sheet))))
    assert again.lapsed == table.lapsed == ["Lieutenant is captured: Pay Foe a ransom"]
    assert again.change("Trauma for Lieutenant", 1, 2).journal == journal


# The keys, which also named the app's dice, and the values, as 0.1.0 stored them for `released_steps`.
RELEASED = {
    "trauma 1 1": "1 2",
    "captor 1": "1",
    "promotion dice": "1 1",
    "promotion 1": "6",
    "promotion 2": "3",
    "advancement 1 1 tables": "0",
    "advancement 1 1 roll 0": "2 3",
    "advancement 1 1 roll 1": "4 4",
}


def released_steps():
    table = Table(model("Lieutenant", xp=1), ADA, BEN)
    table.play(out=["Lieutenant"], deeds=SNIPER, enemies=["Bob", "Cleo"])
    answers = tuple(Answer(question=key, values=values.split()) for key, values in RELEASED.items())
    unfinished = table.campaign.unfinished.model_copy(update={"answers": answers})
    return rewrite(table, campaign=table.campaign.model_copy(update={"unfinished": unfinished}))


def test_steps_that_the_first_release_stored_carry_on_with_the_same_dice():
    table = released_steps()
    used = table.progress.used
    assert [getattr(each.question, "draw", each.question.place) for each in used] == list(RELEASED)
    assert (table.question.title, promoted(table)) == ("A skill for Lieutenant", ["Ada"])
    reverse_the_roster(table.correct(opponents=against("Cleo", "Bob")))
    assert (table.answered("Lieutenant is captured").wording, promoted(table)) == (
        "Pay Cleo a ransom",
        ["Ada"],
    )
