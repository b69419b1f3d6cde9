"""Upgrading and recruiting between missions, p. 61, and the gap of p. 59."""

import pytest

from campaigns.systems.grimdark_future.underdogs import matchup
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields
from tests.armoury.army_forge import books
from tests.campaigns.grimdark_future.army import BOSS, DOWSER, GANG, RIGS, Army
from tests.campaigns.table import veterans
from tests.helpers import model, sheet_of
from warbands.edits import EditError

SALE, VETERAN = "Roll to sell a 5-point upgrade", "Give a recruit 5 XP for 50 points"


@pytest.mark.parametrize(
    ("name", "upgrade", "points"),
    [
        (BOSS, "Slag Thrower Refit", 5),
        ("Plate Strippers", "Soot Cloak Fitting", 5),
        (GANG, "Scrap Blaster Refit", 10),
        (RIGS, "Airlock Training", 10),
        ("Hulk Crawler", "Keel Splitter Refit", 30),
        (BOSS, "Scrap Blaster Refit", 0),
    ],
)
def test_an_upgrade_sells_for_half_rounded_down_to_5(name, upgrade, points):
    for army in (
        Army(model(name, upgrade)).sell(upgrade, name),
        Army(model(name, upgrade)).drop(name, upgrade),
    ):
        assert (army.points, army.kit(name), army.arsenal) == (points, [], [])


def test_replacing_an_upgrade_sells_the_old_one():
    army = Army(model(BOSS, "Tow Sled Fitting")).buy(BOSS, "Airlock Training", "Tow Sled Fitting")
    assert (army.points, army.kit(BOSS), army.problems) == (30 - 10, ["Airlock Training"], [])


def test_upgrades_are_neither_moved_nor_stored():
    army = Army(model(GANG, "Hull Saw Refit", name="A"), model(GANG, name="B"), points=50)
    with pytest.raises(EditError, match="cannot be reallocated"):
        army.move("A", "B", "Hull Saw Refit")
    with pytest.raises(EditError, match="has no Arsenal"):
        army.stock("Hull Saw Refit")


@pytest.mark.parametrize("face", range(1, 7))
def test_a_5_point_upgrade_sells_on_a_4(face):
    army = Army(model(DOWSER, "Mag Boots Fitting")).begin(SALE).rolls(face).finish()
    assert (army.points, len(army.kit(DOWSER)), army.duties) == ((5, 0, []) if face >= 4 else (0, 1, []))


def test_each_5_point_upgrade_is_tried_once_after_each_mission():
    army = Army(model(DOWSER, "Mag Boots Fitting", "Soot Cloak Fitting"))
    army = Army.of(roster_fields(army.begin(SALE).choose("Soot Cloak Fitting").rolls(1).finish().sheet))
    assert army.begin(SALE).question.title == "Selling Mag Boots Fitting of Static Dowser"
    assert army.rolls(1).finish().duties == []
    assert len(army.fight().finish().begin(SALE).options) == 2


def with_a_bargain():
    """An army book with an upgrade below 0, and a rule that is named like a trait."""
    book = books.book(
        books.upgrade(books.option("Light", books.gear("Light", books.rule("Agile")), cost=-15))
    )
    registry, army = books.registry_with(book), Army.__new__(Army)
    fields = roster_fields(books.army(book, model("Rangers")))
    army.sheet = sheet_of(fields | {"campaign": {"game": 2}}, registry)
    (offer,) = (each for each in army.sheet.catalogue.offers.values() if each.line.entry == "Rangers")
    return army, offer.item.name, registry


def test_a_price_below_0_is_gained_and_then_paid_back_in_full():
    army, upgrade, registry = with_a_bargain()
    assert army.buy("Rangers", upgrade).points == 15
    army.sheet = sheet_of(roster_fields(army.sheet), registry)
    assert army.drop("Rangers", upgrade).points == 0
    army.buy("Rangers", upgrade).fight().answer(4).rolls(1).finish()
    assert (army.points, army.skills("Rangers"), army.problems) == (165, ["Agile"], [])
    assert army.sell(upgrade, "Rangers").points == 150


def test_disbanding_does_not_keep_the_points_of_a_new_bargain():
    army, upgrade, _ = with_a_bargain()
    assert army.buy("Rangers", upgrade).remove("Rangers").points == 0


def test_a_game_without_prices_below_0_refuses_them_in_a_file():
    with pytest.raises(UnreadableError, match="Shotgun has a price below 0"):
        sheet_of(veterans(model("Lieutenant", {"name": "Shotgun", "paid": {"ducats": -5}})))


def test_disbanding_brings_nothing():
    army = Army(model(GANG, "Hull Saw Refit", xp=5)).remove(GANG)
    assert (army.points, army.arsenal, army.campaign.fallen[0].cause) == (0, [], "Disbanded")


def test_one_hero_is_recruited_after_each_mission():
    army = Army(model(GANG), points=500).hire(BOSS).hire(GANG).hire(RIGS)
    assert (army.points, army.problems) == (140, [])
    assert army.hire(DOWSER).codes == ["new-heroes"]
    assert army.remove(DOWSER).fight().finish().hire(DOWSER).problems == []


@pytest.mark.parametrize("via_file", [False, True])
def test_one_regular_recruit_starts_with_5_xp_for_50(via_file):
    army = Army(points=500).hire(BOSS)
    assert army.duties == []
    army.hire(GANG).hire(RIGS)
    army = Army.of(roster_fields(army.sheet)) if via_file else army
    army.begin(VETERAN).choose(GANG).rolls(2).finish()
    assert (army.points, army.xp(GANG), army.skills(GANG), army.cost(GANG)) == (90, 5, ["Headstrong"], 125)
    assert (army.duties, army.problems) == ([], [])
    assert (army.remove(GANG).points, army.duties) == (240, [VETERAN])


def test_no_veteran_is_offered_to_a_starting_army_or_a_poor_one():
    assert Army(game=1, points=200).hire(GANG).duties == Army(points=149).hire(GANG).duties == []


@pytest.mark.parametrize(
    ("own", "others", "expected"),
    [
        (1000, [1049], (1250, 0, 0, 0)),
        (1000, [1100], (1250, 0, 2, 0)),
        (1000, [1600], (1250, 0, 5, 0)),
        (1400, [1000], (1250, 150, 0, 5)),
        (1100, [1000, 1500], (1250, 0, 3, 5)),
    ],
)
def test_the_gap_and_underdog_points(own, others, expected):
    found = matchup(Army().rules.figures, own, others)
    assert (found.ceiling, found.own_excess, found.own_points, found.their_points) == expected
