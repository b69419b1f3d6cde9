"""Three players on phones, through a club night."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_league import take_a_seat, type_dice


@pytest.mark.ci_only
def test_an_evening_from_pairing_to_the_clubs_chat(newcomer, pango):
    ada, zed, kit = newcomer(), newcomer(), newcomer()
    ada.page.goto("/leagues")
    ada.page.get_by_label("Name of the league").fill("Thursday Crusade")
    ada.tap("Found the league")
    league, invitation = ada.page.url, ada.page.get_by_label("Invitation link").input_value()
    zed.page.goto(invitation)
    kit.page.goto(invitation)
    pilgrims = take_a_seat(ada, league, "Trench Pilgrims", "Ada", "Learned Saint")
    take_a_seat(zed, league, "Heretic Legions", "Zed", "Mammon")
    take_a_seat(kit, league, "Heretic Legions", "Kit", "Mammon")

    # Kit comes late, and the first table stays as it is.
    ada.page.goto(league)
    ada.tap("Evening")
    for name in ("Ada", "Zed"):
        ada.page.get_by_role("checkbox", name=name).check()
    ada.tap("Pair them")
    ada.page.get_by_role("checkbox", name="Kit").check()
    ada.tap("Pair those without a table")
    ada.sees("Kit has the bye")
    ada.page.locator(".fixtures a").click()
    ada.page.get_by_label("Scenario").select_option("Claim No Man’s Land")
    ada.tap("Save the fixture")
    kit.page.goto(league)
    kit.sees("You have the bye tonight")
    zed.page.goto(league)
    zed.sees("Table 1: you against Ada")
    zed.tap("Play it")
    expect(zed.page.locator("[name=scenario] option:checked")).to_contain_text("Claim No Man’s Land")

    ada.tap("Report it")
    ada.page.get_by_label("Won").check()
    ada.page.get_by_label("Your score").fill("12")
    ada.page.locator("[name=score0]").fill("7")
    ada.tap("Next")
    ada.page.get_by_role("checkbox", name="Trench Pilgrim 1").first.check()
    ada.page.get_by_label("Bloodletting").select_option(label="War Prophet")
    ada.tap("Next")
    type_dice(ada, 2)
    ada.tap("Next")
    type_dice(ada, 6)
    while ada.page.locator("#question").count():
        with ada.page.expect_navigation():
            roll = ada.find("Roll until my next choice")
            (roll if roll.is_visible() else ada.page.locator("#question button").first).click()
    ada.tap("Confirm, and visit the Quartermaster")
    ada.page.goto(f"{pilgrims}/campaign/chronicle")
    ada.page.get_by_role("link", name="Write a battle report").click()
    ada.page.get_by_label("What happened").fill("We *held* the wire.")
    ada.tap("Save the report")

    zed.page.goto(league)
    zed.sees_no("Table 1: you")
    zed.tap("Confirm", "Ada’s report")
    zed.sees("We held the wire.")
    kit.page.goto(f"{league}/share")
    text = kit.page.get_by_label("As text").input_value()
    assert "Ada beat Zed 12–7 (Claim No Man’s Land)" in text
    assert "(Ada): Promoted" in text
    assert "Trench Pilgrim 1 (Ada): Dead" in text
    assert kit.page.locator(".league-picture").evaluate("picture => picture.naturalWidth") == 720
