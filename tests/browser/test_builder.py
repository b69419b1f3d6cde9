"""How the builder behaves under the thumb, and when things go wrong."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import DESKTOP
from tests.helpers import model, roster

LANTERN = roster(model("Lieutenant"), model("Yeoman", "Bolt-Action Rifle"), name="Lantern")


def test_a_purchase_keeps_focus_and_scroll_and_is_announced_and_saved(anyone):
    anyone.open(LANTERN)
    anyone.tap("Lieutenant")
    button = anyone.find("Buy Sniper Rifle")
    button.evaluate("button => button.scrollIntoView({block: 'center'})")
    top = button.bounding_box()["y"]
    anyone.tap("Buy Sniper Rifle")
    expect(anyone.find("Remove Sniper Rifle")).to_be_focused()
    anyone.page.evaluate("new Promise(requestAnimationFrame)")
    assert abs(anyone.find("#o-sniper-rifle").bounding_box()["y"] - top) < 2
    anyone.sees("Sniper Rifle", "#announcer")
    anyone.page.reload()
    expect(anyone.find("Remove Sniper Rifle")).to_be_visible()


def test_a_purchase_moves_no_row_until_the_tab_is_opened_again(player):
    player.open(roster(model("Lieutenant", "Shovel", "Gas Mask", "Medi-kit"), budget={"ducats": 115}))
    player.tap("Lieutenant")
    rows = player.page.locator("#rows > li")
    player.find("#o-standard-armour").evaluate("button => button.scrollIntoView({block: 'center'})")
    order = "rows => rows.map(row => row.id)"
    before, top = rows.evaluate_all(order), player.find("#o-standard-armour").bounding_box()["y"]
    for command in ("Buy Standard Armour", "Remove Standard Armour", "Buy Standard Armour"):
        player.tap(command)
        player.page.evaluate("new Promise(requestAnimationFrame)")
        assert rows.evaluate_all(order) == before
        assert abs(player.find("#o-standard-armour").bounding_box()["y"] - top) < 2
    player.tap("Melee", "Ranged")
    assert rows.evaluate_all(order) != before


def test_the_button_that_bought_an_item_removes_it(player):
    player.open(LANTERN)
    player.tap("Lieutenant", "#o-pistol")
    player.sees("−", "#o-pistol")
    player.tap("#o-pistol")
    player.sees_no("Pistol", "#roster")


def test_an_answer_does_not_overwrite_what_is_being_typed(player):
    player.open(LANTERN)
    player.tap("Lieutenant")
    search = player.page.get_by_label("Search the armoury")
    search.press_sequentially("sniper", delay=160)
    expect(player.page.locator("#rows .row")).to_have_count(1)
    expect(search).to_have_value("sniper")


def test_kit_is_copied_to_another_model_and_the_page_says_so(player):
    player.open(LANTERN)
    player.tap("Yeoman", "Details")
    player.page.get_by_label("Give the ticked kit to").select_option(label="Lieutenant")
    player.tap("Copy")
    player.sees("Copied Bolt-Action Rifle from Yeoman to Lieutenant", ".toast")
    player.sees("Bolt-Action Rifle", "#model-1")


def test_one_tap_swaps_a_weapon_and_undo_takes_it_back(player):
    player.open(LANTERN)
    player.tap("Yeoman")
    player.sees("+10", ".row:has(#o-semi-automatic-rifle)")
    player.tap("Swap for Semi-Automatic Rifle")
    player.sees_no("Bolt-Action Rifle", "#roster")
    player.tap("Undo")
    player.sees("Bolt-Action Rifle", "#roster")
    player.tap("Redo")
    player.sees("Semi-Automatic Rifle", "#roster")


def test_a_remedy_mends_its_problem(player):
    player.open(roster(model("Lieutenant"), model("Yeoman", "Automatic Pistol")))
    player.tap("#verdict")
    player.page.locator("#panel").get_by_role("button", name="Remove").click()
    player.sees("Legal", "#verdict")


def test_notes_save_themselves(player):
    player.open(LANTERN)
    player.tap("Yeoman", "Details")
    player.page.get_by_label("Notes").fill("Owes <b>ten</b> ducats")
    player.tap("#done")
    player.page.reload()
    player.sees("Owes <b>ten</b> ducats", "#roster")


def test_a_late_answer_does_not_put_an_old_value_back(player):
    player.open(LANTERN)
    player.choose("#open-options")
    held = []
    player.page.route("**/w/*", lambda route: held.append(route), times=2)
    for label, value in (("Warband name", "Alpha"), ("Ducats", "900")):
        player.page.get_by_label(label, exact=True).fill(value)
        player.page.keyboard.press("Tab")
    with player.page.expect_request("**/w/*"):
        held[0].continue_()
    player.page.get_by_label("Notes").fill("Late")
    player.page.keyboard.press("Tab")
    held[1].continue_()
    player.wait()
    player.page.reload()
    for text in ("Alpha", "of 900", "Late"):
        player.sees(text)


def test_a_bad_budget_is_explained_and_holds_up_nothing(player):
    player.open(LANTERN)
    player.choose("#open-options")
    player.page.get_by_label("Ducats", exact=True).fill("-5")
    player.page.keyboard.press("Tab")
    player.sees("Ducats", "#alert")
    player.page.get_by_label("Notes").fill("Kept")
    player.tap("#done")
    player.sees("Kept", "#roster")
    player.sees("A budget is a whole number", "#alert")
    player.tap("OK")
    player.sees("of 700", "#status")


def test_going_back_while_typing_saves_and_closes_the_panel(player):
    player.open(LANTERN)
    player.tap("Yeoman")
    player.page.get_by_label("Name of this Yeoman").fill("Piet")
    player.page.go_back()
    player.sees("Piet", "#roster")
    player.wait()
    expect(player.find("#recruit")).to_be_visible()


def test_a_double_tap_buys_once(player):
    player.open(LANTERN)
    player.tap("Lieutenant")
    player.find("Buy Pistol").dblclick()
    player.wait()
    player.page.reload()
    expect(player.page.locator("#model-1 .chips li")).to_have_count(1)


def test_quick_taps_in_recruit_all_count_and_the_panel_stays(player):
    player.open(LANTERN)
    player.tap("#recruit")
    player.find("Recruit Shock Trooper").click(click_count=3)
    player.sees("3", "#count-shock-trooper")
    player.wait()
    player.tap("One Shock Trooper fewer")
    player.sees("2 × Shock Trooper", "#roster")


def test_a_short_window_scrolls_to_the_armoury_and_escape_closes_a_menu_first(newcomer):
    player = newcomer(DESKTOP | {"height": 600})
    player.open(LANTERN)
    player.tap("Lieutenant")
    expect(player.page.locator(".offer").first).to_be_in_viewport(ratio=1)
    player.tap("#model-more")
    player.page.keyboard.press("Escape")
    expect(player.find("#duplicate")).to_be_hidden()
    expect(player.find("#model-more")).to_be_focused()


def test_parts_that_an_answer_leaves_out_stay_on_the_page_and_folds_stay_open(newcomer):
    player = newcomer(DESKTOP)
    player.open(LANTERN)
    player.tap("#model-1 summary", "Lieutenant")
    with player.page.expect_response("**/w/*") as answer:
        player.tap("Buy Pistol")
    assert "Try a variation" not in answer.value.text()
    expect(player.page.locator("#model-1 .rule")).to_be_visible()
    player.sees("Bolt-Action Rifle", "#model-2")
    player.choose("Try a variation")
    player.sees("This is a variation of Lantern")
    player.sees("Pistol", "#model-1")


def test_the_panel_is_as_a_reload_would_show_it_whatever_the_answers_left_out(newcomer):
    player = newcomer(DESKTOP)
    player.open(roster(model("Lieutenant"), model("Yeoman", name="Hans"), model("Yeoman", name="Otto")))
    parts = "parts => parts.map(part => part.innerText + part.querySelector('[name=model]')?.value).sort()"
    shown = player.page.locator("#rows > .row, #statline, #row-tools, .model-head")
    for taps in (
        ("Hans", "Buy Shotgun", "Swap for Bolt-Action Rifle", "Undo"),
        ("Melee", "#next-model", "#previous-model", "Ranged", "#next-model"),
        ("#details", "Gear", "Buy Shovel", "One more"),
    ):
        player.tap(*taps)
        before = shown.evaluate_all(parts)
        expect(player.page.locator("[data-unchanged]")).to_have_count(0)
        player.page.reload()
        assert shown.evaluate_all(parts) == before


def test_a_row_that_became_a_gap_comes_back(player):
    player.open(roster(model("Lieutenant"), budget={"ducats": 76}))
    player.tap("Lieutenant", "#model-more", "#affordable", "Buy Gas Mask")
    expect(player.page.locator("#row-shovel.is-gone")).to_have_count(1)
    player.tap("Remove Gas Mask")
    expect(player.page.locator("#row-shovel:not(.is-gone)")).to_be_visible()


def test_quick_taps_all_count(player):
    player.open(LANTERN)
    player.tap("Yeoman")
    # All three land before the first answer.
    player.find("One more").evaluate("button => [1, 2, 3].forEach(() => button.click())")
    player.sees("4 × Yeoman", "#roster")


def test_a_failed_edit_is_shown_and_retried(player):
    player.open(LANTERN)
    player.tap("#recruit")
    player.page.route("**/w/*", lambda route: route.abort(), times=1)
    player.find("Recruit Sniper Priest").click()
    player.sees("not saved yet", "#offline")
    player.tap("Try again")
    player.sees("3 models", "#status")
    expect(player.find("#offline")).to_be_hidden()


def test_an_edit_whose_answer_was_lost_is_not_made_twice(player):
    player.open(LANTERN)
    player.tap("#recruit")
    player.page.route("**/w/*", lambda route: (route.fetch(), route.abort()), times=1)
    player.find("Recruit Yeoman").click()
    player.tap("Try again")
    player.page.reload()
    player.sees("3 models", "#status")


def test_the_back_button_closes_a_panel(player):
    player.open(LANTERN)
    player.tap("Yeoman")
    player.page.go_back()
    expect(player.find("#recruit")).to_be_visible()


@pytest.mark.ci_only
def test_the_keyboard_alone_equips_a_model(newcomer):
    player = newcomer(DESKTOP)
    player.open(LANTERN)

    def press(label):
        for _ in range(80):
            player.page.keyboard.press("Tab")
            if player.find(label).evaluate("target => target === document.activeElement"):
                player.page.keyboard.press("Enter")
                return player.wait()
        raise AssertionError(f"Tab never reaches {label}")

    press("Yeoman")
    press("Melee")
    press("Buy Bayonet")
    player.page.keyboard.press("Escape")
    player.sees("Bayonet", "#roster")
    expect(player.find("Yeoman")).to_be_focused()
    player.page.keyboard.press("Control+z")
    player.sees_no("Bayonet", "#roster")


def test_a_chosen_theme_is_kept(player):
    player.page.goto("/")
    light = player.page.evaluate("getComputedStyle(document.body).backgroundColor")
    player.tap("Light or dark")
    player.page.reload()
    expect(player.page.locator("body")).not_to_have_css("background-color", light)
