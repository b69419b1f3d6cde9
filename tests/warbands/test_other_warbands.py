"""Bringing a model from another of the player's warbands."""

import pytest

from armoury.installed import current_registry
from tests.campaigns.table import Table
from tests.helpers import model, roster, sheet_of
from tests.warbands.shoppers import after
from warbands.bringing import arrival_of, bring, recruitable
from warbands.builder import other_warbands
from warbands.edits import remove
from warbands.models import Picture, Player
from warbands.moving import move
from warbands.pictures.store import allow_pictures
from warbands.revisions import create_warband, save_edit
from warbands.rules import costs

PHOTO = "a" * 64
GUNNER = model("Yeoman", "Shotgun", "Gas Mask", name="Gunner")


def arrival(target, *lines, **fields):
    source = sheet_of(roster(*lines, **fields))
    return arrival_of(target, source.catalogue, source.models[0].model)


@pytest.fixture
def other(tab):
    """Makes another warband of the tab's player."""
    player = tab.warband.access.get().player
    return lambda *lines, **fields: create_warband(sheet_of(roster(*lines, **fields)), "Made", player)


def rows_of(tab, query=""):
    return [row for source in tab.open(f"view=bring{query}").context["sources"] for row in source.rows]


def tap(tab, source, row, **options):
    fields = {"name": row.model.name, "photo": row.model.photo or "", "offers": row.arrival.kit}
    return tab.do(f"bring {row.arrival.entry_key}", source=source.slug, **fields, **options)


def test_kit_that_this_list_does_not_sell_is_named_and_stays_behind():
    found = arrival(sheet_of(roster()), GUNNER | {"kit": ["Shotgun", "Jezzail"], "unresolved": ["old-gun"]})
    assert found.kit == ("shotgun",)
    assert [name.lower() for name in found.left_behind] == ["jezzail", "old gun"]


def test_another_edition_is_matched_by_name():
    assert arrival(sheet_of(roster()), GUNNER, ruleset="trench-crusade-1.6.3").kit == ("shotgun", "gas-mask")


def test_an_entry_of_another_faction_is_not_offered():
    source = sheet_of(roster(model("Heretic Priest"), faction="Heretic Legions"))
    assert recruitable(sheet_of(roster()), source) == []


def test_in_a_campaign_it_is_paid_for_and_has_no_past():
    sheet = Table(model("Yeoman")).sheet
    found = arrival(sheet, GUNNER | {"promoted": True, "xp": 5}, campaign={"game": 4})
    now = after(sheet, bring, found.entry_key, "Gunner", "", found.kit, 5)
    gunner = next(each for each in now.models if each.name == "Gunner")
    assert gunner.model.career is None
    assert now.purse == costs.difference(sheet.purse, gunner.cost)
    assert after(now, remove, gunner.id).purse == sheet.purse


def test_one_tap_brings_name_kit_and_photo_once_and_one_undo_takes_it_back(tab, other):
    Picture.objects.create(key=PHOTO, small=b"", large=b"")
    allow_pictures(other(), [PHOTO])
    source = other(GUNNER | {"photo": PHOTO})
    (row,) = rows_of(tab)
    before, action = tab.sheet, tab.action
    for _ in range(2):
        tap(tab, source, row, action=action)
    assert (tab.kit["Gunner"], tab.sheet.models[-1].model.photo) == (["Shotgun", "Gas Mask"], PHOTO)
    assert tab.sheet.cost["ducats"] - before.cost["ducats"] == int(row.price)
    tab.press("undo")
    assert tab.sheet.document.models == before.document.models


def test_a_stale_page_brings_what_it_showed(tab, tab_of, other):
    source = other(GUNNER)
    (row,) = rows_of(tab)
    tab_of(tab.client, source.get_absolute_url()).do("remove 1")
    tab_of(tab.client, tab.url, "second").do("recruit yeoman")
    assert tap(tab, source, row).status_code == 200
    assert tab.kit["Gunner"] == ["Shotgun", "Gas Mask"]


def test_it_is_held_if_the_list_has_lost_its_entry_meanwhile(tab, other):
    source = other(GUNNER)
    (row,) = rows_of(tab)
    heretics = sheet_of(roster(faction="Heretic Legions")).catalogue
    save_edit(tab.warband, current_registry(), lambda sheet: move(sheet, heretics), None)
    assert tap(tab, source, row).status_code == 409
    tab.press("undo")
    tab.do(f"held {tab.warband.held_changes.get().pk} make")
    assert tab.kit["Gunner"] == ["Shotgun", "Gas Mask"]


def test_only_warbands_that_the_player_can_edit_are_shown_or_used(tab, other):
    theirs = create_warband(sheet_of(roster(GUNNER)), "Made", Player.objects.create())
    mine = other(GUNNER)
    (row,) = rows_of(tab)
    tab.client.post(f"{mine.get_absolute_url()}/delete")
    assert rows_of(tab) == rows_of(tab, f"&tab={theirs.slug}") == rows_of(tab, "&tab=%00") == []
    for source in (theirs, mine):
        assert "no longer one of yours" in tap(tab, source, row).text
    assert "Gunner" not in tab.kit


@pytest.mark.parametrize("fields", [{"offers": "no-such"}, {"offers": ["pistol"] * 41}, {"photo": "x"}])
def test_a_bad_command_is_refused(tab, other, fields):
    assert tab.do("bring yeoman", source=other().slug, **fields).status_code == 422


def test_a_warband_that_does_not_fit_is_a_link(tab, other, monkeypatch):
    monkeypatch.setattr(other_warbands, "MOST_ROWS", 2)
    large = other(*(model("Yeoman", name=name) for name in "ABC"))
    other(model("Yeoman", count=5))
    assert len(rows_of(tab)) == 1
    assert f"tab={large.slug}" in tab.open("view=bring").text
    assert [row.model.name for row in rows_of(tab, f"&tab={large.slug}")] == ["A", "B"]
