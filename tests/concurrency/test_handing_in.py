"""On PostgreSQL, simultaneous hand-ins neither share a name nor overwrite each other."""

from functools import partial

from tests.campaigns.players import Player
from tests.concurrency.racing import another_tab, races
from tests.events.helpers import as_shown
from tests.tournaments.running import Host


def handing_in(host, player, name):
    """The last step is open in a tab of its own, ready to be sent."""
    player.get(f"/tournaments/join/{host.tournament.join_token}")
    url = f"{host.url}/join/{player.warband.slug}"
    fields = as_shown(player.get(url).text) | {"player": name}
    return partial(another_tab(player).post, url, follow=False, **fields)


def test_of_two_players_who_hand_in_under_one_name_the_second_is_refused():
    for race in races(are_alike=True):
        host = Host()
        answers = race(handing_in(host, Player(), "Sam"), handing_in(host, Player(), "sam"))
        assert sorted(each.status_code for each in answers) == [302, 422]
        assert host.tournament.participants.count() == 1


def test_of_two_lists_that_a_player_hands_in_at_once_the_second_is_shown_again():
    for race in races(are_alike=True):
        host, anna = Host(), Player().build(name="First")
        answers = race(handing_in(host, anna, "Anna"), handing_in(host, anna.build(name="Second"), "Anna"))
        held = host.tournament.participants.get().frozen_document().name
        assert [each.status_code for each in answers] == {"First": [302, 409], "Second": [409, 302]}[held]
