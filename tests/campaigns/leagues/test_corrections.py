"""Rematches, corrections that cannot be, and one form on two devices."""

from datetime import date

import pytest
from django.contrib.messages.storage.cookie import CookieStorage

from armoury.installed import current_registry
from campaigns.leagues.outcomes import impossibility, outcomes_from
from campaigns.pages import CampaignPage
from campaigns.reporting import report_game
from tests.campaigns.leagues.games import do_steps, form_with, news, outcomes, said
from tests.campaigns.players import YEOMAN, Player, words
from tests.helpers import CURRENT
from warbands.document import Events, Opponent, Result

pytestmark = pytest.mark.django_db


def test_one_game_reported_with_two_scenarios_asks_and_counts_once(organiser, anna, ben, game):
    question = ben.report("lost", anna, scenario="Supply Raid")
    assert ("or a rematch?" in words(question), ben.campaign.unfinished) == (True, None)
    for _ in range(2):
        ben.send("/result", **form_with("report", question), meant=game.key)
    assert [said(each) for each in organiser.games] == [["reported", "confirmed"]]
    assert ben.campaign.unfinished.result.scenario == "Relic Hunt"


def test_a_tracked_rematch_keeps_its_casualties_across_the_question(rf, organiser, anna, ben, game):
    request = rf.post("/")
    request.session, request._messages = {}, CookieStorage(request)
    page = CampaignPage(
        request, ben.warband, ben.sheet, ben.sheet.catalogue.edition.campaign, ben.warband.seats.get()
    )
    told = {
        "scenario": "Supply Raid",
        "outcome": "lost",
        "points": 7,
        "day": date(2026, 1, 1),
        "battle": "abc",
    }
    result = Result(opponents=(Opponent(name="Anna’s band", seat=anna.key),), **told)
    question = report_game(page, result, Events(out_of_action=(YEOMAN,)))
    for _ in range(2):
        ben.send("/result", **form_with("report", question), meant="rematch")
    assert (len(organiser.games), ben.campaign.unfinished.events.out_of_action) == (2, (YEOMAN,))
    ben.report("drawn", anna, scenario="Supply Raid")
    organiser.correct(organiser.games[1], "won", "lost")
    assert ben.campaign.unfinished.result.battle == "abc"


def test_the_organiser_is_asked_before_reporting_a_game_that_is_on_the_board(organiser, anna, ben, game):
    address = f"{organiser.url}/report"
    fields = {
        "key": "0" * 12,
        "own": ben.key,
        "seat0": anna.key,
        "outcome": "lost",
        "scenario": "Supply Raid",
    }
    question = organiser.post(address, **fields)
    assert ("or a rematch?" in words(question), len(organiser.games)) == (True, 1)
    organiser.post(address, **form_with("key", question), rematch="yes")
    assert len(organiser.games) == 2


def test_both_sides_cannot_be_corrected_to_won(organiser, game):
    response = organiser.correct(game, "won", "won", scenario="Relic Hunt")
    assert (response.status_code, outcomes(game)) == (422, ["won", "lost"])
    assert "Relic Hunt has one winner" in words(response)


def test_a_game_ends_only_as_its_scenario_allows():
    figures = current_registry().edition(CURRENT).campaign.figures
    for scenario, results, cause in [
        ("Relic Hunt", "won drawn", "cannot be a draw"),
        ("", "lost drawn", "cannot draw alone"),
        ("", "lost lost", "cannot have lost"),
        ("The Looters", "won won lost lost", "one winner"),
        ("Brothers in Arms", "won lost lost lost", "2 winners"),
    ]:
        assert cause in impossibility(figures, scenario, results.split())
    assert not impossibility(figures, "The Looters", ["drawn", "drawn", "lost"])
    assert outcomes_from(figures, "Brothers in Arms", "lost", 4) == ["lost", "won", "won", "lost"]
    assert outcomes_from(figures, "Brothers in Arms", "won", 4) == ["won", "won", "lost", "lost"]


def test_a_stale_correction_keeps_the_other_organisers_change(organiser, game):
    address = f"{organiser.url}/games/{game.key}"
    stale = form_with("scenario", organiser.get(address))
    organiser.correct(game, "lost", "won", scenario="Relic Hunt", is_void="on")
    organiser.post(address, **stale | {"scenario": "Supply Raid"})
    (game,) = organiser.games
    assert (outcomes(game), game.is_void, game.scenario) == (["lost", "won"], True, "Supply Raid")


def test_a_stale_correction_does_not_settle_a_dispute_unseen(organiser, ben, game):
    address = f"{organiser.url}/games/{game.key}"
    stale = form_with("scenario", organiser.get(address))
    ben.say("dispute", game)
    again = organiser.post(address, **stale)
    assert ("disputed while this page was open" in words(again), said(game)[1]) == (True, "disputed")
    organiser.post(address, **form_with("scenario", again))
    assert said(game) == ["confirmed", "confirmed"]


def test_two_devices_on_one_result_form_merge_and_a_clash_shows_both_values(monkeypatch):
    anna = Player()
    anna.start()
    anna.report("won", "Bobb")
    first, stale = anna.campaign.unfinished.result, form_with("scenario", anna.open("/result"))
    monkeypatch.setattr("campaigns.forms.result.today", lambda: date(2099, 1, 1))
    revision = anna.revision
    anna.send("/result", **stale)
    assert anna.revision == revision
    anna.send("/result", **stale | {"name0": "Bob"})
    anna.send("/result", **stale | {"outcome": "lost"})
    result = anna.campaign.unfinished.result
    assert (result.opponents[0].name, result.outcome, result.points, result.day) == (
        "Bob",
        "lost",
        7,
        first.day,
    )
    clash = anna.send("/result", **stale | {"outcome": "drawn"})
    assert "changed to “Lost”. You gave “Drew”" in words(clash)
    assert anna.campaign.unfinished.result == result
    anna.send("/result", **form_with("scenario", clash))
    assert anna.campaign.unfinished.result == result.model_copy(update={"outcome": "drawn", "points": 10})


def test_a_result_can_be_corrected_and_put_back_after_it_is_confirmed(organiser, anna, ben, game):
    ben.take(game)
    do_steps(anna, confirm=False)
    for fields, words_said in [({"outcome": "lost"}, "disputed"), ({"outcome": "won"}, "confirmed")]:
        anna.send("/result", **form_with("scenario", anna.open("/result")) | fields)
        assert (said(game)[0], outcomes(game)) == (words_said, ["won", "lost"])
    anna.report("won", ben, scenario="Supply Raid")
    assert (ben.campaign.unfinished.result.scenario, "Supply Raid" in news(ben)) == ("Supply Raid", True)


def test_a_reporter_can_give_way_to_a_dispute(anna, ben, game):
    ben.report("won", anna)
    anna.report("lost", ben, scenario="Relic Hunt")
    assert (said(game), ben.campaign.unfinished.result.points) == (["reported", "confirmed"], 15)


def test_a_report_that_has_changed_cannot_be_confirmed_from_an_old_page(organiser, anna, ben, game):
    board, offer = form_with("seen", ben.get(organiser.url)), form_with("seen", ben.open("/result"))
    anna.report("drawn", ben)
    assert "just been changed" in words(ben.act(f"confirm {game.key} {ben.key}", **board))
    assert "no longer waiting" in words(ben.send("/result", **offer, take=game.key))
    assert said(game) == ["reported", "awaited"]
