"""Two missions of a Grimdark Future campaign, on a phone."""

import pytest

from tests.campaigns.grimdark_future.army import BOSS, GANG, RIGS, army_file
from tests.helpers import model


@pytest.mark.ci_only
def test_two_missions(player):
    page = player.page

    def report(outcome, casualty):
        page.goto(f"{builder}/campaign/result")
        page.locator("[name=name0]").fill("Bob")
        page.get_by_label(outcome).check()
        player.tap("Next")
        page.get_by_role("checkbox", name=casualty).check()
        player.tap("Next")

    def confirm():
        page.get_by_role("button", name="Confirm").click()
        player.sees("Upgrade and recruit", "#campaign-banner")

    units = [
        model(BOSS, "Scrap Blaster Refit"),
        model(GANG),
        model(RIGS),
        model("Hulk Crawler", "Keel Splitter Refit"),
    ]
    player.open(army_file(*units, model("Plate Strippers"), game=None))
    builder = page.url.partition("?")[0]
    page.goto(f"{builder}/campaign")
    player.sees("The 100 left of its 1000 points")
    player.tap("Start the campaign")
    page.get_by_label("Points that the opponent brings").fill("1000")
    player.tap("Work it out")
    player.sees("you have 2 underdog points")

    report("Won", BOSS)
    player.tap("Yes", "No", "6", "6")
    page.get_by_role("spinbutton", name=BOSS).fill("5")
    player.tap("Next", "1", "1")
    page.get_by_role("button", name="Captain").click()
    player.tap("2")
    player.sees("Cost: 65 points → 125 points")
    confirm()
    player.sees("Leader", "#roster")
    player.tap("Roll to sell a 5-point upgrade", "Roll to sell a 5-point upgrade", "5")
    page.get_by_role("button", name="Confirm").click()

    report("Lost", GANG)
    player.tap("No")
    page.get_by_role("button", name="Extortion").click()
    player.tap("2", "No", "1", "Next")
    confirm()
    player.sees_no(GANG, "#roster")
    page.goto(f"{builder}/campaign/ledger")
    player.sees(f"has {100 + 150 + 75 + 5 + 300 + 50} points")
