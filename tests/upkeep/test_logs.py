import io
import logging

import pytest
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import connection
from django.test import Client
from django.urls import include, path

from warbands.models import new_token

PATHS = [
    "/s/{}",
    "/s/{}.pdf",
    "/edit/{}",
    "/recover/{}",
    "/invite/{}",
    "/organiser/{}",
    "/seat/{}",
    "/pack/{}",
]


def failing(request, token):
    raise RuntimeError(f"no good: {token}")


urlpatterns = [path("reset/MQ/<str:token>", failing), path("", include("firestep.urls"))]


@pytest.fixture
def log(db, monkeypatch):
    """What the handler in the settings writes."""
    handler = next(each for each in logging.getLogger().handlers if each.name == "console")
    monkeypatch.setattr(handler, "stream", io.StringIO())
    return handler.stream


@pytest.mark.parametrize("link", PATHS)
def test_a_crash_logs_no_token_in_the_path_or_the_traceback(log, link):
    token = new_token()

    def crash(*_):
        raise RuntimeError(f"no good: {token}")

    with connection.execute_wrapper(crash):
        assert Client(raise_request_exception=False).get(link.format(token)).status_code == 500
    assert f"Internal Server Error: {link.format('[token]')}\nTraceback" in log.getvalue()
    assert "RuntimeError: no good: [token]" in log.getvalue()
    assert token not in log.getvalue()


def test_a_token_of_any_form_is_masked(log, settings):
    settings.ROOT_URLCONF = __name__
    for token in (default_token_generator.make_token(User(pk=1)), "Signed:in_Base64-instead"):
        Client(raise_request_exception=False).get(f"/reset/MQ/{token}")
        assert token not in log.getvalue()
    assert log.getvalue().count("Internal Server Error: /reset/MQ/[token]\n") == 2


def test_the_servers_own_lines_are_masked_and_keep_addresses_that_grant_nothing(log):
    logging.getLogger("waitress").error("Serving %s and %s", f"/edit/{new_token()[:-1]}", "/w/0123456789ab")
    assert log.getvalue() == "Serving /edit/[token] and /w/0123456789ab\n"
