import html
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from armoury.installed import current_registry
from tests.campaigns.players import hidden_fields, words
from tests.helpers import model, roster
from warbands.edits import Change
from warbands.pictures import store_picture
from warbands.revisions import save_edit

pytestmark = pytest.mark.django_db


def jpeg(colour):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), colour).save(file, "JPEG")
    return file.getvalue()


class Card:
    """The part of the front page that shows one faction or warband."""

    def __init__(self, client, name):
        heading = re.compile(rf">{re.escape(name)}</a>\s*</h")
        [self.text] = filter(heading.search, re.findall(r"<li .*?</li>", client.get("/").text))

    def link(self, text):
        return html.unescape(re.search(rf'href="([^"]*)">{text}<', self.text)[1])


@pytest.mark.parametrize(
    ("name", "layers"), [("Iron Sultanate", ()), ("Heretic Naval Raiders", ("carcass-front",))]
)
def test_one_tap_starts_a_faction_with_the_layer_that_it_needs(client, tab_of, name, layers):
    card = Card(client, name)
    sheet = tab_of(client, client.post("/new", hidden_fields(card) | {"begin": "empty"}).url).sheet
    assert sheet.catalogue.list.name.startswith(name)
    assert (sheet.document.layers, sheet.budget["ducats"]) == (layers, 700)
    assert ("Carcass Front" in words(card)) == bool(layers)


def test_a_card_links_to_its_faction_and_each_variant(client):
    card = Card(client, "Heretic Naval Raiders")
    for name in ("Heretic Naval Raiders", "[^<]*Drowned Choir[^<]*"):
        catalogue = client.get(card.link(name)).context["catalogue"]
        assert re.match(name, catalogue.list.name)
        assert catalogue.edition.layers == ("carcass-front",)


def test_a_warbands_card_has_its_colour_emblem_cost_and_verdict(client, tab):
    card = Card(client, "Lantern")
    assert 'data-colour="azure"' in card.text
    assert "jerusalem-cross" in card.text
    assert "106 of 700 ducats · 2 models · Legal so far" in words(card)


def test_more_warbands_take_no_more_queries(client, own):
    def queries():
        client.get("/")
        with CaptureQueriesContext(connection) as captured:
            client.get("/")
        return len(captured)

    own(roster(model("Lieutenant")))
    for_one = queries()
    for faction in ("Iron Sultanate", "Trench Pilgrims", "New Antioch"):
        own(roster(faction=faction))
    assert queries() == for_one


def test_every_page_leads_to_events_house_rules_and_the_other_games(client):
    navigation = re.search(r'<nav[^>]*aria-label="Site">.*?</nav>', client.get("/nowhere").text)[0]
    links = set(re.findall(r'href="([^"]*)"', navigation))
    assert links >= {"/leagues", "/tournament", "/packs", "/#games", "/account/sign-in"}
    assert "WyrdWars" in client.get("/").text.partition('id="games"')[2]


def test_a_card_shows_the_banner_or_else_the_leaders_photo_and_a_variation_keeps_both(client, own):
    tab = own(roster(model("Yeoman"), model("Lieutenant"), name="Lantern"))
    warband = tab.warband
    yeoman, leader, banner = (store_picture(warband, jpeg(colour)) for colour in ("red", "green", "blue"))

    def change(**fields):
        def edit(sheet):
            return Change(sheet.document.model_copy(update=fields), "Changed a picture")

        save_edit(warband, current_registry(), edit, None)

    def shown(name):
        return re.findall(r'<img[^>]* src="([^"]*)"', Card(client, name).text)

    assert shown("Lantern") == []
    photos = {"yeoman": yeoman, "lieutenant": leader}
    change(models=tuple(m.model_copy(update={"photo": photos[m.entry]}) for m in tab.sheet.document.models))
    assert shown("Lantern") == [f"{tab.url}/pictures/{leader}/small.jpg"]
    change(banner=banner)
    url = client.post(f"{tab.url}/variation").url
    assert shown("Lantern (variation)") == [f"{url}/pictures/{banner}/large.jpg"]
    for key in (yeoman, leader, banner):
        assert client.get(f"{url}/pictures/{key}/small.jpg").status_code == 200
