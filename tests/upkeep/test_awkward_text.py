"""Text that SQLite takes as it comes, and that PostgreSQL would refuse."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from tests.helpers import CURRENT, model, roster
from tournaments.models import Entrant
from upkeep.models import KeyFingerprint

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "path", ["/s/%00", "/w/a%00", "/edit/%00", "/leagues/%00", "/packs/%00", "/rules/%00"]
)
def test_a_url_with_a_nul_finds_nothing(client, path):
    assert client.get(path).status_code == 404


def test_a_nul_does_not_turn_into_a_working_link(client, tab):
    assert client.get(f"{tab.share_url}%00").status_code == 404


def test_a_nul_in_a_query_a_header_or_a_cookie_is_no_error(client, tab, settings):
    assert client.get(f"/new?ruleset={CURRENT}&layer=a%00.1").status_code < 500
    tab.window = "a\0"
    assert tab.do("recruit yeoman").status_code == 200
    cookie = f'{settings.SESSION_COOKIE_NAME}="{"a" * 31}\\000"'
    assert client.get("/", headers={"Cookie": cookie}).status_code == 200


def test_a_nul_in_json_or_in_a_file_is_no_error(client):
    text = json.dumps(roster(model("Lieu\0tenant"), name="a\0", layers=["a\0.1"]))
    assert client.post("/api/v1/warbands", text, "application/json").status_code < 500
    fields = {
        "edition": CURRENT,
        "ruleset": CURRENT,
        "ducats": 700,
        "links": "no\0link",
        "files": SimpleUploadedFile("a", text.encode()),
    }
    assert client.post("/tournament", fields).status_code < 500
    assert not [row for row in Entrant.objects.values_list("source", "error") if "\0" in "".join(row)]


def test_a_column_takes_text_beyond_its_max_length():
    KeyFingerprint.objects.create(digest="a" * 500)
    assert KeyFingerprint.objects.filter(digest="a" * 500).exists()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL has this timeout")
def test_a_transaction_cannot_stay_idle_for_ever():
    with connection.cursor() as cursor:
        cursor.execute("SHOW idle_in_transaction_session_timeout")
        assert cursor.fetchone() == ("2min",)
