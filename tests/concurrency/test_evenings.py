"""On PostgreSQL, simultaneous requests neither lose nor double a fixture or its game."""

from functools import partial

from campaigns.leagues.fixture_list import fixture_list
from tests.campaigns.leagues.games import said
from tests.campaigns.players import Browser, Organiser
from tests.concurrency.racing import races


def league_of(*names):
    organiser = Organiser()
    return organiser, *map(organiser.seat, names)


def pairing(browser, organiser, *players):
    """The request, ready to send from a page that shows the fixtures as they are now."""
    seen, came = fixture_list(organiser.league).fingerprint, [player.key for player in players]
    return partial(browser.post, f"{organiser.url}/evening", do="pair", seen=seen, came=came)


def test_two_organisers_who_pair_at_once_make_one_evening():
    for race in races(are_alike=True):
        organiser, anna, ben, cleo = league_of("Anna", "Ben", "Cleo")
        league, deputy = organiser.league, Browser()
        deputy.get(f"/organiser/{league.organiser_token}")
        pages = race(pairing(organiser, organiser, anna, ben), pairing(deputy, organiser, anna, cleo))
        assert sorted("fixtures changed" in each.text for each in pages) == [False, True]
        assert (league.evenings.count(), league.fixtures.count()) == (1, 1)


def test_a_scenario_that_is_chosen_while_the_organiser_pairs_is_kept():
    for race in races():
        organiser, anna, ben = league_of("Anna", "Ben")
        first, second = organiser.league.seats.all()
        fixture = organiser.league.fixtures.create(first=first, second=second, options=["Raid", "Siege"])
        choosing = partial(anna.post, fixture.get_absolute_url(), False, scenario="Siege")
        race(pairing(organiser, organiser, anna, ben), choosing)
        assert organiser.league.fixtures.values_list("scenario", "table").get() == ("Siege", 1)


def test_two_players_who_report_their_fixture_at_once_make_one_game():
    for race in races(are_alike=True):
        organiser, anna, ben = league_of("Anna", "Ben")
        pairing(organiser, organiser, anna, ben)()
        race(
            partial(anna.report, "won", ben, score=12, score0=7, follow=False),
            partial(ben.report, "lost", anna, score=7, score0=12, follow=False),
        )
        (game,) = organiser.games
        assert said(game) == ["reported", "confirmed"]
        assert {side.outcome: side.own_score for side in game.sides.all()} == {
            "won": (12, 7),
            "lost": (7, 12),
        }
        assert organiser.league.fixtures.get().game == game
