import re

import pytest

from campaigns.leagues.membership import seat_of
from tests.battles.rosters import CLAIM
from tests.campaigns.players import Organiser, Player, words
from tests.helpers import model, roster
from warbands.document import DoneDeed

# The Lieutenant is 1 and its pills 2. The Yeoman is 3.
VETERANS = roster(
    model("Lieutenant", "Martyrdom Pills"), model("Yeoman"), campaign={"patron": "Temporal Lord"}
)


def chosen(table):
    return re.search(r'value="(\w+)" checked', table.client.get(f"{table.url}/end").text)[1]


@pytest.mark.parametrize(
    ("taps", "outcome"),
    [
        ((), "drawn"),
        (("us.points:+2", "them.points:+1"), "won"),
        (("us.points:+1", "deed-0:2", "deed-1:2"), "lost"),
        (("us.points:+9", "us.fled:1"), "lost"),
        (("them.points:+9", "them.out:3"), "won"),
    ],
)
def test_the_likely_result_is_chosen(play, taps, outcome):
    table = play(VETERANS, scenario=CLAIM, models=3)
    table.tap(*taps)
    assert chosen(table) == outcome


def test_a_one_off_game_is_listed_and_changes_no_warband(tab, table_of):
    table, before = table_of(tab.client, tab.url, opponent="Zed"), tab.warband.latest.number
    assert "is under way" in tab.client.get(f"{tab.url}/play").text
    page = tab.client.post(f"{table.url}/end", {"outcome": "won"}, follow=True)
    assert ("Earlier games Won against Zed" in words(page), tab.warband.latest.number) == (True, before)


def test_a_campaign_game_fills_in_the_first_step(own, table_of):
    tab = own(VETERANS)
    table = table_of(tab.client, tab.url, opponent="Zed", scenario=CLAIM)
    table.tap("us-3.out:1", "us-1.used-2:1", "deed-0:3", "deed-1:2", "deed-2:1")
    assert tab.client.post(f"{table.url}/end", {"outcome": "won"}).url == f"{tab.url}/campaign/events"
    step = tab.sheet.document.campaign.unfinished
    assert (step.result.outcome, step.result.scenario) == ("won", "Claim No Man’s Land")
    assert (step.result.opponents[0].name, step.events.out_of_action, step.events.used_up) == (
        "Zed",
        (3,),
        (2,),
    )
    assert step.events.deeds == (DoneDeed(name="Bloodletting", model=1), DoneDeed(name="Hold Your Ground"))


@pytest.mark.parametrize(
    ("taps", "score"), [(("us.points:+2", "them.points:+1"), (2, 1)), (("us-3.out:1",), None)]
)
def test_the_score_reaches_the_result_if_one_was_kept(own, table_of, taps, score):
    tab = own(VETERANS)
    table = table_of(tab.client, tab.url, opponent="Zed", scenario=CLAIM)
    table.tap(*taps)
    tab.client.post(f"{table.url}/end", {"outcome": "won"})
    assert tab.sheet.document.campaign.unfinished.result.score == score


def test_the_deeds_of_a_rolled_scenario_reach_the_form(own, table_of):
    tab = own(VETERANS)
    table = table_of(tab.client, tab.url, rolls="1 2 12 12")
    table.tap("deed-0:4")
    page = tab.client.post(f"{table.url}/end", {"outcome": "won"}, follow=True).text
    assert re.search(r'Reaper.*?value="3" selected.*?Victorious.*?value="0" selected', page, re.DOTALL)


def test_an_old_game_does_not_report_itself_as_a_later_one(table_of):
    player = Player(campaign={"patron": "Temporal Lord"})
    table = table_of(player.client, player.url)
    player.post(f"{table.url}/end", outcome="lost")
    player.tap("confirm", player.reach_summary())
    assert (
        player.client.post(f"{table.url}/end", {"outcome": "won"}).url == f"{player.url}/campaign/chronicle"
    )
    assert (player.campaign.game, player.campaign.unfinished) == (2, None)


@pytest.mark.parametrize("by_link", [False, True])
def test_a_league_game_goes_on_the_board(table_of, by_link):
    organiser = Organiser()
    anna, zed = organiser.seat("Anna"), organiser.seat("Zed")
    link = zed.warband.share_links.get().get_absolute_url()
    table = table_of(anna.client, anna.url, **({"opponent": link} if by_link else {"seat": zed.key}))
    anna.post(f"{table.url}/end", outcome="won")
    assert [unit.name for unit in table.game.sides[1].units] == ["Lieutenant", "Yeoman"]
    assert sorted(organiser.games[0].sides.values_list("seat__player_name", "outcome")) == [
        ("Anna", "won"),
        ("Zed", "lost"),
    ]


def test_the_second_player_to_end_sees_what_the_first_reported(table_of):
    organiser = Organiser()
    anna, zed = organiser.seat("Anna"), organiser.seat("Zed")
    first, second = (
        table_of(anna.client, anna.url, seat=zed.key),
        table_of(zed.client, zed.url, seat=anna.key),
    )
    anna.post(f"{first.url}/end", outcome="won")
    assert chosen(second) == "lost"
    assert "On the league’s board" in zed.client.get(f"{second.url}/end").text
    assert "On the league’s board" not in anna.client.get(f"{first.url}/end").text


def test_no_game_starts_before_the_steps_of_the_last_are_done(own, table_of):
    tab = own(VETERANS)
    tab.client.post(f"{table_of(tab.client, tab.url).url}/end", {"outcome": "won"})
    page = tab.client.post(f"{tab.url}/play", {"opponent": "Zed"})
    assert ("Finish the steps after game 1" in page.text, tab.warband.battles.count()) == (True, 1)


def test_the_board_and_the_campaign_page_lead_to_the_tracker(db):
    anna = Organiser().seat("Anna")
    for page in (f"{anna.url}/campaign", seat_of(anna.warband).league.get_absolute_url()):
        assert f'href="{anna.url}/play"' in anna.client.get(page).text
