"""What makes a warband the player's own, in the roster file: its look, its members' names and its bench."""

import json
from itertools import permutations

import jsonschema
import pytest

from rosters.formats.decode import UnreadableError
from rosters.formats.json_schema import roster_json_schema
from rosters.formats.roster_export import roster_fields
from rosters.printing.embedded import printed_roster
from tests.helpers import examples, imported, model, roster, sheet_of
from tests.warbands.shoppers import WITH_STARTERS, after, shopped
from warbands import edits
from warbands.rules import evaluate
from warbands.starting import starter_warband

PHOTO, BANNER = "a" * 64, "b" * 64
LOOK = {"player_name": "Ada", "colour": "teal", "banner": BANNER, "story": "# Mud\n\n- one\n  - two"}
MINE = roster(
    model("Lieutenant"),
    model("Yeoman", "Pistol", name="Hans", photo=PHOTO),
    model("Yeoman", "Pistol", count=2, stacked=True),
    bench=[model("Combat Engineer", "Shotgun", name="Spare", after=1)],
    **LOOK,
)


def people(sheet):
    return [
        (
            each.entry.key,
            each.model.name,
            each.model.photo,
            each.is_benched,
            [piece.name for piece in each.bought],
        )
        for each in sheet.all_models
    ]


def test_the_look_the_members_and_the_bench_come_back():
    sheet = sheet_of(MINE)
    fields = roster_fields(sheet)
    jsonschema.validate(fields, json.loads(roster_json_schema()))
    assert sheet_of(fields).document == sheet.document
    assert sheet.document.model_dump(include=set(LOOK)) == LOOK
    assert [each.name for each in sheet.all_models] == ["Lieutenant", "Spare", "Hans", "Yeoman", "Yeoman"]
    assert [len(stack) for stack in sheet.stacks] == [1, 3]


def test_any_edited_warband_comes_back_with_its_stacks_whole():
    for seed in range(examples(100)):
        sheet, _ = shopped(seed, in_campaign=False, steps=25)
        again = sheet_of(roster_fields(sheet))
        assert people(again) == people(sheet), seed
        twins = {old.id: new.id for old, new in zip(sheet.all_models, again.all_models, strict=True)}
        for stack in (*sheet.stacks, *sheet.bench_stacks):
            assert len({again.stack_of(twins[each.id])[0].id for each in stack}) == 1, seed


def test_a_stacked_line_with_other_kit_stays_apart():
    sheet = sheet_of(roster(model("Yeoman", stacked=True), model("Yeoman", "Pistol", stacked=True)))
    assert [len(stack) for stack in sheet.stacks] == [1, 1]


def test_a_benched_model_never_parts_a_stack():
    sheet = sheet_of(roster(model("Yeoman", count=3), bench=[model("Lieutenant", after=2)]))
    assert [each.name for each in sheet.all_models] == ["Lieutenant", "Yeoman", "Yeoman", "Yeoman"]


def test_a_benched_model_that_the_ruleset_lacks_is_kept():
    line = {"entry": "old-guard", "after": 0, "retired": True}
    assert roster_fields(sheet_of(roster(bench=[line])))["bench"] == [line]


def test_other_programs_fields_are_still_skipped_with_a_note():
    found = imported(roster(model("Yeoman", photo="yeoman.png"), colour="red", color="red", history="Long"))
    assert (found.document.colour, found.document.models[0].photo, found.document.unread) == (None, None, ())
    assert len(found.notes) == 4
    assert any("'colour: red'" in note.message for note in found.notes)


@pytest.mark.parametrize(
    "fields",
    [
        roster(story=["It began", "It ended"], player_name={"first": "Ida"}),
        roster(model("Yeoman", {"name": "Shovel", "sold": False}, missed=1)),
        roster(campaign={"report": "We won", "pending": True}),
    ],
)
def test_a_field_that_the_format_gained_later_makes_no_earlier_file_unreadable(fields):
    assert [note.code for note in imported(fields).notes] == ["unread", "unread"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"bench": [model("Yeoman")], "campaign": {"game": 2}}, "a campaign has no 'bench'"),
        ({"bench": [model("Yeoman", count=250)]}, "251 models"),
        ({"story": "a" * 10_001}, "'story' is over the limit of 10000"),
    ],
)
def test_refusals_name_their_cause(fields, cause):
    with pytest.raises(UnreadableError, match=cause):
        sheet_of(roster(model("Lieutenant"), **fields))


def test_the_file_in_a_pdf_has_only_what_is_printed():
    sheet = sheet_of(MINE)
    fields = printed_roster(sheet, [each.id for each in sheet.models])
    assert not any(secret in json.dumps(fields) for secret in (PHOTO, BANNER, "Spare", "Mud"))
    assert [[each.name for each in stack] for stack in sheet_of(fields).stacks] == [
        ["Lieutenant"],
        ["Hans", "Yeoman", "Yeoman"],
    ]
    assert fields["player_name"] == "Ada"


def test_an_upgrade_that_was_moved_to_another_entry_keeps_its_price():
    catalogue = next(each for each in WITH_STARTERS if each.edition.ruleset.game == "Grimdark Future")
    keys = {entry.name: key for key, entry in catalogue.entries.items()}
    empty = evaluate(
        catalogue, starter_warband(catalogue, catalogue.budget).model_copy(update={"models": ()})
    )
    upgrades = [offer for offer in catalogue.offers.values() if offer.line.entry]
    pairs = [(one, other) for one, other in permutations(upgrades, 2) if one.item is other.item]
    assert pairs
    for offer, rival in pairs[:: len(pairs) // 12 + 1]:
        sheet = after(empty, edits.recruit, keys[offer.line.entry])
        giver = sheet.models[0].id
        sheet = after(after(sheet, edits.buy, giver, offer.key), edits.recruit, keys[rival.line.entry])
        taker = next(each.id for each in sheet.models if each.id != giver)
        sheet = after(sheet, edits.hand_over, giver, [sheet.document.carried[0].id], taker, keep=False)
        again = sheet_of(roster_fields(sheet))
        assert ([copy.offer for copy in again.document.carried], again.cost) == ([offer.key], sheet.cost)
