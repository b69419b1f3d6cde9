import re

import pytest

from compendium.differences import differences_between
from compendium.search import search
from tests.helpers import CURRENT, REGISTRY

BASE = f"/rules/{CURRENT}"
EDITION = REGISTRY.edition(CURRENT)


@pytest.mark.parametrize("path", [f"{CURRENT}+april-2026+carcass-front", "trench-crusade-1.6.3"])
@pytest.mark.sqlite_only
@pytest.mark.ci_only
def test_every_link_opens(db, client, path):
    """Of the entries that variants repeat, only the first is opened."""
    queue, seen = [f"/rules/{path}"], set()
    for url in queue:
        response = client.get(url, follow=True)
        assert response.status_code == 200, url
        for link in re.findall(rf'href="(/rules/{re.escape(path)}/[^"#]*)"', response.text):
            if (identity := re.sub(r"/lists/[^/]+/", "/", link)) not in seen:
                seen.add(identity)
                queue.append(link)
    edition = REGISTRY.edition_at(path)
    assert len(seen) >= len(edition.items) + len(edition.keywords) + len(edition.entries) + len(edition.lists)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("snipr rifel", "Sniper Rifle"),
        ("yuzbasi", "Yüzbaşı"),
        ("infiltrater", "INFILTRATOR"),
        ("hold your fire", "Hold Your Fire! ACTION"),
        ("homonculus", "Takwin Homunculus"),
        ("prussia", "Stosstruppen of the Free State of Prussia"),
    ],
)
def test_search_forgives_misspellings(query, first):
    assert search(EDITION, query)[0].topic.name == first


def test_search_admits_to_finding_nothing(db, client):
    assert "Nothing in Trench Crusade 1.0.2" in client.get(BASE, {"q": "qqqzzzxx"}).text


def test_an_item_shows_who_sells_it_and_on_what_terms(db, client):
    text = " ".join(re.sub(r"<[^>]+>", " ", client.get(f"{BASE}/items/machine-gun").text).split())
    assert "New Antioch Limit 2 · p. 24 50 ducats" in text
    assert "Trench Pilgrims p. 49 2 glory" in text
    assert "Procession of the Sacred Affliction p. 49, p. 61 Not allowed" in text
    assert "Papal States" not in text


def test_a_variants_entry_shows_its_final_profile(db, client):
    assert "STRONG" in client.get(f"{BASE}/lists/kingdom-of-alba-assault-detachment/shock-trooper").text


def test_a_tap_gets_just_the_reminder(db, client):
    text = client.get(f"{BASE}/keywords/tough", headers={"HX-Request": "true"}).text
    assert ("counts as Down" in text, "<html" in text) == (True, False)


def test_rulings_give_question_reading_and_page(db, client):
    text = client.get(f"{BASE}/rulings").text
    assert text.count('class="ruling"') == len(EDITION.rulings) > 40


def test_a_layer_differs_only_where_it_says():
    chapters = differences_between(EDITION, REGISTRY.edition(CURRENT, ["carcass-front"]))
    assert {difference.kind for chapter in chapters for difference in chapter.differences} == {"added"}
    assert len(chapters[0].differences) == 6
    assert differences_between(EDITION, EDITION) == []


def test_the_differences_page_names_each_change(db, client):
    text = client.get("/rules/differences", {"old": CURRENT, "new": f"{CURRENT}+april-2026"}).text
    assert "Terms: 15 ducats, Limit 2 → 10 ducats, Limit 2" in text
    assert "Cost: 140 ducats → 150 ducats" in text
    assert "Defenders of the Iron Wall" in client.get("/rules/differences").text


@pytest.mark.parametrize(
    "url", ["/rules/nope", f"{BASE}+nope", f"{BASE}/items/nope", f"{BASE}/lists/new-antioch/azeb"]
)
def test_an_unknown_page_is_a_404(db, client, url):
    assert client.get(url).status_code == 404


def test_the_campaign_tables_can_be_read_and_searched(db, client):
    rules = f"/rules/{CURRENT}"
    tables = client.get(f"{rules}/campaign").text
    assert all(
        line in tables for line in ("41–63 Full Recovery", "8 Strength of Samson", "11 Trench Merchant")
    )
    assert f"{rules}/campaign#trauma-table" in client.get(f"{rules}?q=lost+arm").text
    assert "4 glory" in client.get(f"{rules}/items/knighthood").text
    assert "Artificial Life" in client.get(f"{rules}/lists/new-antioch/golem").text
    assert client.get("/rules/trench-crusade-1.6.3/campaign").status_code == 404


def test_an_item_with_no_page_cites_the_layer_that_prints_it(db, client):
    page = client.get(f"{BASE}+april-2026/items/hellfly-host").text
    assert re.search(r"<p>\s*<cite>[^<]*Dispatch[^<]*, p\. 3</cite>", page)
