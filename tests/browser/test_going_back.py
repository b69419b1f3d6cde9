"""Correcting the steps after a game from their summary."""

import pytest
from playwright.sync_api import expect

from tests.campaigns.table import veterans
from tests.helpers import model


@pytest.mark.ci_only
def test_a_roll_is_changed_and_changed_back_and_a_casualty_is_added(player):
    page = player.page

    def change(title):
        page.locator("#answers summary").click()
        player.tap(f"Change: {title}")

    player.open(veterans(model("Lieutenant"), model("Yeoman", count=2), game=1))
    page.goto(f"{page.url}/campaign/result")
    page.locator("[name=name0]").fill("Bob")
    page.get_by_label("Lost").check()
    player.tap("Next")
    page.get_by_role("checkbox", name="Yeoman 1").first.check()
    player.tap("Next", "4", "Yeoman 1", "6")
    page.get_by_role("button", name="Call for Reinforcements").click()
    player.sees("Promoted", ".differences")

    change("Survival Roll for Yeoman 1")
    expect(player.find("4")).to_have_attribute("aria-current", "true")
    player.tap("1")
    player.sees("Promotion Die for Yeoman 2", "h1")
    player.sees("Promotion Die for Yeoman 1 · 6", "#lapsed")
    player.tap("‹ Back", "4")
    player.sees("Summary", "h1")

    change("Casualties and deeds")
    page.get_by_role("checkbox", name="Yeoman 2").first.check()
    player.tap("Next", "2", "Confirm, and hire Reinforcements")
    player.sees("Elites · 2 of 6", "#roster")
    expect(page.locator("#roster article")).to_have_count(2)
