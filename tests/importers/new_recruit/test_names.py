"""The names that New Recruit's catalogue uses are all understood."""

import csv
from itertools import groupby

import pytest

from importers.formats.new_recruit import read_json
from importers.matching.resolver import DraftResolver
from tests.helpers import CURRENT, ROOT
from tests.importers.new_recruit.trees import (
    PLAYTEST,
    campaign,
    catalogue_named,
    fit_of,
    model,
    pick,
    tree,
)


def misreadings(path, row):
    """Of one name, in the place where the catalogue has it."""
    catalogue, named = catalogue_named(path, row["list"]), pick(row["name"], menu=row["menu"])
    if row["model"] == "Campaign Rules":
        selections = [campaign(named)]
    else:
        bearer = model(row["model"], *[named] * bool(row["name"]))
        selections = [bearer, campaign()] if catalogue.edition.campaign else [bearer]
    resolver = DraftResolver(read_json(tree(*selections)), catalogue)
    resolver.roster()
    doubts = [
        note.message for note in resolver.log.notes if note.code == "guess" or "no item" in note.message
    ]
    # Where a thing came from is a guess about the campaign, and not about its name.
    doubts = [each for each in doubts if "Exploration Skill" not in each and "come from" not in each]
    return [each.name for each in resolver.log.unmatched] + doubts


def catalogue_names():
    """A row with no `name` is for the model's own. `playtest` marks what 1.6.3 has too."""
    with (ROOT / "tests" / "importers" / "new-recruit-names.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [pytest.param(list(group), id=name) for name, group in groupby(rows, lambda row: row["list"])]


@pytest.mark.parametrize("rows", catalogue_names())
def test_every_name_in_the_catalogue_resolves(rows):
    tried = [(path, row) for row in rows for path in [CURRENT, *[PLAYTEST] * bool(row["playtest"])]]
    assert [(path, row["model"], found) for path, row in tried if (found := misreadings(path, row))] == []


def test_the_catalogues_older_spelling_of_the_sorcerer():
    fit = fit_of(model("Sorceror", ducats=75), faction="Court of the Seven-Headed Serpent")
    assert ([each.entry.name for each in fit.sheet.models], fit.unmatched) == (["Sorcerer"], [])
