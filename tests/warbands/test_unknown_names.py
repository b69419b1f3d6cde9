"""A warband with kit or a model that its rules do not have, as an import or a changed pack leaves it."""

import pytest

from tests.helpers import model, roster

UNKNOWN_KIT = model("Lieutenant", "Pistol", {"name": "teapot", "retired": True})
UNKNOWN_MODEL = model("tea-lady", "Pistol")
PANELS = ("recruit", "settings", "look", "problems", "spend")
PAGES = ("/print", "/share", "/history", "/move", "/campaign", "/play", "/odds/1", ".json", ".txt")


@pytest.fixture
def tab(own):
    return own(roster(UNKNOWN_KIT, unresolved={"models": [UNKNOWN_MODEL]}))


def test_the_builder_shows_both_as_problems(tab):
    page = tab.open().text
    assert "has no Teapot" in page
    assert "has no Tea Lady" in page


def test_every_page_of_the_warband_opens(tab, client):
    queries = [f"view={view}" for view in PANELS]
    queries += [f"model={each.id}&tab={name}" for each in tab.sheet.models for name in ("", "Details")]
    urls = [tab.share_url, *(f"{tab.url}?{query}" for query in queries), *(tab.url + page for page in PAGES)]
    assert {url: client.get(url).status_code for url in urls} == dict.fromkeys(urls, 200)
