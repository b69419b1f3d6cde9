"""Several players in one league, each with a browser of their own."""

import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.dice import roll_dice
from campaigns.models import League
from tests.campaigns.players import (
    LIEUTENANT,
    MARKUP,
    NONSENSE,
    YEOMAN,
    Browser,
    Organiser,
    Player,
    complains,
    hidden_fields,
    words,
)
from tests.helpers import CURRENT, roster

pytestmark = pytest.mark.django_db

OWES = "Owes post-game steps"


@pytest.fixture
def organiser():
    return Organiser()


@pytest.fixture
def anna(organiser):
    return organiser.seat("Anna")


@pytest.fixture
def ben(organiser, anna):
    return organiser.seat("Ben")


@pytest.fixture
def cleo(organiser, ben):
    return organiser.seat("Cleo")


@pytest.fixture
def game(organiser, anna, ben):
    """Anna has reported that she beat Ben, and has begun her steps."""
    anna.report("won", ben, scenario="Relic Hunt")
    return organiser.games[0]


def said(game):
    return [side.word for side in game.sides.all()]


def outcomes(game):
    return [side.outcome for side in game.sides.all()]


def pay_ransom(payer, amount):
    """The payer's result is in. Its Lieutenant is captured by the first opponent."""
    payer.tell(LIEUTENANT)
    for values in [(1, 2), (0,), (amount,)]:
        payer.answer(*values)
    payer.finish()


def ransoms(player):
    return [line.amounts["ducats"] for line in player.campaign.ledger if line.kind == "ransom"]


def recovery_link(browser):
    return re.search(r'value="http://testserver(/recover/\w+)"', browser.get("/recovery").text)[1]


# Founding and joining


def test_founding_pins_the_rules_and_the_number_of_games():
    organiser = Organiser(edition=f"{CURRENT}+april-2026", length=6)
    assert (organiser.league.edition, organiser.league.length) == (f"{CURRENT}+april-2026", 6)
    assert f"/invite/{organiser.league.invite_token}" in organiser.board.text
    assert "The Salient" in words(organiser.get("/"))


def test_a_second_tap_founds_no_second_league(organiser):
    organiser.post("/leagues", name="The Salient", edition=CURRENT, length=12)
    assert League.objects.count() == 1


def test_a_league_needs_rules_that_have_a_campaign():
    assert complains(Browser().post("/leagues", name="Old", edition="trench-crusade-1.6.3", length=12))
    assert not League.objects.exists()


def test_replacing_the_invitation_shuts_out_only_those_without_a_seat(organiser, anna):
    guest, old = Browser(), f"/invite/{organiser.league.invite_token}"
    assert "Anna" in words(guest.get(old))
    organiser.do("new-invitation")
    pages = [guest.get(old), guest.get(organiser.url), anna.get(organiser.url), organiser.board]
    assert [page.status_code for page in pages] == [404, 404, 200, 200]


def test_the_organisers_link_works_until_it_is_replaced(organiser):
    phone, old = Browser(), f"/organiser/{organiser.league.organiser_token}"
    phone.get(old)
    assert phone.get(f"{organiser.url}/organise").status_code == 200
    assert organiser.do("new-organiser-link").status_code == 200
    assert [phone.get(url).status_code for url in (f"{organiser.url}/organise", old)] == [403, 404]


def test_taking_a_seat_starts_the_campaign_once(organiser, anna):
    assert not complains(anna.join(organiser))
    assert (anna.campaign.game, anna.revision, organiser.league.seats.count()) == (1, 2, 1)


def test_a_warband_on_other_rules_gets_no_seat_and_is_told_why():
    organiser, anna = Organiser(edition=f"{CURRENT}+april-2026"), Player()
    assert "not on the league’s rules" in words(anna.join(organiser))
    assert (anna.campaign, organiser.league.seats.count()) == (None, 0)


def test_a_warband_plays_in_one_league_at_a_time(anna):
    other = Organiser(name="The Other")
    assert "already plays in The Salient" in words(anna.join(other))
    assert not other.league.seats.exists()


def test_a_warband_that_moves_to_other_rules_is_marked_and_logged(organiser, anna):
    anna.post(f"{anna.url}/move?seen={anna.revision}", ruleset=CURRENT, layer="april-2026", confirm="1")
    assert organiser.column("force") == {"Anna": "On other rules"}
    assert "Moved to" in organiser.log("adjustment")[0]


def test_the_organiser_changes_the_rules_in_the_open(organiser, anna):
    for _ in range(2):
        organiser.do("save", name="The Salient", edition=f"{CURRENT}+april-2026", length=8)
    assert (len(organiser.log("adjustment")), organiser.column("force")) == (1, {"Anna": "On other rules"})


def test_games_from_before_the_seat_count(organiser):
    anna = Player()
    anna.start()
    anna.play("drawn")
    anna.edit("close-step")
    anna.join(organiser)
    assert (organiser.column("points"), organiser.column("state")) == (
        {"Anna": 10},
        {"Anna": "Ready for game 2"},
    )


def test_joining_in_the_middle_of_the_steps_counts_the_game_once(organiser):
    anna = Player()
    anna.start()
    anna.report()
    anna.join(organiser)
    assert organiser.column("state") == {"Anna": OWES}
    anna.finish()
    assert (organiser.column("points"), organiser.column("played")) == ({"Anna": 15}, {"Anna": 1})


def test_joining_in_the_middle_of_the_steps_redraws_no_roll(organiser, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "campaigns.views.steps.roll_dice", lambda *args: asked.append(args) or roll_dice(*args)
    )
    anna = Player()
    anna.start()
    anna.report()
    anna.tell(YEOMAN)
    anna.tap("roll")
    anna.join(organiser)
    anna.tap("back")
    anna.tap("roll")
    assert asked[0] == asked[1]


def test_a_game_begun_before_joining_can_become_the_one_on_the_board(organiser, anna):
    ben = Player("Ben")
    ben.start()
    ben.report("lost", "Anna")
    ben.join(organiser)
    anna.play("won", ben)
    ben.take(organiser.games[0])
    ben.finish()
    assert organiser.column("points") == {"Anna": 15, "Ben": 7}


def test_a_latecomer_starts_level_with_whoever_has_played_most(organiser, anna):
    anna.play()
    anna.play()
    ben = Player("Ben")
    ben.get(f"/invite/{organiser.league.invite_token}")
    form = ben.get(f"{organiser.url}/join/{ben.warband.slug}").context["form"]
    ben.join(organiser, **form.initial)
    assert (ben.campaign.game, ben.campaign.spare_xp, ben.sheet.budget["ducats"]) == (3, 8, 900)
    assert (organiser.column("state")["Ben"], organiser.column("points")["Ben"]) == ("Ready for game 3", 0)


def test_a_recovery_link_keeps_every_membership(organiser, anna):
    other = Organiser(name="The Other")
    organiser.post("/import", text=json.dumps(roster()))
    other.post(recovery_link(organiser))
    assert [other.get(f"{url}/organise").status_code for url in (organiser.url, other.url)] == [200, 200]
    phone = Browser()
    phone.get(f"/invite/{other.league.invite_token}")
    phone.post(recovery_link(anna))
    assert [phone.get(url).status_code for url in (organiser.url, other.url)] == [200, 200]
    assert phone.get(f"{other.url}/organise").status_code == 403


# Reporting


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
    assert (organiser.games, said(game), ben.results) == ([game], ["reported", "disputed"], [("won", 15)])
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
    ben.play("won", anna, scenario="Supply Raid")
    assert [said(each) for each in organiser.games] == [["reported", "confirmed"], ["reported", "awaited"]]
    assert organiser.column("state")["Ben"] == OWES


def test_a_new_report_does_not_overwrite_a_game_whose_steps_are_half_done(organiser, anna, cleo, game):
    anna.tell(YEOMAN)
    anna.answer(1)
    anna.report("lost", cleo)
    assert (organiser.column("points"), anna.answers) == ({"Anna": 15, "Ben": 7, "Cleo": 0}, [("1",)])


# The organiser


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
    assert [points.value() for _, points in form.rows] == [10, None]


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
    phone.tap("back")
    phone.tap("roll")
    assert phone.answers == anna.answers


# Ransoms


def test_a_ransom_posts_to_both_ledgers(anna, ben, game):
    before = ben.ducats
    pay_ransom(anna, 40)
    assert (ransoms(anna), ransoms(ben), ben.ducats) == ([-40], [40], before + 40)
    assert "Ransom for Lieutenant, from Anna’s band" in words(ben.open("/ledger"))


def test_the_payers_undo_takes_a_ransom_back_and_redo_pays_it_again(anna, ben, game):
    pay_ransom(anna, 40)
    for command, taken in [("undo", []), ("redo", [40])] * 2:
        anna.edit(command)
        assert ransoms(ben) == taken


def test_a_ransom_that_is_agreed_anew_replaces_the_old(anna, ben, game):
    pay_ransom(anna, 40)
    anna.undo_game()
    anna.take(game)
    pay_ransom(anna, 25)
    assert ransoms(ben) == [25]


def test_the_captors_undo_and_redo_neither_lose_nor_double_a_ransom(anna, ben, game):
    ben.play("lost", anna)
    pay_ransom(anna, 40)
    for command, games in [("undo", 0), ("redo", 1), ("undo", 0)]:
        ben.edit(command)
        assert (ransoms(ben), len(ben.results)) == ([40], games)
    anna.edit("undo")
    ben.edit("redo")
    assert (ransoms(ben), len(ben.results)) == ([], 1)


def test_each_side_can_ransom_a_model_from_the_other(anna, ben, game):
    ben.take(game)
    pay_ransom(anna, 40)
    pay_ransom(ben, 15)
    assert (ransoms(anna), ransoms(ben)) == ([-40, 15], [40, -15])
    anna.undo_game()
    assert (ransoms(anna), ransoms(ben)) == ([15], [-15])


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


# The log and the board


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
    anna.tap("back")
    anna.tap("cancel")
    anna.edit("undo")
    anna.finish()
    anna.undo_game()
    anna.edit("redo")
    anna.edit("restore 2")
    verbs = [line.split()[1] for line in organiser.log("undo")]
    assert verbs == ["Took", "Cancelled", "Undid:", "Undid", "Redid:", "Restored"]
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


# Bad input


def test_nonsense_in_a_leagues_forms_is_refused_in_words(organiser, anna, ben, game):
    side, other = (each.pk for each in game.sides.all())
    url, settings = organiser.url, {"name": "The Salient", "edition": CURRENT, "length": 12}
    correction = {f"outcome{side}": "won", f"outcome{other}": "lost", f"points{side}": 3, "scenario": ""}
    forms = [
        (organiser, "/leagues", settings),
        (organiser, f"{url}/organise", settings | {"do": "save"}),
        (organiser, f"{url}/report", {"key": "0" * 12, "own": anna.key, "seat0": ben.key, "outcome": "won"}),
        (organiser, f"{url}/games/{game.key}", correction),
        (anna, f"{url}/act", {"do": "scenario", "first": anna.key, "second": ben.key}),
        (ben, f"{ben.url}/campaign/result", {"game": 1, "seat0": anna.key, "outcome": "lost", "take": ""}),
    ]
    for browser, address, fields in forms:
        for name in fields:
            others = {key: value for key, value in fields.items() if key != name}
            for spoiled in [others, *(others | {name: value} for value in NONSENSE)]:
                response = browser.post(address, **spoiled)
                assert response.status_code == 200 or complains(response), (address, spoiled)


def test_commands_that_name_nothing_change_nothing(organiser, anna, game):
    log = organiser.log()
    for value in NONSENSE:
        responses = [organiser.do(f"{verb} {value}") for verb in ("remove", "reissue", "save")]
        responses += [anna.act(f"confirm {value} {anna.key}"), anna.act(f"disband {value}")]
        assert all(map(complains, responses)), value
        assert anna.client.get(f"{organiser.url}/log", {"page": value, "kind": value}).status_code == 200
    assert organiser.log() == log


@pytest.mark.parametrize("fields", [{"player": "\x00"}, {"player": "A" * 81}, {"way": "²"}, {"patron": ""}])
def test_a_refused_seat_starts_no_campaign(organiser, fields):
    anna = Player()
    assert complains(anna.join(organiser, **fields))
    assert (anna.campaign, organiser.league.seats.count()) == (None, 0)


def test_players_text_stays_text_in_a_league():
    organiser = Organiser(name=MARKUP)
    anna, ben = organiser.seat(MARKUP), organiser.seat("Ben")
    anna.report("won", ben, MARKUP)
    pay_ransom(anna, 5)
    anna.adjust("money", sign=1, ducats=1, reason=MARKUP)
    tails = [
        "",
        "/log",
        "/organise",
        "/report",
        "/join",
        f"/seats/{anna.key}",
        f"/games/{organiser.games[0].key}",
    ]
    pages = [organiser.get(url) for url in ("/", "/leagues", organiser.reissue(anna))]
    pages += [organiser.get(organiser.url + tail) for tail in tails]
    pages += [ben.open("/result"), ben.open("/ledger"), ben.act("scenario", first=anna.key, second=ben.key)]
    for page in [*pages, organiser.do(f"remove {anna.key}")]:
        assert MARKUP not in page.text
        assert MARKUP in words(page)
