"""Changes by hand follow no rule of the game, and each leaves its reason in the ledger."""

import pytest

from campaigns import adjustments
from campaigns.systems.trench_crusade import records
from tests.campaigns.table import Table
from tests.helpers import model
from warbands.careers import victory_points
from warbands.document import MAX_MARKS, Mark
from warbands.edits import EditError

LIEUTENANT = model("Lieutenant", "Shotgun")
FIGURES = {
    "game": 3,
    "patron": "temporal-lord",
    "extra_threshold": 0,
    "extra_strength": 0,
    "failed_promotions": 0,
}


def adjust(table, edit, *args):
    table.do(edit, *args, "house rule")
    line = table.campaign.ledger[-1]
    assert (line.kind, line.text.endswith("house rule")) == ("adjustment", True)
    return table


def record(table, dropped=(), added=(), **figures):
    marks = [Mark(key=key) for key in added]
    return adjust(table, records.set_record, table["Lieutenant"].id, figures, dropped, marks)


def test_money_and_points_are_added_or_taken_away():
    table = adjust(Table(LIEUTENANT, ducats=50), adjustments.post_amounts, {"ducats": -20, "glory": 3}, 5)
    assert (table.ducats, table.glory, victory_points(table.campaign)) == (30, 3, 5)


@pytest.mark.parametrize(
    "nothing",
    [
        lambda table: adjust(table, adjustments.post_amounts, {"ducats": 0}, 0),
        lambda table: adjust(table, adjustments.set_figures, FIGURES),
        lambda table: adjust(table, adjustments.lose_item, 99),
        lambda table: adjust(table, adjustments.strike_off, 99),
        record,
    ],
    ids=["amounts", "figures", "item", "model", "record"],
)
def test_an_adjustment_of_nothing_is_refused(nothing):
    with pytest.raises(EditError):
        nothing(Table(LIEUTENANT))


def test_the_game_and_house_rules_set_the_threshold_and_field_strength():
    figures = FIGURES | {"game": 5, "extra_threshold": 50, "extra_strength": -2}
    sheet = adjust(Table(LIEUTENANT), adjustments.set_figures, figures).sheet
    assert (sheet.budget["ducats"], sheet.force_limit) == (1150, 12)


def test_an_added_item_is_free_and_needs_no_discovery():
    table = Table(LIEUTENANT)
    adjust(table, adjustments.add_item, table.offer("Knighthood"))
    assert (table.arsenal, table.glory, table.problems) == (["Knighthood"], 0, [])


@pytest.mark.parametrize("item", ["Shotgun", "Pistol"])
def test_a_lost_item_pays_nothing(item):
    table = Table(LIEUTENANT, arsenal=["Pistol"])
    adjust(table, adjustments.lose_item, table.copy(item))
    assert ({*table.kit("Lieutenant"), *table.arsenal}, table.ducats) == ({"Shotgun", "Pistol"} - {item}, 0)


def test_an_added_model_is_free_and_refunds_nothing():
    table = Table(LIEUTENANT)
    adjust(table, adjustments.add_model, table.entry("Trench Cleric"))
    assert (table.sheet.cost["ducats"], table.ducats) == (140, 0)
    assert table.remove("Trench Cleric").ducats == 0


def test_a_recorded_discovery_gives_nothing_at_once():
    assert adjust(Table(LIEUTENANT), adjustments.record_discovery, "trench-merchant", "report").glory == 0


def test_a_recorded_discovery_lasts_until_it_is_struck_out():
    table = Table(LIEUTENANT, glory=4).buy("Lieutenant", "Knighthood")
    assert adjust(table, adjustments.record_discovery, "trench-merchant", "trade").codes == []
    assert adjust(table, adjustments.strike_discovery, "trench-merchant", "trade").codes == ["locked"]


def test_experience_entered_by_hand_brings_its_advancement_rolls():
    assert record(Table(LIEUTENANT), xp=4).duties == ["Make 2 Advancement Rolls"]


def test_a_skill_entered_by_hand_stands_for_a_roll_and_frees_it_when_removed():
    table = record(Table(LIEUTENANT), xp=2, added=["parry"])
    assert (table.skills("Lieutenant"), table.duties) == (["Parry"], [])
    assert record(table, dropped=["parry"]).duties == ["Make 1 Advancement Roll"]


def test_a_skill_given_before_it_is_earned_uses_up_no_roll():
    assert record(record(Table(LIEUTENANT), added=["parry"]), xp=2).duties == ["Make 1 Advancement Roll"]


def test_an_injury_entered_by_hand_changes_the_profile_until_it_is_removed():
    table = record(Table(LIEUTENANT), scars=1, added=["leg-wound"])
    assert table["Lieutenant"].loadout.profile["movement"] == '4"/Infantry'
    assert record(table, dropped=["leg-wound"])["Lieutenant"].loadout.profile["movement"] == '6"/Infantry'


def test_a_record_holds_only_so_many_skills():
    with pytest.raises(EditError, match=f"{MAX_MARKS} skills at most"):
        record(Table(LIEUTENANT), added=["seek"] * (MAX_MARKS + 1))


def test_a_model_that_is_struck_off_takes_its_kit_along():
    table = Table(LIEUTENANT)
    adjust(table, adjustments.strike_off, table["Lieutenant"].id)
    assert (table.names, table.arsenal, table.ducats, len(table.campaign.fallen)) == ([], [], 0, 1)
