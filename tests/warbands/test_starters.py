"""What a player is handed at the start, for every list of every edition."""

import pytest

from armoury.schema.constraints import CountKit
from tests.helpers import REGISTRY, messages_of
from warbands.rules import evaluate
from warbands.starting import new_warband, starter_warband

LISTS = [(path, key) for path, _ in REGISTRY.editions() for key in REGISTRY.edition_at(path).lists]


@pytest.fixture(params=LISTS, ids="/".join)
def catalogue(request):
    path, key = request.param
    ruleset, *layers = path.split("+")
    return REGISTRY.catalogue(ruleset, layers, key)


def test_the_starter_is_legal_and_spends_the_budget(catalogue):
    document = starter_warband(catalogue, catalogue.budget)
    assert document, "the list has no starter"
    sheet = evaluate(catalogue, document)
    assert messages_of(sheet) == []
    assert [note.message for note in sheet.notes] == []
    assert sheet.left[catalogue.edition.ruleset.currencies[0].key] <= 10


def test_a_new_warband_has_the_models_that_it_needs(catalogue):
    sheet = evaluate(catalogue, new_warband(catalogue, catalogue.budget))
    lacking = [problem for problem in sheet.problems if problem.code == "too-few"]
    # Who carries required kit is the player's choice.
    assert [problem.message for problem in lacking if not isinstance(problem.cited, CountKit)] == []
