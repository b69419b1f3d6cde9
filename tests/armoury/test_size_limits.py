"""The numbers of a pack that the odds and the steps count through."""

import pytest

from armoury.odds import MOST_EXTRA, MOST_KEPT, totals
from armoury.schema.combat import Clause
from armoury.schema.effects import ChangePrice, HandPool
from armoury.schema.lists import Item
from armoury.schema.perks import Perk
from armoury.schema.rewards import Reward
from armoury.schema.size_limits import MAXIMUMS, ClampedTable, too_large
from campaigns.systems.trench_crusade.schema import Figures
from warbands.rules.costs import repriced


@pytest.mark.parametrize(
    ("holder", "key", "value", "cause"),
    [
        ("combat", "dice", 1_000_000, "is over the limit of 20"),
        ("combat", "injury_dice", -21, "is under the limit of -20"),
        ("combat", "injury_dice", -20, ""),
        ("multiplayer_scenarios", "sides", [2, 100], "is over the limit of 99"),
        ("upgrades", "hands", 21, "is over the limit of 20"),
        ("effects", "price_times", 100.5, "is over the limit of 100"),
        ("cost", "ducats", 1000, ""),
    ],
)
def test_a_number_beyond_its_bound_is_told_the_bound(holder, key, value, cause):
    assert too_large(holder, key, value) == cause


def test_every_bound_is_on_a_field_of_the_schema():
    tables = [*ClampedTable.__subclasses__(), Figures]
    fields = {table.stands_under: table.model_fields.keys() for table in tables}
    assert {holder: bounds.keys() - fields[holder] for holder, bounds in MAXIMUMS.items()} == {
        holder: set() for holder in fields
    }


def test_a_stored_number_beyond_its_bound_counts_as_the_bound():
    clause = Clause.model_validate({"dice": 1_000_000, "injury_dice": -1_000_000, "modifier": 30})
    assert (clause.dice, clause.injury_dice, clause.modifier) == (20, -20, 30)
    assert Perk.model_validate({"promotion_dice": 1_000_000}).promotion_dice == 20
    assert Reward.model_validate({"pick": {"count": 1_000_000}}).pick.count == 99


def test_dice_that_add_up_beyond_all_bounds_are_not_counted():
    assert totals(1_000_000, -1_000_000) == totals(MOST_KEPT, -MOST_EXTRA)


def test_a_stored_pack_cannot_draw_a_million_hands():
    assert HandPool.model_validate({"name": "Arms", "size": 1_000_000, "weapons": "Weapon"}).size == 20
    assert Item.model_validate({"name": "Ram", "category": "melee", "hands": 1_000_000}).hands == 20


def test_prices_that_multiply_each_other_stay_printable():
    cost, effect = {"ducats": 5}, ChangePrice(price_times=1_000_000)
    assert repriced(cost, effect) == {"ducats": 5_000_000}
    for _ in range(100):
        cost = repriced(cost, effect)
    assert cost == {"ducats": 10**15}
