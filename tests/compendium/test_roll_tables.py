from html import unescape
from random import Random

import pytest
from django.http import QueryDict
from django.utils.http import urlencode

from compendium.roll_tables import DiceForm, random_dice
from compendium.search import search
from tests.helpers import CURRENT, REGISTRY

WYRDWARS, GRIMDARK = REGISTRY.edition("wyrdwars-2.2.1"), REGISTRY.edition("grimdark-future-3.5.0")
TABLES = f"/rules/{WYRDWARS.key}/tables"
HAPPENINGS = f"{TABLES}/random-happenings"
HTMX = {"HX-Request": "true"}

pytestmark = pytest.mark.django_db


def result(client, url):
    """The result alone, without the table that is below it on the whole page."""
    return client.get(url, headers=HTMX, follow=True).text


@pytest.mark.parametrize("edition", [WYRDWARS, GRIMDARK], ids=lambda edition: edition.key)
def test_every_table_is_listed_and_shown_whole(client, edition):
    index = client.get(f"/rules/{edition.key}/tables").text
    for table in edition.roll_tables.values():
        url = f"/rules/{edition.key}/tables/{table.key}"
        page = unescape(client.get(url).text)
        assert url in index
        assert all(row.name in page and row.text in page for row in table.rows)


def test_a_missing_table_is_not_found(client):
    urls = (f"/rules/{CURRENT}/tables", f"{TABLES}/weather")
    assert [client.get(url).status_code for url in urls] == [404, 404]


def test_a_roll_is_kept_in_the_url(client):
    url = client.get(f"{TABLES}/magic-item-chart?roll=all").url
    dice = QueryDict(url.partition("?")[2])
    row = WYRDWARS.roll_tables["Magic Item Chart"].row_for(int(dice["die1"] + dice["die2"]))
    assert row.name in result(client, url)


def test_ones_own_dice_are_read_as_the_table_reads_them(client):
    assert "Collapsing Building" in result(client, f"{HAPPENINGS}?die1=2&die2=4")
    assert "Dense Fog" in result(client, f"{HAPPENINGS}?die1=4&die2=2")
    assert "/scenarios/the-brawl" in result(client, f"{TABLES}/scenarios?die1=2&die2=4")


def test_without_scripts_the_result_stands_above_the_whole_table(client):
    top, _, table = client.get(f"{HAPPENINGS}?die1=2&die2=4").text.partition("The whole table")
    assert ("Collapsing Building" in top, "p. 31" in top, "Rat Swarm" in top) == (True, True, False)
    assert "Rat Swarm" in table


def test_the_first_die_decides_whether_anything_happens(client):
    assert "Nothing happens" in result(client, f"{HAPPENINGS}?trigger=2")
    assert "Nothing happens" in result(client, f"{HAPPENINGS}?trigger=2&die1=1&die2=1")
    assert "Rat Swarm" in result(client, f"{HAPPENINGS}?trigger=1&die1=1&die2=1")


def test_the_first_die_can_be_skipped(client):
    assert "trigger" in client.get(f"{HAPPENINGS}?roll=all").url
    assert "trigger" not in client.get(f"{HAPPENINGS}?roll=table").url


def test_the_apps_dice_reach_every_row_and_obey_the_first_die():
    table, random = GRIMDARK.roll_tables["Random Events"], Random(1)
    dice = {urlencode(random_dice(table, random, with_trigger=True)) for _ in range(1000)}
    forms = [DiceForm(table, QueryDict(each)) for each in dice]
    assert all(form.is_valid() for form in forms)
    throws = [form.throw(GRIMDARK) for form in forms]
    assert {throw.trigger for throw in throws if not throw.row} == {1, 2, 3, 4}
    assert {throw.row.name for throw in throws if throw.row} == {row.name for row in table.rows}


@pytest.mark.parametrize(
    ("query", "error"),
    [
        *((f"die1={bad}&die2=1", "The tens die must be a number from 1 to 6.") for bad in (0, 7, "²", "<b>")),
        ("die1=1&die2=-1", "The units die must be a number from 1 to 6."),
        ("die1=1", "The units die is missing."),
        ("die1=&die2=", "The tens die is missing."),
        ("trigger=1", "The tens die is missing."),
        ("trigger=9", "The first die must be a number from 1 to 6."),
    ],
)
def test_a_bad_die_is_named(client, query, error):
    response = client.get(f"{HAPPENINGS}?{query}")
    assert (response.status_code, error in response.text) == (422, True)


def test_search_finds_a_table_and_leads_to_its_rows(client):
    assert search(WYRDWARS, "random happening")[0].topic.url == HAPPENINGS
    url, _, anchor = search(GRIMDARK, "time warp")[0].topic.url.partition("#")
    assert f'id="{anchor}"' in client.get(url).text


def test_an_item_leads_to_the_table_that_gives_it(client):
    page = client.get(f"/rules/{WYRDWARS.key}/items/dragon-bow").text
    assert ("Found on 36" in page, f"{TABLES}/magic-item-chart" in page) == (True, True)
