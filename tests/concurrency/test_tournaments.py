"""On PostgreSQL, a tournament's simultaneous requests neither lose nor double a change."""

from functools import partial

from tests.concurrency.racing import races
from tests.tournaments.running import Host


def test_two_organisers_who_pair_at_once_make_one_round():
    for race in races(are_alike=True):
        host = Host("Anna", "Ben", "Cai")
        responses = race(*(partial(each.pair, number=1) for each in (host, host.second_organiser())))
        assert sorted("paired already" in each.text for each in responses) == [False, True]
        assert (len(host.board.rounds), len(host.matches)) == (1, 2)


def test_two_players_who_enter_the_same_score_at_once_confirm_it():
    for race in races(are_alike=True):
        host = Host("Anna", "Ben")
        host.pair()
        (match,) = host.matches
        phones = map(host.phone_of, match.players)
        race(*(partial(phone.send, "report", match, 5, 3, page=phone.page) for phone in phones))
        assert host.matches[0].result.scores == (5, 3)
