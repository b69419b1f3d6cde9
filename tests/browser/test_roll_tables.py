from playwright.sync_api import expect


def test_rolling_and_looking_up_ones_own_dice(player):
    page = player.page
    page.goto("/rules/grimdark-future-3.5.0/tables/random-events")
    player.tap("Skip to the D66")
    expect(page.locator("#throw .die")).to_have_count(2)
    page.get_by_text("Use my own dice").click()
    page.get_by_role("group", name="The tens die").get_by_label("6").check()
    page.get_by_role("group", name="The units die").get_by_label("4").check()
    player.tap("Look it up")
    expect(page.locator("#throw h2")).to_have_text("Extortion")
    expect(page.locator("#throw h2")).to_be_in_viewport()
