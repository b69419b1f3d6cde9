"""Players report, confirm and dispute their games."""

import pytest

from tests.campaigns.leagues.games import OWES, outcomes, pay_ransom, ransoms, said
from tests.campaigns.players import (
    YEOMAN,
    complains,
    hidden_fields,
    words,
)

pytestmark = pytest.mark.django_db


def test_one_player_reports_and_the_other_confirms(organiser, ben, game):
    assert "Is this right?" in words(ben.get(organiser.url))
    assert organiser.column("is_provisional") == {"Anna": True, "Ben": True}
    for _ in range(2):
        ben.say("confirm", game)
    assert organiser.column("is_provisional") == {"Anna": False, "Ben": False}
    assert (organiser.column("points"), len(organiser.log("game"))) == ({"Anna": 15, "Ben": 7}, 2)


def test_the_steps_need_not_wait_for_the_opponent(organiser, anna, game):
    anna.finish()
    assert (anna.results, said(game)) == ([("won", 15)], ["reported", "awaited"])
    assert organiser.column("state") == {"Anna": "At the Quartermaster", "Ben": OWES}


def test_taking_the_game_from_the_board_confirms_it(ben, game):
    for _ in range(2):
        ben.take(game)
    ben.finish()
    assert (ben.results, said(game)) == ([("lost", 7)], ["reported", "confirmed"])
    assert ben.campaign.games[0].scenario == "Relic Hunt"


def test_both_players_reporting_the_same_game_makes_one_game(organiser, anna, ben, game):
    anna.report("won", ben, scenario="Relic Hunt")
    for _ in range(2):
        ben.report("lost", anna)
    assert (organiser.games, said(game), len(organiser.log("game"))) == ([game], ["reported", "confirmed"], 2)


def test_reports_that_disagree_stand_as_a_dispute_until_the_organiser_rules(organiser, anna, ben, game):
    assert "disputes" in words(ben.report("won", anna))
    ben.finish()
    assert (organiser.games, said(game), ben.results) == ([game], ["reported", "disputed"], [("lost", 7)])
    organiser.correct(game, "drawn", "drawn")
    anna.finish()
    assert (anna.results, ben.results) == ([("drawn", 10)], [("drawn", 10)])
    assert not any(organiser.column("is_provisional").values())


def test_giving_up_a_dispute_corrects_ones_own_chronicle(organiser, anna, ben, game):
    ben.say("dispute", game)
    assert "disputes it" in words(organiser.board)
    ben.play("won", anna)
    ben.say("confirm", game)
    assert ben.results == [("lost", 7)]


def test_a_report_can_be_changed_until_it_is_confirmed(organiser, anna, ben, cleo, game):
    anna.report("lost", cleo)
    assert (organiser.games, organiser.column("points")) == ([game], {"Cleo": 15, "Anna": 7, "Ben": 0})
    cleo.say("confirm", game)
    anna.report("won", cleo)
    assert (outcomes(game), said(game)) == (["lost", "won"], ["disputed", "confirmed"])


def test_undoing_a_change_of_opponent_leaves_the_steps_in_line_with_the_board(anna, cleo, game):
    anna.report("lost", cleo)
    anna.edit("undo")
    pay_ransom(anna, 20)
    assert (anna.campaign.games[0].opponents, ransoms(cleo)) == (("Cleo’s band",), [20])


def test_a_report_is_withdrawn_after_cancelling_its_steps(organiser, anna, game):
    assert "can no longer be withdrawn" in words(anna.say("withdraw", game))
    anna.send("/steps", game=1, do="cancel")
    for _ in range(2):
        assert not complains(anna.say("withdraw", game))
    assert organiser.column("state") == {"Anna": "Ready for game 1", "Ben": "Ready for game 1"}
    assert len(organiser.log("game")) == 2


def test_a_confirmed_report_cannot_be_withdrawn_by_either_side(organiser, anna, ben, game):
    ben.say("confirm", game)
    anna.send("/steps", game=1, do="cancel")
    assert all(complains(player.say("withdraw", game)) for player in (anna, ben))
    assert not organiser.games[0].is_void


def test_a_withdrawn_game_cannot_be_confirmed_from_an_old_tab(anna, ben, game):
    anna.send("/steps", game=1, do="cancel")
    anna.say("withdraw", game)
    for response in (ben.say("confirm", game), ben.take(game)):
        assert "withdrawn" in words(response)
    assert (said(game), ben.campaign.unfinished) == (["reported", "awaited"], None)


def test_nobody_speaks_for_another_seat(anna, ben, game):
    assert anna.act(f"confirm {game.key} {ben.key}").status_code == 404
    assert anna.act(f"disband {ben.key}").status_code == 404
    assert complains(ben.report("won", ben))
    assert said(game) == ["reported", "awaited"]


def test_a_game_of_three_sides_waits_for_each(organiser, anna, ben, cleo):
    anna.report("lost", cleo, ben)
    ben.report("lost", cleo, anna)
    assert organiser.column("points") == {"Cleo": 15, "Anna": 7, "Ben": 7}
    assert all(organiser.column("is_provisional").values())
    cleo.report("won", ben, anna)
    assert [said(game) for game in organiser.games] == [["reported", "confirmed", "confirmed"]]


def test_the_winner_of_three_sides_can_be_put_right(organiser, anna, ben, cleo):
    anna.report("lost", cleo, ben)
    anna.report("lost", ben, cleo)
    assert organiser.column("points") == {"Ben": 15, "Anna": 7, "Cleo": 7}


def test_two_spellings_of_an_outsider_make_one_game(organiser, anna, ben):
    anna.report("won", ben, "Zed")
    ben.report("lost", anna, "Zedekiah")
    assert len(organiser.games) == 1


def test_a_game_against_an_outsider_counts_at_once(organiser, anna):
    for _ in range(2):
        anna.play("won", "Zed")
    assert (organiser.column("points"), organiser.column("is_provisional")) == ({"Anna": 30}, {"Anna": False})
    assert "Zed (outsider) lost" in words(organiser.board)


@pytest.mark.parametrize("again", ["typed", "taken", "redone"])
def test_a_confirmed_game_that_is_undone_is_owed_again_and_counts_once(organiser, anna, ben, game, again):
    anna.finish()
    ben.say("confirm", game)
    anna.undo_game()
    assert (organiser.column("state")["Anna"], organiser.column("points")["Anna"]) == (OWES, 15)
    if again == "redone":
        anna.edit("redo")
    else:
        anna.take(game) if again == "taken" else anna.report("won", ben)
        anna.finish()
    assert (organiser.games, said(game), anna.results) == ([game], ["reported", "confirmed"], [("won", 15)])
    assert organiser.column("points") == {"Anna": 15, "Ben": 7}


def test_two_games_in_a_row_between_one_pair_are_two_games(organiser, anna, ben):
    for first, second in [(anna, ben), (ben, anna)]:
        first.play("drawn", second)
        second.play("drawn", first)
    assert [said(game) for game in organiser.games] == [["reported", "confirmed"]] * 2
    assert organiser.column("points") == {"Anna": 20, "Ben": 20}


@pytest.mark.parametrize("order", [["lost", "won"], ["won", "lost"]])
def test_a_rematch_and_the_game_before_it_are_told_apart(organiser, anna, ben, order):
    anna.play("won", ben)
    anna.play("lost", ben)
    for outcome in order:
        ben.play(outcome, anna)
    assert [said(game) for game in organiser.games] == [["reported", "confirmed"]] * 2


def test_going_back_to_the_result_stays_with_the_game_that_was_taken(organiser, anna, ben):
    for _ in range(2):
        anna.play("won", ben)
    ben.take(rematch := organiser.games[1])
    ben.report("lost", anna)
    assert ben.campaign.unfinished.result.reference == rematch.key


def test_a_rematch_does_not_dispute_a_confirmed_game_whose_steps_are_owed(organiser, anna, ben, game):
    ben.say("confirm", game)
    ben.send("/result", **hidden_fields(ben.report("won", anna, scenario="Supply Raid")), meant="rematch")
    ben.finish()
    assert [said(each) for each in organiser.games] == [["reported", "confirmed"], ["reported", "awaited"]]
    assert organiser.column("state")["Ben"] == OWES


def test_a_new_report_does_not_overwrite_a_game_whose_steps_are_half_done(organiser, anna, cleo, game):
    anna.tell(YEOMAN)
    anna.answer(1)
    question = anna.report("lost", cleo)
    assert (organiser.column("points"), anna.answers) == ({"Anna": 15, "Ben": 7, "Cleo": 0}, [("1",)])
    anna.send("/result", **hidden_fields(question), meant=game.key)
    assert organiser.column("points") == {"Anna": 7, "Ben": 0, "Cleo": 15}
