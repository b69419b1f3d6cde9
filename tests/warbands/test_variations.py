import html
import re

import pytest

from tests.campaigns.players import MARKUP, Organiser, words
from tests.helpers import model, roster
from warbands.models import Warband

pytestmark = pytest.mark.django_db


def vary(tab, tab_of):
    return tab_of(tab.client, tab.client.post(f"{tab.url}/variation").url)


def test_a_variation_is_a_separate_warband_with_a_telling_name(tab, tab_of):
    variation = vary(tab, tab_of)
    assert (variation.sheet.name, variation.kit) == ("Lantern (variation)", tab.kit)
    variation.do("remove 3")
    assert list(tab.kit) == ["Lieutenant", "Yeoman"]


def test_a_double_tap_makes_one_variation_and_one_offer_to_compare(tab):
    first = tab.client.post(f"{tab.url}/variation")
    page = tab.client.post(f"{tab.url}/variation", follow=True)
    assert (Warband.objects.count(), page.request["PATH_INFO"]) == (2, first.url)
    [link] = re.findall(r'href="([^"]*)">compare the two', page.text)
    cards = tab.client.get(html.unescape(link)).context["cards"]
    assert [card.sheet.name for card in cards] == ["Lantern", "Lantern (variation)"]


def test_once_either_has_changed_the_next_variation_is_a_new_one(tab, tab_of):
    first = vary(tab, tab_of)
    tab.do("remove 3")
    second = vary(tab, tab_of)
    second.do("remove 1")
    names = [each.sheet.name for each in (second, vary(tab, tab_of), vary(first, tab_of))]
    assert names == [f"Lantern (variation {number})" for number in (2, 3, 4)]


def test_a_deleted_variation_is_not_used_again(tab, tab_of):
    first = vary(tab, tab_of)
    tab.client.post(f"{first.url}/delete")
    assert vary(tab, tab_of).url != first.url


def test_a_long_name_is_shortened_and_stays_text(own):
    tab = own(roster(model("Lieutenant"), name=MARKUP.ljust(80, "x")))
    page = tab.client.post(f"{tab.url}/variation", follow=True)
    assert MARKUP not in page.text
    assert page.context["sheet"].name == MARKUP.ljust(68, "x") + " (variation)"


def test_a_league_warbands_variation_touches_no_league():
    organiser = Organiser()
    anna, ben = organiser.seat("Anna"), organiser.seat("Ben")
    anna.report("won", ben)

    def league_state():
        board = words(organiser.get(organiser.url)), words(organiser.get(f"{organiser.url}/log"))
        return board, [seat.warband.latest.number for seat in organiser.league.seats.order_by("pk")]

    before = league_state()
    assert ben.campaign.owed
    ben_url = ben.url
    for player in (anna, ben):
        player.url = player.post(f"{player.url}/variation", follow=False).url
    assert ben.post(f"{ben_url}/variation", follow=False).url == ben.url
    anna.finish()
    ben.play("won")
    assert (anna.results, ben.results) == ([("won", 15)], [("won", 15)])
    assert league_state() == before
