"""Victory Points, each scenario's rewards (pp. 21-29), and wyrdstone (p. 34)."""

import pytest

from tests.campaigns.wyrdwars.table import Table, boss, diver
from tests.helpers import sample
from warbands.careers import victory_points
from warbands.edits import EditError

FOR_WINNING = {
    "Ambush": 1,
    "Lost": 1,
    "Breakthrough": 1,
    "The Brawl": 3,
    "Skirmish": 2,
    "Flanking": 1,
    "Extraction": 1,
    "The Map": 1,
    "Artefact Hunt": 1,
}
FEATS = [
    ("Ambush", {"escaped": 3}, 3),
    ("Ambush", {"heroes": 2}, 2),
    ("Lost", {"red-zones": 2}, 4),
    ("Lost", {"blue-zones": 2}, 6),
    ("Breakthrough", {"exited": 2}, 6),
    ("Breakthrough", {"felled": 3, "outnumbered": 1}, 5),
    ("The Brawl", {"escaped": 2, "heroes": 1}, 3),
    ("The Brawl", {"at-gate": 1}, 3),
    ("Skirmish", {"zones": 2, "contested": 1}, 5),
    ("Skirmish", {"far-zones": 1}, 4),
    ("Flanking", {"taken": 1, "zones": 2}, 5),
    ("Flanking", {"contested": 1}, 2),
    ("Extraction", {"felled": 2}, 4),
    ("Extraction", {"standing": 1}, 2),
    ("The Map", {"pieces": 5, "more": 1}, 6),
    ("Artefact Hunt", {"searched": 2}, 6),
]
# By shards, for 4+, 3, 2, 1 and 0 warbands that are 3 or more Victory Points ahead.
PRICES = {
    1: (45, 40, 35, 30, 30),
    2: (60, 55, 50, 45, 40),
    3: (75, 70, 65, 60, 55),
    4: (90, 85, 75, 70, 65),
    5: (105, 95, 85, 80, 75),
    6: (120, 105, 95, 90, 85),
    7: (135, 115, 105, 100, 95),
}


@pytest.mark.parametrize(("outcome", "points"), [("won", 2), ("lost", 1)])
def test_victory_points(outcome, points):
    assert victory_points(Table().battle(outcome=outcome).finish().campaign) == points


@pytest.mark.parametrize(("scenario", "dice"), sample(FOR_WINNING.items()))
def test_dice_for_winning_while_behind(scenario, dice):
    assert Table().fight("won", scenario).count({}).choose("Your opponent").question.dice == dice + 1


@pytest.mark.parametrize(("scenario", "counts", "dice"), sample(FEATS))
def test_dice_for_feats(scenario, counts, dice):
    assert Table().fight("lost", scenario).count(counts).choose("They are level").question.dice == dice


@pytest.mark.parametrize(("points", "dice"), [(1, 2), (2, 3), (3, 4)])
def test_a_league_knows_who_is_ahead_after_the_game(points, dice):
    table = Table().fight("won", "The Brawl", rivals=[{"points": points}, {"points": 20}])
    assert table.count({}).question.dice == dice


def test_a_leader_that_loses_may_have_no_dice_and_no_wyrdstone():
    table = Table().fight("lost", "Skirmish").count({}).choose("Your warband")
    assert (table.question, table.gold) == (None, 0)


@pytest.mark.parametrize(
    ("scenario", "counts", "objection"),
    [
        ("Lost", {"red-zones": 1, "blue-zones": 1}, "Blue or Red, not both"),
        ("Lost", {"red-zones": 3}, "2 at most"),
        ("Flanking", {"taken": 1, "contested": 1}, "cannot both be true"),
        ("Flanking", {"zones": "many"}, "whole number on each line"),
    ],
)
def test_impossible_counts_are_refused(scenario, counts, objection):
    with pytest.raises(EditError, match=objection):
        Table().fight("lost", scenario).count(counts)


@pytest.mark.parametrize(
    ("outcome", "pieces", "finds"), [("won", 5, True), ("won", 4, False), ("lost", 5, False)]
)
def test_five_map_pieces_find_the_winner_a_magic_item(outcome, pieces, finds):
    table = Table().fight(outcome, "The Map").count({"pieces": pieces}).choose("They are level")
    assert ("magic item" in table.question.title) == finds


def test_the_artefact_is_kept_even_by_the_loser():
    table = (
        Table().fight("lost", "Artefact Hunt").count({"artefact": 1}).reply("They are level", "41 Asp Bow")
    )
    assert table.arsenal == ["Asp Bow"]


def test_random_happenings_leave_dice_gold_and_a_challenge():
    table = Table().fight("won").count({"survivors": 1, "purses": 11, "challenges": 1})
    table.reply("Boss", "It won", (1, 1, 1, 1, 2))
    assert (table.gold, table["Boss"].career.xp, table.question.dice) == (17, 18, 1)


@pytest.mark.parametrize(
    ("lowest", "highest", "shards"),
    [(1, 4, 1), (5, 11, 2), (12, 17, 3), (18, 24, 4), (25, 30, 5), (31, 35, 6), (36, 36, 7)],
)
def test_shards_by_sum(lowest, highest, shards):
    assert list(map(Table().rules.shards_for, (lowest, highest))) == [shards, shards]


def test_prices_of_wyrdstone():
    prices = Table().rules.figures.shard_prices
    assert {shards: row[::-1] for shards, row in enumerate(prices, 1)} == PRICES


@pytest.mark.parametrize(("ahead", "gold"), [("None", 55), ("2", 65), ("4 or more", 75)])
def test_outside_a_league_the_player_says_who_is_ahead(ahead, gold):
    assert Table().dig(3, 4, 5).choose(ahead).gold == gold


@pytest.mark.parametrize(("points", "gold"), [([3, 4], 60), ([9] * 6, 75), ([], 55)])
def test_a_league_prices_wyrdstone_by_those_three_points_ahead(points, gold):
    table = Table().dig(3, 4, 5, rivals=[{"points": each} for each in points])
    assert (table.question, table.gold) == (None, gold)


def test_shards_beyond_seven_are_lost():
    table = Table().dig(*[1] * 6, rivals=[]).reply("Boss", 4, (3, 3), (1, 3))
    assert table.gold == 95
    assert "loses 1 shard" in table.journal


def test_six_of_more_dice_are_kept():
    table = Table().dig(6, 6, 6, 5, 4, 3, 1, 1)
    assert table.options == [
        "Returning a Favor, and 5 shards",
        "Ruined Hovels, and 5 shards",
        "Well, and 5 shards",
    ]


def test_only_one_of_several_locations_is_resolved():
    table = Table().dig(4, 4, 5, 5, 5).choose("Straggler, and 4 shards").choose("None")
    assert (table.question, table.gold) == (None, 65)


def test_streetwise_shifts_one_die_however_many_have_it():
    wise = {"xp": 20, "skills": ["Streetwise"]}
    table = Table(boss(**wise), diver(skills=["Streetwise"])).dig(2, 3, 6)
    assert sorted(table.options) == [
        "Corpse, and 3 shards",
        "No location, and 3 shards",
        "Shop, and 2 shards",
    ]


def test_streetwise_does_nothing_from_out_of_action():
    table = Table(boss(xp=20, skills=["Streetwise"])).dig(2, 3, 6, out=["Boss"])
    assert table.question.title == "Injury: Boss"
