"""One warband in two browsers, one of which is out of date, and text that saves itself."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import DESKTOP, Player
from tests.helpers import model, roster

LANTERN = roster(model("Lieutenant"), model("Yeoman"), name="Lantern")


@pytest.fixture
def devices(newcomer):
    desk, phone = newcomer(DESKTOP), newcomer()
    phone.page.goto(desk.open(LANTERN)["edit_url"])
    return desk, phone


def fill(player, label, text):
    player.page.get_by_role("textbox", name=label, exact=True).fill(text)


def save(player, label, text):
    fill(player, label, text)
    player.page.get_by_role("textbox", name=label, exact=True).blur()
    player.wait()


def stored(player):
    return player.page.request.get(player.page.url.partition("?")[0] + ".json").json()


def test_different_things_merge_and_a_clash_waits_for_its_answer(devices):
    desk, phone = devices
    for device in devices:
        device.choose("#open-options")
    save(desk, "Notes", "Paint the bases")
    save(phone, "Warband name", "Ninth")
    expect(phone.page.locator(".alert")).to_have_count(0)
    assert (stored(desk)["name"], stored(desk)["notes"]) == ("Ninth", "Paint the bases")

    # The tap that leaves the field would also leave the page.
    save(phone, "Notes", "Owes ten ducats")
    fill(desk, "Notes", "Paint the bases black")
    desk.find("Share").click()
    for text in ("Owes ten ducats", "Paint the bases black"):
        desk.sees(text, "#alert")
    expect(desk.page.get_by_text("a change is not saved")).to_be_visible()
    desk.page.reload()
    desk.tap("Keep both")
    expect(desk.page.locator(".alert")).to_have_count(0)
    assert stored(desk)["notes"] == "Owes ten ducats\nPaint the bases black"


def test_taps_behind_a_clash_count_and_a_stale_undo_spares_the_other_device(devices):
    desk, phone = devices
    for device in devices:
        device.tap("Yeoman")
    save(desk, "Name of this Yeoman", "Wojtek")
    held = []
    phone.page.route("**/w/*", lambda route: held.append(route), times=1)
    fill(phone, "Name of this Yeoman", "Piet")
    phone.page.keyboard.press("Enter")
    phone.find("Buy Pistol").click()
    held[0].continue_()
    phone.wait()
    phone.sees("Piet", "#alert")
    phone.tap("Use the unsaved version")
    phone.buy("Melee", "Trench Club")
    desk.tap("Lieutenant", "Buy Shotgun")
    phone.tap("Undo")
    phone.sees("Undid: Bought Trench Club", ".toast")
    assert stored(desk)["models"] == [
        {"entry": "Lieutenant", "kit": ["Shotgun"]},
        {"entry": "Yeoman", "name": "Piet", "kit": ["Pistol"]},
    ]


def test_a_field_that_has_kept_the_focus_does_not_overwrite_what_it_never_showed(devices):
    desk, phone = devices
    for device in devices:
        device.tap("Yeoman")
    phone.page.get_by_label("Name of this Yeoman").focus()
    save(desk, "Name of this Yeoman", "Wojtek")
    # On an iPhone, a button does not take the focus from a field.
    phone.find("Buy Pistol").dispatch_event("click")
    phone.sees("Wojtek", "#roster")
    phone.page.keyboard.type("Piet")
    phone.sees("Wojtek", "#alert")
    expect(phone.page.get_by_label("Name of this Yeoman")).to_be_focused()


def test_text_is_saved_after_a_pause_and_when_hidden_as_one_step(player):
    player.open(LANTERN)
    player.tap("Yeoman", "Details")
    player.page.get_by_label("Notes").focus()
    with player.page.expect_response(lambda response: response.request.method == "POST"):
        player.page.keyboard.type("Owes ")
    # With the clock stopped, only the page's being hidden can save the rest.
    player.page.evaluate("window.setTimeout = () => {}")
    player.page.keyboard.type("ten")
    player.page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    player.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    player.sees("Owes ten", "#roster")
    player.page.goto(player.page.url.partition("?")[0] + "/history")
    expect(player.page.locator(".history li")).to_have_count(2)


def test_edits_made_with_no_signal_are_sent_on_the_next_visit(player):
    player.open(LANTERN)
    player.tap("Yeoman")
    address, context = player.page.url, player.page.context
    context.set_offline(True)
    fill(player, "Name of this Yeoman", "Piet")
    player.find("Buy Pistol").click()
    player.sees("not saved yet", "#offline")
    player.page.close()
    context.set_offline(False)
    again = Player(context.new_page())
    again.page.goto(address)
    again.sees("Pistol", "#roster")
    assert stored(again)["models"][1] == {
        "entry": "Yeoman",
        "name": "Piet",
        "kit": ["Pistol"],
    }


def test_restoring_again_after_back_asks_nothing(player):
    player.open(LANTERN)
    player.tap("Lieutenant", "Buy Pistol", "Swap for Shotgun", "#done", "#more", "History")
    player.tap("Restore revision 1")
    player.page.go_back()
    player.tap("Restore revision 2")
    player.sees("Pistol", "#roster")
    expect(player.page.locator(".alert")).to_have_count(0)


def test_going_back_to_a_held_text_does_not_overwrite_the_saved_one(devices):
    desk, phone = devices
    for device in devices:
        device.choose("#open-options")
    save(desk, "Notes", "Paint the bases")
    fill(phone, "Notes", "Owes")
    phone.sees("Owes", "#alert")
    phone.page.get_by_role("textbox", name="Notes", exact=True).blur()
    save(phone, "Notes", "Owes ten")
    phone.sees("Owes ten", ".clash")
    assert stored(desk)["notes"] == "Paint the bases"


def test_text_does_not_overtake_a_waiting_undo_when_the_page_is_hidden(player):
    player.open(LANTERN)
    player.tap("Yeoman", "Buy Pistol")
    held = []
    player.page.route("**/w/*", lambda route: held.append(route), times=1)
    player.find("Undo").click()
    fill(player, "Name of this Yeoman", "Piet")
    player.page.evaluate("dispatchEvent(new Event('pagehide'))")
    stored(player)  # a request that overtook the Undo has arrived by the time that this one is answered
    held[0].continue_()
    player.wait()
    assert stored(player)["models"][1] == {"entry": "Yeoman", "name": "Piet"}
