import re

from playwright.sync_api import expect

from tests.helpers import model, roster
from tests.pictures import jpeg


def choose(player, data):
    with player.page.expect_file_chooser() as chooser:
        player.page.get_by_label("Add photo of Yeoman").click()
    chooser.value.set_files({"name": "IMG_0001.jpg", "mimeType": "image/jpeg", "buffer": data})


def test_a_photo_uploads_at_one_tap_and_holds_up_no_other_edit(player):
    page, uploads = player.page, []
    player.open(roster(model("Yeoman")))
    page.goto(f"{page.url}?model=1")
    choose(player, b"No picture.")
    player.sees("is not a JPEG", "#refusals")
    player.tap("OK")

    page.route("**/pictures?*", lambda route: uploads.append(route))
    choose(player, jpeg())
    page.locator(".name-form [name=name]").fill("Wojtek")
    page.keyboard.press("Enter")
    expect(page.locator("#undo")).to_have_attribute("title", re.compile("Wojtek"))
    expect(page.locator(".picture .waiting")).to_be_visible()
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('edits:'))") == []

    uploads[0].continue_()
    expect(page.locator(".picture img")).to_have_js_property("naturalWidth", 160)
    expect(page.locator(".picture .waiting, .alert").filter(visible=True)).to_have_count(0)
