"""On PostgreSQL, a tournament's simultaneous requests neither lose nor double a change."""

from functools import partial

from tests.concurrency.racing import races
from tests.events.helpers import as_shown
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


def test_two_players_who_enter_different_scores_at_once_dispute_the_first():
    for race in races(are_alike=True):
        host = Host("Anna", "Ben")
        host.pair()
        (match,) = host.matches
        claims = zip(map(host.phone_of, match.players), [(5, 3), (3, 5)], strict=True)
        pages = race(
            *(partial(phone.send, "report", match, *said, page=phone.page) for phone, said in claims)
        )
        assert sorted("had just entered" in each.text for each in pages) == [False, True]
        assert host.matches[0].status == "disputed"


def test_a_change_of_rules_and_a_players_edit_are_both_kept():
    for race in races():
        anna = (host := Host("Anna")).enter("Anna")
        url = f"{host.url}/rules"
        fields = as_shown(host.get(url).text) | {"most_models": 9}
        fields["previewed"] = host.post(url, **fields).context["change"].fingerprint
        race(partial(host.post, url, **fields), partial(anna.edit, "recruit yeoman"))
        assert (anna.sheet.model_count, anna.sheet.document.event.rules.most_models) == (3, 9)
        assert anna.warband.notifications.count() == 1
