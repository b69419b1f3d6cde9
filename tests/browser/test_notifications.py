"""Dismissing a notification in the middle of the steps after a game."""

import pytest
from playwright.sync_api import expect

from tests.helpers import model, roster


@pytest.mark.ci_only
def test_dismissing_a_notification_keeps_what_has_been_ticked(player):
    page = player.page
    player.open(roster(model("Lieutenant"), model("Yeoman"), campaign={}))
    builder = page.url
    page.goto(f"{builder}/play")
    page.locator("[name=opponent]").fill("Zed")
    player.tap("Start the game")
    tracker = page.url
    page.goto(f"{tracker}/end")
    player.tap("On to the steps after the game")
    page.goto(tracker)
    player.tap("Out: Yeoman")

    page.goto(f"{builder}/campaign/events")
    tick = page.get_by_role("checkbox", name="Lieutenant").first
    tick.check()
    player.tap("OK")
    player.sees_no("not in its report")
    expect(tick).to_be_checked()
    page.reload()
    player.sees_no("not in its report")
