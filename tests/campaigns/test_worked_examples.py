"""The examples that the campaign chapter of the Digital Rulebook 1.0.2 prints. Each name ends in its page."""

import pytest

from tests.campaigns.table import SULTANATE, Table
from tests.helpers import model

LIEUTENANT = model("Lieutenant")
MERCHANT = {"discoveries": ["Trench Merchant: Trade"]}


@pytest.mark.parametrize(
    ("faction", "patron", "leader", "skill", "entry"),
    [
        ("New Antioch", "Learned Saint", "Lieutenant", "Logistical Skills", "Combat Engineer"),
        (SULTANATE, "Sublime Gate", "Yüzbaşı", "Sultan’s Favour", "Sultanate Sapper"),
    ],
)
def test_a_limit_of_0_2_is_raised_to_0_3_p89_p91(faction, patron, leader, skill, entry):
    models = model(leader, xp=2, skills=[skill]), model(entry, count=2)
    table = Table(*models, faction=faction, ducats=200, campaign={"patron": patron})
    assert table.hire(entry).problems == []
    assert table.hire(entry).codes == ["too-many"]


def test_5_glory_less_3_leaves_2_p99():
    assert Table(LIEUTENANT, glory=5).hire("Observer").glory == 2


def test_a_3_and_then_a_4_is_34_p101():
    table = Table(LIEUTENANT).play(out=["Lieutenant"]).answer(3, 4)
    assert "rolls 34" in table.journal
    assert table.injuries("Lieutenant") == ["Muscle Damage"]


def test_a_warband_of_635_has_365_to_spend_against_a_threshold_of_1000_p112():
    table = Table(model("Lieutenant", "Standard Armour", "Binoculars"), model("Yeoman", count=18), game=3)
    assert table.sheet.worth["ducats"] == 635
    assert table.play().reinforce().ducats == 365


def test_5_3_1_1_is_re_rolled_to_17_by_the_winner_of_a_third_game_p113():
    table = Table(LIEUTENANT, game=3).play("won").skip_to("exploration").choose("The Common table")
    table.answer(5, 3, 1, 1).choose("Re-roll a 1").answer(4).choose("Re-roll a 1").answer(5)
    assert "The Exploration Roll is 17" in table.journal
    assert table.question is None


def test_equipment_with_a_limit_of_1_is_not_found_a_second_time_p114():
    def on_offer(*kit):
        return Table(model("Lieutenant", *kit)).play().find(8, "Common").choose("Rummage").options

    assert "Musical Instrument" in on_offer()
    assert "Musical Instrument" not in on_offer("Musical Instrument")


def test_an_exploration_roll_of_12_loots_120_ducats_p114():
    assert Table(LIEUTENANT, game=1).play().explore(4, 4, 4).finish().ducats == 120


def test_the_quartermaster_hires_buys_sells_and_hires_again_in_any_order_p123():
    table = Table(model("Lieutenant", "Shotgun"), ducats=100).play().find(7, "Common").finish()
    table.hire("Yeoman").buy("Yeoman", "Pistol").sell("Shotgun", "Lieutenant").hire("Shock Trooper")
    assert (table.ducats, table.problems) == (170 - 30 - 6 + 5 - 45, [])


def test_a_second_0_1_model_cannot_be_hired_p123():
    assert Table(LIEUTENANT, model("Combat Medic"), ducats=65).hire("Combat Medic").codes == ["too-many"]


def test_a_0_1_model_that_has_died_can_be_replaced_p123():
    table = Table(LIEUTENANT, model("Combat Medic"), ducats=65).play(out=["Combat Medic"]).answer(1).finish()
    assert table.hire("Combat Medic").problems == []


@pytest.mark.parametrize(("carried", "stored"), [(2, 0), (1, 1), (0, 2)])
def test_a_limit_of_2_counts_the_arsenal_p123(carried, stored):
    bearers = [model("Yeoman", "Submachine Gun")] * carried
    table = Table(LIEUTENANT, *bearers, arsenal=["Submachine Gun"] * stored, ducats=30)
    assert table.problems == []
    assert table.stock("Submachine Gun").codes == ["limit"]


def test_one_of_a_limit_of_2_that_is_lost_can_be_replaced_p123():
    table = Table(LIEUTENANT, model("Yeoman", "Submachine Gun"), arsenal=["Submachine Gun"], ducats=30)
    assert table.play(out=["Yeoman"]).answer(1).finish().stock("Submachine Gun").problems == []


@pytest.mark.parametrize(("taker", "is_legal"), [("Lieutenant", True), ("Yeoman", False)])
def test_elite_only_kit_can_be_stored_and_goes_only_to_an_elite_p123_p124(taker, is_legal):
    table = Table(LIEUTENANT, model("Yeoman", "Pistol"), ducats=10).stock("Binoculars")
    assert table.problems == []
    assert table.issue(taker, "Binoculars").sheet.legal is is_legal


def test_a_second_two_handed_weapon_cannot_be_reallocated_to_a_model_p124():
    table = Table(model("Lieutenant", "Shotgun"), model("Sniper Priest", "Sniper Rifle"))
    assert table.problems == []
    assert table.move("Sniper Priest", "Lieutenant", "Sniper Rifle").codes == ["hands"]


@pytest.mark.parametrize(
    ("item", "codes"), [("Battlefield Title", []), ("Book of Battle Prayers", ["locked"])]
)
def test_the_trench_merchant_sells_glory_items_of_5_glory_or_less_p125(item, codes):
    assert Table(LIEUTENANT, glory=7, campaign=MERCHANT).buy("Lieutenant", item).codes == codes
