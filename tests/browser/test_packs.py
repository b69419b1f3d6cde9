"""A list in each other game, and one under house rules, from its pack to its sheet and its link."""

import json

import pytest
from playwright.sync_api import expect

from tests.armoury.army_forge.books import SLING, book, replace

BOOK = book(replace(["Bow"], SLING))


def printed_and_shared(player, newcomer, *words):
    builder = player.page.url.partition("?")[0]
    player.page.goto(f"{builder}/print")
    sheet = player.read_pdf("Download PDF").lower()
    player.page.goto(f"{builder}/share")
    reader = newcomer()
    reader.page.goto(player.page.locator("#share-link").input_value())
    for word in words:
        assert word.lower() in sheet
        reader.sees(word)


def make_pack(player, ruleset):
    player.page.goto(f"/packs?ruleset={ruleset}")
    player.page.get_by_label("Name of the pack").fill("Club rules")
    player.tap("Make the pack")


def fill(player, **values):
    for label, value in values.items():
        player.page.get_by_role("spinbutton", name=label, exact=True).or_(
            player.page.get_by_role("textbox", name=label, exact=True)
        ).fill(str(value))


@pytest.mark.ci_only
def test_house_rules(player, newcomer, pango):
    make_pack(player, "trench-crusade-1.0.2")
    player.tap("Change a price or a limit, or ban something")
    player.page.locator("select[name=thing]").select_option("Yeoman")
    fill(player, Ducats=21)
    player.tap("Save")
    player.sees("30 ducats → 21 ducats")
    player.tap("Build with it", "#scratch")
    player.recruit("Yeoman")
    player.sees("609", "#status")
    printed_and_shared(player, newcomer, "Club rules (a player’s pack, v2)", "91 of 700 ducats")


@pytest.mark.ci_only
def test_a_wyrdwars_warband_of_ones_own(player, newcomer, pango):
    make_pack(player, "wyrdwars-2.2.1")
    player.tap("Add a list")
    fill(player, Name="Ratcatchers")
    player.tap("Save", "Add an entry to Ratcatchers")
    fill(player, Name="Foreman", Gold=60, M=4, WS=4, BS=4, S=3, T=3, W=1, I=4, A=1, Ld=8)
    for fold, names in (("Keywords", ["Hero", "Human"]), ("Equipment list", ["Sword"])):
        player.page.locator("summary", has_text=fold).click()
        for name in names:
            player.page.get_by_role("checkbox", name=name, exact=True).check()
    player.tap("Save", "Build with it", "#scratch")
    player.recruit("Foreman")
    player.buy("Melee", "Sword")
    player.sees("not on its equipment list")
    player.tap("Details")
    player.page.get_by_label("Experience").fill("2")
    player.page.keyboard.press("Enter")
    player.wait()
    player.buy("Advances", "+1 WS")
    player.sees("Legal", "#verdict")
    printed_and_shared(player, newcomer, "WyrdWars 2.2.1", "65 of 500 gold", "2 XP")


@pytest.mark.ci_only
def test_a_grimdark_future_army_from_an_army_book(player, newcomer, pango):
    unit = next(each for each in BOOK["units"] if each["size"] > 1)
    player.page.goto("/")
    player.tap("Grimdark Future", "Add an army book from Army Forge")
    file = {"name": "book.json", "mimeType": "application/json", "buffer": json.dumps(BOOK).encode()}
    player.page.locator("input[type=file]").set_input_files(file)
    player.tap("Upload", "Build with it", "#scratch")
    player.recruit(unit["name"])
    player.page.locator("#rows .row:not(.barred) > button").first.click()
    player.wait()
    player.sees("Legal", "#verdict")
    expect(player.page.locator("#builder-head").get_by_text("Play", exact=True)).to_have_count(0)
    printed_and_shared(player, newcomer, BOOK["name"], "of 2000 points", "1 unit")


@pytest.mark.ci_only
def test_correcting_and_undoing_house_rules(player):
    make_pack(player, "trench-crusade-1.0.2")
    player.tap("Add an item")
    player.page.locator("select[name=list]").select_option("new-antioch")
    fill(player, Name="pistol", Ducats=4)
    player.tap("Save")
    player.sees("already have Pistol")
    fill(player, Name="Boat Hok")
    player.tap("Save", "Boat Hok")
    fill(player, Name="Boat Hook")
    player.tap("Save", "Boat Hook", "Save")
    player.sees("Nothing was changed")
    player.tap("Delete Boat Hook", "Delete")
    player.sees_no("Added and changed")
    player.page.locator("summary", has_text="More").click()
    player.tap("Take it off my list", "Take it off my list", "Bring back Club rules")
    player.sees("Version 4")


def test_a_pasted_table(player):
    player.page.goto("/new?ruleset=wyrdwars-2.2.1")
    player.tap("Paste a table of your own warriors")
    player.page.get_by_label("Name of the warband").fill("Night Watch")
    example = player.page.get_by_label("An example").input_value()
    player.page.get_by_label("The table").fill(example.replace("35 gc", "3S gc").replace("Spear", "Pike"))
    player.tap("Review the table")
    player.sees("2 rows need your answer")
    tollman = player.page.get_by_role("region", name="Tollman")
    expect(tollman).to_contain_text("“3S gc” is not a price")
    tollman.get_by_label("Cost").fill("35")
    player.page.get_by_label("“Pike” is not in the rules").select_option("It is Halberd")
    player.tap("Save and build")
    player.recruit("Tollman")
    player.sees("405", "#status")
