"""The other player, on their own phone."""

from copy import copy
from itertools import count

import pytest
from django.test import Client

from accounts.exporting import _details
from accounts.models import Account
from battles.models import Guest
from battles.results import status_of
from tests.accounts.people import sign_up
from tests.battles.rosters import FIVE
from warbands.models import Player
from warbands.players import absorb, replace_links


def link_of(table, do="make"):
    table.client.post(f"{table.url}/link", {"do": do})
    return f"/game/{table.battle.guest_token}"


@pytest.fixture
def table(play):
    return play(FIVE | {"campaign": {"patron": "Temporal Lord"}}, opponent="Zed")


@pytest.fixture
def guest(table):
    guest = copy(table)
    guest.client, guest.keys = Client(), count(1000)
    guest.client.get(link_of(table), follow=True)
    return guest


def test_a_guest_has_the_tracker_and_nothing_of_the_warband(table, guest):
    page, battle = guest.client.get(table.url).text, table.battle
    assert page.index("Score of Zed") < page.index("Score of Lantern")
    assert not [each for each in (battle.warband.slug, battle.guest_token, "/end") if each in page]
    for url in (battle.warband.get_absolute_url(), f"{table.url}/end", f"{table.url}/link"):
        assert guest.client.post(url).status_code == 404
    assert guest.client.get(f"{table.url}/odds/us-1").status_code == 200


def test_a_preview_that_keeps_no_cookies_is_not_let_in(table):
    landing = Client().get(link_of(table)).url
    assert (Client().get(landing).status_code, Guest.objects.count()) == (404, 0)


def test_each_player_can_undo_only_their_own_taps(table, guest):
    table.tap("us.points:+1")
    guest.tap("them.points:+1")
    table.send()
    assert [step["is_own"] for step in table.answer["history"]] == [True, False]
    assert [step["is_own"] for step in guest.answer["history"]] == [False, True]


def test_a_poll_has_a_body_only_when_something_has_changed(table, guest):
    def poll():
        return guest.client.get(f"{table.url}/changes", {"seen": guest.answer["version"]})

    guest.send()
    assert (poll().status_code, poll().templates) == (204, [])
    table.tap("us.points:+1")
    assert poll().json()["values"]["us.points"] == 1
    guest.send()
    table.end("won")
    assert "ended: Lantern won" in poll().json()["advice"]["prompt"]


def test_a_poll_that_finds_nothing_reads_only_the_session_and_the_version(
    table, guest, django_assert_num_queries
):
    guest.tap("them.points:+1", "them.points:+1")
    url, seen = f"{table.url}/changes", {"seen": guest.answer["version"]}
    for client in (table.client, guest.client):
        with django_assert_num_queries(2):
            assert client.get(url, seen).status_code == 204
    assert [Client().get(url, query).status_code for query in (seen, {})] == [404, 404]


@pytest.mark.parametrize("fields", [{"outcome": "won"}, {"do": "discard"}])
def test_the_phones_stop_polling_when_the_game_is_over(table, guest, fields):
    guest.tap("result:3")
    assert guest.answer["is_live"]
    table.end(**fields)
    guest.send()
    assert not guest.answer["is_live"]


def test_taps_that_arrive_after_their_turn_count_in_that_turn(table, guest):
    table.tap("them.models:5", "turn-1 us-1.activated:1", "end-turn 1", "turn-2 us-1.activated:1")
    values = guest.tap("turn-1 us-3.activated:1", "turn-1 us-4.out:1", "end-turn 1")
    assert [values[name] for name in ("turn", "us-1.activated", "us-3.activated", "us-4.out")] == [2, 1, 0, 1]
    assert "4 to 5" in table.advice("initiative")


def test_a_slip_that_names_its_turn_leaves_no_mark_on_it(table):
    table.tap("end-turn 1", "turn-2 us-3.reserve:1", "turn-2 us-3.reserve:0")
    assert table.game.turns[-1].opening["us-3.reserve"] == 0


def test_only_the_owner_reports_the_game(table, guest):
    guest.tap("result:3")
    table.send(("a", "result:1"), ("b", "undo a"))
    assert status_of(table.battle).outcome == ""
    assert "Zed won. Confirm the result" in table.advice("prompt")


@pytest.mark.parametrize(
    "shut_out",
    [
        lambda table: link_of(table, "replace"),
        lambda table: link_of(table, "revoke"),
        lambda table: table.client.post(f"/w/{table.battle.warband.slug}/links", {"do": "replace-edit-link"}),
        lambda table: replace_links(table.battle.warband.access.get().player),
    ],
)
def test_a_guest_can_be_shut_out_and_their_taps_stay(table, guest, shut_out):
    link = link_of(table)
    guest.tap("them.points:+1")
    shut_out(table)
    assert [guest.client.get(url).status_code for url in (link, table.url)] == [404, 404]
    assert "ask for the link under Two phones" in guest.client.get(table.url).text
    assert table.send()["them.points"] == 1


def test_a_guests_place_moves_with_their_player(guest):
    new = Player.objects.create()
    absorb(Guest.objects.get().player_id, new)
    assert Guest.objects.get().player == new


def test_an_account_exports_the_games_that_it_joined_and_leaves_their_taps(table, guest):
    guest.tap("them.points:+1")
    sign_up(guest.client, "zed")
    account = Account.objects.get()
    assert [each["opponent"] for each in _details(account)["games_joined"]] == ["Lantern"]
    account.user.delete()
    Player.objects.filter(pk=account.player_id).delete()
    assert (Guest.objects.count(), table.send()["them.points"]) == (0, 1)


def test_a_guest_who_is_shut_out_no_longer_stores_the_tracker(table, guest):
    def is_stored(player):
        return table.url in player.client.get("/offline/pages", {"opened": table.url}).json()["pages"]

    assert (is_stored(table), is_stored(guest)) == (True, True)
    link_of(table, "replace")
    assert (is_stored(table), is_stored(guest)) == (True, False)
