"""Units, joining and Force Organisation, with Grimdark Future's example army."""

from collections import Counter
from copy import deepcopy

import pytest

from armoury.registry import PackRegistry
from tests.helpers import PACKS, REGISTRY, messages_of, model, roster, sheet_of
from warbands.rules import evaluate
from warbands.starting import starter_warband
from warbands.stat_blocks import stat_block_of

RULESET = "grimdark-future-3.5.0"
BOSS, DOWSER, GANG, STRIPPERS = "Wreck Boss", "Static Dowser", "Riveter Gang", "Plate Strippers"
RIGS, CRAWLER = "Stevedore Rigs", "Hulk Crawler"
SAW, BLASTER, THROWER = "Hull Saw Refit", "Scrap Blaster Refit", "Slag Thrower Refit"


def army(*models, **fields):
    return sheet_of(roster(*models, ruleset=RULESET, faction="Hulkbreakers", **fields))


def organised(*models, points=2000):
    return army(*models, options=["Force Organisation: On"], budget={"points": points})


def test_the_starter_is_legal_and_spends_the_budget():
    catalogue = REGISTRY.catalogue(RULESET, [], "hulkbreakers")
    sheet = evaluate(catalogue, starter_warband(catalogue, catalogue.budget))
    assert messages_of(sheet) == []
    assert sheet.cost == {"points": 2000}


@pytest.mark.parametrize(
    ("entry", "most", "kit"),
    [
        (BOSS, [THROWER], {"Slag Thrower": 1, "Foreman’s Wrench": 1}),
        (DOWSER, ["Mag Boots Fitting"], {"Dowsing Rod": 1, "Mag Boots": 1}),
        (GANG, [SAW], {"Rivet Gun": 5, "Pry Bar": 4, "Hull Saw": 1}),
        (GANG, [BLASTER], {"Scrap Blaster": 5, "Pry Bar": 5}),
        (GANG, ["Mag Boots Fitting"], {"Rivet Gun": 5, "Pry Bar": 5, "Mag Boots": 5}),
        (STRIPPERS, [THROWER] * 2, {"Rivet Gun": 3, "Slag Thrower": 2, "Pry Bar": 5}),
        (RIGS, [SAW] * 6, {"Hull Saw": 6}),
        (CRAWLER, ["Flare Rack Fitting"] * 2, {"Deck Gun": 1, "Flare Rack": 2}),
    ],
)
def test_a_section_at_its_cap_and_one_over(entry, most, kit):
    sheet = army(model(entry, *most))
    assert messages_of(sheet) == []
    assert Counter(piece.name for piece in sheet.models[0].pieces if piece.is_fixed) == kit
    assert len(messages_of(army(model(entry, *most, most[0])))) == 1


def test_an_upgrade_passes_its_rules_to_the_unit_and_gear_does_not():
    sheet = army(model(BOSS, "Airlock Training"), model(BOSS, "Tow Sled Fitting"))
    assert [each.loadout.keywords[3:] for each in sheet.models] == [("Ambush",), ()]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ([model(GANG, count=2)], ""),
        ([model(GANG, BLASTER, SAW), model(GANG, BLASTER), model(BOSS, "Tow Sled Fitting")], ""),
        ([model(RIGS), model(DOWSER)], ""),
        ([model(GANG)], "nothing else"),
        ([model(GANG, count=3)], "only 2 copies"),
        ([model(GANG), model(STRIPPERS)], "copies of one unit"),
        ([model(GANG, BLASTER), model(GANG)], "each copy must have it"),
        ([model(CRAWLER, count=2)], "several models"),
        ([model(CRAWLER), model(BOSS)], "several models"),
        ([model(GANG), model(BOSS), model(DOWSER)], "only one Hero"),
    ],
)
def test_combining_and_joining(members, cause):
    messages = messages_of(army(*(member | {"joined": 1} for member in members)))
    assert [cause in message for message in messages] == ([True] if cause else [])


FOUR_HEROES = [model(BOSS, count=2), model(DOWSER, count=2)]


@pytest.mark.parametrize(
    ("at_cap", "extra", "message"),
    [
        (FOUR_HEROES, model(BOSS), "5 × Hero, and may have 4"),
        ([model(GANG, count=3)], model(GANG), "4 × Riveter Gang, and may have 3"),
        ([model(GANG, count=2, joined=1), model(GANG, count=2)], model(GANG), "4 × Riveter Gang"),
        ([*FOUR_HEROES, model(GANG, count=3), model(STRIPPERS, count=3)], model(RIGS), "11 × unit"),
    ],
)
def test_the_books_example_of_2000_points(at_cap, extra, message):
    assert messages_of(organised(*at_cap)) == []
    [problem] = organised(*at_cap, extra).problems
    assert message in problem.message
    assert "Force Organisation" in problem.message
    assert problem.cited.page == 6
    assert army(*at_cap, extra).legal
    assert army(*at_cap, extra, options=["Force Organisation: Off"]).legal


def dearer_by(points):
    """A registry on which the crawler costs that much more, since no unit of the example nears the cap."""
    [pack] = deepcopy([each for each in PACKS if each.header.key == RULESET])
    next(entry for entry in pack.lists[0]["entries"] if entry["name"] == CRAWLER)["cost"]["points"] += points
    return PackRegistry.of([pack])


def test_no_unit_costs_over_700_of_2000_points():
    fields = roster(
        model(CRAWLER), ruleset=RULESET, faction="Hulkbreakers", options=["Force Organisation: On"]
    )
    assert sheet_of(fields, dearer_by(360)).legal
    assert "costs 701 points, and may cost 700" in messages_of(sheet_of(fields, dearer_by(361)))[0]


def test_a_combined_unit_is_one_for_the_cost_cap_and_its_hero_is_not_part_of_it():
    members = [model(RIGS, count=2, joined=1), model(BOSS, joined=1)]
    assert organised(*members, points=1143).legal
    assert "costs 400 points, and may cost 399" in messages_of(organised(*members, points=1142))[0]


def test_limits_round_down():
    assert organised(model(BOSS), model(DOWSER), points=1000).legal
    assert not organised(model(BOSS), model(DOWSER), points=999).legal


def test_an_upgrade_is_only_for_the_unit_whose_section_has_it():
    assert [problem.code for problem in army(model(GANG, "Keel Splitter Refit")).problems] == ["only-for"]


def test_a_block_shows_what_an_upgrade_gives_once_and_keeps_its_price():
    sheet = army(model(GANG, SAW))
    block = stat_block_of(sheet.catalogue.edition, sheet.stacks[0])
    assert [line.name for line in block.kit] == ["5 × Rivet Gun", "4 × Pry Bar", "Hull Saw"]
    assert [(line.name, line.price) for line in block.priced] == [("Hull Saw", "10")]
