"""The numbers of a pack that the odds and the steps count through."""

import pytest

from armoury.odds import MOST_EXTRA, MOST_KEPT, totals
from armoury.packs.read import read_files
from armoury.packs.source import PackError
from armoury.schema.bounds import BOUNDS, BoundedTable, beyond_bound
from armoury.schema.combat import Clause
from armoury.schema.perks import Perk
from armoury.schema.rewards import Reward


@pytest.mark.parametrize(
    ("key", "number", "cause"),
    [
        (".lists[1].rules[1].combat[1].dice", 1_000_000, "is over the limit of 20"),
        (".items[2].combat[1].injury_dice", -21, "is under the limit of -20"),
        (".items[2].combat[1].injury_dice", -20, ""),
        (".ruleset.campaign.multiplayer_scenarios[1].sides[2]", 100, "is over the limit of 99"),
        (".lists[1].entries[1].cost.ducats", 1000, ""),
        ("", 1000, ""),
    ],
)
def test_a_number_beyond_its_bound_is_told_the_bound(key, number, cause):
    assert beyond_bound(key, number) == cause


def test_a_pack_with_a_million_dice_is_refused_by_key_and_bound():
    text = '[[rules]]\nname = "Storm"\ncombat = [{ dice = 1000000 }]'
    with pytest.raises(PackError, match=r"rules\[1].combat\[1].dice.*over the limit of 20"):
        read_files({"pack.toml": text}, is_added=True)


def test_every_bound_is_on_a_field_of_the_schema():
    fields = {table.stands_under: table.model_fields.keys() for table in BoundedTable.__subclasses__()}
    assert {holder: bounds.keys() - fields[holder] for holder, bounds in BOUNDS.items()} == {
        holder: set() for holder in fields
    }


def test_a_stored_number_beyond_its_bound_counts_as_the_bound():
    clause = Clause.model_validate({"dice": 1_000_000, "injury_dice": -1_000_000, "modifier": 30})
    assert (clause.dice, clause.injury_dice, clause.modifier) == (20, -20, 30)
    assert Perk.model_validate({"promotion_dice": 1_000_000}).promotion_dice == 20
    assert Reward.model_validate({"pick": {"count": 1_000_000}}).pick.count == 99


def test_dice_that_add_up_beyond_all_bounds_are_not_counted():
    assert totals(1_000_000, -1_000_000) == totals(MOST_KEPT, -MOST_EXTRA)
