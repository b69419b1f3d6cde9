import json

import pytest

from armoury.installed import current_registry
from campaigns.adjustments import set_figures
from campaigns.systems.trench_crusade.starting import start_campaign
from tests.helpers import model, roster
from warbands import edits, revisions
from warbands.document import RansomKey
from warbands.edits import Change, EditError
from warbands.models import Warband
from warbands.revisions import create_warband, save_edit
from warbands.rules import evaluate
from warbands.storing import load_document


@pytest.mark.parametrize(
    ("name", "cause"),
    [(7, "its name would not be valid"), ("\ud800", "cannot be stored")],
    ids=["number", "half a character"],
)
def test_a_document_that_would_not_load_is_never_saved(tab, name, cause):
    spoilt = tab.sheet.document.model_copy(update={"name": name})
    with pytest.raises(EditError, match=cause):
        save_edit(tab.warband, current_registry(), lambda _: Change(spoilt, "Renamed"), None)
    with pytest.raises(EditError, match=cause):
        create_warband(evaluate(tab.sheet.catalogue, spoilt), "Began", None)
    assert (Warband.objects.count(), tab.warband.latest.number, tab.open().status_code) == (1, 1, 200)


def stored_as_version_1(tab):
    content = tab.warband.latest.content.replace('"version":2', '"version":1').replace(
        "joined_unit", "fireteam"
    )
    tab.warband.revisions.update(content=content)
    return tab.warband.latest.document


def test_a_fireteam_of_version_1_stays_a_fireteam(own):
    tab = own(roster(model("Yeoman", count=2, fireteam=1)))
    document = tab.sheet.document
    assert (stored_as_version_1(tab), document.models[0].fireteam) == (document, 1)


@pytest.mark.parametrize(("command", "field"), [("join-unit", "unit"), ("fireteam", "fireteam")])
def test_a_joined_unit_has_its_own_field_whichever_version_made_it(own, command, field):
    tab = own(roster(model("Wreck Boss"), ruleset="grimdark-future-3.5.0", faction="Hulkbreakers"))
    tab.do(f"{command} 1", **{field: 2})
    document = tab.sheet.document
    assert (document.models[0].fireteam, document.models[0].joined_unit) == (None, 2)
    assert stored_as_version_1(tab) == document


def test_undo_and_redo_cross_the_revisions_of_a_campaign_of_version_1(tab):
    for edit in (
        lambda sheet: start_campaign(sheet, "temporal-lord"),
        lambda sheet: set_figures(sheet, {"extra_strength": 2}, "House rule"),
    ):
        save_edit(tab.warband, current_registry(), edit, None)
    documents = [each.document for each in tab.warband.revisions.order_by("number")]
    for revision in tab.warband.revisions.all():
        fields = json.loads(revision.content) | {"version": 1}
        if campaign := fields.get("campaign"):
            campaign |= campaign.pop("state")
        tab.warband.revisions.filter(pk=revision.pk).update(content=json.dumps(fields))
    for button, number in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2)):
        tab.open()
        tab.press(button)
        assert tab.warband.latest.document == documents[number]


def test_only_rules_with_units_let_models_join_one(tab):
    assert "do not join into units" in tab.do("join-unit 1", unit=1).text


@pytest.mark.parametrize(("words", "payer"), [("seat game 7", None), ("taken 3 seat game 7", 3)])
def test_a_ransoms_key_is_read_from_the_words_of_version_1(words, payer):
    line = {"game": 1, "text": "Ransom", "reference": words}
    stored = {"version": 1, "ruleset": "any", "list": "any", "budget": {}, "campaign": {"ledger": [line]}}
    (read,) = load_document(json.dumps(stored), []).campaign.ledger
    assert read.ransom == RansomKey(game="game", captor="seat", model=7, payer=payer)


def test_an_edit_is_made_again_if_another_was_saved_while_it_ran(tab):
    stale = tab.warband
    tab.do("rename 3", name="Piet")
    sheet, _ = save_edit(stale, current_registry(), lambda sheet: edits.annotate(sheet, 3, "Limps"), None)
    assert (sheet.models[1].name, sheet.models[1].model.notes, tab.warband.latest.number) == (
        "Piet",
        "Limps",
        3,
    )


def test_an_edit_does_not_reach_the_warband_that_a_restore_has_given_its_id(tab):
    stale = tab.warband
    Warband.objects.update(slug="another")
    with pytest.raises(EditError, match="restored from a backup"):
        save_edit(stale, current_registry(), lambda sheet: edits.remove(sheet, 3), None)
    assert Warband.objects.get().latest.number == 1


def test_a_clash_that_is_dropped_elsewhere_while_it_is_being_made_is_not_made(tab, tab_of, monkeypatch):
    phone = tab_of(tab.client, tab.url, window="phone")
    tab.do("rename 3", name="Piet")
    phone.do("rename 3", name="Jan")
    held, lock = tab.warband.held_changes.get(), revisions.lock_warband
    command = f"held {held.pk} make"
    monkeypatch.setattr(revisions, "lock_warband", lambda warband: held.delete() and lock(warband))
    assert "already been answered" in phone.do(command).text
    assert tab.sheet.models[1].name == "Piet"
