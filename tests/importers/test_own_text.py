"""Firestep's own text and Markdown, read back."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rosters.formats.chat_export import chat_messages
from rosters.formats.roster_export import roster_fields, roster_file
from rosters.formats.text_export import roster_markdown, roster_text
from tests.helpers import CASES, examples, model, roster, sample, sheet_of
from tests.importers.texts import HEAD, read
from warbands.stat_blocks import verdict
from warbands.text import clean_line, clean_notes


@pytest.mark.parametrize("write", [roster_text, roster_markdown])
@pytest.mark.parametrize("file", sorted({case["file"] for case in CASES}))
def test_export_then_import_is_the_identity_for_every_case(file, write):
    for case in sample(case for case in CASES if case["file"] == file):
        sheet = sheet_of(case["roster"])
        fields, _, notes = read(write(sheet))
        assert (fields, notes) == (roster_fields(sheet), []), case["id"]


SIGNS = st.lists(
    st.sampled_from([*"()[]:,·×*_`\\#-•3 aé@↳;", "Yeoman", "Problems", "5 ducats", "3 × "]), max_size=8
)


NAMES = SIGNS.map("".join).map(clean_line)


@settings(max_examples=examples(150))
@given(NAMES, NAMES, st.lists(NAMES, max_size=3).map("\n".join).map(clean_notes))
@example("Problems", "2 × Yeoman (Lieutenant, 5 ducats): Pistol", "a\n\n- b")
def test_any_name_or_note_survives_the_text(title, name, notes):
    stack = [model("Yeoman", name=name), model("Yeoman", name=title, stacked=True)]
    leader = model("Lieutenant", "Pistol", name=name, notes=notes)
    sheet = sheet_of(roster(leader, *stack, name=title, player_name=name, notes=notes))
    for text in (roster_text(sheet), roster_markdown(sheet), "".join(chat_messages(sheet))):
        assert read(text)[0] == roster_fields(sheet)


def test_the_text_names_the_player_and_members_and_leaves_out_the_bench():
    stack = [
        model("Yeoman", "Shotgun", name="Ada"),
        model("Yeoman", "Shotgun", count=2, stacked=True),
        model("Yeoman", "Shotgun", name="Bo", stacked=True),
    ]
    fielded = roster(model("Lieutenant"), *stack, player_name="Kasia")
    text = roster_text(sheet_of(fielded | {"bench": [model("Sniper Priest")]}))
    assert "\nPlayer: Kasia\n" in text
    assert "- 4 × Yeoman (160 ducats): Shotgun\n  Member 1: Ada\n  Member 4: Bo\n" in text
    fields, _, notes = read(text)
    assert (fields, notes) == (roster_fields(sheet_of(fielded)), [])


def test_a_member_that_the_stack_lacks_is_left_unread():
    text = roster_text(sheet_of(roster(model("Yeoman", count=2))))
    assert read(text.replace("ducats)\n", "ducats)\n  Member 3: Cy\n"))[0]["unread"] == ["Member 3: Cy"]


@pytest.mark.parametrize("write", [roster_text, roster_markdown, roster_file])
def test_an_unread_line_survives_an_export(write):
    sheet = read(f"{HEAD}Zorblax [the *big* one]")[1]
    assert read(write(sheet))[1].document.unread == sheet.document.unread != ()


def test_our_own_text_shows_a_cut_and_keeps_what_is_typed_below_it():
    text = roster_text(sheet_of(roster(model("Yeoman"), model("Shock Trooper"))))
    assert read(f"{text}Lieutenant: pistol")[1].legal
    assert read(text.partition("- Shock")[0])[0]["unread"] == ["1 of the 2 models that the heading counts"]


@pytest.mark.parametrize("write", [roster_text, roster_markdown])
def test_our_own_notes_may_name_anything(write):
    sheet = sheet_of(roster(model("Lieutenant", notes="add a shotgun"), notes="Buy a Sniper Priest?"))
    assert read(write(sheet))[1].legal


@pytest.mark.parametrize("lost", [", Bayonet", ": Shotgun", "- Yeoman"])
def test_our_own_text_of_a_campaign_shows_a_cut(lost):
    typed = "New Antioch\nGame: 2\nPatron: Temporal Lord\nLieutenant\nShock Trooper (benched)\n"
    text = roster_text(read(f"{typed}Yeoman: shotgun, bayonet")[1])
    assert read(text)[1].legal
    assert verdict(read(text.partition(lost)[0])[1]) == "Needs a look"
