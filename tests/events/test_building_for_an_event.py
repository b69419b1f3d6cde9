"""A warband under the rules of a real event: 800 ducats and 6 glory, at most 14 models, no Glory Items."""

import json

import pytest
from django.core.files.base import ContentFile

from armoury.installed import current_registry
from events.changes import EnteredList, preview, publication, under_rules
from rosters.formats.roster_export import roster_fields
from tests.events.helpers import copy_of, tournament
from tests.helpers import CURRENT, REGISTRY, imported, messages_of, model, roster, sheet_of
from warbands.builder import picker
from warbands.builder.readiness import readiness_of
from warbands.builder.recruiting import recruit_rows
from warbands.builder.remedies import notice
from warbands.builder.spending import spend_panel
from warbands.edits import Change, EditError
from warbands.fitting import fitted_starter
from warbands.models import Warband
from warbands.moving import counterpart
from warbands.revisions import save_edit
from warbands.rules import evaluate

OLD = "trench-crusade-1.6.3"
LEADER = model("Lieutenant", "Pistol")


def at_event(fields, **changes):
    return under_rules(sheet_of(fields), tournament(**changes), REGISTRY)


def enter(tab, event):
    registry = current_registry()
    save_edit(tab.warband, registry, lambda s: Change(under_rules(s, event, registry).document, "In"), None)
    tab.open()


def change_rules(tab, new, is_handed_in=True):
    lists = [EnteredList("Ada", tab.sheet, tab.warband)] if is_handed_in else []
    change = preview(tab.sheet.document.event, new, lists, current_registry())
    publication(change, current_registry()).save()
    tab.open()
    return change


def test_the_budget_is_the_events_as_each_list_has_it():
    assert at_event(roster(LEADER)).budget == {"ducats": 800, "glory": 6}
    papal = roster(variant="Papal States Intervention Force")
    assert at_event(papal).budget == {"ducats": 600, "glory": 17}


@pytest.mark.parametrize(("size", "barred"), [(13, ""), (14, "At most 14 models (Mud Cup)")])
def test_the_fifteenth_model_is_barred(size, barred):
    sheet = at_event(roster(LEADER, model("Yeoman", count=size - 1)))
    assert sheet.legal
    assert next(row for row in recruit_rows(sheet)["Troops"] if row.key == "yeoman").barred == barred
    assert bool(spend_panel(sheet)["affordable_recruits"]) == (not barred)
    assert readiness_of(sheet).hints[0].action == ("Spend the rest" if barred else "Recruit more")


def test_a_glory_item_is_a_problem_that_one_tap_mends():
    catalogue = sheet_of(roster(LEADER, campaign={})).catalogue
    offer = next(offer for offer in catalogue.offers.values() if offer.is_glory_item and not offer.line.only)
    sheet = at_event(roster(model("Lieutenant", "Pistol", offer.item.name, xp=1)))
    (problem,) = [each for each in sheet.problems if each.code == "event-ban"]
    assert problem.message == f"The event bans {offer.item.name} (Glory Item)"
    assert [each.label for each in notice(sheet, problem).remedies] == [f"Remove {offer.item.name}"]


def test_nothing_banned_is_suggested():
    free, strict = (at_event(roster(LEADER), banned=banned) for banned in ((), ("Armour", "BLAST")))
    before, after = (
        {row.key for row in picker.affordable_rows(s, s.models[0], None)} for s in (free, strict)
    )
    assert {"standard-armour", "grenade-launcher"} <= before - after


def test_the_picker_bars_banned_kit_with_the_reason(tab):
    enter(tab, tournament(banned=("Shotgun",)))
    assert "Banned at this event" in tab.open("model=1&q=shotgun").text


def test_a_list_can_be_banned():
    assert messages_of(at_event(roster(LEADER), banned=("New Antioch",))) == ["The event bans New Antioch"]


@pytest.mark.parametrize(
    ("ruleset", "faction", "changes"),
    [
        (CURRENT, "New Antioch", {}),
        (CURRENT, "New Antioch", {"most_models": 6, "banned": ("Yeoman", "Machine Gun")}),
        (CURRENT, "Black Grail", {"most_models": 8, "banned": ("Armour",)}),
    ],
)
def test_a_fitted_starter_obeys_the_event(ruleset, faction, changes):
    catalogue, event = sheet_of(roster(faction=faction, ruleset=ruleset)).catalogue, tournament(**changes)
    starter = fitted_starter(catalogue, event.rules.budget, "", event)
    sheet = evaluate(catalogue, starter.document)
    assert (sheet.document.event, messages_of(sheet)) == (event, [])
    assert sheet.left["ducats"] <= 10 or "unspent" in starter.remark


def test_a_warband_that_cannot_move_is_refused_by_name():
    with pytest.raises(EditError, match="another game"):
        at_event(roster(LEADER), edition=("wyrdwars-2.2.1",))
    with pytest.raises(EditError, match="in a campaign"):
        at_event(roster(LEADER, campaign={}))


def test_options_shows_the_rules_and_cannot_change_the_budget(tab):
    enter(tab, tournament(text="<b>Bring</b> dice"))
    page = tab.open("view=settings").text
    assert all(each in page for each in ("800 ducats + 6 glory", "Glory Items", "&lt;b&gt;Bring"))
    assert 'id="budget-ducats"' not in page
    assert "<b>2</b> of 14" in page
    assert "funds of its own" not in page
    assert "Mud Cup sets the budget" in tab.do("describe", ducats=2000).text
    assert tab.sheet.budget["ducats"] == 800


def test_options_says_why_a_list_has_another_budget(own):
    tab = own(roster(variant="Papal States Intervention Force"))
    enter(tab, tournament())
    assert "has starting funds of its own" in tab.open("view=settings").text


def test_undo_and_redo_respect_a_players_own_move_to_other_rules(tab):
    enter(tab, tournament())
    tab.client.post(f"{tab.url}/move", {"ruleset": OLD, "confirm": "yes"})
    tab.open()
    tab.do("recruit yeoman")
    for button, ruleset in (("undo", OLD), ("undo", CURRENT), ("redo", OLD)):
        tab.press(button)
        assert tab.sheet.document.ruleset == ruleset


def test_a_player_can_leave_the_rules(tab):
    enter(tab, tournament())
    tab.do("leave-event")
    tab.do("describe", ducats=900)
    assert (tab.sheet.document.event, tab.sheet.budget["ducats"]) == (None, 900)
    tab.do("restore 2")
    assert tab.sheet.document.event is None


def test_going_back_keeps_the_rules_and_their_edition(own):
    tab = own(roster(LEADER, ruleset=OLD))
    tab.do("describe", ducats=900)
    enter(tab, event := tournament())
    for go_back in (lambda: tab.press("undo"), lambda: tab.press("redo"), lambda: tab.do("restore 1")):
        assert go_back().status_code == 200
        document = tab.sheet.document
        assert (document.event, document.ruleset, document.budget["ducats"]) == (event, CURRENT, 800)


def test_the_share_page_and_the_sheet_name_the_event(tab):
    enter(tab, tournament())
    tab.client.get(f"{tab.url}/share")
    assert "For Mud Cup (at most 14 models, no Glory Items)" in tab.client.get(f"{tab.url}/print").text
    assert "Judged by the rules of Mud Cup" in tab.client.get(tab.share_url).text


def test_a_files_rules_are_not_passed_off_as_the_events(own):
    tab = own(roster(LEADER, event={"name": "Mud Cup", "most_models": 40}))
    tab.client.get(f"{tab.url}/share")
    page = tab.client.get(tab.share_url).text
    assert "Judged by a copy of the rules of Mud Cup" in page
    assert "Mud Cup (at most 40 models)" in page
    assert "For Mud Cup" not in page


def test_a_copy_from_a_share_link_is_not_for_the_event(tab, stranger):
    enter(tab, event := tournament())
    tab.client.get(f"{tab.url}/share")
    stranger.post(f"{tab.share_url}/copy")
    stranger.post("/import", {"text": f"http://testserver{tab.share_url}"})
    events = [each.latest.document.event for each in Warband.objects.order_by("pk")]
    assert events == [event, copy_of(event), copy_of(event)]


@pytest.mark.parametrize("variant", ["", "Papal States Intervention Force"])
def test_a_file_keeps_its_budget_where_its_event_states_none(variant):
    event = {"name": "Open", "budget": {"glory": 0}}
    assert sheet_of(roster(variant=variant, budget={"ducats": 900}, event=event)).budget["ducats"] == 900


def test_undo_brings_a_model_back_as_the_events_edition_knows_it(own):
    tab = own(roster(LEADER, model("Shocktrooper", "Shotgun"), ruleset=OLD))
    tab.do("remove 3")
    enter(tab, tournament())
    for button, entries in (("undo", ["shock-trooper"]), ("redo", []), ("undo", ["shock-trooper"])):
        tab.press(button)
        assert [each.entry for each in tab.sheet.document.models[1:]] == entries
    assert messages_of(tab.sheet) == []


def test_the_roster_file_carries_the_name_and_the_rules():
    sheet = at_event(roster(LEADER, model("Yeoman", count=16)), text="Be kind")
    fields = json.loads(json.dumps(roster_fields(sheet))) | {"budget": {"ducats": 5000}}
    assert "slug" not in fields["event"]
    again = sheet_of(fields)
    assert (again.document.event, again.budget) == (copy_of(sheet.document.event), sheet.budget)
    assert messages_of(again) == ["It fields 17 models, and the event allows 14"]


def test_a_files_ban_is_read_in_any_spelling_and_an_unknown_one_is_noted():
    found = imported(roster(LEADER, event={"name": "Cup", "banned": ["pistol", "Shotgn"]}))
    assert messages_of(found.sheet) == ["The event bans Pistol"]
    assert "did you mean" in found.notes[0].message


def test_another_programs_event_field_is_harmless():
    assert sheet_of(roster(LEADER, event="Spring Open")).document.event is None


def test_a_change_is_previewed_told_and_reversible(tab):
    enter(tab, first := tournament())
    before = tab.sheet.document
    change = change_rules(tab, tournament(edition=(OLD,), most_models=1))
    assert "Most models: 14 → 1" in change.changes
    assert not change.is_accepted({"previewed": "stale"})
    assert change.is_accepted({"previewed": change.fingerprint})
    assert tab.sheet.document == change.effects[0].after.document
    assert "New problem: It fields 2 models, and the event allows 1" in tab.open().text
    assert "From the tournament: Rules" in tab.client.get(f"{tab.url}/history").text
    change_rules(tab, first)
    assert tab.sheet.document == before


def test_a_change_reaches_variations_that_were_never_handed_in(tab):
    enter(tab, tournament())
    tab.client.post(f"{tab.url}/variation")
    change_rules(tab, new := tournament(most_models=10), is_handed_in=False)
    assert [each.latest.document.event for each in Warband.objects.all()] == [new, new]


def test_a_list_that_the_new_rules_lack_stays_as_it_is(own):
    plain, both = REGISTRY.edition(CURRENT), REGISTRY.edition(CURRENT, ["carcass-front"])
    only = next(each for each in both.lists.values() if not counterpart(each, plain.lists_by_any_name))
    tab = own(roster(faction=only.faction, variant=only.name, layers=["carcass-front"]))
    enter(tab, tournament(edition=(CURRENT, "carcass-front")))
    (effect,) = change_rules(tab, tournament()).effects
    assert f"has no list for {only.name}" in effect.sentences[0]
    assert tab.sheet.document.list == only.key
    assert "event-rules" in {problem.code for problem in tab.sheet.problems}


def test_a_backup_carries_the_rules_and_doubles_nothing(tab, stranger):
    enter(tab, event := tournament())
    backup = tab.client.get("/backup").content
    for client in (tab.client, stranger):
        client.post("/import", {"file": ContentFile(backup, name="backup.json")}, follow=True)
    assert [each.latest.document.event for each in Warband.objects.order_by("pk")] == [event, copy_of(event)]
