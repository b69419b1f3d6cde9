"""The site that each released version stored still opens whole. make.py wrote the folders beside this."""

import json
import re
from urllib.request import Request

import pytest
from django.core import signing

from tests.accounts.people import PASSWORD
from tests.firestep.visitor import Visitor
from tests.released.folders import SECRET_KEY, cookie_header, read_json, releases_with
from tests.running import fetch
from warbands.sessions.cookies import SIGNED_SESSION_SALT, session_cookies


@pytest.fixture(scope="module", params=releases_with("addresses.json"), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def owner(address, known):
    visitor, link = Visitor(), f"{address}/recover/{known['recovery_token']}"
    visitor.get(link)
    visitor.post(link)
    return visitor


def test_every_link_gives_the_roster_file_that_it_gave(release, address, known):
    for name, link in known["files"].items():
        assert Visitor().get(address + link).status == 200
        now, then = json.loads(Visitor().get(f"{address}{link}.json").text), read_json(release / name)
        if release.name == "0.1.0":  # It did not state the hashes of packs.
            now.pop("added_packs", None)
        assert now == then, name


def test_the_owner_finds_everything_where_it_was(address, known, owner):
    for path, text in {
        "/w/{warband}/campaign/steps": "Trauma",
        "{chronicled}/campaign/chronicle": "Game 6",
        "{chronicled}/campaign/ledger": "Loot",
        "{chronicled}/history": "Game 6",
        "/leagues/{league}": "Ben",
        "/leagues/{league}/log": "Anna",
        "/packs/{pack}": "Lieutenant",
        "/play/{battle}": "Foe",
    }.items():
        assert text in owner.get(address + path.format(**known)).text, path
    assert re.search(rf'"{known["unit"]}.down": 1', owner.get(f"{address}/play/{known['battle']}").text)


def test_the_owner_can_undo_what_that_version_saved(address, known, owner):
    builder = address + known["chronicled"]
    before = owner.get(f"{builder}.json").text
    owner.do(builder, "undo")
    assert owner.get(f"{builder}.json").text != before
    owner.do(builder, "redo")
    assert owner.get(f"{builder}.json").text == before


def test_browsers_are_still_known_by_the_cookies_that_version_gave_them(address, known, release, settings):
    settings.SECRET_KEY, settings.SESSION_COOKIE_AGE = SECRET_KEY, float("inf")
    for holder, path in {"owner": known["chronicled"], "ben": "/account/export"}.items():
        with fetch(Request(address + path, headers={"Cookie": cookies_of(release, holder)})) as page:
            assert page.url == address + path


def cookies_of(release, holder):
    if release.name != "0.1.0":
        return cookie_header(read_json(release / "browsers.json")[holder])
    (stored,) = session_cookies({"firestep_session": read_json(release / "cookies.json")[holder]})
    # A server refuses a cookie after a year, so it is sent the same one with today's date.
    return f"firestep_session={signing.dumps(stored.data, salt=SIGNED_SESSION_SALT, compress=True)}"


def test_an_invitation_leads_a_newcomer_into_the_joining_sequence(address, known):
    page = Visitor().get(f"{address}/invite/{known['invite_token']}")
    assert (page.status, "Build a warband" in page.text) == (200, True)


def test_an_account_still_signs_in(address):
    visitor, page = Visitor(), f"{address}/account/sign-in"
    visitor.get(page)
    assert "Ben’s band" in visitor.post(page, username="ben", password=PASSWORD).text
