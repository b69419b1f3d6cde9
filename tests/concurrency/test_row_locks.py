"""On PostgreSQL, simultaneous requests neither lose nor double a change, and never deadlock."""

import json
from contextlib import contextmanager
from functools import partial
from secrets import token_hex
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.db import transaction

from armoury.models import Pack
from battles.models import Battle
from battles.recording import game_of
from campaigns.models import League, Seat
from tests.accounts.people import delete_account, opens, sign_in, sign_up
from tests.campaigns.players import LIEUTENANT, YEOMAN, Browser, Organiser, Player
from tests.concurrency.racing import another_tab, has_to_wait, races
from tests.events.helpers import as_shown
from tests.helpers import CURRENT, model, roster
from upkeep.limits import Limit
from upkeep.models import Tally
from warbands.models import Warband


def renaming(player, model_id, name):
    """The request, ready to send from a tab that shows the warband as it is now."""
    url, fields = f"{player.url}?seen={player.revision}", {"do": f"rename {model_id}", "name": name}
    return partial(another_tab(player).client.post, url, fields)


def importing(browser):
    fields = {"text": json.dumps(roster(model("Lieutenant")))}
    return partial(another_tab(browser).client.post, "/import", fields)


def names(player):
    return [each.name for each in player.warband.latest.document.models]


def with_account(browser):
    sign_up(browser.client, username := f"player{token_hex(4)}")
    return username


def league_of_two():
    organiser = Organiser()
    return organiser, organiser.seat("Anna"), organiser.seat("Ben")


@contextmanager
def locked(organiser):
    with transaction.atomic():
        League.objects.select_for_update().get(pk=organiser.league.pk)
        yield


# Warbands and leagues.


def test_a_league_holds_up_its_own_players_and_nobody_else():
    (busy, anna, ben), (other, cai, dee), loner = league_of_two(), league_of_two(), Player()
    assert not has_to_wait(partial(cai.report, "won", dee), locked(busy))
    assert not has_to_wait(renaming(dee, YEOMAN, "Bram"), locked(busy))
    assert not has_to_wait(renaming(loner, YEOMAN, "Bram"), locked(busy))
    assert not has_to_wait(lambda: ben.get(busy.url), locked(busy))
    assert has_to_wait(partial(anna.report, "won", ben), locked(busy))
    assert (len(other.games), len(busy.games), names(dee)[1], names(loner)[1]) == (1, 1, "Bram", "Bram")


@pytest.mark.parametrize("is_seated", [False, True])
def test_two_edits_of_one_warband_are_both_saved(is_seated):
    for race in races():
        anna = Organiser().seat("Anna") if is_seated else Player()
        race(renaming(anna, LIEUTENANT, "Aldo"), renaming(anna, YEOMAN, "Bram"))
        assert names(anna) == ["Aldo", "Bram"]


def test_an_edit_that_is_sent_twice_is_saved_once():
    for race in races(are_alike=True):
        anna = Player()
        url, fields = f"{anna.url}?seen=1", {"do": "recruit yeoman"}
        race(*(partial(another_tab(anna).client.post, url, fields) for _ in range(2)))
        assert anna.revision == 2


def test_a_backup_that_is_sent_twice_restores_each_warband_once():
    fields = {"text": Player("Ben").get("/backup").text}
    for race in races(are_alike=True):
        anna, before = Player(), Warband.objects.count()
        race(*(partial(another_tab(anna).client.post, "/import", fields) for _ in range(2)))
        assert Warband.objects.count() == before + 1


def test_an_edit_and_an_opponents_report_are_both_saved():
    for race in races():
        organiser, anna, ben = league_of_two()
        race(partial(anna.report, "won", ben, follow=False), renaming(ben, YEOMAN, "Bram"))
        assert (len(organiser.games), len(ben.campaign.owed), names(ben)[1]) == (1, 1, "Bram")


def test_two_players_who_report_the_same_game_make_one_game():
    for race in races():
        organiser, anna, ben = league_of_two()
        race(partial(anna.report, "won", ben, follow=False), partial(ben.report, "lost", anna, follow=False))
        assert len(organiser.games) == 1
        assert [each.campaign.unfinished.result.outcome for each in (anna, ben)] == ["won", "lost"]


def test_a_warband_that_joins_twice_has_one_seat():
    for race in races(are_alike=True):
        organiser, anna = Organiser(), Player()
        race(*(partial(another_tab(anna).join, organiser, follow=False) for _ in range(2)))
        assert (
            organiser.league.seats.count() == organiser.league.members.filter(is_organiser=False).count() == 1
        )


def test_a_warband_that_joins_two_leagues_plays_in_one():
    for race in races():
        anna = Player()
        race(*(partial(another_tab(anna).join, Organiser(), follow=False) for _ in range(2)))
        assert anna.warband.seats.filter(status=Seat.Status.PLAYING).count() == 1


def test_an_edit_made_while_joining_is_kept_unless_it_is_refused():
    for race in races():
        organiser, anna = Organiser(), Player()
        _, edit = race(partial(anna.join, organiser, follow=False), renaming(anna, YEOMAN, "Bram"))
        assert (names(anna)[1] == "Bram") == (edit.status_code == 302)
        assert organiser.league.seats.exists() == bool(anna.campaign)


def test_a_correction_and_an_edit_are_both_saved():
    for race in races():
        organiser, anna, ben = league_of_two()
        anna.report("won", ben, follow=False)
        race(partial(organiser.correct, organiser.games[0], "lost", "won"), renaming(ben, YEOMAN, "Bram"))
        assert (anna.campaign.unfinished.result.outcome, names(ben)[1]) == ("lost", "Bram")


def test_a_seat_that_is_taken_twice_with_a_copy_is_taken_once():
    for race in races(are_alike=True):
        organiser, anna = Organiser(), Player()
        anna.get(f"/invite/{organiser.league.invite_token}")
        url = f"{organiser.url}/join/{anna.warband.slug}"
        fields = as_shown(anna.get(url).text) | {"player": "Anna", "patron": "temporal-lord", "use": "copy"}
        answers = race(*(partial(another_tab(anna).client.post, url, fields) for _ in range(2)))
        assert ([each.status_code for each in answers], organiser.league.seats.count()) == ([302, 302], 1)


def test_a_reissued_seat_is_claimed_once():
    for race in races(are_alike=True):
        organiser = Organiser()
        link = organiser.reissue(organiser.seat("Anna"))
        answers = race(*(partial(Browser().post, link, follow=False) for _ in range(2)))
        assert sorted(each.status_code for each in answers) == [302, 404]


# Accounts.


def test_an_edit_made_while_signing_in_is_kept_unless_it_is_refused():
    username = with_account(laptop := Browser())
    for race in races():
        anna = Player()
        _, edit = race(partial(sign_in, anna.client, username), renaming(anna, YEOMAN, "Bram"))
        assert (names(anna)[1] == "Bram") == (edit.status_code == 302)
        assert opens(laptop.client, anna.url)


def test_a_warband_made_while_signing_in_has_an_owner_unless_it_is_refused():
    for race in races():
        username, anna = with_account(Browser()), Player()
        anna.client.raise_request_exception = False
        before = Warband.objects.count()
        signed_in, made = race(partial(sign_in, anna.client, username), importing(anna))
        assert signed_in.status_code == 200
        assert (made.status_code, Warband.objects.count() - before) in [(302, 1), (409, 0)]
        assert Warband.objects.latest("pk").access.filter(is_owner=True).exists()


def test_two_browsers_that_sign_in_together_both_bring_their_warbands():
    for race in races(are_alike=True):
        username, browsers = with_account(laptop := Browser()), [Player(), Player()]
        race(*(partial(sign_in, each.client, username) for each in browsers))
        assert all(opens(laptop.client, each.url) for each in browsers)


def test_an_edit_made_while_the_account_is_deleted_leaves_nothing_behind():
    for race in races():
        username = with_account(anna := Player())
        warband = anna.warband
        race(partial(delete_account, anna.client), renaming(anna, YEOMAN, "Bram"))
        assert not User.objects.filter(username=username).exists()
        assert not Warband.objects.filter(pk=warband.pk).exists()


def test_a_report_against_a_player_who_is_deleting_their_account_is_whole_or_refused():
    for race in races():
        organiser, anna, ben = league_of_two()
        username = with_account(ben)
        fields = {"seat0": ben.key, "name0": "", "follow": False}
        race(partial(delete_account, ben.client), partial(anna.report, "won", **fields))
        assert not User.objects.filter(username=username).exists()
        assert len(organiser.games) == bool(anna.campaign.unfinished)
        assert organiser.board.status_code == 200


# Packs, the tracker and rate limits.


def test_two_changes_to_a_pack_are_both_saved():
    for race in races(are_alike=True):
        maker = Browser()
        url = maker.post("/packs", follow=False, do="make", name="Club", ruleset=CURRENT).url
        change = f"{url}/change/terms"
        prices = [
            {"thing": "entry:Lieutenant", "cost-ducats": 611},
            {"thing": "entry:Yeoman", "cost-ducats": 622},
        ]
        race(*(partial(another_tab(maker).client.post, change, fields) for fields in prices))
        pack = Pack.objects.get(key=url.rpartition("/")[2], is_current=True)
        assert (pack.version, "611" in str(pack.files), "622" in str(pack.files)) == (3, True, True)


def test_taps_from_two_devices_each_count_once():
    for race in races():
        anna = Player()
        url = anna.post(f"{anna.url}/play", follow=False, opponent="Foe").url
        batches = [{"key": ["resent", own], "do": ["us.points:+1"] * 2} for own in "ab"]
        race(*(partial(another_tab(anna).client.post, url, fields) for fields in batches))
        game, keys = game_of(Battle.objects.get(warband=anna.warband))
        assert (game.values["us.points"], sorted(keys)) == (3, ["a", "b", "resent"])


def test_two_requests_cannot_both_take_the_last_place_in_a_rate_limit(settings, monkeypatch):
    settings.HAS_RATE_LIMITS = True
    monkeypatch.setattr("upkeep.middleware.limit_on", lambda _: Limit(1, "visits"))
    monkeypatch.setattr("upkeep.middleware.time", SimpleNamespace(time=lambda: 1_000_000))
    for race in races(are_alike=True):
        Tally.objects.all().delete()
        answers = race(*(partial(Browser().get, "/robots.txt") for _ in range(2)))
        assert sorted(each.status_code for each in answers) == [200, 429]
