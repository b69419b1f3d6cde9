import json

import pytest
from playwright.sync_api import expect

from tests.helpers import model, roster

DROP = """async ([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""
TYPED = "Lantern\nNew Antioch\nLieutenant: pistol, swrod\n3x Yeoman: bolt action rifle, bayonet"


def test_a_typed_list_is_reviewed_kept_and_pasted_back(anyone):
    page = anyone.page
    page.goto("/import")
    page.get_by_label("Paste or type a list").fill(TYPED)
    page.locator("main").get_by_role("button", name="Import").click()
    anyone.sees("Not understood")
    page.get_by_label("swrod").select_option("Sword/Axe")
    anyone.sees("Pistol, Sword/Axe")
    anyone.tap("Keep this warband")
    anyone.sees("Legal", "#verdict")

    anyone.tap("Share")
    text = page.get_by_label("Part 1 of 1").input_value()
    page.goto("/import")
    page.evaluate(DROP, ["list.md", text])
    anyone.sees("3 × Yeoman")
    anyone.sees_no("Not understood")


@pytest.mark.ci_only
def test_an_organiser_checks_and_prints_dropped_lists(player, pango):
    page = player.page
    page.goto("/tournament")
    page.evaluate(DROP, ["own.json", json.dumps(roster(model("Lieutenant"), name="Candle"))])
    page.evaluate(DROP, ["typed.txt", TYPED])
    page.evaluate(DROP, ["shopping.txt", "eggs"])
    player.tap("Check the lists")
    player.sees("1 of 3 lists is legal")
    assert "Unreadable" in player.read_download("Download as CSV").read_text(encoding="utf-8")
    player.find("All sheets as one PDF").click()
    expect(page.locator("main")).to_contain_text("2 of 2 printed", timeout=60_000)
    text = player.read_pdf("Download the PDF").lower()
    assert ("candle" in text, "lantern" in text) == (True, True)
