"""A note has one verdict, whether it is typed below a model or stands in a table's row."""

import pytest

from tests.importers.texts import HEAD, read
from tests.importers.workbooks import xlsx


def unread(content):
    return read(content)[0].get("unread", [])


def in_a_table(note, heading="Notes"):
    return unread(
        f"New Antioch\nModel,Kit,{heading}\nLieutenant,Pistol,ok\nYeoman,Bolt-Action Rifle,done\n"
        f'Shock Trooper,Submachine Gun,"{note}"\n,Gas Mask'
    )


def typed(note):
    return unread(f"{HEAD}Shock Trooper: submachine gun, gas mask\n  Notes: {note}")


@pytest.mark.parametrize(
    "note",
    [
        *("Shotgun", "rifle", "helmet", "HMG", "+ grenades", "painted, also has a shotgun", "Sword (proxy)"),
        *("Shotgun needs painting", "sniper rifle for now", "gave him a pistol after the last game"),
        *("a second Submachine Gun", "plus 2 more Shock Troopers", "Yeoman", "Sniper Priest", "and a medic"),
        *("lost his sword and now has a pistol", "upgraded to a shotgun", "also has a Jezzail"),
        *("joined by a Sniper Priest", "concealed pistol", "std armour", "two more of these"),
        "comes with a Combat Medic who is not painted yet",
    ],
)
def test_a_note_that_names_a_purchase_is_unread(note):
    assert (in_a_table(note), typed(note)) == ([note], [f"Notes: {note}"])


@pytest.mark.parametrize(
    "note",
    [
        *("needs basing", "black", "Leader", "heavy", "painted at the club", "Club night", "no shotgun"),
        *("the gun needs gluing", "Submachine Gun is a proxy", "SMG", "gas mask", "best trooper"),
        *("killed 3 Heretic Troopers in game 2", "survived 3 charges", "served as a medic", "Mark"),
        *("fireteam with the Lieutenant", "lost his Sword at Acre", "the second Yeoman is unpainted"),
        "Lost his brother to a Heretic Priest at Acre, and swore on his father's sword to avenge him.",
        "Deafened by a machine gun in the winter of 1913. He has not spoken since.",
    ],
)
def test_a_story_or_a_remark_on_what_the_list_has_is_only_a_note(note):
    assert in_a_table(note) == typed(note) == []


@pytest.mark.parametrize(
    ("cell", "is_unread"),
    [("rifle", True), ("2 grenades", True), ("gun", False), ("Medic", False), ("black", False)],
)
def test_a_bare_word_for_kit_in_an_ignored_column_is_unread(cell, is_unread):
    assert in_a_table(cell, "Other") == [cell] * is_unread


def test_a_note_on_a_row_of_its_own_is_checked_and_one_on_a_row_left_out_is_not():
    assert unread("Model,Qty,Notes\nLieutenant,1,\n,,with a pistol\nYeoman,0,Shotgun") == ["with a pistol"]


def test_a_note_counts_the_kit_of_all_the_models_of_its_row():
    rows = "Model,Qty,Kit,Notes\nLieutenant,1,Pistol,\nYeoman,2,Shotgun,"
    assert (unread(f"{rows}two shotguns"), unread(f"{rows}3 shotguns")) == ([], ["3 shotguns"])


def test_where_people_play_is_no_kit_in_a_title_or_on_another_sheet():
    rows = [["Club night"], ["Model", "Kit"], ["Lieutenant", "Pistol"]]
    assert read(xlsx(List=rows, Diary=[["Club night", "Tuesday"]]))[1].legal


@pytest.mark.parametrize("head", ["Club night", "Leeds Club Open 2025", "Club: Leeds Wargamers"])
def test_an_event_above_the_list_is_neither_kit_nor_a_total(head):
    assert read(f"{head}\n{HEAD}")[1].legal


@pytest.mark.parametrize(
    ("line", "is_legal"),
    [("Combat Engineer - Digger", True), ("Yeoman (Helmut): shotgun", True), ("Yeoman - Shtogun", False)],
)
def test_a_nickname_is_told_from_misspelt_kit(line, is_legal):
    assert read(HEAD + line)[1].legal == is_legal
