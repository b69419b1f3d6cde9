"""The Initiative, Morale Checks and the last Turn."""

import re

import pytest

from tests.battles.rosters import CLAIM, FIVE, HALF_LOST, PLAYTEST
from tests.helpers import CURRENT, model, roster


def test_the_initiative_goes_to_the_fewer_standing_as_the_turn_began(play):
    table = play(FIVE, opponent="Zed", models=4)
    assert "Zed has the Initiative" in table.advice("initiative")
    table.tap("us-5.down:1")
    assert "Zed has the Initiative" in table.advice("initiative")
    table.tap("end-turn")
    assert "Roll off" in table.advice("initiative")
    table.tap("us-3.out:1", "us-3.down:1", "end-turn")
    assert "Lantern has the Initiative, with fewer models standing as the Turn began: 3 to 4" in table.advice(
        "initiative"
    )


def test_in_the_playtest_down_models_count_for_the_initiative(play):
    table = play(PLAYTEST, opponent="Zed", models=4)
    table.tap("us-5.down:1", "us-3.down:1", "end-turn")
    assert "Zed has the Initiative" in table.advice("initiative")


def test_a_check_is_due_at_half_rounded_up_with_the_leaders_die(play):
    table = play(FIVE)
    table.tap(*HALF_LOST[:2])
    assert ("A check is due at 3" in table.advice("morale"), table.advice("prompt")) == (True, "")
    table.tap(HALF_LOST[2])
    assert "2D6 +1 DICE (LEADER +1) for 7 or more: 81% to pass" in table.advice("morale")
    assert table.advice("prompt") == "Morale Check due: Lantern"
    table.tap("us-1.down:1")
    assert "roll 2D6 for 7 or more: 58% to pass" in table.advice("morale")


@pytest.mark.parametrize(("second", "shaken", "fled"), [("Passed", 0, 0), ("Failed", 1, 1)])
def test_a_shaken_warband_checks_again_whatever_its_losses(play, second, shaken, fled):
    table = play(FIVE)
    table.tap(*HALF_LOST)
    assert table.press("Failed")["us.shaken"] == 1
    table.tap("end-turn", "us-3.down:0", "us-4.down:0")
    values = table.press(second)
    assert (values["us.shaken"], values["us.fled"]) == (shaken, fled)


def test_in_the_playtest_shaken_wears_off_and_a_second_failure_flees(play):
    table = play(PLAYTEST)
    table.tap(*HALF_LOST)
    table.press("Failed")
    assert [table.tap("end-turn")["us.shaken"] for _ in range(2)] == [1, 0]
    assert table.press("Failed")["us.fled"] == 1


@pytest.mark.parametrize("fields", [FIVE, PLAYTEST])
@pytest.mark.parametrize("taps", [("us.shaken:0", "end-turn"), ("end-turn", "us.shaken:0")])
def test_a_failure_that_is_cleared_by_hand_does_not_make_the_next_one_flee(play, fields, taps):
    table = play(fields)
    table.tap(*HALF_LOST)
    table.press("Failed")
    table.tap(*taps)
    assert "If it fails, it is Shaken" in table.advice("morale")
    values = table.press("Failed")
    assert (values["us.shaken"], values["us.fled"]) == (1, 0)


@pytest.mark.parametrize("fields", [FIVE, PLAYTEST])
def test_shaken_by_hand_is_that_turns_failure(play, fields):
    table = play(fields)
    table.tap(*HALF_LOST, "us.shaken:1")
    assert ("It failed this Turn’s check" in table.advice("morale"), table.advice("prompt")) == (True, "")
    table.tap("end-turn")
    assert "If it fails, it flees" in table.advice("morale")


def test_shaken_by_hand_can_be_put_down_to_the_last_turn(play):
    table = play(FIVE)
    table.tap("end-turn", "us.shaken:1")
    table.press("It failed last Turn’s")
    assert "If it fails, it flees" in table.advice("morale")


def test_a_missed_check_stays_on_show_until_it_is_skipped(play):
    table = play(FIVE)
    table.tap(*HALF_LOST, "end-turn", "us-3.down:0", "us-1.activated:1", "us-4.down:0", "end-turn")
    assert table.advice("prompt") == "Turn 1 ended with no Morale Check for Lantern"
    assert "ended Turn 1 with 3 of 5" in table.advice("morale")
    assert "A Morale Check was missed" in table.end_page.text
    table.press("Skip it")
    assert table.advice("prompt") == ""
    table.tap("undo")
    assert "Turn 1 ended" in table.advice("prompt")


@pytest.mark.parametrize(
    ("fields", "turns", "shaken"), [(FIVE, 1, 1), (FIVE, 2, 1), (PLAYTEST, 1, 1), (PLAYTEST, 2, 0)]
)
def test_a_check_that_is_failed_late_counts_from_its_own_turn(play, fields, turns, shaken):
    table = play(fields)
    table.tap(*HALF_LOST, *["end-turn"] * turns)
    values = table.press("Failed")
    assert (values["us.shaken"], values["us.fled"]) == (shaken, 0)
    assert "If it fails, it flees" in table.advice("morale")


def test_two_devices_that_answer_one_check_fail_it_once(play):
    table = play(FIVE)
    table.tap(*HALF_LOST)
    failed = table.button("Failed")
    assert table.tap(failed, "end-turn 1", failed)["us.fled"] == 0
    assert table.advice("prompt") == "Morale Check due: Lantern"


def test_a_missed_check_follows_the_casualties_that_are_corrected(play):
    table = play(FIVE)
    table.tap("us-1.activated:1", *HALF_LOST[1:], "end-turn", "us-5.out:1")
    assert "Turn 1 ended" in table.advice("prompt")
    table.tap("us-1.activated:1", "us-5.out:0")
    assert table.advice("prompt") == ""


def test_players_who_mark_no_activations_are_not_told_of_a_check_that_was_never_due(play):
    table = play(FIVE)
    table.tap("end-turn", *HALF_LOST)
    assert table.advice("prompt") == "Morale Check due: Lantern"


@pytest.mark.parametrize(
    ("taps", "counts"),
    [
        (("end-turn", "us-3.out:1"), "4 to 9"),
        (("end-turn", "them.out:+1"), "5 to 8"),
        (("us-3.down:1", "end-turn", "us-3.down:0"), "5 to 9"),
        (("us-3.out:1", "end-turn", "us-1.activated:1", "us-3.out:0"), "5 to 9"),
        (("end-turn", "us-1.activated:1", "us-3.out:1", "them.down:+1"), "5 to 9"),
        (("us-3.down:1", "end-turn", "us-3.down:0", "us-3.activated:1"), "4 to 9"),
    ],
)
def test_the_initiative_follows_a_corrected_casualty_and_not_one_of_the_new_turn(play, taps, counts):
    table = play(FIVE, models=9)
    table.tap(*taps)
    assert counts in table.advice("initiative")


def test_the_player_can_say_which_turn_a_casualty_belongs_to(play):
    table = play(FIVE, opponent="Zed", models=9)
    table.tap("end-turn", "them.out:+1", "us-1.activated:1", "us-3.out:1")
    assert "Yeoman 1: Out of Action during this Turn" in table.advice("recount")
    table.press("It was before this Turn: Yeoman 1")
    values = table.press("It was during this Turn: Zed")
    assert ("4 to 9" in table.advice("initiative"), values["us-3.out"], values["them.out"]) == (True, 1, 1)


def test_reserves_count_for_the_initiative_from_the_turn_after_they_arrive(play):
    table = play(FIVE, models=9)
    table.tap("us-3.reserve:1", "us-4.reserve:1", "them.reserve:5")
    assert "3 to 4" in table.advice("initiative")
    table.tap("end-turn", "us-3.reserve:0", "them.reserve:-2")
    assert "3 to 4" in table.advice("initiative")
    table.tap("end-turn")
    assert "4 to 6" in table.advice("initiative")


def test_reserves_are_part_of_the_warband_for_morale_but_lead_nobody(play):
    table = play(FIVE)
    table.tap("us-1.reserve:1", *HALF_LOST)
    assert "3 of 5 Down or Out of Action. At the end of this Turn, roll 2D6 for 7" in table.advice("morale")


def heading(table):
    return re.search(r"<h1[^>]*>(.*?)</h1>", table.client.get(table.url).text)[1]


def test_after_the_last_turn_the_page_leads_to_the_end_unless_the_players_go_on(play):
    table = play(FIVE, scenario=CLAIM)
    table.tap(*["end-turn"] * 3, *HALF_LOST, "us-1.activated:1")
    assert (heading(table), "This is the last Turn." in table.advice("prompt")) == ("Turn 4 of 4", True)
    table.press("Passed")
    table.tap("end-turn")
    assert (heading(table), table.advice("prompt")) == ("The last Turn is over", "The last Turn is over.")
    table.tap("plays-on:1")
    assert (heading(table), table.advice("prompt")) == ("Turn 5, an extra Turn", "Morale Check due: Lantern")


def test_advice_on_a_bare_name_adds_up(play):
    table = play(FIVE, opponent="Zed", models=2)
    assert "2 to 5" in table.advice("initiative")
    table.tap("them.down:2", "them.out:1")
    assert "Zed has 2 of 2 Down or Out of Action. At the end" in table.advice("morale")
    table.tap("them.fled:1")
    assert table.advice("morale").endswith("Zed has 2 of 2 Down or Out of Action.")


def test_a_shrine_adds_to_the_count_and_a_dog_does_not(play):
    table = play(roster(model("Lieutenant", "Field Shrine", "Trench Dog"), model("Yeoman"), campaign={}))
    assert [unit.name for unit in table.game.units] == ["Lieutenant", "Trench Dog of Lieutenant", "Yeoman"]
    table.tap(f"{table.game.units[1].key}.out:1")
    assert "has 0 of 5 Down or Out of Action" in table.advice("morale")


@pytest.mark.parametrize(
    ("faction", "dice"), [("New Antioch", "2D6 −1 DICE"), ("Black Grail", "roll 2D6 for")]
)
def test_an_enemys_rule_can_lower_the_dice(play, own, faction, dice):
    rival = own(roster(model("Grail Thrall"), faction="Black Grail"))
    table = play(roster(model("Yeoman"), faction=faction), opponent=rival.share_url)
    table.tap("us-1.down:1")
    assert dice in table.advice("morale")


def test_a_scenario_can_have_no_morale_checks(play):
    table = play(FIVE, scenario=f"{CURRENT}/relic-hunt")
    table.tap(*HALF_LOST)
    assert (table.advice("morale"), table.advice("prompt")) == ("This scenario has no Morale Checks.", "")
