"""A ransom between two seats reaches both ledgers."""

import pytest

from tests.campaigns.leagues.games import do_steps, news, pay_ransom, ransoms
from tests.campaigns.players import (
    complains,
    words,
)

pytestmark = pytest.mark.django_db


def test_a_ransom_posts_to_both_ledgers(anna, ben, game):
    before = ben.ducats
    pay_ransom(anna, 40)
    assert (ransoms(anna), ransoms(ben), ben.ducats) == ([-40], [40], before + 40)
    assert "Ransom for Lieutenant, from Anna’s band" in words(ben.open("/ledger"))


def test_the_payers_undo_takes_a_ransom_back_and_redo_pays_it_again(anna, ben, game):
    pay_ransom(anna, 40)
    for command, taken in [("undo", [40, -40]), ("redo", [40, -40, 40]), ("undo", [40, -40] * 2)]:
        anna.edit(command)
        assert ransoms(ben) == taken
    assert "Taken back by the payer: Ransom for Lieutenant, from Anna’s band" in words(ben.open("/ledger"))


def test_a_ransom_that_is_agreed_anew_replaces_the_old(anna, ben, game):
    pay_ransom(anna, 40)
    anna.undo_game()
    anna.take(game)
    pay_ransom(anna, 25)
    assert ransoms(ben) == [40, -40, 25]


def test_the_captors_undo_and_redo_neither_lose_nor_double_a_ransom(anna, ben, game):
    ben.play("lost", anna)
    pay_ransom(anna, 40)
    for command, games in [("undo", 0), ("redo", 1), ("undo", 0)]:
        ben.edit(command)
        assert (ransoms(ben), len(ben.results)) == ([40], games)
    anna.edit("undo")
    ben.edit("redo")
    assert (ransoms(ben), len(ben.results)) == ([40, -40], 1)


def test_each_side_can_ransom_a_model_from_the_other(anna, ben, game):
    ben.take(game)
    pay_ransom(anna, 40)
    pay_ransom(ben, 15)
    assert (ransoms(anna), ransoms(ben)) == ([-40, 15], [40, -15])
    anna.undo_game()
    assert (ransoms(anna), ransoms(ben)) == ([15], [40, -15, -40])


def test_a_ransom_that_arrives_during_the_summary_is_shown_before_confirming(anna, ben, game):
    ben.take(game)
    ben.tell()
    summary = ben.reach_summary()
    pay_ransom(anna, 40)
    assert complains(ben.tap("confirm", summary))
    ben.finish()
    assert ransoms(ben) == [40]


def test_starting_the_campaign_afresh_keeps_a_ransom_and_is_logged(organiser, anna, ben, game):
    pay_ransom(anna, 40)
    ben.edit("undo")
    assert organiser.column("force")["Ben"] == "Not in a campaign"
    ben.start(way="latecomer", played=5)
    assert ransoms(ben) == [40]
    assert organiser.log("adjustment") == ["Ben: Began a campaign under Temporal Lord, at game 6"]


def test_a_ransom_to_an_outsider_is_in_one_ledger(anna, ben):
    anna.report("lost", "Zed", ben)
    pay_ransom(anna, 40)
    assert (ransoms(anna), ransoms(ben)) == ([-40], [])


def test_a_ransom_that_arrives_during_reinforcements_is_given_up_with_the_strongbox(anna, ben, game):
    ben.take(game)
    do_steps(ben, reinforce=True)
    budget = ben.ducats
    pay_ransom(anna, 50)
    assert (ben.ducats, ransoms(ben)) == (budget, [50])
    assert "given up with the rest of the strongbox" in news(ben)
    ben.edit("close-step")
    anna.undo_game()
    assert (ben.ducats, ransoms(ben)) == (0, [50, -50])
    assert "Nothing is owed for the ransom" in words(ben.open("/ledger"))


def test_a_ransom_that_was_given_up_follows_the_captors_undo_and_redo(anna, ben, game):
    before = ben.ducats
    ben.take(game)
    do_steps(ben, reinforce=True)
    budget = ben.ducats
    pay_ransom(anna, 50)
    for command, ducats in [("undo", before + 50), ("redo", budget), ("undo", before + 50)]:
        ben.edit(command)
        assert ben.ducats == ducats
    ben.take(game)
    do_steps(ben, reinforce=True)
    assert ben.ducats == budget
    anna.undo_game()
    assert ben.ducats == budget


def test_a_ransom_from_a_later_game_waits_until_reinforcements_are_over(anna, ben, game):
    ben.report("won", "Zed")
    do_steps(ben, reinforce=True)
    budget = ben.ducats
    pay_ransom(anna, 50)
    assert (ben.ducats, "waits for the steps after the next game" in news(ben)) == (budget, True)
    ben.take(game)
    do_steps(ben)
    loot = next(line.amounts["ducats"] for line in ben.campaign.ledger if line.text.startswith("Loot"))
    assert ben.ducats == loot + 50


def test_a_captor_who_has_spent_a_ransom_is_told_why_the_strongbox_is_short(anna, ben, game):
    pay_ransom(anna, 50)
    assert "Anna confirmed their steps. Ransom for Lieutenant, from Anna’s band (+50 ducats)." in news(ben)
    ben.adjust("money", sign=-1, ducats=ben.ducats)
    anna.undo_game()
    told = news(ben)
    assert all(text in told for text in ("Anna went back", "Taken back by the payer", "50 ducats short"))


def test_undoing_a_restore_does_not_double_a_ransom(anna, ben, game):
    revision = ben.revision
    pay_ransom(anna, 40)
    for command in (f"restore {revision}", "undo"):
        ben.edit(command)
        assert ransoms(ben) == [40]
