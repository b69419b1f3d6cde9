"""What the organiser can do to games and seats."""

import pytest

from tests.campaigns.leagues.games import OWES, said
from tests.campaigns.players import (
    LIEUTENANT,
    Browser,
    Player,
    hidden_fields,
    words,
)

pytestmark = pytest.mark.django_db


def test_the_organiser_reports_for_absent_players_once(organiser, anna, ben):
    form = hidden_fields(organiser.get(f"{organiser.url}/report"))
    for _ in range(2):
        organiser.post(f"{organiser.url}/report", **form, own=anna.key, seat0=ben.key, outcome="lost")
    assert (organiser.column("points"), set(organiser.column("state").values())) == (
        {"Ben": 15, "Anna": 7},
        {OWES},
    )
    anna.play("lost", ben)
    assert [said(game) for game in organiser.games] == [["confirmed", "confirmed"]]


def test_a_warband_cannot_be_reported_against_itself(organiser, anna):
    fields = {"key": "0" * 12, "own": anna.key, "seat0": anna.key, "outcome": "won"}
    assert "cannot play itself" in words(organiser.post(f"{organiser.url}/report", **fields))


def test_a_correction_leaves_later_play_as_it_was(organiser, anna, game):
    anna.finish()
    anna.edit("recruit yeoman")
    anna.play("drawn")
    before = anna.sheet.document
    organiser.correct(game, "lost", "won")
    assert (anna.results, organiser.column("points")) == (
        [("lost", 7), ("drawn", 10)],
        {"Anna": 17, "Ben": 15},
    )
    assert (anna.sheet.document.models, anna.campaign.ledger) == (before.models, before.campaign.ledger)


def test_a_correction_outlasts_the_players_undo_and_redo(organiser, anna, game):
    anna.finish()
    anna.play("drawn")
    organiser.correct(game, "lost", "won")
    both = [("lost", 7), ("drawn", 10)]
    for command, results in [("undo", both[:1]), ("undo", []), ("redo", both[:1]), ("redo", both)]:
        anna.edit(command)
        assert anna.results == results


def test_a_correction_sent_twice_is_logged_once(organiser, game):
    for _ in range(2):
        organiser.correct(game, "lost", "won")
    assert len(organiser.log("game")) == 2


def test_points_given_by_hand_are_offered_again(organiser, anna, game):
    organiser.correct(game, "won", "lost", points=[10])
    form = organiser.get(f"{organiser.url}/games/{game.key}").context["form"]
    assert [points.value() for *_, points in form.rows] == [10, None]


def test_a_void_game_scores_nothing_and_is_owed_by_nobody(organiser, anna, game):
    anna.finish()
    ducats = anna.ducats
    organiser.correct(game, "won", "lost", is_void="on")
    assert (organiser.column("points"), anna.results, anna.ducats) == (
        {"Anna": 0, "Ben": 0},
        [("won", 0)],
        ducats,
    )
    assert organiser.column("state")["Ben"] == "Ready for game 1"
    organiser.correct(game, "won", "lost")
    assert (anna.results, organiser.column("state")["Ben"]) == ([("won", 15)], OWES)


def test_a_removed_player_loses_the_league_and_keeps_the_warband(organiser, anna, ben, game):
    for _ in range(2):
        organiser.do(f"remove {ben.key}")
    assert [ben.get(organiser.url).status_code, ben.open().status_code] == [404, 200]
    assert organiser.column("points") == {"Anna": 15, "Ben": 7}
    assert organiser.log("seat").count("The organiser: Removed Ben") == 1
    anna.finish()
    assert ben.key not in anna.open("/result").text


def test_a_removed_warband_that_is_let_back_in_has_its_old_seat(organiser, anna, game):
    anna.finish()
    organiser.do(f"remove {anna.key}")
    organiser.correct(game, "drawn", "drawn")
    anna.join(organiser)
    assert (organiser.league.seats.count(), anna.results) == (2, [("drawn", 10)])


def test_a_reissued_seat_moves_once_with_its_games_and_steps(organiser, anna, game):
    link, phone = organiser.reissue(anna), Player()
    assert "Are you Anna?" in words(Browser().get(link))
    phone.url = phone.post(link).request["PATH_INFO"]
    assert [Browser().post(link).status_code, anna.get(organiser.url).status_code] == [404, 404]
    anna.play("lost")
    phone.finish()
    assert (organiser.games, organiser.column("points")["Anna"], phone.results) == ([game], 15, [("won", 15)])


def test_a_reissued_seat_keeps_its_dice(organiser, anna, game):
    anna.tell(LIEUTENANT)
    anna.tap("roll")
    phone = Player()
    phone.url = phone.post(organiser.reissue(anna)).request["PATH_INFO"]
    phone.tap("cancel")
    phone.take(game)
    phone.tell(LIEUTENANT)
    phone.tap("roll")
    assert phone.answers == anna.answers
