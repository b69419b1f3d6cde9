"""The histories that 0.1.0 stored, with a pointer for Undo and one for Redo, become steps."""

import json
from importlib import import_module
from types import SimpleNamespace

convert = import_module("warbands.migrations.0004_convert_undo_chains").convert


def converted(*rows, first=1):
    """Each row is a summary, `undo_to`, `redo_to` and, if it matters, the campaign."""
    revisions = [
        SimpleNamespace(
            number=number,
            summary=summary,
            undo_to=undo_to,
            redo_to=redo_to,
            content=json.dumps({"campaign": campaign[0] if campaign else {}}),
            undone_by=None,
            part_of=None,
        )
        for number, (summary, undo_to, redo_to, *campaign) in enumerate(rows, first)
    ]
    convert(revisions)
    return [(each.kind, each.undone_by, each.part_of) for each in revisions]


def test_a_step_that_was_undone_and_redone_stands_and_one_that_was_only_undone_does_not():
    assert converted(
        ("Began", None, None),
        ("Bought A", 1, None),
        ("Bought B", 2, None),
        ("Undid: Bought B", 1, 3),
        ("Undid: Bought A", None, 4),
        ("From the league: a ransom", None, 4),
        ("Redid: Bought A", 6, 3),
    ) == [
        ("start", None, None),
        ("edit", None, None),
        ("edit", 4, None),
        ("undo", None, None),
        ("undo", 7, None),
        ("league", None, None),
        ("redo", None, None),
    ]


def test_a_confirmation_takes_in_its_answers_and_an_undone_game_its_purchases():
    assert converted(
        ("Began", None, None, {"game": 1}),
        ("Game 1: won", 1, None, {"game": 1, "unfinished": {}}),
        ("Survival Roll", 2, None, {"game": 1, "unfinished": {"answers": [1]}}),
        ("The steps after game 1", 1, None, {"game": 2}),
        ("Bought A", 4, None, {"game": 2}),
        ("Undid game 1 and all that followed it", None, 5, {"game": 1}),
    )[1:] == [
        ("answer", 6, 4),
        ("answer", 6, 4),
        ("confirmation", 6, None),
        ("edit", 6, None),
        ("undo", None, None),
    ]


def test_a_history_whose_beginning_was_pruned_keeps_its_steps():
    rows = [
        ("Undid: Bought A", 3, 9),
        ("Bought B", 10, None),
        ("Bought C", 11, None),
        ("Undid: Bought C", 10, 12),
    ]
    assert converted(*rows, first=10) == [
        ("undo", None, None),
        ("edit", None, None),
        ("edit", 13, None),
        ("undo", None, None),
    ]
