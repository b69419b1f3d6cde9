"""A tracked league game whose steps are cancelled or undone, and which is still on the board."""

import pytest

from tests.battles.rosters import CLAIM
from tests.campaigns.leagues.games import do_steps
from tests.campaigns.players import YEOMAN, Organiser, words

pytestmark = pytest.mark.django_db


@pytest.fixture
def organiser():
    return Organiser()


@pytest.fixture
def anna(organiser):
    return organiser.seat("Anna")


@pytest.fixture
def table(anna, table_of):
    """Anna has won against a misspelt outsider, corrected the name and cancelled the steps."""
    table = table_of(anna.client, anna.url, opponent="Bobb", scenario=CLAIM)
    table.tap(f"us-{YEOMAN}.out:1")
    table.end("won")
    anna.report("won", "Bob", scenario="Relic Hunt")
    anna.tap("cancel")
    return table


def listing(player):
    return words(player.get(f"{player.url}/play"))


def test_it_is_listed_as_the_board_has_it_and_counts_once_when_ended_again(organiser, anna, table):
    assert "Won against Bob " in listing(anna)
    assert "Relic Hunt · Steps owed" in listing(anna)
    table.end("lost")
    assert [str(game) for game in organiser.games] == ["Anna’s band lost, Bob won (Relic Hunt)"]
    assert anna.campaign.unfinished.events.out_of_action == (YEOMAN,)


def test_it_is_neither_discarded_nor_kept_outside_until_it_is_withdrawn(organiser, anna, table):
    assert [table.end("lost", do=command).status_code for command in ("keep", "discard")] == [409, 409]
    anna.say("withdraw", organiser.games[0])
    table.end(do="discard")
    assert (table.battle.is_discarded, table.battle.outcome) == (True, "")


def test_it_waits_for_the_steps_of_another_game_and_then_takes_the_next_number(organiser, anna, table):
    anna.report("lost", "Cleo")
    assert table.end("won").status_code == 409
    do_steps(anna)
    table.end("won")
    assert (anna.campaign.game, anna.campaign.unfinished.result.battle) == (2, table.battle.slug)
    assert len(organiser.games) == 2


def test_taken_from_the_board_and_undone_it_offers_its_answers_wherever_it_can_be_begun(
    organiser, anna, table
):
    anna.take(organiser.games[0])
    do_steps(anna)
    assert "Relic Hunt · Game 1" in listing(anna)
    anna.undo_game()
    assert "Steps owed" in listing(anna)
    assert "Reopen its steps" in table.end_page.text
    assert "Reopen its steps" in anna.open("/result").text
