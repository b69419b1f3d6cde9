import re
from smtplib import SMTPRecipientsRefused

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.mail.backends.locmem import EmailBackend
from django.core.management import call_command
from django.test import Client

from accounts import sessions
from accounts.passwords import set_password
from tests.accounts.people import (
    NEW_PASSWORD,
    PASSWORD,
    is_signed_in,
    new_password,
    opens,
    sign_in,
    sign_up,
)
from tests.campaigns.players import Organiser, words

ADDRESS = "anna@example.org"


@pytest.fixture
def addressed(anna, mail):
    anna.post("/account", email=ADDRESS, password=PASSWORD)


def ask(client, address=ADDRESS, **options):
    return client.post("/account/reset", {"email": address}, follow=True, **options)


def link_in(message):
    return re.search(r"/account/reset/\S+", message.body)[0]


def failing(error):
    def fail(*_):
        raise error

    return fail


def test_a_new_password_shuts_out_every_other_browser_and_loses_nothing(anna, phone):
    organiser = Organiser()
    sign_in(organiser.client)
    anna.post("/account/password", old_password=PASSWORD, **new_password())
    assert [opens(phone, page) for page in (anna.url, organiser.url)] == [False, False]
    assert [opens(anna.client, page) for page in (anna.url, f"{organiser.url}/organise")] == [True, True]
    assert "This browser was signed out" in words(phone.get("/"))
    assert sign_in(phone).status_code == 422
    sign_in(phone, password=NEW_PASSWORD)
    assert opens(phone, anna.url)


def test_changing_a_password_needs_the_old_one(anna, phone):
    assert "not your password" in words(anna.post("/account/password", old_password="no", **new_password()))
    assert opens(phone, anna.url)


def test_a_browser_that_was_shut_out_keeps_what_it_builds_next(anna, phone):
    set_password("anna", NEW_PASSWORD)
    anna.build()
    anna.get("/admin/")
    assert (is_signed_in(anna.client), opens(anna.client, anna.url)) == (False, True)


def test_a_password_that_changes_during_a_sign_in_does_not_let_it_in(anna, stranger, monkeypatch):
    def overtaken(request, user, sign_in=sessions.sign_in):
        set_password("anna", NEW_PASSWORD)
        sign_in(request, user)

    monkeypatch.setattr(sessions, "sign_in", overtaken)
    assert sign_in(stranger).status_code == 403
    assert not opens(stranger, anna.url)


def test_djangos_own_command_shuts_browsers_out_too(anna, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
    call_command("changepassword", "anna")
    assert not opens(anna.client, anna.url)


def test_deactivating_a_user_shuts_browsers_out(anna):
    user = User.objects.get()
    user.is_active = False
    user.save()
    assert not opens(anna.client, anna.url)


def test_set_password_says_why_it_refuses(anna):
    with pytest.raises(ValidationError, match="No account is named"):
        set_password("bert", NEW_PASSWORD)
    with pytest.raises(ValidationError, match="too short"):
        set_password("ANNA", "mud")
    assert opens(anna.client, anna.url)


def test_without_mail_the_reset_pages_say_so(anna, stranger, mailoutbox):
    for page in (ask(stranger), stranger.get("/account/reset/sent"), stranger.get("/account/reset/MQ/old")):
        assert "This server sends no mail" in words(page)
        assert ("Ask whoever runs it" in words(page), "firestep password" in words(page)) == (True, False)
    assert mailoutbox == []


def test_a_reset_link_works_once_and_shuts_every_browser_out(addressed, anna, stranger, mail):
    ask(stranger, ADDRESS.upper())
    form = stranger.get(link := link_in(mail[0])).url
    assert stranger.post(form, new_password("mud")).status_code == 422
    assert "Your password is set" in words(stranger.post(form, new_password(), follow=True))
    assert not opens(anna.client, anna.url)
    assert "This link does not open" in words(Client().get(link))
    sign_in(stranger, password=NEW_PASSWORD)
    assert opens(stranger, anna.url)


@pytest.mark.parametrize("secret", ["MQ/set-password", "MQ/1-2", "x/y", f"{'OTk5' * 20}/z", "AA/-"])
def test_a_made_up_reset_link_changes_nothing(addressed, anna, stranger, secret):
    assert stranger.post(f"/account/reset/{secret}", new_password()).status_code == 404
    assert opens(anna.client, anna.url)


def test_the_link_names_the_configured_address(addressed, stranger, mail, settings):
    settings.ALLOWED_HOSTS = ["*"]
    assert ask(stranger, headers={"Host": "other.example"}).status_code == 503
    settings.BASE_URL = "https://firestep.example.org"
    ask(stranger, headers={"Host": "other.example"})
    assert ["https://firestep.example.org/account/reset/" in each.body for each in mail] == [True]


def test_accounts_that_share_an_address_get_one_mail_and_the_operator_none(addressed, client, stranger, mail):
    sign_up(client, "bert", email=ADDRESS)
    User.objects.create_superuser("root", ADDRESS, PASSWORD)
    ask(stranger)
    assert [re.findall(r"new password for (\w+)", each.body) for each in mail] == [["anna", "bert"]]


@pytest.mark.parametrize(
    ("step", "error", "told"),
    [
        (None, None, "If an account has that address"),
        ("open", ConnectionRefusedError(), "could not use its mail server"),
        ("send_messages", SMTPRecipientsRefused({}), "may have been refused"),
    ],
)
def test_the_answer_is_the_same_for_an_unknown_address(addressed, stranger, monkeypatch, step, error, told):
    if step:
        monkeypatch.setattr(EmailBackend, step, failing(error))
    known, unknown = ask(stranger), ask(stranger, "nobody@example.org")
    assert (known.status_code, known.text) == (unknown.status_code, unknown.text)
    assert told in words(known)


def test_changing_the_address_needs_the_password_and_signs_nobody_out(addressed, anna, phone):
    assert anna.post("/account", email="thief@example.org", password="no").status_code == 422
    assert User.objects.get().email == ADDRESS
    anna.post("/account", email="", password=PASSWORD)
    assert (User.objects.get().email, is_signed_in(phone)) == ("", True)
