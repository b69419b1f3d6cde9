"""The builder and the tracker on a phone that lacks the newer APIs, and on a server that cannot save."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_tracker import OURS, shows, start, unsent
from tests.helpers import model, roster

AS_SAFARI_15 = """
    delete HTMLFormElement.prototype.requestSubmit;
    delete HTMLElement.prototype.inert;
    delete Element.prototype.moveBefore;
    delete Document.parseHTMLUnsafe;
    delete Navigator.prototype.wakeLock;
    delete AbortSignal.timeout;
    window.FormData = class extends FormData { constructor(form) { super(form); } };
"""


def cannot_save(route):
    route.fulfill(status=503) if route.request.method == "POST" else route.continue_()


def test_an_old_phone_can_search_and_buy(player):
    player.page.add_init_script(AS_SAFARI_15)
    player.open(roster(model("Lieutenant")))
    player.tap("Lieutenant")
    player.page.locator("#q").fill("shotg")
    player.sees_no("Pistol", ".panel-body")
    player.tap("Buy Shotgun")
    player.page.reload()
    player.sees("Shotgun", "#roster")


@pytest.mark.ci_only
def test_an_old_phone_can_track_a_game(player):
    player.page.add_init_script(AS_SAFARI_15)
    start(player)
    player.tap("VP +1: Zed")
    player.page.reload()
    shows(player, "them.points", 1)
    assert unsent(player) == 0


@pytest.mark.ci_only
def test_the_builder_keeps_what_the_server_cannot_save(player):
    player.open(OURS)
    player.tap("#open-settings")
    player.page.route("**/w/*", cannot_save)
    player.page.get_by_label("Notes").fill("Hold the line")
    player.sees("The server cannot save", "#offline")
    expect(player.page.locator(".unsaved")).to_be_visible()
    player.page.unroute("**/w/*")
    player.tap("Try again")
    expect(player.page.locator(".saved")).to_be_visible()
    player.page.reload()
    expect(player.page.get_by_label("Notes")).to_have_value("Hold the line")


@pytest.mark.ci_only
def test_the_tracker_keeps_what_the_server_cannot_save(player):
    start(player)
    player.page.route("**/*", cannot_save)
    player.tap("VP +1: Zed")
    player.sees("The server cannot save", "#link-state")
    player.sees("1 tap is kept", "#link-state")
    player.page.unroute("**/*")
    player.tap("VP +1: Zed")
    expect(player.page.locator("#link-state")).to_be_empty()
    player.page.reload()
    shows(player, "them.points", 2)
