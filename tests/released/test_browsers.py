"""Each browser that used a released version is shown its own work, and sends what it had left unsent."""

import hashlib
import json
from types import SimpleNamespace
from urllib.request import Request

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import TIMEOUT_MS, chromium  # noqa: F401
from tests.browser.player import DESKTOP, Player
from tests.campaigns.players import words
from tests.firestep.visitor import Visitor
from tests.released.folders import cookie_header, read_json, releases_with
from tests.running import fetch


@pytest.fixture(scope="module", params=releases_with("browsers.json"), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def browsers(release):
    return read_json(release / "browsers.json")


@pytest.fixture
def revisit(address, browsers):
    """Yields each path of one kind, what was recorded of it, and what the same browser gets there now."""

    def revisit(kind):
        assert any(browser[kind] for browser in browsers.values())
        for browser in browsers.values():
            for path, recorded in browser[kind].items():
                with fetch(Request(address + path, headers={"Cookie": cookie_header(browser)})) as response:
                    assert response.url == address + path
                    yield path, recorded, response.read()

    return revisit


def test_pages_show_what_they_showed(revisit):
    for path, texts, content in revisit("pages"):
        shown = words(SimpleNamespace(text=content.decode()))
        assert [text for text in texts if text not in shown] == [], path


def test_downloads_are_the_files_that_they_were(revisit, release):
    for path, name, content in revisit("downloads"):
        assert json.loads(content) == read_json(release / name), path


def test_pictures_are_the_same_byte_for_byte(revisit):
    for path, digest, content in revisit("pictures"):
        assert hashlib.sha256(content).hexdigest() == digest, path


def test_a_games_link_lets_in_another_guest(address, known):
    page = Visitor().get(address + known["guest_link"])
    assert (page.status, page.url) == (200, address + known["shared_game"])


@pytest.fixture
def host(chromium, address, release, browsers):  # noqa: F811
    """The browser that lost its connection, with the cookies and the local storage that it had."""
    stored = [{"name": key, "value": text} for key, text in read_json(release / "local-storage.json").items()]
    state = {"cookies": [], "origins": [{"origin": address, "localStorage": stored}]}
    options = {"base_url": address, "viewport": DESKTOP, "service_workers": "block", "storage_state": state}
    with chromium.new_context(**options) as context:
        context.set_default_timeout(TIMEOUT_MS)
        cookies = browsers["host"]["cookies"]
        context.add_cookies([{"name": name, "value": cookies[name], "url": address} for name in cookies])
        host = Player(context.new_page())
        yield host
    assert host.script_errors == []


def is_answer_to_post(response):
    return response.request.method == "POST"


def test_an_unsent_edit_is_saved_and_a_held_clash_can_be_answered(host, known):
    builder = known["clashing"]
    with host.page.expect_response(is_answer_to_post):
        host.page.goto(builder)
    host.wait()
    host.page.locator(".clash button[value$=' make']").click()
    expect(host.page.locator(".clash")).to_have_count(0)
    yeoman = host.page.request.get(f"{builder}.json").json()["models"][1]
    assert (yeoman["kit"], yeoman["notes"]) == (["Shotgun"], "Typed on the phone")


def test_unsent_taps_join_those_of_both_phones(host, known):
    with host.page.expect_response(is_answer_to_post):
        host.page.goto(known["shared_game"])
    values = host.page.request.get(f"{known['shared_game']}/changes").json()["values"]
    assert [values[name] for name in ("turn", "us.points", "them.points", "us-1.blood")] == [2, 4, 3, 1]
