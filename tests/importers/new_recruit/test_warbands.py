"""What a New Recruit roster becomes: its models, kit, options and campaign."""

import json

import pytest

from importers.formats.new_recruit import read_json
from importers.formats.recognise import recognise
from importers.matching.resolver import DraftResolver
from importers.matching.search import best_match
from tests.helpers import CURRENT, REGISTRY, messages_of
from tests.importers.new_recruit.trees import (
    DOG,
    NAMESPACE,
    SKIRMISH,
    VETERANS,
    as_xml,
    campaign,
    catalogue_named,
    fit_of,
    model,
    names,
    notes_of,
    pick,
    setting,
    tree,
    variant,
    zipped,
)


@pytest.mark.parametrize("document", [SKIRMISH, VETERANS], ids=["skirmish", "veterans"])
def test_every_wrapping_gives_the_same_draft(document):
    xml = as_xml(document, xmlns=NAMESPACE)
    files = [
        json.dumps(document["roster"]).encode(),
        as_xml(document).encode(),
        f'<?xml version="1.0" encoding="UTF-8"?>\r\n{xml}'.encode("utf-16"),
        f'<?xml version="1.0" encoding="UTF-16"?>{xml}'.encode(),
        zipped({"Mud.ROS": xml, "__MACOSX/._Mud.ros": "junk"}),
    ]
    expected = recognise(json.dumps(document).encode(), REGISTRY)
    assert [recognise(data, REGISTRY) for data in files] == [expected] * len(files)


def test_a_skirmish_list_comes_to_its_own_total():
    draft = read_json(SKIRMISH)
    lieutenant, yeomen = draft.models
    assert (lieutenant.name, lieutenant.notes, lieutenant.xp) == ("Zoë & <Co>", "Limps.\nSings.", 0)
    assert (yeomen.count, names(yeomen.kit)) == (3, ["Trench Club"])
    assert (draft.variant, draft.campaign, draft.budget) == ([], None, {"Ducats": 800})
    fit = best_match(draft, REGISTRY)
    assert (fit.sheet.cost["ducats"], fit.sheet.budget["ducats"], notes_of(fit)) == (181, 800, [])


def test_a_campaign_warband_keeps_its_state():
    draft = read_json(VETERANS)
    alchemist, promoted, _, mamluk = draft.models
    assert (draft.budget, draft.unspent) == ({}, {"Glory Points": 11, "Ducats": 35})
    assert (draft.patron, draft.options) == (["Sublime Gate"], ["Weapon Collections: Automatic Rifle"])
    assert names(draft.arsenal) == ["Gas Mask", "Trench Knife", "Trench Knife"]
    assert (alchemist.xp, alchemist.scars, names(alchemist.skills)) == (6, 2, ["Point Blank"])
    assert [(each.names, each.note) for each in alchemist.injuries] == [
        (["Dark Memory"], "Haunted by the Court")
    ]
    assert (promoted.entry, promoted.is_elite) == (["Kavass"], True)
    assert mamluk.name == "Baibars"
    assert mamluk.fireteam == alchemist.fireteam != ""
    fit = best_match(draft, REGISTRY)
    assert fit.sheet.catalogue.list.name == "House of Wisdom"
    assert (fit.sheet.cost, fit.unmatched, fit.mispriced) == ({"ducats": 157, "glory": 4}, [], [])
    assert not any("Holy DNA" in note for note in notes_of(fit))


def test_a_glory_item_needs_no_discovery_that_the_format_cannot_record():
    bull = model("Brazen Bull", pick("Sultanate Grand Cannon", glory=10), ducats=100)
    fit = fit_of(campaign(), bull, faction="Iron Sultanate")
    assert not any("Cannon" in message for message in messages_of(fit.sheet))
    assert fit.mispriced == []


def test_copies_with_different_kit_become_separate_models():
    draft = read_json(tree(model("Yeoman", pick("Shovel", number=2, ducats=10), number=3, ducats=90)))
    assert [names(each.kit) for each in draft.models] == [["Shovel"], ["Shovel"], []]


@pytest.mark.parametrize(
    ("faction", "selections"),
    [
        ("New Antioch", [model("Mechanized Heavy Infantry", pick("Machine  Armour", ducats=10), ducats=85)]),
        ("New Antioch", [variant("Eire Rangers"), model("Yeoman", pick("Carnyx ", ducats=15), ducats=30)]),
        (
            "New Antioch",
            [
                variant(
                    "Kingdom of Alba Assault Detachment",
                    pick("Sword/Axe", ducats=-2, menu="Cold Steel Discounts"),
                ),
                model("Yeoman", pick("Sword/Axe", ducats=4), ducats=30),
            ],
        ),
        ("Black Grail", [model("Grail Thrall", pick("Winged"), ducats=25)]),
        (
            "Heretic Legion",
            [
                model(
                    "Legionnaire",
                    pick("Legionnaire", pick("Melee", menu="Weapon Bonus"), ducats=10),
                    ducats=30,
                )
            ],
        ),
        (
            "Iron Sultanate",
            [
                variant("Defenders of the Iron Wall"),
                pick(
                    "Emplaced Grand Cannon", pick(" Sultanate Grand Cannon", ducats=60), category="Stationary"
                ),
            ],
        ),
    ],
)
def test_choices_that_the_catalogue_words_its_own_way_cost_the_same(faction, selections):
    fit = fit_of(*selections, faction=faction)
    assert (fit.sheet.catalogue.edition.path, notes_of(fit)) == (CURRENT, [])


def test_a_choice_can_turn_a_model_into_another_entry():
    fit = fit_of(model("Trench Pilgrim", pick("Martyred", ducats=15), ducats=30), faction="Trench Pilgrims")
    assert (fit.sheet.cost["ducats"], notes_of(fit)) == (45, [])


def test_an_instrument_that_is_also_listed_is_bought_once():
    piper = model("Yeoman", pick("Musical Instrument", ducats=15), pick("Bagpipes"), ducats=30)
    assert notes_of(fit_of(variant("Kingdom of Alba Assault Detachment"), piper)) == []


def test_the_sin_is_an_option():
    draft = read_json(tree(setting("Seven Deadly Sins", pick("Envy")), faction="Court"))
    assert DraftResolver(draft, catalogue_named(CURRENT, "Court")).roster()["options"] == ["Sin: Envy"]


def test_a_dog_joins_its_owners_kit():
    owner = model("Lieutenant", pick("Dog Food", glory=1), ducats=70)
    dog = model("Guard Dog", pick("Guard Dog", glory=1), entryId=f"1::{DOG}", customName="Rex")
    [line] = read_json(tree(campaign(), owner, dog)).models
    assert (names(line.kit), line.notes) == (["Dog Food", "Guard Dog"], "Guard Dog: Rex")
    assert fit_of(campaign(), owner, dog).unmatched == []


def test_fireteams_come_from_marks_and_from_wrappers():
    marked = model("Yeoman", pick("Fireteam Alpha", menu="Fireteams"))
    lone = model("Yeoman", pick("Fireteam Beta", menu="Fireteams"))
    draft = read_json(tree(marked, marked, pick("Fireteam", *[model("Yeoman")] * 2, type="unit"), lone))
    first, second, third, fourth, fifth = (each.fireteam for each in draft.models)
    assert first == second != third == fourth != fifth == ""
    assert "'Fireteam Beta' with no clear partner" in draft.remarks[0]


def test_a_setting_that_is_left_out_is_told():
    draft = read_json(tree(setting("Sultans Favour", pick("Sapper")), setting("Empty")))
    assert draft.remarks == ["the setting 'Sultans Favour: Sapper' was left out"]


@pytest.mark.parametrize(
    ("revision", "kind", "is_dated"),
    [(16, "Ability", True), (16, "Battlekit", False), (17, "Ability", False)],
)
def test_profile_types_date_a_file(revision, kind, is_dated):
    document = tree(model("Yeoman", profiles=[{"typeName": kind}]), gameSystemRevision=revision)
    assert read_json(document).is_dated is is_dated


def fit_of_file(document):
    return best_match(read_json(document), REGISTRY)


def test_a_second_force_is_unread():
    document = tree(model("Lieutenant", ducats=70))
    document["roster"]["forces"] += tree(model("Yeoman", ducats=900, number=30))["roster"]["forces"]
    assert read_json(document).unread == ["Another force: 30 × Yeoman"]
    assert [problem.code for problem in fit_of_file(document).sheet.problems] == ["unread"]


def test_a_force_of_settings_alone_is_not_the_warband():
    document = tree(setting("Campaign Rules", pick("Disabled")))
    document["roster"]["forces"] += tree(model("Lieutenant", ducats=70))["roster"]["forces"]
    assert fit_of_file(document).sheet.legal


def test_a_setting_that_holds_a_purchase_is_unread():
    document = tree(model("Lieutenant"), setting("Reserves", model("Yeoman", ducats=60, number=2)))
    assert read_json(document).unread == ["Reserves: 2 × Yeoman"]


@pytest.mark.parametrize(("ticks", "discoveries"), [(1, 0), (2, 1)])
def test_the_re_roll_that_everyone_has_is_no_discovery(ticks, discoveries):
    document = tree(campaign(pick("Reroll", menu="Exploration Skills", number=ticks)), model("Lieutenant"))
    assert len(fit_of_file(document).sheet.document.campaign.discoveries) == discoveries


def test_a_golem_is_told_from_a_homunculus_by_its_link():
    sheet = fit_of_file(
        tree(
            campaign(
                pick("Book of Golems", menu="Exploration Rewards"),
                pick("Sublime Gate", menu="Patron Selection"),
            ),
            variant("The House of Wisdom"),
            model("Jabirean Alchemist"),
            model("Takwin Homunculus", entryId="da5c-280f-9d08-42b4::2f82-e47f-c162-9152"),
            model(
                "Homunculus",
                pick("Human Hands", ducats=10),
                entryId="8891-b3fa-58ca-f1fc::2f82-e47f-c162-9152",
            ),
            faction="Iron Sultanate",
        )
    ).sheet
    assert (sheet.models[-1].entry.name, sheet.cost["ducats"], messages_of(sheet)) == ("Golem", 145, [])
