"""The board and the warband give one account of each game, and a player hears of every change."""

import json
import re

import pytest

from campaigns.models import Game, Ransom
from tests.campaigns.leagues.games import do_steps, news, ransoms
from tests.campaigns.players import Organiser, Player, words
from warbands.careers import victory_points
from warbands.models import Revision

pytestmark = pytest.mark.django_db


def play(player, outcome, enemy):
    player.report(outcome, enemy)
    do_steps(player)


def restored(player):
    """A new warband, from the player's roster file."""
    return Player().build(**json.loads(player.get(f"{player.url}.json").text) | {"name": "Copy"})


def test_a_void_game_keeps_its_number_and_is_void_on_every_page(organiser, anna, ben, game):
    do_steps(anna)
    anna.edit("close-step")
    organiser.correct(game, "won", "lost", is_void="on")
    assert (organiser.column("state")["Anna"], anna.campaign.game) == ("Ready for game 2", 2)
    assert "The organiser voided" in news(anna)
    shared = anna.get(anna.warband.share_links.get(revision=None).get_absolute_url())
    for page in (anna.open(), anna.open("/chronicle"), shared, restored(anna).open()):
        assert "Game 1: void" in words(page)
    assert re.search(r"<td>\s*Void\s*</td>", anna.get(f"{anna.url}/print").text)


def test_in_a_dispute_both_warbands_have_the_boards_points_and_say_so(organiser, anna, ben, game):
    do_steps(anna)
    play(ben, "won", anna)
    assert [victory_points(each.campaign) for each in (anna, ben)] == [15, 7]
    assert organiser.column("points") == {"Anna": 15, "Ben": 7}
    assert all("Game 1 is disputed" in words(each.open()) for each in (anna, ben))
    assert (
        "Ben disputed: Anna’s band won, Ben’s band lost (Relic Hunt), and says that Ben’s band won"
        in news(anna)
    )


def test_a_game_whose_steps_are_owed_scores_on_the_warbands_pages_too(ben, game):
    assert "Anna reported: Anna’s band won, Ben’s band lost (Relic Hunt). Victory Points: 0 → 7." in news(ben)
    page = words(ben.open())
    assert all(text in page for text in ("Points 7", "Game 1: lost against Anna’s band steps owed"))


def test_an_extra_final_game_counts_alike_everywhere_until_the_league_is_lengthened():
    organiser = Organiser(length=1)
    anna, ben = organiser.seat("Anna"), organiser.seat("Ben")
    play(anna, "lost", ben)
    play(anna, "drawn", "Zed")
    points = [victory_points(each.campaign) for each in (anna, restored(anna))]
    assert [organiser.column("points")["Anna"], *points] == [10, 10, 10]
    assert "the better final counts" in words(anna.open())
    organiser.do("save", name="The Salient", ruleset=organiser.league.edition, length=2)
    assert (victory_points(anna.campaign), "10 → 17" in news(anna)) == (17, True)


def test_a_correction_that_changes_a_waiting_summary_says_so(organiser, anna, ben):
    anna.report("won", ben, scenario="Supply Raid")
    do_steps(anna, confirm=False)
    organiser.correct(organiser.games[0], "lost", "won", scenario="Supply Raid")
    told = words(anna.open("/steps"))
    assert all(
        text in told
        for text in ("The organiser corrected", "15 → 7", "That changes the summary that is waiting")
    )


def test_undoing_a_correction_of_the_result_says_that_the_league_keeps_it(anna, ben, game):
    anna.report("lost", ben, scenario="Relic Hunt")
    anna.edit("undo")
    assert (anna.campaign.unfinished.result.outcome, "Going back does not" in news(anna)) == ("lost", True)


def test_a_warband_hears_that_its_seat_is_reissued_or_removed(organiser, anna, ben, game):
    news(ben)
    link = organiser.reissue(ben)
    assert "reissued your seat" in news(ben)
    Player().post(link)
    assert "has moved to a copy" in words(ben.get(ben.url))
    assert ben.campaign.owed == ()
    organiser.do(f"remove {anna.key}")
    assert "The organiser removed this warband from The Salient" in news(anna)


def as_in_the_first_release(player):
    """Rewrites the stored warband without what version 0.1.0 did not have."""
    document = json.loads(player.warband.latest.content)
    document["version"] = 1
    del document["campaign"]["owed"]
    for line in document["campaign"]["ledger"]:
        if key := line.pop("ransom", None):
            line["reference"] = "taken {payer} {captor} {game} {model}".format(**key)
    Revision.objects.filter(pk=player.warband.head_id).update(content=json.dumps(document))


@pytest.mark.parametrize("page", ["board", "campaign"])
def test_a_warband_that_had_drifted_comes_into_line_when_it_is_opened(organiser, anna, ben, game, page):
    do_steps(anna, ransom=40)
    as_in_the_first_release(ben)
    Game.objects.update(is_void=True)
    organiser.board if page == "board" else anna.open()
    assert (anna.campaign.games[0].status, "into line" in news(anna)) == ("void", True)
    ben.open()
    assert (ransoms(ben), Ransom.objects.count()) == ([40], 1)
    anna.undo_game()
    assert ransoms(ben) == [40, -40]


def test_a_copy_does_not_owe_the_games_of_the_seat(ben, game):
    assert len(ben.campaign.owed) == 1
    ben.url = ben.client.post(f"{ben.url}/copy").url
    assert ben.campaign.owed == ()
