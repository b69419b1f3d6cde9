import json

import pytest
from django.test import Client

from tests.helpers import model, roster
from warbands.models import Warband

pytestmark = pytest.mark.django_db


@pytest.fixture
def links(client):
    made = client.post("/api/v1/warbands", json.dumps(roster(model("Lieutenant"))), "application/json").json()
    client.get(made["edit_url"], follow=True)
    return made


def pages(client, *opened):
    return client.get("/offline/pages", {"opened": opened}).json()["pages"]


def test_only_a_players_own_warbands_and_live_share_pages_are_listed(client, links):
    builder, shared = Warband.objects.get().get_absolute_url(), links["share_url"].partition("testserver")[2]
    opened = (shared, "/s/revoked", "/account", f"{builder}/share", links["edit_url"])
    assert list(pages(client, *opened)) == ["/offline", "/", builder, shared]
    assert list(pages(Client(), builder)) == ["/offline", "/"]
    client.post(f"{builder}/delete")
    assert list(pages(client, *opened)) == ["/offline", "/"]


def test_an_edit_changes_the_versions_of_the_pages_that_show_it(client, links):
    builder, before = Warband.objects.get().get_absolute_url(), pages(client)
    client.post(f"{builder}?seen=1", {"do": "rename 1", "name": "Wojtek"})
    assert [url for url, version in pages(client).items() if version != before[url]] == ["/", builder]


def test_a_new_csrf_secret_changes_the_version_of_a_page_with_forms(client, links, settings):
    before = pages(client)
    client.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32
    assert pages(client)["/"] != before["/"]


def test_storing_a_page_leaves_messages_and_cookies_to_the_tab(client, links):
    client.post(f"{Warband.objects.get().get_absolute_url()}/delete")
    stored = client.get("/", headers={"Firestep-Storing": "1"})
    assert "You can bring it back" not in stored.text
    assert not stored.cookies
    assert "You can bring it back" in client.get("/").text


def test_a_page_that_is_being_stored_leaves_out_its_links(client, links):
    warband = Warband.objects.get()
    url = f"{warband.get_absolute_url()}/share"
    assert warband.edit_token in client.get(url).text
    assert warband.edit_token not in client.get(url, headers={"Firestep-Storing": "1"}).text
