from copy import deepcopy

import pytest
from django.test import Client

from tests.accounts.people import delete_account, opens
from tests.campaigns.players import Organiser
from warbands.models import Player, PlayerPack, Session, Warband


@pytest.fixture
def links(anna, maker):
    """Each kind of link, with a page that it opens."""
    first, second = Organiser(), Organiser()
    return {
        f"/edit/{anna.warband.edit_token}": anna.url,
        f"/invite/{first.league.invite_token}": first.url,
        f"/organiser/{second.league.organiser_token}": f"{second.url}/organise",
        f"/pack/{PlayerPack.objects.get().token}": maker.url,
    }


def test_a_preview_stores_nothing_and_keeps_no_warband_alive(anna, links):
    before = Player.objects.count(), Session.objects.count()
    for link in links:
        assert Client().get(Client().get(link).url).status_code == 404
    assert (Player.objects.count(), Session.objects.count()) == before
    slug = anna.warband.slug
    delete_account(anna.client)
    assert not Warband.objects.filter(slug=slug).exists()


def test_links_opened_at_once_all_work_by_one_tap(links, stranger):
    # Each tab has its answer before any of them hears of the others' cookies.
    tabs = [Client() for _ in links]
    for tab, link in zip(tabs, links, strict=True):
        assert tab.get(link, follow=True).status_code == 200
        stranger.cookies.update(deepcopy(tab.cookies))
    players = Player.objects.count()
    assert all(opens(stranger, page) for page in links.values())
    assert Player.objects.count() == players - 3


def test_a_link_replaced_before_the_browser_comes_back_opens_nothing(tab, client, stranger):
    stranger.get(f"/edit/{tab.warband.edit_token}")
    client.post(f"{tab.url}/links", {"do": "replace-edit-link"})
    assert not opens(stranger, tab.url)
