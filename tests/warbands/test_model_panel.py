import re

import pytest

from tests.helpers import model, roster, sheet_of
from warbands.builder.model_panel import Preferences, model_panel


def panel(*models, tab="Ranged", place=-1, sort="", **fields):
    sheet = sheet_of(roster(*models, **fields))
    return model_panel(sheet, sheet.stacks[place], tab, "", Preferences(sort=sort))


def groups(*models, **fields):
    return {group.key: group.rows for group in panel(*models, **fields)["row_groups"]}


def row_keys(page):
    return re.findall(r'id="row-(?!tools)([^"]+)"', page.text)


def test_what_can_be_taken_comes_before_what_is_barred():
    found = groups(model("Lieutenant"), model("Yeoman"))
    assert list(found) == ["open", "usual", "barred"]
    assert not any(row.barred for row in found["open"])
    assert all(row.barred and row.buy for row in found["barred"])


def test_a_tab_begins_with_its_own_kit_when_all_of_it_is_barred():
    assert list(groups(model("Lieutenant"), budget={"ducats": 70})) == ["barred", "usual"]


def test_the_first_tab_alone_lists_the_usual_kit_of_the_others_whatever_is_carried():
    bare, armed = (groups(model("Yeoman", *kit))["usual"] for kit in ((), ("Shotgun", "Bayonet")))
    assert [row.item for row in bare] == [row.item for row in armed]
    assert {"Bayonet", "Standard Armour"} <= {row.item for row in bare}
    assert "usual" not in groups(model("Yeoman"), tab="Melee")


@pytest.mark.parametrize(
    ("sort", "key"),
    [
        ("nonsense", lambda row: row.item),
        ("price", lambda row: int(row.price)),
        ("odds", lambda row: -int(row.odds.rstrip("%*"))),
    ],
)
def test_rows_are_sorted(sort, key):
    rows = groups(model("Lieutenant"), sort=sort)["open"]
    assert len(rows) > 10
    assert rows == sorted(rows, key=key)


def test_the_chosen_order_lasts(own):
    tab = own(roster(model("Lieutenant")))
    by_name, by_price = (row_keys(tab.open(f"model=1&tab=Melee{query}")) for query in ("", "&sort=price"))
    assert (by_name[0], by_price[0]) == ("great-hammer-maul", "trench-knife")
    assert row_keys(tab.open("model=1&tab=Melee")) == by_price


@pytest.mark.parametrize(
    ("kit", "words"),
    [
        ((), "2 hands free"),
        (("Pistol",), "1 hand free"),
        (("Shotgun",), "hands full"),
        (("Shotgun", "Pistol"), "1 hand short"),
    ],
)
def test_hands_are_counted_in_words(kit, words):
    assert panel(model("Lieutenant", *kit))["kit"].gauges[0].words == words


def test_kit_from_any_tab_is_listed_as_carried_and_can_be_removed(own):
    tab = own(roster(model("Lieutenant", "Pistol", "Pistol", "Gas Mask")))
    page = " ".join(tab.open("model=1&tab=Grenades").text.split())
    assert 'value="drop open pistol" aria-label="Remove Pistol from Lieutenant">2 × Pistol<' in page


def test_previous_and_next_follow_the_roster_and_keep_a_tab_that_is_of_use():
    models = model("Azeb"), model("Lion of Jabir"), model("Jabirean Alchemist")
    alchemist, azeb = (
        panel(*models, place=place, faction="House of Wisdom")["neighbours"] for place in (2, 0)
    )
    assert (alchemist.previous, alchemist.following.query) == (None, "model=1&tab=Ranged")
    assert azeb.following == ("Lion of Jabir", "model=2")
