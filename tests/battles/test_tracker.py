import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from battles import game, recording
from battles.game import Game
from tests.battles.rosters import FIVE, HALF_LOST, PLAYTEST
from tests.campaigns.players import MARKUP, NONSENSE
from tests.helpers import model, roster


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
        played = Game(first.setup, first.sheet, None)
        for command in commands:
            played.apply(command)
        assert all(0 <= played.values[name] <= most for name, most in played.most.items())
        for _ in commands:
            played.apply("undo")
        assert played.values == first.values

    check()


def test_a_bad_tap_is_left_out_and_holds_up_no_other(play):
    table = play(FIVE)
    values = table.tap(
        *NONSENSE,
        "turn:9",
        "us-99.out:1",
        "us.opened-out:3",
        "turn-0 us.fled:1",
        "opening turn:2",
        "end-turn x",
        "us.points:+1",
    )
    assert (values["turn"], values["us.points"], "not understood" in table.answer["refusal"]) == (1, 1, True)


def test_a_full_game_says_so(play, monkeypatch):
    monkeypatch.setattr(recording, "MOST_EVENTS", 2)
    table = play(FIVE)
    assert (table.tap(*["us.points:+1"] * 3)["us.points"], "2 taps at most" in table.answer["refusal"]) == (
        2,
        True,
    )


def test_it_works_without_a_script(play, client):
    table = play(FIVE)
    assert client.post(table.url, {"key": "a", "do": "us-1.down:1"}).url == f"{table.url}#us-1"
    assert 'aria-pressed="true" aria-label="Down: Lieutenant"' in client.get(table.url).text


def test_undo_takes_back_the_tap_that_its_page_showed_and_not_another_devices(play):
    table = play(FIVE)
    table.send(("mine", "us.points:+2 us-1.down:1"), ("theirs", "us.points:+1"), ("more", "us-3.out:1"))
    values = table.send(("first", "undo mine"), ("second", "undo mine"))
    assert (values["us.points"], values["us-1.down"], values["us-3.out"]) == (1, 0, 1)


def test_the_pages_undo_and_end_of_turn_name_what_it_shows(play, client):
    table = play(FIVE)
    table.send(("abc", "end-turn"))
    page = client.get(table.url).text
    assert ('value="undo abc"' in page, 'value="end-turn 2"' in page) == (True, True)


def test_an_undo_from_too_far_back_is_refused_by_name(play, monkeypatch):
    monkeypatch.setattr(game, "UNDO_REACH", 2)
    table = play(FIVE)
    assert table.tap(*["us.points:+1"] * 3, "undo k0")["us.points"] == 3
    assert "Nothing was undone" in table.answer["refusal"]


def test_two_devices_that_end_the_same_turn_end_one_turn(play):
    assert play(FIVE).tap("end-turn 1", "end-turn 1")["turn"] == 2


@pytest.mark.parametrize(("fields", "shaken"), [(FIVE, 1), (PLAYTEST, 0)])
def test_the_taps_of_the_first_release_give_the_counters_that_they_gave(play, fields, shaken):
    failed = "us.morale:2 us.failures:1 us.shaken:1"
    taps = [*HALF_LOST, failed, "end-turn", "us-3.down:0", "us-3.down:0", "undo", "end-turn", "us.points:+1"]
    values = {name: value for name, value in play(fields).tap(*taps).items() if value}
    expected = {"turn": 3, "us-5.out": 1, "us-3.down": 1, "us-4.down": 1, "us.failures": 1, "us.points": 1}
    assert values == expected | ({"us.shaken": 1} if shaken else {})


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
