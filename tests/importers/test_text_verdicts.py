"""A text that was only half read is never legal, and what surrounds a whole one is harmless."""

import json

import pytest
from django.http import QueryDict

from importers.formats.source import Text
from importers.formats.text.typed import read_typed_text
from importers.review import review
from tests.helpers import CURRENT, REGISTRY, model, roster
from tests.importers.texts import HEAD, PLAIN, read
from warbands.rules.unread import verdict_word
from warbands.stat_blocks import verdict


def test_what_is_not_understood_is_kept_with_suggestions_and_is_not_legal():
    fields, sheet, notes = read("Lieutenant: pistle, sword\n2x Yoeman: shotgun\nthoughts anyone?")
    assert not sheet.legal
    assert fields["models"][0]["notes"] == "Not understood: pistle"
    assert fields["notes"] == "thoughts anyone?"
    told = " ".join(message for _, message in notes)
    assert all(
        part in told for part in ("'pistle'; did you mean 'Pistol'", "'Yoeman'; did you mean 'Yeoman'")
    )


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Yeoman - lasgun", "lasgun"),
        ("Yeoman - Rusty old shotgun", "Rusty old shotgun"),
        ("Yeoman: sword (poisoned)", "poisoned"),
        ("Yeoman\nShotgun\nLasgun", "Lasgun"),
        ("Yeoman\nshotgun, baynet", "baynet"),
        ("Yeoman\nAll yeomen have gas masks", "All yeomen have gas masks"),
        ("and then a Yeoman to finish", "a Yeoman to finish"),
    ],
)
def test_a_purchase_becomes_neither_a_name_nor_a_note(line, name):
    _, sheet, notes = read(f"Lieutenant: pistol\n{line}")
    assert not sheet.legal
    assert any(code == "unmatched" and f"{name}'" in message for code, message in notes)


@pytest.mark.parametrize(
    ("tail", "quoted"),
    [
        ("Sniper dude", ["Sniper dude"]),
        ("Zorblax", ["Zorblax"]),
        ("I also take two snipers", ["I also take two snipers"]),
        (
            "Reserves\nYeoman\n  shotgun\nShock Trooper",
            ["Reserves: Yeoman, shotgun", "Reserves: Shock Trooper"],
        ),
        ("Total: 111 plus a Shock Trooper", ["Total: 111 plus a Shock Trooper"]),
        ("Fireteams\nShock Trooper: shotgun", ["Shock Trooper: shotgun"]),
        ("Yeoman: shotgun,", ["Yeoman: shotgun,"]),
        ("2x", ["2x"]),
        ("Yeoman (12): shotgun", ["Yeoman (12): shotgun"]),
        ("Yeomen (120): shotgun", ["Yeomen (120): shotgun"]),
        ("Iron Sultanate", ["Iron Sultanate"]),
    ],
)
def test_a_line_that_could_hold_a_purchase_is_quoted_and_needs_a_look(tail, quoted):
    fields, sheet, _ = read(HEAD + tail)
    assert (fields["unread"], sheet.legal, verdict(sheet)) == (quoted, False, "Needs a look")
    assert all(line in problem.message for line, problem in zip(quoted, sheet.problems, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        f"Hi all,\nPlayer: Dave Smith\n{HEAD}Best regards,\nDave\nSent from my phone",
        f"{HEAD}Good luck, have fun\nSee you at the club on Saturday\nHave a great game!\nGG\n-- Dave",
        f"{HEAD}2 models, 111 ducats\nTotal 111 ducats\n589 ducats left\nModels: 2\nNew Antioch",
        HEAD.replace("Yeoman", "### The Lads\nYeoman").replace("Lieutenant", "HQ\nLieutenant"),
        f"{HEAD}0x Shock Trooper",
    ],
)
def test_chatter_and_sums_leave_a_list_legal(text):
    fields, sheet, _ = read(text)
    assert (sheet.legal, sheet.cost["ducats"], fields.get("name")) == (True, 111, None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("New Antioch\nYeoman\nZorblax", "Needs a look"),
        ("New Antioch\nLieutenant: lasgun", "Needs a look"),
        ("New Antioch\nYeoman: lasgun", "Illegal"),
        ("New Antioch\n2x Lieutenant\nZorblax", "Illegal"),
    ],
)
def test_a_list_is_illegal_only_for_what_no_unknown_could_mend(text, expected):
    assert verdict_word(read(text)[1]) == expected


@pytest.mark.parametrize(
    ("fields", "unread"),
    [
        (roster(model("Lieutenant"), spares=["Yeoman"]), ['"spares": ["Yeoman"]']),
        (roster(model("Lieutenant", gear="lasgun")), ['model 1: "gear": "lasgun"']),
        (roster(model("Lieutenant", qty=2)), ['model 1: "qty": 2']),
        (roster(model("Lieutenant", painted=True), tags=["mine"]), None),
    ],
)
def test_a_skipped_field_is_unread_if_it_could_hold_a_purchase(fields, unread):
    assert read(json.dumps(fields))[0].get("unread") == unread


def test_part_of_an_entrys_name_below_the_list_is_not_taken_for_a_title():
    assert read("Great Hunger\nHag\nRavenous")[0]["unread"] == ["Hag"]


@pytest.mark.parametrize(
    "line",
    [
        "Yeoman and Shock Trooper: shotgun",
        "A dozen Yeomen: shotgun",
        "HMG Yeoman: sword",
        "Rifle Yeomen x3",
        "Plus 3 more of the same",
        "Team: 2x Yeoman with shotguns",
    ],
)
def test_words_that_buy_something_are_never_dropped(line):
    assert not read(f"New Antioch\nLieutenant: pistol\n{line}")[1].legal


@pytest.mark.parametrize("line", ["Yeoman [30] Shotgun [10] Bayonet [2]", "Yeoman Shotgun Lasgun"])
@pytest.mark.parametrize("head", ["New Antioch", "Dawn Watch\nNew Antioch"])
def test_a_first_model_that_is_not_understood_is_no_preamble(head, line):
    assert not read(f"{head}\n{line}\nLieutenant: pistol")[1].legal


@pytest.mark.parametrize(
    "line",
    [
        "should I add a Sniper Priest?",
        "Should the Lieutenant have a shotgun?",
        "Is another Yeoman worth it?",
        "maybe a sniper?",
        "MHI or HMG?",
        "Notes: also has a shotgun",
        "Notes: pistol",
        "Notes: 3 Yeomen",
        "Notes: Yeoman x3",
        "Notes: plus two snipers",
        "Yeoman - Sniper Priest",
        "Yeoman - Engineer",
        "Yeoman (Grenadier)",
        "Yeoman: shotgun, 3",
        "Total: 400 ducats",
    ],
)
def test_a_purchase_hidden_in_a_note_a_name_or_a_figure_needs_a_look(line):
    fields, sheet, _ = read(HEAD + line)
    assert (fields["unread"], verdict(sheet)) == ([line], "Needs a look")


@pytest.mark.parametrize("line", ["Notes: Sniper Priest too", "should I add a Sniper Priest?"])
def test_a_purchase_in_a_note_above_the_list_needs_a_look(line):
    assert read(f"{line}\n{HEAD}")[0]["unread"] == [line]


@pytest.mark.parametrize(
    "line",
    [
        "Is the pistol worth it?",
        "Any advice on dealing with Black Grail?",
        "Is this a heavy list?",
        "Do I need more bodies?",
        "Notes: playing at the club on Friday",
        "Notes: the Lieutenant's pistol is a conversion",
        "Notes: his bolt action rifle is unpainted",
        'Yeoman "Grenadier"',
        "Yeoman (Gunther): shotgun, 10",
        "Yeoman: shotgun, 40",
        "Yeoman (45): shotgun (15)\nTotal: 156",
    ],
)
def test_notes_names_and_figures_that_hide_nothing_leave_a_list_legal(line):
    assert read(HEAD + line)[1].legal


@pytest.mark.parametrize("head", ["New Antioch [700pts]", "Points: 700"])
def test_the_size_of_the_game_is_not_taken_for_a_total(head):
    assert read(f"{head}\n{PLAIN}")[1].legal


def test_a_high_total_needs_a_look_though_one_lines_price_agrees_with_it():
    assert read("Lieutenant (70)\nYeoman (300)\nTotal: 370")[0]["unread"] == ["Total: 370 ducats"]


@pytest.mark.parametrize(
    "tail", ["should I add a Sniper Priest?", "Total: 400", "Yeoman (Grenadier)", "Zorblax\nTotal: 400"]
)
def test_one_answer_in_the_review_makes_a_doubtful_line_a_note(tail):
    draft, answers = read_typed_text(Text(HEAD + tail, REGISTRY)), QueryDict(mutable=True)
    [question] = review(draft, answers, REGISTRY).form.questions["unread"]
    answers[question.name] = "-"
    answered = review(draft, answers, REGISTRY)
    assert answered.match.sheet.legal
    assert [each.name for each in answered.form.questions["unread"]] == [question.name]


def test_a_named_list_becomes_a_variant_only_when_the_player_agrees():
    draft, answers = (
        read_typed_text(Text("Iron Sultanate\nSilahdar\n2x Azeb: jezzail", REGISTRY)),
        QueryDict(mutable=True),
    )
    sheet = review(draft, answers, REGISTRY).match.sheet
    assert sheet.document.unread == ("Iron Sultanate (read as its variant Defenders of the Iron Wall)",)
    answers.update({"edition": CURRENT, "list": sheet.catalogue.list.key})
    assert review(draft, answers, REGISTRY).match.sheet.legal
