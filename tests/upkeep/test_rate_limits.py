import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.helpers import model, roster
from upkeep import middleware
from upkeep.counting import client_of, count
from upkeep.limits import RULES, WINDOW_SECONDS, Limit
from upkeep.models import Tally
from warbands.models import Warband

NOW = 500_000 * WINDOW_SECONDS + 600
LIST = json.dumps(roster(model("Lieutenant")))


@pytest.fixture(autouse=True)
def two_an_hour(db, monkeypatch, settings):
    settings.HAS_RATE_LIMITS = True
    monkeypatch.setattr(middleware, "time", SimpleNamespace(time=lambda: NOW))
    for name, rule in RULES.items():
        monkeypatch.setitem(RULES, name, replace(rule, limit=replace(rule.limit, most=2)))


def test_a_refusal_says_why_and_until_when_and_makes_nothing(client):
    answers = [client.post("/new", {"begin": "empty"}) for _ in range(3)]
    assert [each.status_code for each in answers] == [302, 302, 429]
    assert answers[2]["Retry-After"] == "3000"
    assert "2 new warbands an hour" in answers[2].text
    assert "50 minutes" in answers[2].text
    assert Warband.objects.count() == 2


@pytest.mark.parametrize("path", ["/api/v1/check", "/api/v1/warbands"])
def test_the_api_is_refused_in_json(client, path):
    first, _, last = (client.post(path, LIST, content_type="application/json") for _ in range(3))
    assert first.status_code in (200, 201)
    assert (last.status_code, list(last.json()), last["Retry-After"]) == (429, ["error"], "3000")


@pytest.mark.parametrize(
    "line",
    [
        *("POST /import", "POST /import/review", "POST /tournament", "POST /leagues", "POST /admin/login/"),
        *("POST /w/a/copy", "POST /s/a/copy", "POST /w/a/play", "POST /leagues/a/report"),
        *("POST /packs", "POST /packs/a", "POST /packs/a/change/terms", "POST /new?begin=empty"),
        *("GET /w/a.pdf", "HEAD /s/a.pdf", "GET /tournament/a/sheets", "GET /tournament/a.pdf"),
    ],
)
def test_what_is_limited(client, line):
    assert [client.generic(*line.split()).status_code == 429 for _ in range(3)] == [False, False, True]


def test_nothing_else_costs_a_query(tab):
    client, game = tab.client, tab.client.post(f"{tab.url}/play", {"csrfmiddlewaretoken": "token"}).url
    with CaptureQueriesContext(connection) as queries:
        assert tab.do("rename 3", name="Wojtek").status_code == 200
        assert client.post(game, {"key": "a", "do": "undo"}).status_code == 302
        assert client.post("/new", {"name": "Drawn again"}, headers={"HX-Request": "true"}).status_code == 200
        client.post("/packs/a", {"do": "relink"})
        for path in ("/new", "/import", f"{tab.url}.html", f"{tab.share_url}.json", f"{tab.url}/print"):
            assert client.get(path).status_code == 200
    assert not [each for each in queries if "upkeep_" in each["sql"]]


def test_a_forged_form_uses_up_nothing():
    assert Client(enforce_csrf_checks=True).post("/import", {"text": LIST}).status_code == 403
    assert not Tally.objects.exists()


def test_only_the_connections_address_counts(client):
    def post(**more):
        return client.post("/leagues", **more).status_code

    assert [post(HTTP_X_FORWARDED_FOR=f"192.0.2.{n}") for n in range(3)] == [200, 200, 429]
    assert post(REMOTE_ADDR="192.0.2.1") == 200


def test_they_can_be_turned_off(client, settings):
    settings.HAS_RATE_LIMITS = False
    assert [client.post("/leagues").status_code for _ in range(3)] == [200] * 3
    assert not Tally.objects.exists()


def test_each_limit_and_window_counts_alone():
    one, other = Limit(1, "one"), Limit(1, "other")
    asked = [(one, NOW), (one, NOW), (other, NOW), (one, NOW + 2999), (one, NOW + 3000)]
    assert [count(limit, "192.0.2.1", now) for limit, now in asked] == [0, 3000, 0, 1, 0]


def test_an_address_is_stored_only_under_the_secret_key(settings):
    for settings.SECRET_KEY in ("one", "another"):
        assert count(Limit(1, "one"), "192.0.2.1", NOW) == 0
    assert "192.0.2" not in str(list(Tally.objects.values()))


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("2001:db8:0:1:aa::1", "2001:db8:0:1::/64"),
        ("[2001:db8:0:2::1]", "2001:db8:0:2::/64"),
        ("fe80::1%eth0", "fe80::/64"),
        ("", ""),
    ],
)
def test_who_counts_as_one_client(address, expected):
    assert client_of(address) == expected
