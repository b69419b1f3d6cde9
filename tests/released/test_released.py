"""What each released version stored still opens whole. make.py wrote the folders beside this file."""

import json
import lzma
import re
from pathlib import Path
from urllib.request import Request

import pytest
from django.core import signing

from tests.accounts.people import PASSWORD
from tests.firestep.visitor import Visitor
from tests.released.make import SECRET_KEY
from tests.running import fetch, new_site, run, serving
from warbands.sessions.cookies import SIGNED_SESSION_SALT, session_cookies

pytestmark = pytest.mark.database

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/addresses.json"))


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def known(release):
    return json.loads((release / "addresses.json").read_text())


@pytest.fixture(scope="module", params=["database", pytest.param("backup", marks=pytest.mark.ci_only)])
def address(request, release, tmp_path_factory):
    site, variables = tmp_path_factory.mktemp("released"), {"FIRESTEP_SECRET_KEY": SECRET_KEY}
    if request.param == "database":
        variables["DATABASE_URL"] = ""
        (site / "firestep.sqlite3").write_bytes(
            lzma.decompress((release / "firestep.sqlite3.xz").read_bytes())
        )
    else:
        assert run(site, "restore", release / "site.zip", **variables).returncode == 0
    with serving(site, **variables) as address:
        yield address


@pytest.fixture
def owner(address, known):
    visitor, link = Visitor(), f"{address}/recover/{known['recovery_token']}"
    visitor.get(link)
    visitor.post(link)
    return visitor


def test_every_link_gives_the_roster_file_that_it_gave(release, address, known):
    for name, link in known["files"].items():
        assert Visitor().get(address + link).status == 200
        now = json.loads(Visitor().get(f"{address}{link}.json").text)
        now.pop("added_packs", None)  # 0.1.0 did not state the hashes of packs
        assert now == json.loads((release / name).read_bytes()), name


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
    """That version's own code signed cookies.json, for the owner's recovery link and for Ben's sign-in."""
    cookies = json.loads((release / "cookies.json").read_text())
    settings.SECRET_KEY, settings.SESSION_COOKIE_AGE = SECRET_KEY, float("inf")
    for holder, path in {"owner": known["chronicled"], "ben": "/account/export"}.items():
        (stored,) = session_cookies({"firestep_session": cookies[holder]})
        # A server refuses a cookie after a year, so it is sent the same one with today's date.
        cookie = signing.dumps(stored.data, salt=SIGNED_SESSION_SALT, compress=True)
        with fetch(Request(address + path, headers={"Cookie": f"firestep_session={cookie}"})) as page:
            assert page.url == address + path


def test_an_invitation_leads_a_newcomer_into_the_joining_sequence(address, known):
    page = Visitor().get(f"{address}/invite/{known['invite_token']}")
    assert (page.status, "Build a warband" in page.text) == (200, True)


def test_an_account_still_signs_in(address):
    visitor, page = Visitor(), f"{address}/account/sign-in"
    visitor.get(page)
    assert "Ben’s band" in visitor.post(page, username="ben", password=PASSWORD).text


def test_its_files_open_on_a_new_site(release, known, tmp_path):
    assert run(new_site(tmp_path), "pack", "add", release / "pack.toml").returncode == 0
    reports = run(tmp_path, "check", "--json", *(release / name for name in known["files"])).stdout
    assert [json.loads(line).get("error") for line in reports.splitlines()] == [None] * len(known["files"])
