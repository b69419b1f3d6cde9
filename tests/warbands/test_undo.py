"""Undo takes back the step that it names, and nothing else."""

import re

import pytest

from tests.campaigns.players import Player

pytestmark = pytest.mark.django_db


@pytest.fixture
def phone(tab, tab_of):
    return tab_of(tab.client, tab.url, window="phone")


def test_the_buttons_name_their_steps(tab):
    tab.do("buy 3 shovel")
    tab.do("buy 3 gas-mask")
    titles = re.findall(r'title="((?:Undo|Redo)[^"]*)"', tab.press("undo").text)
    assert titles == ["Undo: Bought Shovel for Yeoman", "Redo: Bought Gas Mask for Yeoman"]


def test_a_stale_undo_keeps_the_other_devices_purchase(tab, phone):
    tab.do("buy 3 shovel")
    phone.do("buy 3 gas-mask")
    assert "Undid: Bought Shovel" in tab.press("undo").text
    assert tab.kit["Yeoman"] == ["Gas Mask"]
    tab.press("redo")
    assert tab.kit["Yeoman"] == ["Shovel", "Gas Mask"]


def test_quick_stale_undos_go_back_through_what_their_page_had_seen(tab, phone):
    tab.do("buy 3 shovel")
    tab.do("buy 3 pistol")
    phone.do("buy 3 gas-mask")
    action, button = tab.action, tab.buttons["undo"]
    statuses = [tab.do(button, action, tap=tap).status_code for tap in range(3)]
    assert (statuses, tab.kit["Yeoman"]) == ([200, 200, 422], ["Gas Mask"])


@pytest.mark.parametrize("button", ["undo", "redo"])
def test_the_same_button_on_two_devices_acts_once(tab, phone, button):
    for item in ("shovel", "pistol", "gas-mask"):
        tab.do(f"buy 3 {item}")
    tab.press("undo")
    tab.press("undo")
    phone.open()
    tab.press(button)
    kit = tab.kit
    assert (phone.press(button).status_code, tab.kit) == (422, kit)


def test_undo_asks_before_it_takes_later_changes_that_depend_on_its_step(tab, phone):
    tab.do("recruit sniper-priest")
    phone.open()
    phone.do("rename 4", name="Piet")
    phone.do("buy 3 shovel")
    response = tab.press("undo")
    assert (response.status_code, "cannot be undone alone" in response.text) == (422, True)
    assert re.findall(r'<li>\s*([^<]*)<input type="hidden" name="with"', response.text) == [
        "Named a Sniper Priest Piet"
    ]
    assert "Piet" in tab.kit
    # What the player has agreed to does not cover a change that comes meanwhile.
    phone.do("buy 4 pistol")
    assert tab.do("undo-step 2", **{"with": [3]}).status_code == 422
    tab.do("undo-step 2", **{"with": [3, 5]})
    assert tab.kit == {"Lieutenant": ["Pistol"], "Yeoman": ["Shovel"]}
    assert "Redid: Recruited a Sniper Priest, with 2 later changes" in tab.press("redo").text
    assert tab.kit["Piet"] == ["Pistol"]


def test_undoing_a_purchase_for_a_model_that_has_become_a_stack_leaves_the_others_theirs(tab, phone):
    tab.do("buy 3 shovel")
    phone.open()
    phone.do("grow 3")
    tab.press("undo")
    assert [[len(each.model.kit) for each in stack] for stack in tab.sheet.stacks] == [[1], [0], [1]]


@pytest.mark.parametrize(
    ("meanwhile", "status", "kit"),
    [
        ("rename 1", 200, ["Anna", "Piet", "Yeoman"]),
        ("rename 4", 422, ["Lieutenant", "Anna", "Yeoman"]),
        ("undo 2", 422, ["Lieutenant", "Yeoman"]),
    ],
)
def test_a_stale_redo_keeps_what_came_since_or_is_refused(tab, phone, meanwhile, status, kit):
    tab.do("recruit sniper-priest")
    tab.do("rename 4", name="Piet")
    tab.press("undo")
    phone.open()
    phone.do(meanwhile, name="Anna")
    assert (tab.press("redo").status_code, list(tab.kit)) == (status, kit)


@pytest.mark.parametrize(
    "command", ["undo x", "undo 1 2", "redo 9", "undo-step 1", "undo-step 9", "held 1 make"]
)
def test_a_bad_command_on_history_is_refused(tab, command):
    assert (tab.do(command).status_code, tab.warband.latest.number) == (422, 1)


def test_undoing_the_start_of_a_campaign_asks_about_money_added_since():
    anna = Player()
    anna.start()
    start = anna.revision
    anna.adjust("money", sign=1, ducats=25)
    page = anna.client.post(f"{anna.url}?seen={start}", {"do": f"undo {start}"})
    assert (page.status_code, "<li> Adjusted by hand" in page.text) == (422, True)
