"""A tracked game and its campaign: ending it twice or late, late taps, and discarding."""

from importlib import import_module

import pytest
from django.db.migrations.loader import MigrationLoader
from django.db.models import PositiveIntegerField
from django.urls import reverse

from battles.models import Battle
from tests.battles.rosters import CLAIM
from tests.campaigns.players import LIEUTENANT, YEOMAN, Organiser, Player, hidden_fields, words
from warbands.document import DoneDeed

pytestmark = pytest.mark.django_db


@pytest.fixture
def player():
    return Player(campaign={"patron": "Temporal Lord"})


@pytest.fixture
def start(player, table_of):
    return lambda opponent="Zed": table_of(player.client, player.url, opponent=opponent, scenario=CLAIM)


def listing(player):
    return words(player.get(f"{player.url}/play"))


def answer(table, command):
    return table.end(do=command, taps=hidden_fields(table.end_page)["taps"])


def test_ending_twice_keeps_the_corrections_and_leads_to_the_steps(player, start):
    table = start()
    table.tap(f"us-{YEOMAN}.out:1")
    table.end("won")
    player.tell(LIEUTENANT)
    before = player.revision
    page = table.end("lost")
    assert (player.revision, page.request["PATH_INFO"]) == (before, f"{player.url}/campaign/steps")
    assert "This is game 1 of the campaign already: won against Zed" in words(page)


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_earlier_games_says_what_the_campaign_says(player, start, is_confirmed):
    table = start("Bobb")
    table.end("lost")
    player.report("won", "Bob")
    if is_confirmed:
        player.finish()
    assert "Earlier games Won against Bob " in listing(player)
    assert ("Game 1: won against Bob" in words(table.end_page), table.battle.outcome) == (True, "")


def test_earlier_games_follows_an_organisers_correction(table_of):
    organiser = Organiser()
    anna, zed = organiser.seat("Anna"), organiser.seat("Zed")
    table_of(anna.client, anna.url, seat=zed.key).end("lost")
    anna.finish()
    organiser.correct(organiser.games[0], "won", "lost")
    assert "Earlier games Won against Zed’s band" in listing(anna)


def test_a_game_is_not_ended_until_the_question_of_a_rematch_is_answered(table_of):
    organiser = Organiser()
    anna, zed = organiser.seat("Anna"), organiser.seat("Zed")
    table = table_of(anna.client, anna.url, seat=zed.key, scenario=CLAIM)
    table.tap(f"us-{YEOMAN}.out:1")
    zed.report("lost", anna, scenario="Relic Hunt")
    question = table.end("won")
    assert "is under way" in listing(anna)
    anna.send("/result", **hidden_fields(question), meant=organiser.games[0].key)
    assert "Earlier games Won against Zed’s band" in listing(anna)
    assert "has been ended: won" in table.advice("prompt")


def test_a_game_whose_report_is_cancelled_or_undone_can_be_ended_again(player, start):
    table = start()
    table.end("lost")
    player.tell()
    player.tap("cancel")
    assert "is under way" in listing(player)
    table.end("drawn")
    player.finish()
    player.undo_game()
    table.end("won")
    assert player.campaign.unfinished.result.outcome == "won"


@pytest.mark.parametrize("real", ["tracked", "typed", "confirmed"])
def test_ending_an_abandoned_game_never_replaces_the_real_ones_report(player, start, real):
    abandoned = start("Old")
    if real == "typed":
        player.report("won", "Zed")
    else:
        start().end("won")
    if real == "confirmed":
        player.finish()
    before = player.revision
    page = abandoned.end("lost")
    assert (page.status_code, 'value="lost" checked' in page.text) == (409, True)
    assert "Game 1 of the campaign already has a result: won against Zed" in words(page)
    assert "Lost against Old" not in listing(player)
    abandoned.end("lost", do="keep")
    assert ("Lost against Old" in listing(player), "Outside the campaign" in listing(player)) == (True, True)
    assert player.revision == before


def test_two_devices_that_end_a_one_off_game_differently_are_asked(tab, table_of):
    table = table_of(tab.client, tab.url)
    table.end("won", was="")
    assert (table.end("lost", was="").status_code, table.battle.outcome) == (409, "won")
    table.end("lost", was="won")
    assert table.battle.outcome == "lost"


def test_an_ending_with_no_result_says_so(start):
    page = start().end("fled")
    assert (page.status_code, "Say how the game ended" in page.text) == (422, True)


def test_late_taps_are_announced_and_only_they_are_brought_over(player, start):
    table = start()
    table.end("won")
    player.tell(LIEUTENANT)
    table.tap(f"us-{YEOMAN}.out:1", "deed-0:3", "us.points:+1")
    assert table.advice("prompt") == "2 changes are not in the report of game 1."
    assert "has taps that are not in its report" in player.open().text
    assert "Yeoman was taken Out of Action" in words(table.end("won"))
    answer(table, "bring-over")
    events = player.campaign.unfinished.events
    assert (events.out_of_action, events.deeds) == (
        (LIEUTENANT, YEOMAN),
        (DoneDeed(name="Bloodletting", model=1),),
    )
    assert (player.warband.notifications.count(), "not in the report" in table.end_page.text) == (0, False)


def test_a_score_that_has_turned_since_is_pointed_out_and_changes_no_result(player, start):
    table = start()
    table.end("drawn")
    table.tap("them.points:+2")
    assert "the score points to lost. Correct the result" in words(table.end("lost"))
    assert player.campaign.unfinished.result.outcome == "drawn"


def test_a_late_tap_does_not_overwrite_a_correction_of_the_same_thing(player, start):
    table = start()
    table.tap("deed-0:3")
    table.end("won")
    player.tell(deed0=YEOMAN)
    table.tap("deed-0:0", f"us-{LIEUTENANT}.out:1")
    assert "Bloodletting was not done. You corrected this in the steps" in words(table.end_page)
    answer(table, "bring-over")
    events = player.campaign.unfinished.events
    assert (events.out_of_action, events.deeds[0].model) == ((LIEUTENANT,), YEOMAN)


def test_only_the_changes_that_the_page_listed_are_brought_over(player, start):
    table = start()
    table.end("won")
    table.tap(f"us-{YEOMAN}.out:1")
    listed = hidden_fields(table.end_page)["taps"]
    table.tap(f"us-{LIEUTENANT}.out:1")
    table.end(do="bring-over", taps=listed)
    assert player.campaign.unfinished.events.out_of_action == (YEOMAN,)
    assert table.advice("prompt") == "1 change is not in the report of game 1."


def test_taps_after_the_steps_are_done_are_listed_until_they_are_left_out(player, start):
    table = start()
    table.end("won")
    player.finish()
    before = player.revision
    table.tap(f"us-{YEOMAN}.out:1")
    assert "Yeoman was taken Out of Action. To count it, use Undo game" in words(answer(table, "bring-over"))
    answer(table, "leave-out")
    assert ("has been ended: won" in table.advice("prompt"), player.revision) == (True, before)


def test_a_late_tap_can_join_a_game_that_is_undone_and_reopened(player, start):
    table = start()
    table.end("won")
    player.finish()
    table.tap(f"us-{YEOMAN}.out:1")
    player.undo_game()
    player.post(reverse("reopen-game", args=[player.warband.slug]), game=1)
    answer(table, "bring-over")
    assert player.campaign.unfinished.events.out_of_action == (YEOMAN,)


def test_a_discarded_game_keeps_its_taps_and_can_be_brought_back(player, start):
    table = start()
    page = words(table.end(do="discard"))
    assert ("Discarded the game against Zed. Bring it back" in page, "under way" in page) == (True, False)
    table.tap("us.points:+2")
    assert "This game was discarded" in table.advice("prompt")
    assert (table.end("won").status_code, player.campaign.unfinished) == (409, None)
    assert ("is under way" in words(table.end(do="restore")), table.send()["us.points"]) == (True, 2)


def test_a_stale_page_does_not_discard_a_game_that_has_been_reported(player, start):
    table = start()
    table.end("won")
    assert "Nothing was changed" in words(table.end(do="discard"))
    assert "Earlier games Won against Zed" in listing(player)


def end_as_the_first_release_did(*tables):
    Battle.objects.filter(pk__in=[table.battle.pk for table in tables]).update(outcome="lost")
    # The migration's own models, pointed at the table and the column that have been renamed since.
    state = MigrationLoader(None).project_state(("battles", "0002_reports_and_discards"))
    state.models["battles", "tap"].options["db_table"] = "battles_battleevent"
    state.models["battles", "battle"].fields["reported_taps"] = PositiveIntegerField(
        db_column="reported_events"
    )
    import_module("battles.migrations.0002_reports_and_discards").mark_ended_games(state.apps, None)


def test_a_game_that_the_first_release_ended_is_found_by_its_number(player, start):
    table = start("Bobb")
    table.tap(f"us-{YEOMAN}.out:1")
    end_as_the_first_release_did(table)
    assert "is under way" in listing(player)
    player.play("won", "Bob")
    assert "Earlier games Won against Bob " in listing(player)
    assert "has been ended: won" in table.advice("prompt")


def test_of_two_such_games_only_the_one_against_that_opponent_is_the_campaigns(player, start):
    end_as_the_first_release_did(start("Old"), start("Zed"))
    player.play("won", "Zed")
    assert ("Won against Zed" in listing(player), "Lost against Old" in listing(player)) == (True, True)
