import re

import pytest
from playwright.sync_api import expect

from tests.helpers import model, roster


def test_the_preview_matches_its_controls_after_reload_back_and_a_lost_request(player):
    page = player.page
    player.open(roster(model("Lieutenant"), model("Yeoman")))
    page.goto(f"{page.url.partition('?')[0]}/print")

    def shows(label, layout):
        expect(page.get_by_label(label)).to_be_checked()
        expect(page.locator(f"#preview .{layout}-layout")).to_be_visible()

    page.get_by_label("Poker cards").check()
    page.get_by_label("Blank cards").select_option("2")
    expect(page.locator("#preview .face")).to_have_count(4)
    page.reload()
    shows("Poker cards", "poker")
    player.tap("Print from the browser")
    page.wait_for_url("**/*.html?*")
    page.go_back()
    shows("Poker cards", "poker")
    expect(page.locator("#preview .face")).to_have_count(4)

    page.route("**/print?*", lambda route: route.abort())
    page.get_by_label("Compact sheet").check()
    expect(page.locator("#stale-preview")).to_be_visible()
    expect(page.locator("#preview")).to_be_hidden()
    page.unroute("**/print?*")
    # Playwright turns the back-forward cache off, so its event is sent by hand.
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    shows("Compact sheet", "compact")
    expect(page.locator("#stale-preview")).to_be_hidden()


def test_the_preview_fits_a_phone_with_no_gap_beneath_it(player):
    page = player.page
    player.open(roster(model("Lieutenant"), model("Yeoman")))
    page.goto(f"{page.url.partition('?')[0]}/print")
    for label, layout in [("Full sheet", "sheet"), ("Large cards", "cards")]:
        page.get_by_label(label).check()
        expect(page.locator(f"#preview .{layout}-layout")).to_have_attribute("style", re.compile("height"))
        frame, paper = (page.locator(each).bounding_box() for each in ("#preview", "#preview .paper"))
        assert frame["x"] <= paper["x"] <= frame["x"] + frame["width"] - paper["width"]
        assert paper["height"] == pytest.approx(frame["height"], abs=2)
