"""Edits from a page that is out of date merge, or are held back until a player answers."""

import html
import re

import pytest

from armoury.installed import current_registry
from tests.campaigns.players import Player
from tests.helpers import model, roster
from warbands import edits
from warbands.revisions import save_edit

pytestmark = pytest.mark.django_db


@pytest.fixture
def phone(tab, tab_of):
    """A second device on the same warband."""
    return tab_of(tab.client, tab.url, window="phone")


def alerts(response):
    found = re.findall(r'<form class="alert clash".*?</form>', response.text, re.DOTALL)
    return [" ".join(html.unescape(re.sub(r"<[^>]*>", " ", each)).split()) for each in found]


def answer(device, verb):
    return device.do(f"held {device.warband.held_changes.first().pk} {verb}")


def type_in(device, command, *texts, field="notes", visit="1", first_tap=1):
    """The saves of one visit to a field, which all name the revision on show when it began."""
    action = device.action
    for tap, text in enumerate(texts, first_tap):
        response = device.do(command, action, typing=visit, tap=tap, **{field: text})
    return response


def history(device):
    return re.findall(r"<p>\s*([^<]*?)\s*<small>", device.client.get(f"{device.url}/history").text)


def test_the_name_and_the_notes_merge(tab, phone):
    tab.do("describe", notes="Owes ten ducats")
    response = phone.do("describe", name="Ninth")
    assert (response.status_code, "On another device: Changed the warband" in response.text) == (200, True)
    assert (tab.sheet.document.name, tab.sheet.document.notes) == ("Ninth", "Owes ten ducats")


def test_a_form_with_every_field_changes_only_what_its_player_changed(tab, phone):
    tab.do("describe", notes="Owes ten ducats")
    tab.do("describe", ducats=900)
    phone.do("describe", name="Ninth", notes="", ducats=700, glory=0)
    document = tab.sheet.document
    assert (document.name, document.notes, document.budget["ducats"]) == ("Ninth", "Owes ten ducats", 900)


@pytest.mark.parametrize(
    ("first", "second", "kit"),
    [
        ("buy 3 shovel", "buy 3 gas-mask", {"Lieutenant": ["Pistol"], "Yeoman": ["Shovel", "Gas Mask"]}),
        ("drop 1 pistol", "buy 1 shovel", {"Lieutenant": ["Shovel"], "Yeoman": []}),
        ("remove 1", "buy 3 shovel", {"Yeoman": ["Shovel"]}),
        ("remove 3", "remove 3", {"Lieutenant": ["Pistol"]}),
        ("drop 1 pistol", "drop 1 pistol", {"Lieutenant": [], "Yeoman": []}),
        ("grow 3", "buy 3 shovel", {"Lieutenant": ["Pistol"], "Yeoman": ["Shovel"]}),
        ("recruit sniper-priest", "drop 1 pistol", {"Lieutenant": [], "Sniper Priest": [], "Yeoman": []}),
    ],
)
def test_edits_that_do_not_clash_merge_with_no_question(tab, phone, first, second, kit):
    tab.do(first)
    assert (phone.do(second).status_code, tab.kit) == (200, kit)


def test_a_stale_removal_takes_the_copy_that_its_page_showed(tab, phone):
    tab.do("buy 1 pistol")
    phone.do("drop open pistol", open=1)
    assert [copy.id for copy in tab.sheet.document.models[0].kit] == [4]


@pytest.mark.parametrize(
    ("verb", "notes"), [("drop", "Paint him"), ("make", "Owes ten"), ("both", "Paint him\nOwes ten")]
)
def test_a_clash_shows_both_values_until_it_is_answered(tab, phone, verb, notes):
    tab.do("annotate 3", notes="Paint him")
    assert phone.do("annotate 3", notes="Owes ten").status_code == 409
    for response in (phone.open("model=1"), phone.do("buy 1 shovel"), tab.open()):
        (alert,) = alerts(response)
        assert all(text in alert for text in ("notes of Yeoman", "Paint him", "Owes ten"))
    assert tab.sheet.document.models[1].notes == "Paint him"
    assert alerts(answer(phone, verb)) == []
    assert tab.sheet.document.models[1].notes == notes


def test_the_same_value_from_both_devices_is_no_clash(tab, phone):
    tab.do("rename 3", name="Piet")
    assert (phone.do("rename 3", name="Piet").status_code, tab.warband.latest.number) == (200, 2)


def test_removing_a_model_that_has_changed_elsewhere_asks_first(tab, phone):
    tab.do("rename 3", name="Wojtek")
    tab.do("buy 1 shovel")
    (alert,) = alerts(phone.do("remove 3"))
    assert ("Named a Yeoman Wojtek" in alert, "Removed Wojtek" in alert, "Shovel" in alert) == (
        True,
        True,
        False,
    )
    assert "Wojtek" in tab.kit
    answer(phone, "make")
    assert list(tab.kit) == ["Lieutenant"]


def test_removing_a_stack_that_has_grown_elsewhere_asks_first(tab, phone):
    tab.do("grow 3")
    assert "Not saved yet Removed 2 × Yeoman" in alerts(phone.do("remove 3"))[0]


def test_notes_for_a_model_that_is_gone_are_kept_and_can_bring_it_back(tab, phone):
    tab.do("remove 3")
    response = phone.do("annotate 3", notes="Owes ten")
    (alert,) = alerts(response)
    assert ("Owes ten" in alert, "Removed Yeoman" in alert, "Make the change" in alert) == (True, True, False)
    phone.do(re.search(r'value="(undo-step \d+)"', response.text)[1])
    answer(phone, "make")
    assert (tab.sheet.document.models[1].notes, tab.warband.held_changes.count()) == ("Owes ten", 0)


def test_taps_behind_a_held_edit_are_made(tab, phone):
    tab.do("rename 3", name="Wojtek")
    action = phone.action
    statuses = [
        phone.do(command, action, name="Piet").status_code for command in ("rename 3", "buy 3 shovel")
    ]
    assert (statuses, tab.kit["Wojtek"]) == ([409, 200], ["Shovel"])


def test_a_tabs_own_taps_do_not_clash_with_it_when_another_device_is_at_work(tab, phone):
    action = phone.action
    tab.do("buy 1 shovel")
    phone.do("rename 3", action, name="Piet")
    assert (phone.do("remove 3", action).status_code, list(tab.kit)) == (200, ["Lieutenant"])


def test_a_repeated_request_is_held_once_and_answered_once(tab, phone):
    tab.do("buy 3 shovel")
    action = phone.action
    assert [len(alerts(phone.do("remove 3", action))) for _ in range(2)] == [1, 1]
    command, action = f"held {tab.warband.held_changes.get().pk} make", phone.action
    assert [phone.do(command, action).status_code for _ in range(2)] == [200, 200]
    assert "already been answered" in tab.do(command).text


def test_an_answer_does_not_overwrite_a_third_value_that_it_has_not_seen(tab, phone):
    tab.do("rename 3", name="Wojtek")
    phone.do("rename 3", name="Piet")
    tab.do("rename 3", name="Jan")
    (alert,) = alerts(answer(phone, "make"))
    assert ("Jan" in alert, "Piet" in alert, "Jan" in tab.kit) == (True, True, True)


def test_of_two_simultaneous_edits_neither_is_lost(tab):
    first, second, registry = tab.warband, tab.warband, current_registry()
    assert second.latest.number == 1
    save_edit(first, registry, lambda sheet: edits.rename(sheet, 1, "First"), None)
    save_edit(second, registry, lambda sheet: edits.rename(sheet, 3, "Second"), None)
    assert list(tab.kit) == ["First", "Second"]


def test_one_visit_to_a_field_is_one_step_of_history(tab):
    type_in(tab, "annotate 3", "O", "Owes", "O", "Owes ten")
    assert history(tab)[:-1] == ["Changed the notes on Yeoman"]
    assert "no longer kept" not in tab.client.get(f"{tab.url}/history").text
    type_in(tab, "annotate 3", "Owes nine", visit="2")
    notes = []
    for button in ("undo", "undo", "redo"):
        tab.press(button)
        notes.append(tab.sheet.document.models[1].notes)
    assert notes == ["Owes ten", "", "Owes ten"]


def test_typing_that_ends_where_it_began_leaves_nothing_to_undo(tab):
    type_in(tab, "annotate 3", "Oops", "")
    assert (len(history(tab)), "nothing to undo" in tab.do("undo").text) == (1, True)


def test_an_earlier_save_that_arrives_late_does_not_cut_the_text_short(tab):
    action = tab.action
    for tap, text in ((2, "Owes ten"), (1, "Owes")):
        tab.do("annotate 3", action, typing="1", tap=tap, notes=text)
    assert tab.sheet.document.models[1].notes == "Owes ten"


def test_typing_on_after_a_clash_brings_the_held_text_up_to_date(tab, phone):
    tab.do("annotate 3", notes="Paint him")
    (alert,) = alerts(type_in(phone, "annotate 3", "Owes", "Owes ten"))
    assert ("Owes ten" in alert, tab.sheet.document.models[1].notes) == (True, "Paint him")


def test_typing_the_saved_text_ends_the_clash(tab, phone):
    tab.do("rename 3", name="Piet")
    assert alerts(type_in(phone, "rename 3", "Pi", "Piet", field="name")) == []


@pytest.mark.parametrize("ducats", ["", "-5", "lots", "1.5", "1000001"])
def test_a_bad_budget_is_refused_by_name(tab, ducats):
    response = tab.do("describe", ducats=ducats)
    assert (response.status_code, "Ducats: A budget is a whole number" in response.text) == (422, True)


def restore_from(page, tab, number):
    action = html.unescape(re.search(r'method="post" action="([^"]*)"', page.text)[1])
    return tab.client.post(action, {"do": f"restore {number}"})


def test_restoring_twice_from_one_history_page_is_no_clash(tab):
    tab.do("buy 3 shovel")
    tab.do("buy 3 gas-mask")
    page = tab.client.get(f"{tab.url}/history")
    assert [restore_from(page, tab, number).status_code for number in (1, 2)] == [302, 302]
    assert tab.kit["Yeoman"] == ["Shovel"]


def test_restoring_asks_before_it_replaces_what_its_page_did_not_list(tab, phone):
    tab.do("buy 3 shovel")
    page = tab.client.get(f"{tab.url}/history")
    phone.do("rename 1", name="Anna")
    (alert,) = alerts(restore_from(page, tab, 1))
    assert ("Anna" in alert, "Restored revision 1" in alert, "Anna" in tab.kit) == (True, True, True)
    tab.open()
    answer(tab, "make")
    assert tab.kit == {"Lieutenant": ["Pistol"], "Yeoman": []}


def test_a_page_from_before_a_restored_backup_is_held_back(tab):
    assert "out of date" in alerts(tab.do("remove 3", "?seen=50"))[0]


def test_a_held_text_stays_text(own, tab_of):
    tab = own(roster(model("Lieutenant")))
    phone = tab_of(tab.client, tab.url, window="phone")
    tab.do("rename 1", name="<script>one</script>")
    text = phone.do("rename 1", name="<script>two</script>").text
    assert ("<script>" in text, "&lt;script&gt;two" in text) == (False, True)


@pytest.fixture
def veterans(own, tab_of):
    """Two devices on a campaign: a Lieutenant (1) with a Pistol (2), a Yeoman (3) and a stored Shovel (4)."""
    fields = roster(model("Lieutenant", "Pistol"), model("Yeoman"), arsenal=["Shovel"], campaign={"game": 2})
    tab = own(fields)
    return tab, tab_of(tab.client, tab.url, window="phone")


@pytest.mark.parametrize("command", ["sell 4", "sell 1 2", "issue 3 4", "drop 1 pistol"])
def test_the_same_trade_on_both_devices_is_made_once_with_no_question(veterans, command):
    assert [device.do(command).status_code for device in veterans] == [200, 200]
    assert veterans[0].warband.latest.number == 2


def test_the_same_split_on_both_devices_asks_nothing(tab, phone):
    tab.do("grow 3")
    phone.open()
    assert [device.do("split 3").status_code for device in (tab, phone)] == [200, 200]


@pytest.mark.parametrize(
    ("first", "second"), [("drop 1 pistol", "sell 1 2"), ("move-kit 1", "drop 1 pistol")]
)
def test_a_copy_that_has_only_been_put_elsewhere_is_not_taken_for_gone(veterans, first, second):
    tab, phone = veterans
    tab.do(first, copy=2, target=3)
    assert phone.do(second).status_code == 409


def test_removing_a_model_that_has_been_stacked_elsewhere_asks_before_it_takes_them_all(tab, phone):
    tab.do("duplicate 3")
    phone.open()
    tab.do("join 4")
    (alert,) = alerts(phone.do("remove 3"))
    assert ("Stacked Yeoman" in alert, "Removed 2 × Yeoman" in alert, len(tab.sheet.models)) == (
        True,
        True,
        3,
    )


def test_a_refund_that_a_game_has_turned_into_a_sale_asks_first():
    anna = Player()
    anna.start()
    anna.edit("stock shovel")
    seen, (stored,) = anna.revision, anna.sheet.arsenal
    anna.play()
    page = anna.client.post(f"{anna.url}?seen={seen}", {"do": f"sell {stored.copy.id}"})
    assert ("Sold Shovel for 3 ducats" in alerts(page)[0], len(anna.sheet.arsenal)) == (True, 1)
