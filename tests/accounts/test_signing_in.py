import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.forms import SignUpForm
from accounts.models import Account
from tests.accounts.people import PASSWORD, is_signed_in, opens, recovery_link, sign_in, sign_up
from tests.campaigns.players import MARKUP, NONSENSE, Organiser, Player, words
from tests.tournaments.test_list_checks import OWN, hand_in
from warbands.models import Player as PlayerRow


def test_a_warband_built_before_signing_up_is_on_every_device(anna, phone, stranger):
    assert "Anna’s band" in words(phone.get("/"))
    assert [opens(each, anna.url) for each in (anna.client, phone, stranger)] == [True, True, False]
    assert anna.warband.access.get().is_owner


def test_signing_in_adopts_packs_leagues_seats_and_tournaments(anna, maker):
    organiser = Organiser()
    bert = organiser.seat("Bert")
    table = hand_in(maker.client, {"own.json": OWN}).url
    for client in (maker.client, organiser.client, bert.client):
        sign_in(client)
    pages = [f"{maker.url}/change/terms", f"{organiser.url}/organise", f"{bert.url}/campaign", table]
    assert [opens(anna.client, page) for page in pages] == [True] * 4
    assert PlayerRow.objects.count() == 1


def test_everything_that_has_a_player_is_known_to_move():
    """A new relation needs a receiver of `player_recovered`, or signing in deletes its rows."""
    relations = [each for each in PlayerRow._meta.get_fields(include_hidden=True) if each.is_relation]
    assert {each.related_model.__name__ for each in relations} == {
        *("Guest", "Organiser", "Participant"),
        *("Access", "Account", "Member", "PlayerPack", "PlayerPack_readers", "ListCheck"),
    }


def test_the_old_cookie_and_recovery_link_do_not_open_the_account(stranger):
    anna = Player()
    stranger.post(link := recovery_link(anna.client))
    assert opens(stranger, anna.url)
    sign_up(anna.client)
    assert not opens(stranger, anna.url)
    assert stranger.post(link).status_code == 404


def test_an_account_has_no_recovery_link(anna, stranger):
    anna.edit("recruit yeoman")
    for page in (anna.get("/"), anna.get(anna.url), anna.get("/recovery"), anna.post("/recovery")):
        assert "Get a recovery link" not in page.text
        assert "/recover/" not in page.text
    assert stranger.post(f"/recover/{Account.objects.get().player.recovery_token}").status_code == 404


def test_a_recovery_link_moves_its_warbands_into_the_account_once_confirmed(anna, phone):
    bert = Player("Bert")
    link = recovery_link(bert.client)
    assert "Add them to my account" in anna.get(link).text
    assert not opens(phone, bert.url)
    anna.post(link)
    assert (opens(phone, bert.url), opens(bert.client, bert.url)) == (True, False)
    assert is_signed_in(anna.client)
    assert not opens(bert.client, anna.url)


def test_one_accounts_things_never_move_into_another(anna):
    sign_up(bert := Client(), "bert")
    sign_in(anna.client, "bert")
    sign_up(anna.client, "carl")
    assert (opens(bert, anna.url), opens(anna.client, anna.url)) == (False, True)
    assert User.objects.count() == 2


def test_signing_out_leaves_this_browser_nothing_and_the_others_everything(anna, phone):
    anna.post("/account/sign-out")
    assert (opens(anna.client, anna.url), opens(phone, anna.url)) == (False, True)
    assert "Sign in" in anna.get("/").text


def test_signing_out_without_an_account_loses_nothing(tab, client):
    client.post("/account/sign-out")
    assert opens(client, tab.url)


def test_the_builder_costs_no_more_queries_with_an_account(tab, client):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            tab.open()
            tab.do("recruit yeoman")
        return len(captured)

    queries()
    before = queries()
    sign_up(client)
    assert queries() == before


@pytest.mark.parametrize(("first", "second"), [("Anna", "aNNA"), ("Éire", "éIRE"), ("Straße", "STRASSE")])
def test_usernames_ignore_case(client, stranger, first, second):
    sign_up(client, first)
    assert "That name is taken" in words(sign_up(stranger, second))
    sign_in(stranger, second)
    assert is_signed_in(stranger)


def test_the_loser_of_a_race_for_a_name_is_told(anna, stranger, monkeypatch):
    monkeypatch.setattr(SignUpForm, "clean_username", lambda form: form.cleaned_data["username"])
    monkeypatch.setattr(SignUpForm, "validate_unique", lambda form: None)
    assert "That name is taken" in words(sign_up(stranger))


@pytest.mark.parametrize("password", ["short", "password123", "4815162342108", "lieutenant-anna"])
def test_a_weak_password_is_refused(client, password):
    assert sign_up(client, "lieutenant.anna", password).status_code == 422
    assert not User.objects.exists()


def test_a_wrong_password_moves_nothing(anna, tab, client):
    assert "do not match an account" in words(sign_in(client, password="wrong"))
    assert (opens(client, tab.url), opens(anna.client, tab.url)) == (True, False)


def test_an_address_is_asked_for_only_where_mail_is_sent(client, stranger, settings):
    assert 'name="email"' not in client.get("/account/sign-up").text
    sign_up(client, email="anna@example.org")
    settings.CAN_SEND_EMAIL = True
    sign_up(stranger, "bert", email="Bert@Example.org")
    assert dict(User.objects.values_list("username", "email")) == {"anna": "", "bert": "bert@example.org"}


def test_players_and_the_admin_stay_apart(anna, stranger):
    assert anna.client.get("/admin/").status_code == 302
    stranger.post("/admin/login/", {"username": "anna", "password": PASSWORD})
    assert stranger.get("/admin/").status_code == 302
    operator = User.objects.create_superuser("root", password=PASSWORD)
    assert sign_in(stranger, "root").status_code == 422
    stranger.force_login(operator)
    assert not is_signed_in(stranger)


@pytest.mark.parametrize("page", ["", "/password", "/export", "/delete"])
def test_a_stranger_is_sent_to_sign_in_and_then_back(anna, stranger, page):
    door = stranger.get(f"/account{page}").url
    assert stranger.post(door, {"username": "anna", "password": PASSWORD}).url == f"/account{page}"


@pytest.mark.parametrize(
    "onward", ["https://example.org/", "//example.org", "/\\example.org", "/a%0Ab", "home"]
)
def test_signing_in_leads_only_to_this_site(anna, stranger, onward):
    fields = {"username": "anna", "password": PASSWORD}
    assert stranger.post(f"/account/sign-in?next={onward}", fields).url == "/"


def test_nonsense_gets_an_error(anna, mail):
    names = ["username", "email", "password", "password1", "old_password", "new_password1"]
    for text in [*NONSENSE, MARKUP, "ß" * 150, "a@b.org\nBcc: c@d.org"]:
        for client, pages in [
            (Client(), ["/sign-up", "/sign-in", "/reset"]),
            (anna.client, ["", "/password", "/delete"]),
        ]:
            for page in pages:
                response = client.post(f"/account{page}", dict.fromkeys(names, text))
                assert (response.status_code, MARKUP in response.text) == (422, False), (page, text)
