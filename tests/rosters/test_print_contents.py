"""What the layouts say. Most of it needs no PDF, since every medium prints the same HTML."""

import html
import io
import re

import pytest
from django.utils.html import strip_tags
from pypdf import PdfReader

from rosters.printing import renderer
from rosters.printing.page import LAYOUTS, PrintOptions, print_job, print_page
from tests.helpers import model, roster, sheet_of
from tests.importers.specimens import SPECIMENS
from tests.pictures import give
from warbands.document import MAX_NOTES
from warbands.stat_blocks import stat_block_of


def page_of(fields, **options):
    return print_page(sheet_of(fields), PrintOptions(**options), medium="preview")


def words(page):
    return " ".join(html.unescape(strip_tags(page)).split())


def cards_of(fields, **options):
    cards = page_of(fields, **{"layout": "poker"} | options).partition('class="overleaf"')[0]
    return [words(card) for card in cards.split('<div class="face">')[1:]]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_without_the_glossary_everything_else_is_printed(layout):
    fields = roster(
        model("Praetor", notes="Owes me tea"),
        faction="Court of the Seven-Headed Serpent",
        options=["Sin: Wrath"],
        notes="Our plan",
    )
    whole, rest = (words(page_of(fields, layout=layout, glossary=flag)) for flag in (True, False))
    assert all(text in rest for text in ("Sin: Wrath", "Goetic Spells", "Our plan", "Owes me tea"))
    assert ("Glossary" in whole, "Glossary" in rest) == (True, False)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_sheet_names_its_player_and_members_but_not_the_bench(layout):
    fields = roster(
        model("Yeoman", name="Anselm"),
        model("Yeoman", name="Odo", stacked=True),
        player_name="Sam",
        colour="wine",
        bench=[model("Lieutenant", name="Resting")],
    )
    page = print_page(sheet_of(fields), PrintOptions(layout))
    assert all(name in words(page) for name in ("Sam", "2 × Yeoman", "Anselm", "Odo"))
    assert ('data-colour="wine"' in page, 'class="emblem"' in page, "Resting" in page) == (True, True, False)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_story_is_printed_and_embedded_only_when_asked_for(layout):
    sheet = sheet_of(roster(model("Yeoman"), story="Out of **Mudford**"))
    assert "Mudford" not in print_page(sheet, PrintOptions(layout))
    page = print_page(sheet, PrintOptions(layout, story=True))
    assert ("<strong>Mudford</strong>" in page, "**Mudford**" in page) == (True, True)


def test_a_card_explains_its_own_keywords_and_has_the_rulesets_markers():
    (card,) = cards_of(roster(model("Lieutenant")))
    assert all(text in card for text in ("TOUGH Its first", "Blood Blessing Infection"))
    assert "More keywords" not in card


def test_a_card_says_when_it_has_no_room_for_every_keyword():
    fields = roster(model("Lieutenant", "Submachine Gun", "Bayonet", "Frag Grenades", "Gas Mask"))
    assert "More keywords: glossary" in cards_of(fields)[-1]
    assert "More keywords: book" in cards_of(fields, glossary=False)[-1]


def test_every_rule_of_the_wordiest_models_is_on_a_card():
    sheet, text = sheet_of(SPECIMENS["wordy"]), " ".join(cards_of(SPECIMENS["wordy"]))
    for stack in sheet.stacks:
        block = stat_block_of(sheet.catalogue.edition, stack)
        for rule in (*block.abilities, *(rule for line in block.kit for rule in line.reminders)):
            assert rule.text[:60] in text


def test_long_notes_and_a_large_stack_continue_on_numbered_cards():
    cards = cards_of(roster(model("Yeoman", count=13, notes="word " * (MAX_NOTES // 5))))
    assert " ".join(cards).count("word ") == MAX_NOTES // 5
    assert all(f"{number}/{len(cards)}" in card for number, card in enumerate(cards, 1))
    assert "Infection 13 " in cards[2]


def test_a_large_stack_has_its_keywords_on_its_first_card():
    cards = cards_of(roster(model("Yeoman", "Shotgun", count=13)))
    assert ["SHOTGUN At Long Range" in card for card in cards] == [True, False, False]


def test_blank_cards_can_be_printed_alone(tab):
    page = tab.client.get(f"{tab.url}.html?layout=poker&blanks=3&choosing=yes").text
    assert (page.count('class="face"'), "Yeoman" in page) == (3, False)
    assert tab.client.get(f"{tab.url}.html?layout=poker&blanks=19").status_code == 400


def photos_in(pdf):
    return [picture.image for picture in PdfReader(io.BytesIO(pdf)).pages[0].images]


def test_the_pdf_holds_just_the_square_of_the_current_photo(pango, tab):
    url = f"{tab.url}.pdf?layout=poker&glossary=no&model=3"
    for colour in ((255, 0, 0), (0, 0, 255)):
        key = give(tab, "photo 3", colour)
        pdf = tab.client.get(url).content
        (photo,) = photos_in(pdf)
        assert (photo.size, photo.getpixel((9, 9))) == ((450, 450), pytest.approx(colour, abs=3))
    assert key.encode() not in PdfReader(io.BytesIO(pdf)).attachments[renderer.ROSTER_FILE][0]
    assert photos_in(tab.client.get(f"{url}&photos=no").content) == []


def test_a_browser_gets_photos_by_the_same_right_as_the_page(tab):
    give(tab, "photo 3", "red")
    for owner, page in ((tab.url, "/print"), (tab.url, ".html"), (tab.share_url, ".html")):
        (url,) = re.findall(r'class="likeness" src="(.*?)"', tab.client.get(owner + page).text)
        assert (url.startswith(f"{owner}/pictures/"), tab.client.get(url).status_code) == (True, 200)


def test_a_file_that_names_a_stored_picture_does_not_print_it(tab):
    sheet = sheet_of(roster(model("Yeoman", photo=give(tab, "photo 3", "red"))))
    assert print_job(sheet, PrintOptions()).pictures == {}
