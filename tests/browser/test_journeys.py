"""From the home page to paper and to a friend's screen."""

import pytest
from playwright.sync_api import expect

from tests.helpers import model, roster

LANTERN = roster(model("Lieutenant", "Pistol"), model("Yeoman", "Bolt-Action Rifle"), name="Lantern")


def test_build_print_and_share_700_ducats(anyone, newcomer, pango):
    player = anyone
    player.start("New Antioch")
    player.sees("70 of 700", "#status")
    loads = player.page_loads

    player.tap("Lieutenant")
    player.page.get_by_label("Name of this Lieutenant").fill("Żaneta Işık")
    player.page.keyboard.press("Enter")
    player.buy("Ranged", "Submachine Gun")
    player.buy("Melee", "Sword/Axe")
    player.buy("Armour", "Reinforced Armour")

    player.recruit("Yeoman")
    player.sees("ELITE", "#panel .row:has(#o-automatic-pistol) .why")
    player.buy("Ranged", "Automatic Pistol")
    player.sees("1 problem", "#verdict")
    player.sees("ELITE", "#panel-foot")
    player.sees("p. 24", "#panel-foot")
    player.tap("Remove Automatic Pistol")
    player.sees("Legal", "#verdict")

    player.buy("Ranged", "Sniper Rifle")
    player.tap("One more", "One more", "One more")
    player.sees("1 problem", "#verdict")
    player.tap("#verdict")
    player.sees("Limit", "#panel")
    player.close_panel()
    player.tap("4 × Yeoman", "One fewer")
    player.sees("Legal", "#verdict")

    player.recruit("Sniper Priest")
    player.buy("Ranged", "Semi-Automatic Rifle")
    player.recruit("Mechanized Heavy Infantry")
    player.buy("Ranged", "Machine Gun")
    player.recruit("Shock Trooper")
    player.buy("Ranged", "Shotgun")
    player.buy("Melee", "Bayonet")
    player.tap("One more")
    player.recruit("Yeoman")
    player.buy("Ranged", "Semi-Automatic Rifle")
    player.buy("Melee", "Bayonet")
    player.sees("700 of 700", "#status")
    player.sees("Legal", "#verdict")
    assert player.page_loads == loads

    player.close_panel()
    player.tap("Print")
    text = player.read_pdf("Download PDF")
    for words in ("Żaneta Işık", "700", "Submachine Gun", "3 × Yeoman", "ASSAULT"):
        assert words in text

    builder = player.page.url.removesuffix("/print")
    player.page.goto(builder)
    player.tap("Share")
    stranger = newcomer(player.page.viewport_size)
    stranger.page.goto(player.find("#share-link").input_value())
    stranger.sees("Żaneta Işık")
    expect(stranger.page.locator("main").get_by_role("button")).to_have_text(["Copy to my warbands"])
    assert stranger.page.goto(builder).status in (403, 404)
    stranger.sees_no("Żaneta Işık")


def test_a_starter_is_on_paper_within_five_taps(player, pango):
    player.start("Trench Pilgrims", "#starter")
    player.sees("Legal", "#verdict")
    player.tap("Print")
    assert "War Prophet" in player.read_pdf("Download PDF")
    assert player.taps == 4


@pytest.mark.ci_only
def test_a_variant_starter_is_on_paper_within_five_taps(player, pango):
    player.page.goto("/")
    player.tap("Iron Sultanate", "#list-house-of-wisdom", "#starter")
    player.sees("Legal", "#verdict")
    player.tap("Print")
    assert "House of Wisdom" in player.read_pdf("Download PDF")
    assert player.taps == 5


@pytest.mark.ci_only
def test_nine_models_with_typical_kit_take_at_most_35_taps(player):
    player.start("New Antioch")
    box = ["Sniper Priest", "Trench Cleric", *["Yeoman"] * 4, *["Shock Trooper"] * 2]
    player.tap("#recruit", *(f"Recruit {entry}" for entry in box), "#equip")
    player.buy("Ranged", "Submachine Gun")
    player.buy("Melee", "Sword/Axe")
    player.buy("Armour", "Reinforced Armour")
    for kit in [
        {"Ranged": "Sniper Rifle"},
        {"Ranged": "Pistol", "Melee": "Trench Club"},
        {"Ranged": "Semi-Automatic Rifle", "Melee": "Bayonet"},
        {"Ranged": "Shotgun", "Melee": "Bayonet", "Armour": "Standard Armour"},
    ]:
        player.tap("#next-model")
        for tab, item in kit.items():
            player.buy(tab, item)
    player.tap("#done")
    expect(player.find("#verdict")).to_have_text("Legal")
    assert player.taps <= 35

    models = player.page.request.get(f"{player.page.url}.json").json()["models"]
    kit = [each["kit"] for each in models for _ in range(each.get("count", 1))]
    assert (len(kit), sum(map(len, kit))) == (9, 20)


@pytest.mark.ci_only
def test_recruit_equip_print_and_share_without_javascript(newcomer, pango):
    player = newcomer(java_script_enabled=False)
    player.start("Heretic Legions")
    player.recruit("Heretic Trooper")
    player.buy("Melee", "Trench Club")
    player.tap("#done", "Print")
    assert "Trench Club" in player.read_pdf("Download PDF")
    player.page.go_back()
    player.tap("Share", "Open it")
    player.sees("Heretic Trooper")


def test_the_print_preview_follows_the_options(player):
    player.open(LANTERN)
    player.tap("Print")
    player.page.get_by_text("Choose models").click()
    player.page.get_by_role("checkbox", name="Yeoman").uncheck()
    player.sees_no("Bolt-Action Rifle", "#preview")
    player.sees("Pistol", "#preview")


def test_nine_models_fit_one_phone_screen_and_lead_to_their_details(player):
    kit = ["Bolt-Action Rifle", "Bayonet", "Frag Grenades", "Standard Armour", "Gas Mask", "Combat Helmet"]
    nine = [{"entry": "Yeoman", "name": f"Pilgrim {number}", "kit": kit} for number in range(1, 10)]
    links = player.open(LANTERN | {"models": nine, "player_name": "Kasia"})
    player.page.set_viewport_size({"width": 390, "height": 844})
    player.page.goto(links["share_url"])
    last = player.page.get_by_role("link", name="Pilgrim 9")
    expect(last).to_be_in_viewport(ratio=1)
    last.click()
    expect(player.page.get_by_role("heading", name="Pilgrim 9")).to_be_in_viewport()


def test_a_friend_copies_a_warband_and_a_revoked_link_is_dead(player, newcomer):
    links, friend = player.open(LANTERN), newcomer()
    friend.page.goto(links["share_url"])
    friend.tap("Copy to my warbands")
    friend.recruit("Sniper Priest")
    player.page.reload()
    player.sees_no("Sniper Priest", "#roster")
    player.tap("Share", "Revoke")
    assert friend.page.goto(links["share_url"]).status in (404, 410)


@pytest.mark.ci_only
def test_download_delete_restore_import_and_recover(player, newcomer):
    player.start("New Antioch", "#starter")
    player.tap("Share")
    file = player.read_download("Roster file")
    player.page.goto("/")
    player.page.get_by_label("More for").click()
    player.page.get_by_role("button", name="Delete").click()
    player.page.get_by_role("button", name="Restore").click()
    player.page.goto("/import")
    player.page.locator("input[type=file]").set_input_files(file)
    player.page.locator("main").get_by_role("button", name="Import").click()
    player.sees("Legal", "#verdict")

    player.tap("Get a recovery link")
    elsewhere = newcomer()
    elsewhere.page.goto(player.page.get_by_label("Recovery link").input_value())
    elsewhere.page.locator("main button.primary").click()
    expect(elsewhere.page.locator(".tile.warband")).to_have_count(2)


def test_moving_to_another_edition_is_previewed_and_undone(player):
    player.open(roster(model("Lieutenant"), model("Shock Trooper", "Frag Grenades")))
    builder = player.page.url
    player.page.goto(f"{builder}/move")
    player.tap("#ruleset-trench-crusade-1\\.6\\.3")
    player.sees("Shocktrooper")
    player.page.locator("main button.primary").click()
    player.sees("1.6.3", "#builder-head")
    player.tap("Undo")
    player.sees("1.0.2", "#builder-head")


def test_search_forgives_a_misspelling_and_a_keyword_opens_its_reminder(player):
    player.page.goto("/")
    player.tap("Compendium")
    player.page.get_by_label("Search", exact=True).press_sequentially("flamthrower")
    player.page.locator("#results").get_by_role("link", name="Flamethrower", exact=True).click()
    player.sees("Heretic Legions")
    player.tap("IGNORE ARMOUR")
    player.sees("p. ", "#reminder")
    player.page.keyboard.press("Escape")
    expect(player.find("#reminder")).to_be_hidden()
