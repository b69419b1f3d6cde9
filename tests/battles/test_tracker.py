import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from battles import recording
from battles.game import Game
from tests.campaigns.players import MARKUP, NONSENSE
from tests.helpers import CURRENT, model, roster

# The Lieutenant is 1, and the Yeomen are 3 to 6.
FIVE = roster(model("Lieutenant"), model("Yeoman", count=4), name="Lantern")
PLAYTEST = FIVE | {"ruleset": "trench-crusade-1.6.3"}
HALF_LOST = ("us-5.out:1", "us-3.down:1", "us-4.down:1")


def test_markers_stop_at_their_caps(play):
    values = play(FIVE).tap(*["us-1.blood:+1"] * 8, "us-1.blood:-1", "us-1.blessing:-1", "us-1.infection:9")
    assert [values[f"us-1.{name}"] for name in ("blood", "blessing", "infection")] == [5, 0, 6]


def test_a_tap_that_is_sent_again_counts_once(play):
    table = play(FIVE)
    table.send(("a", "us.points:+2"), ("a", "us.points:+2"))
    assert table.send(("a", "us.points:+2"), ("b", "us.points:+1"))["us.points"] == 3


def test_the_end_of_a_turn_clears_activations_and_can_be_undone(play):
    table = play(FIVE)
    before = table.tap("us-1.activated:1", "us-1.blood:+1", "us-5.down:1")
    after = table.tap("end-turn")
    assert (after["turn"], after["us-1.activated"], after["us-1.blood"], after["us-5.down"]) == (2, 0, 1, 1)
    assert table.tap("undo") == before


def test_undo_goes_back_to_the_start_whatever_was_tapped(play):
    first = play(FIVE, models=3).game
    changes = st.builds(
        "{}:{}{}".format,
        st.sampled_from(sorted(first.most)),
        st.sampled_from(["", "+", "-"]),
        st.integers(0, 9),
    )

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(st.lists(changes | st.sampled_from(["end-turn", "undo"]), max_size=30))
    def check(commands):
        game = Game(first.setup, first.sheet, None)
        for command in commands:
            game.apply(command)
        assert all(0 <= game.values[name] <= most for name, most in game.most.items())
        for _ in commands:
            game.apply("undo")
        assert game.values == first.values

    check()


def test_a_bad_tap_is_left_out_and_holds_up_no_other(play):
    table = play(FIVE)
    values = table.tap(*NONSENSE, "turn:9", "us-99.out:1", "us.opened-out:3", "us.points:+1")
    assert (values["turn"], values["us.points"], "not understood" in table.answer["refusal"]) == (1, 1, True)


def test_a_full_game_says_so(play, monkeypatch):
    monkeypatch.setattr(recording, "MOST_TAPS", 2)
    table = play(FIVE)
    assert (table.tap(*["us.points:+1"] * 3)["us.points"], "2 taps at most" in table.answer["refusal"]) == (
        2,
        True,
    )


def test_it_works_without_a_script(play, client):
    table = play(FIVE)
    assert client.post(table.url, {"key": "a", "do": "us-1.down:1"}).url == f"{table.url}#us-1"
    assert 'aria-pressed="true" aria-label="Down: Lieutenant"' in client.get(table.url).text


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
    assert table.check("Failed")["us.shaken"] == 1
    table.tap("end-turn", "us-3.down:0", "us-4.down:0")
    values = table.check(second)
    assert (values["us.shaken"], values["us.fled"]) == (shaken, fled)


def test_in_the_playtest_shaken_wears_off_and_a_second_failure_flees(play):
    table = play(PLAYTEST)
    table.tap(*HALF_LOST)
    table.check("Failed")
    assert [table.tap("end-turn")["us.shaken"] for _ in range(2)] == [1, 0]
    assert table.check("Failed")["us.fled"] == 1


def test_a_turn_that_ends_without_its_check_says_so(play):
    table = play(FIVE)
    table.tap(*HALF_LOST, "end-turn")
    assert "no Morale Check for Lantern. Undo" in table.advice("prompt")
    table.tap("undo")
    table.check("Passed")
    table.tap("end-turn")
    assert table.advice("prompt") == "Morale Check due: Lantern"


def test_the_last_turn_is_announced_once(play):
    table = play(FIVE, scenario=f"{CURRENT}/claim-no-mans-land")
    table.tap(*["end-turn"] * 3)
    assert table.advice("prompt") == "This is the last Turn."
    table.tap("end-turn")
    assert "The last Turn is over" in table.advice("prompt")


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


def test_the_benched_stay_at_home(play):
    table = play(roster(model("Lieutenant"), model("Yeoman", benched=True), campaign={}))
    assert [unit.name for unit in table.game.units] == ["Lieutenant"]


def test_a_share_link_brings_cards_that_later_edits_do_not_change(play, own, client):
    rival = own(roster(model("Heretic Priest", name=MARKUP), faction="Heretic Legions", name="Choir"))
    table = play(FIVE, opponent=f"http://testserver{rival.share_url}")
    rival.do("remove 1")
    page = client.get(table.url).text
    assert ("Puppet Master" in page, MARKUP in page, rival.share_url in page) == (True, False, False)
    assert "Choir has the Initiative" in table.advice("initiative")


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"opponent": "https://example.com/list"}, "only this server’s share links"),
        ({"opponent": f"/s/{'0' * 40}"}, "revoked"),
        ({"opponent": "x" * 81}, "80 characters at most"),
        ({"models": "251"}, "less than or equal to 250"),
        ({"scenario": "chess"}, "valid choice"),
        ({"rolls": "12"}, "has 6 dice"),
    ],
)
def test_a_bad_start_names_its_cause(tab, fields, error):
    response = tab.client.post(f"{tab.url}/play", fields)
    assert (response.status_code, error in response.text) == (422, True)


@pytest.mark.parametrize("ending", ["", "/end", "/odds/us-1"])
def test_only_the_warbands_editors_see_its_game(play, stranger, client, ending):
    url = play(FIVE).url + ending
    assert (client.get(url).status_code, stranger.get(url).status_code) == (200, 404)
    assert stranger.post(url, {"key": "a", "do": "end-turn", "outcome": "won"}).status_code in (404, 405)


def test_a_random_scenarios_dice_are_at_the_top(play, client):
    page = client.get(play(FIVE, rolls="263664").url).text
    assert "263664" in page.partition('id="advice-initiative"')[0]
