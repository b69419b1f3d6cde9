"""Sessions end when they are ended, and at no other time."""

from copy import deepcopy
from datetime import timedelta

import pytest
from django.conf import settings
from django.core import signing
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.passwords import set_password
from tests.accounts.people import NEW_PASSWORD, is_signed_in, opens, recovery_link, sign_in, sign_up
from tests.campaigns.players import Organiser, words
from tests.tournaments.test_list_checks import OWN, hand_in
from warbands.models import Player, Session
from warbands.players import shut_out
from warbands.sessions.store import SessionStore


def copy_of(client):
    twin = Client()
    twin.cookies = deepcopy(client.cookies)
    return twin


def first_release_browser(warband, **more):
    """With the cookie that 0.1.0 gave the warband's player."""
    player, client = warband.access.get().player, Client()
    data = {"player": player.pk.hex, "renewed": 1} | ({"is_signed_in": True} if player.is_account else {})
    salt = "django.contrib.sessions.backends.signed_cookies"
    client.cookies["firestep_session"] = signing.dumps(data | more, salt=salt, compress=True)
    return client


def back_up():
    """Returns a function that puts the sessions and players back as they were."""
    sessions, players = list(Session.objects.all()), list(Player.objects.all())

    def restore():
        Session.objects.all().delete()
        for row in (*sessions, *players):
            row.save()
        MigrationRecorder(connection).migration_qs.update(applied=timezone.now())

    return restore


def test_replacing_the_recovery_link_shuts_out_every_other_browser(tab, client, stranger):
    stranger.post(recovery_link(client))
    others = [stranger, copy_of(client), first_release_browser(tab.warband)]
    client.post("/recovery", follow=True)
    assert "was shut out" in words(stranger.get("/"))
    for number, other in enumerate(others):
        assert "/recover/" not in other.post("/recovery", follow=True).text
        sign_up(other, f"thief{number}")
        assert not opens(other, tab.url)
    assert opens(client, tab.url)


@pytest.mark.parametrize("keeps_links", [False, True])
def test_replacing_it_takes_back_what_an_intruder_gave_themselves(tab, client, stranger, keeps_links):
    organiser, edit_link = Organiser(), f"/edit/{tab.warband.edit_token}"
    organiser.client.post(recovery_link(client))
    organiser_link = f"/organiser/{organiser.league.organiser_token}"
    for link in (edit_link, organiser_link):
        stranger.get(link, follow=True)
    client.post("/recovery", {"keeps_links": keeps_links})
    pages = [tab.url, f"{organiser.url}/organise"]
    assert [opens(stranger, page) for page in pages] == [keeps_links] * 2
    assert [stranger.get(link).status_code == 302 for link in (edit_link, organiser_link)] == [
        keeps_links
    ] * 2
    assert all(opens(client, page) for page in pages)


def test_replacing_it_takes_back_packs_and_tournaments_moved_to_another_link(maker, tab, client, stranger):
    table, organiser = hand_in(maker.client, {"own.json": OWN}).url, Organiser()
    organiser.client.post(link := recovery_link(maker.client))
    pages = [table, f"{maker.url}/change/terms", maker.url, organiser.url]
    stranger.post(link)
    stranger.post(recovery_link(client))
    sign_up(stranger, "thief")
    assert all(opens(stranger, page) for page in pages)
    maker.client.post("/recovery", follow=True)
    assert [(opens(maker.client, page), opens(stranger, page)) for page in pages] == [(True, False)] * 4
    assert opens(stranger, tab.url)


def test_a_lost_answer_to_replace_does_not_lock_the_owner_out(tab, client, stranger):
    stranger.post(link := recovery_link(client))
    copy_of(client).post("/recovery")  # Its answer never arrives.
    assert (opens(client, tab.url), opens(stranger, tab.url)) == (True, False)
    assert recovery_link(client) != link


def test_a_second_tap_on_replace_that_overtakes_the_first_does_not_lock_the_owner_out(tab, client):
    late = copy_of(client)
    client.post("/recovery")
    late.post("/recovery")
    assert opens(client, tab.url)


def test_a_cookie_copied_before_signing_out_opens_nothing(anna, phone):
    thief = copy_of(anna.client)
    assert is_signed_in(thief)
    anna.post("/account/sign-out")
    assert (opens(thief, "/account/export"), is_signed_in(phone)) == (False, True)


def test_a_cookie_copied_before_signing_in_gains_nothing(anna, tab, client):
    thief = copy_of(client)
    sign_in(client)
    assert (opens(thief, anna.url), opens(thief, tab.url)) == (False, False)


def test_a_first_release_cookie_works_until_its_own_browser_signs_out(anna):
    laptop, phone = first_release_browser(anna.warband), first_release_browser(anna.warband, renewed=2)
    assert is_signed_in(phone)
    used, unused = copy_of(laptop), copy_of(laptop)
    assert is_signed_in(used)
    assert "firestep_session" not in laptop.post("/account/sign-out").cookies
    assert [is_signed_in(each) for each in (laptop, used, unused, phone)] == [False, False, False, True]


def test_signing_out_ends_a_copy_of_an_earlier_days_first_release_cookie(anna):
    copy, laptop = first_release_browser(anna.warband), first_release_browser(anna.warband, renewed=2)
    laptop.post("/account/sign-out")
    assert not opens(copy, "/account/export")
    assert ["was signed out" in words(copy.get("/")) for _ in range(2)] == [True, False]
    sign_in(copy)
    assert opens(copy, anna.url)


def test_a_new_password_ends_first_release_cookies_that_were_never_seen(anna):
    old = first_release_browser(anna.warband)
    set_password("anna", NEW_PASSWORD)
    assert not opens(old, anna.url)


def test_a_form_left_open_under_the_first_release_is_accepted(tab):
    browser = Client(enforce_csrf_checks=True)
    browser.cookies = first_release_browser(tab.warband).cookies
    browser.cookies["firestep_csrf"] = secret = "a" * 32
    for _ in range(2):
        assert (
            browser.post(f"{tab.url}/copy", {"csrfmiddlewaretoken": secret}, follow=True).status_code == 200
        )


def test_another_sites_cookies_are_left_alone(client):
    theirs = {"firestep_session": "a:b:c", "firestep_session_00000000_11111111": "d", "messages": "e"}
    client.cookies.load(theirs)
    sign_up(client)
    client.post("/account/sign-out", follow=True)
    assert {name: client.cookies[name].value for name in theirs} == theirs


def test_a_restore_knows_sessions_that_were_cycled_or_begun_after_the_backup(tab, client, stranger):
    restore = back_up()
    client.post("/recovery")
    stranger.post(recovery_link(client))
    restore()
    assert (opens(client, tab.url), opens(stranger, tab.url)) == (True, True)


def test_a_session_that_a_restore_lost_can_still_be_ended(anna):
    restore = back_up()
    sign_in(phone := Client())
    sign_in(tablet := Client())
    restore()
    thief = copy_of(phone)
    assert is_signed_in(phone)
    phone.post("/account/sign-out")
    assert not is_signed_in(thief)
    set_password("anna", NEW_PASSWORD)
    assert not is_signed_in(tablet)


def test_a_restore_does_not_sign_a_borrowed_computer_in_again(anna):
    restore = back_up()
    sign_in(borrowed := Client())
    borrowed.post("/account/sign-out")
    restore()
    assert not is_signed_in(borrowed)


def test_a_session_from_a_copy_of_the_site_opens_nothing_here(anna):
    sign_in(phone := Client())
    Session.objects.all().delete()
    assert not is_signed_in(phone)


def test_a_request_under_way_does_not_revive_an_ended_session(tab, client, monkeypatch):
    def overtaken(session, save=SessionStore.save):
        shut_out(session["player"], "")
        save(session)

    monkeypatch.setattr(SessionStore, "save", overtaken)
    response = tab.open("target=Yeoman")
    assert response.status_code == 200
    assert not [name for name in response.cookies if name.startswith(settings.SESSION_COOKIE_NAME)]
    assert not opens(client, tab.url)


def test_reading_makes_no_session_and_editing_writes_none(tab, stranger):
    with CaptureQueriesContext(connection) as queries:
        stranger.get("/")
        tab.do("recruit yeoman")
    assert [each["sql"].split()[0] for each in queries if "warbands_session" in each["sql"]] == ["SELECT"]


def test_expired_sessions_are_cleared_when_another_begins(tab, stranger):
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    stranger.get(f"/edit/{tab.warband.edit_token}", follow=True)
    assert Session.objects.get().expire_date > timezone.now()


def test_a_browser_holds_only_a_few_ended_sessions(tab, client):
    for _ in range(13):
        client.post("/recovery", follow=True)
    held = [each for name, each in client.cookies.items() if "session" in name and each.value]
    assert (len(held), opens(client, tab.url)) == (11, True)


def test_a_removed_organisers_seat_link_is_dead(stranger):
    organiser = Organiser()
    link = organiser.reissue(bert := organiser.seat("Bert"))
    organiser.post(f"{organiser.url}/organise", do="new-organiser-link")
    assert stranger.post(link).status_code == 404
    assert organiser.league.seats.get().warband == bert.warband
