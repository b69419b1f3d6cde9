"""The log and the board."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.campaigns.players import (
    LIEUTENANT,
    YEOMAN,
    Organiser,
    complains,
    words,
)

pytestmark = pytest.mark.django_db


def test_the_log_has_every_roll_and_says_who_made_it(organiser, anna, ben, game):
    anna.tell(LIEUTENANT, YEOMAN)
    step = anna.step
    for _ in range(2):
        anna.answer(4, step=step)
    anna.tap("roll")
    assert organiser.log("roll") == [
        "Anna: Survival Roll for Yeoman: 4 (typed in)",
        f"Anna: Trauma for Lieutenant: {', '.join(anna.answers[1])} (rolled by Firestep)",
    ]
    assert "(typed in)" in words(ben.get(f"{organiser.url}/log"))


def test_the_log_has_every_way_of_going_back(organiser, anna, game):
    anna.tell(YEOMAN)
    anna.answer(1)
    anna.tell()
    anna.tap("cancel")
    anna.edit("undo")
    anna.finish()
    anna.undo_game()
    anna.edit("redo")
    anna.edit("restore 2")
    verbs = [line.split()[1] for line in organiser.log("undo")]
    assert verbs == ["Changed", "Cancelled", "Undid:", "Undid:", "Redid:", "Restored"]
    assert "Anna: Survival Roll for Yeoman: 1 (typed in)" in organiser.log("roll")


def test_the_log_has_each_adjustment_once_with_its_reason(organiser, anna):
    anna.adjust("money", sign=1, ducats=30, points=2, reason="Painted")
    anna.edit("undo")
    anna.edit("redo")
    anna.adjust("record", f"/models/{LIEUTENANT}", xp=1)
    money, record = organiser.log("adjustment")
    assert all(part in money for part in ("Anna", "30", "Painted"))
    assert (record, organiser.column("points")) == ("Anna: Lieutenant (1 XP): House rule", {"Anna": 2})


def test_the_board_ranks_by_points_and_ties_share_a_rank(organiser, anna, ben, cleo):
    ben.report("drawn", cleo)
    assert list(organiser.column("rank").items()) == [("Ben", 1), ("Cleo", 1), ("Anna", 3)]
    assert organiser.column("record") == {"Ben": "0–1–0", "Cleo": "0–1–0", "Anna": "0–0–0"}


def test_the_board_says_whose_force_is_legal(organiser, anna, ben):
    ben.edit(f"remove {LIEUTENANT}")
    assert organiser.column("is_legal") == {"Anna": True, "Ben": False}
    assert "Force has" in words(organiser.board)


@pytest.mark.parametrize(
    ("played", "table"),
    [(2, "Early Campaign"), (3, "Mid-Campaign"), (7, "Mid-Campaign"), (8, "Endgame"), (11, "The Great War")],
)
def test_the_scenario_is_from_the_table_of_whoever_has_played_more(organiser, anna, played, table):
    ben = organiser.seat("Ben", way="under way", played=played)
    anna.act("scenario", first=anna.key, second=ben.key)
    ben.act("scenario", first=ben.key, second=anna.key)
    (line,) = organiser.log("roll")
    assert (f"Game {played + 1}" in line, table in line) == (True, True)


def test_a_scenario_needs_two_warbands(anna):
    assert "two different warbands" in words(anna.act("scenario", first=anna.key, second=anna.key))


def test_a_disbanded_warband_makes_way_for_a_new_one(organiser, anna, game):
    anna.finish()
    for _ in range(2):
        assert not complains(anna.act(f"disband {anna.key}"))
    assert "disbanded" in words(anna.join(organiser))
    anna.build().join(organiser, player="Anna again", way="latecomer", played=1)
    assert list(organiser.column("rank").items()) == [("Ben", 1), ("Anna again", 2), ("Anna", 0)]


def test_what_a_warband_does_after_leaving_is_not_on_the_board(organiser, anna):
    anna.play()
    anna.act(f"disband {anna.key}")
    log = organiser.log()
    anna.play()
    anna.adjust("money", sign=1, points=50)
    assert (organiser.column("points"), organiser.log()) == ({"Anna": 15}, log)


def test_a_deleted_warband_is_out_of_play_until_it_is_brought_back(organiser, anna, ben):
    ben.post(f"{ben.url}/delete")
    assert "Deleted by its player" in words(organiser.board)
    assert anna.get(f"{organiser.url}/seats/{ben.key}").status_code == 404
    assert ben.key not in anna.open("/result").text
    ben.post(f"{ben.url}/undelete")
    assert organiser.column("state")["Ben"] == "Ready for game 1"


def test_whoever_deleted_their_warband_is_offered_a_seat_for_the_next(anna):
    anna.post(f"{anna.url}/delete")
    assert "You are invited to The Salient" in words(anna.build().open())


def test_nobody_wins_until_every_game_is_played_and_settled():
    organiser = Organiser(length=1)
    anna, ben = organiser.seat("Anna"), organiser.seat("Ben")
    anna.play("won", ben)
    ben.play("won", anna)
    assert "The campaign is over" not in words(organiser.board)
    organiser.correct(organiser.games[0], "won", "lost")
    assert "Anna wins, with 15 points" in words(organiser.board)
    organiser.correct(organiser.games[0], "drawn", "drawn")
    assert "Anna and Ben share the win" in words(organiser.board)


@pytest.mark.parametrize("leaving", ["disbands", "is removed", "deletes"])
def test_a_player_who_left_without_confirming_does_not_hold_up_the_end(leaving):
    organiser = Organiser(length=1)
    anna, ben = organiser.seat("Anna"), organiser.seat("Ben")
    anna.play("won", ben)
    if leaving == "deletes":
        ben.post(f"{ben.url}/delete")
    else:
        ben.act(f"disband {ben.key}") if leaving == "disbands" else organiser.do(f"remove {ben.key}")
    assert "Anna wins" in words(organiser.board)


def test_whoever_plays_an_extra_final_game_keeps_the_better_result():
    organiser = Organiser(length=2)
    anna, ben, cleo = (organiser.seat(name, way="under way", played=1) for name in ("Anna", "Ben", "Cleo"))
    anna.play("lost", ben)
    cleo.play("drawn", anna)
    assert organiser.column("points") == {"Ben": 15, "Anna": 10, "Cleo": 10}


def test_the_final_game_waits_for_those_who_are_behind(organiser, anna):
    organiser.seat("Ben", way="under way", played=11)
    assert organiser.column("state")["Ben"] == "Waits for the others before the final game"


def test_the_boards_queries_do_not_grow_with_seats_and_games(organiser, anna, ben, game):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert anna.get(organiser.url).status_code == 200
        return len(captured)

    ben.report("lost", anna)
    few = queries()
    for name in "CDEF":
        other = organiser.seat(name)
        anna.send("/steps", game=1, do="cancel")
        anna.report("won", other)
        other.report("won", ben, "Zed")
    assert len(organiser.games) == 9
    assert queries() <= few


def test_warbands_of_one_name_are_told_apart_by_their_players(organiser, anna, ben, game):
    game.sides.update(name="Pilgrims")
    assert "Is this right? Pilgrims (Anna) won, Pilgrims (Ben) lost" in words(ben.get(organiser.url))
    form = organiser.get(f"{organiser.url}/games/{game.key}").context["form"]
    assert [row[0].label for row in form.rows] == ["Pilgrims (Anna)", "Pilgrims (Ben)"]


def test_a_dispute_heads_the_organisers_board_until_it_is_settled(organiser, anna, ben, game):
    assert "Settle the dispute" not in words(ben.say("dispute", game))
    assert "Settle the dispute" in words(organiser.board)
    organiser.correct(game, "won", "lost")
    assert "Settle the dispute" not in words(organiser.board)
