"""What the builder's edits cost a campaign warband (Rulebook, pp. 123-143)."""

import pytest

from campaigns.adjustments import lose_item
from tests.campaigns.table import COURT, GRAIL, HERETICS, PILGRIMS, SULTANATE, Table
from tests.helpers import model
from warbands import edits
from warbands.edits import EditError
from warbands.quartermaster.edits import bench, revivable, revive

LIEUTENANT, CLERIC = model("Lieutenant"), model("Trench Cleric")
MERCHANT = {"discoveries": ["Trench Merchant: Trade"]}


def after_a_game(table):
    """It loots 70 ducats, and finds nothing."""
    return table.play().find(7, "Common").finish()


def kits(table):
    return [[piece.name for piece in each.bought] for each in table.sheet.models]


def test_hiring_and_buying_are_paid_from_the_strongbox_and_glory():
    table = Table(LIEUTENANT, ducats=100, glory=3).hire("Yeoman").buy("Yeoman", "Troop Flag")
    assert (table.buy("Yeoman", "Bolt-Action Rifle").ducats, table.glory) == (65, 2)


def test_spending_more_than_the_warband_has_is_illegal():
    assert Table(LIEUTENANT, ducats=9).buy("Lieutenant", "Shotgun").codes == ["over-budget"]


def test_what_is_taken_back_before_a_game_is_refunded_and_leaves_no_trace():
    table = Table(LIEUTENANT, ducats=100)
    before = table.campaign
    table.hire("Yeoman").buy("Yeoman", "Shotgun").buy("Lieutenant", "Pistol").stock("Gas Mask")
    table.remove("Yeoman").drop("Lieutenant", "Pistol").sell("Gas Mask")
    assert (table.campaign, table.arsenal) == (before, [])


def test_a_game_ends_the_refund():
    table = after_a_game(Table(LIEUTENANT, ducats=10).buy("Lieutenant", "Shotgun"))
    assert (table.drop("Lieutenant", "Shotgun").arsenal, table.ducats) == (["Shotgun"], 70)


def test_the_arsenal_is_drawn_on_before_anything_is_bought():
    table = Table(LIEUTENANT, model("Yeoman", count=3), arsenal=["Shotgun"] * 2, ducats=10)
    assert (table.buy("Yeoman", "Shotgun").arsenal, table.ducats) == ([], 0)
    assert (table.drop("Yeoman", "Shotgun").arsenal, table.ducats) == (["Shotgun"] * 2, 10)


def test_a_recruit_that_is_taken_back_returns_what_it_drew():
    table = Table(LIEUTENANT, arsenal=["Shotgun"], ducats=30).hire("Yeoman").buy("Yeoman", "Shotgun")
    assert (table.remove("Yeoman").arsenal, table.ducats) == (["Shotgun"], 30)


def test_one_copy_from_the_arsenal_goes_to_one_model_of_a_stack():
    table = Table(model("Yeoman", count=3), arsenal=["Shotgun"]).issue("Yeoman", "Shotgun")
    assert (kits(table), table.ducats) == ([[], [], ["Shotgun"]], 0)


def test_stored_kit_and_benched_models_are_outside_the_threshold():
    table = Table(LIEUTENANT, CLERIC, arsenal=["Machine Gun"])
    table.do(bench, table["Trench Cleric"].id, benched=True)
    assert table.sheet.cost["ducats"] == 70


@pytest.mark.parametrize(("givers", "takers"), [(1, 1), (2, 2), (3, 1), (1, 3), (3, 2)])
def test_moving_kit_between_stacks_neither_buys_nor_stores_any(givers, takers):
    table = Table(model("Yeoman", "Shotgun", count=givers), model("Shock Trooper", count=takers))
    table.move("Yeoman", "Shock Trooper", "Shotgun")
    moved = min(givers, takers)
    assert kits(table) == [["Shotgun"]] * (givers - moved) + [[]] * takers + [["Shotgun"]] * moved
    assert (table.arsenal, table.ducats) == ([], 0)


@pytest.mark.parametrize("edit", [edits.duplicate, edits.grow])
def test_a_twin_is_paid_for_and_has_no_past(edit):
    table = Table(model("Yeoman", "Shotgun", promoted=True, xp=1), ducats=40)
    table.do(edit, table["Yeoman"].id)
    assert ([each.career.xp for each in table.sheet.models], table.ducats) == ([1, 0], 0)


@pytest.mark.parametrize(
    ("item", "purse"),
    [
        ("Shotgun", (5, 0)),
        ("Polearm", (4, 0)),
        ("Trench Knife", (1, 0)),
        ("Troop Flag", (0, 1)),
        ("Battlefield Title", (0, 3)),
    ],
)
def test_kit_sells_for_half_its_cost_rounded_up(item, purse):
    for table in (
        Table(model("Lieutenant", item)).sell(item, "Lieutenant"),
        Table(arsenal=[item]).sell(item),
    ):
        assert (table.ducats, table.glory) == purse


def test_each_copy_of_a_stack_is_rounded_up_by_itself():
    assert Table(model("Yeoman", "Polearm", count=3)).sell("Polearm", "Yeoman").ducats == 12


BOUND = [
    ("Mechanized Heavy Infantry", "Machine Armour", {}),
    ("Yeoman", "Trench Mole", {}),
    ("Scripture Guardian", "Great Sword/Axe", {}),
    ("Yüzbaşı", "Damascus Armour", {"faction": SULTANATE}),
    ("Plague Knight", "Beelzebub's Embrace", {"faction": GRAIL}),
]


@pytest.mark.parametrize(("entry", "item", "fields"), BOUND)
def test_kit_that_cannot_be_removed_is_not_sold_moved_or_stored(entry, item, fields):
    table = Table(model(entry, item, name="Ada"), model(entry, name="Ben"), **fields)
    with pytest.raises(EditError, match="cannot be sold"):
        table.sell(item, "Ada")
    with pytest.raises(EditError, match="cannot be reallocated"):
        table.move("Ada", "Ben", item)
    assert (table.drop("Ada", item).arsenal, table.ducats, table.glory) == ([], 0, 0)


def test_a_sniper_scope_can_be_sold_and_not_reallocated():
    table = Table(model("Lieutenant", "Sniper Rifle", "Sniper Scope"), CLERIC)
    with pytest.raises(EditError, match="cannot be reallocated"):
        table.move("Lieutenant", "Trench Cleric", "Sniper Scope")
    assert (table.drop("Lieutenant", "Sniper Scope").arsenal, table.glory) == ([], 1)


@pytest.mark.parametrize(("scars", "cause"), [(2, "Retired"), (1, "Dismissed")])
def test_a_model_with_two_scars_retires_and_leaves_its_kit(scars, cause):
    table = Table(model("Trench Cleric", "Shotgun", scars=scars)).remove("Trench Cleric")
    assert (table.campaign.fallen[0].cause, table.arsenal, table.ducats) == (cause, ["Shotgun"], 0)
    assert any(line.kind == "adjustment" for line in table.campaign.ledger) is (cause == "Dismissed")


def test_a_wretched_is_chattel_worth_25_ducats_and_half_its_kit():
    table = Table(model("Wretched", "Trench Club", "Pistol"), faction=HERETICS).remove("Wretched")
    assert (table.ducats, table.arsenal) == (25 + 5, [])


def test_a_wretched_of_the_court_is_not_chattel():
    assert Table(model("Wretched", "Trench Club"), faction=COURT).remove("Wretched").ducats == 0


@pytest.mark.parametrize(
    ("skill", "item", "price"),
    [
        ("Armour & Equipment Procurement", "Standard Armour", 10),
        ("Armour & Equipment Procurement", "Musical Instrument", 10),
        ("Armour & Equipment Procurement", "Trench Shield", 10),
        ("Melee Weapon Procurement", "Great Hammer/Maul", 5),
        ("Melee Weapon Procurement", "Polearm", 7),
        ("Ranged Weapon Procurement", "Automatic Pistol", 15),
        ("Ranged Weapon Procurement", "Semi-Automatic Rifle", 15),
        ("Ranged Weapon Procurement", "Reinforced Armour", 40),
    ],
)
def test_procurement_takes_5_ducats_off_dear_kit(skill, item, price):
    table = Table(model("Lieutenant", skills=[skill]), CLERIC)
    assert table.buy("Trench Cleric", item).ducats == -price
    assert table.sell(item, "Trench Cleric").stock(item).ducats == -price


def test_a_discount_is_fixed_at_purchase():
    table = Table(model("Lieutenant", skills=["Ranged Weapon Procurement"]), CLERIC, ducats=45)
    table.buy("Trench Cleric", "Machine Gun").play(out=["Lieutenant"]).trauma(11).find(7, "Common").finish()
    assert table["Trench Cleric"].cost["ducats"] == 60 + 45
    assert table.sell("Machine Gun", "Trench Cleric").ducats == 70 + 23
    assert table.stock("Machine Gun").ducats == 70 + 23 - 50


def test_a_discount_does_not_reach_back():
    table = Table(model("Lieutenant", "Machine Gun", xp=1)).play().advance("Ranged + Wildcard", 2, 3)
    assert table.choose("Ranged Weapon Procurement").finish().sheet.cost["ducats"] == 120


def test_an_upgrade_is_only_for_a_new_recruit():
    def recruit():
        return Table(LIEUTENANT, ducats=50).hire("Yeoman").buy("Yeoman", "Shotgun")

    assert recruit().buy("Yeoman", "Trench Mole").codes == []
    assert after_a_game(recruit()).buy("Yeoman", "Trench Mole").codes == ["too-late"]


def test_a_trooper_becomes_a_legionnaire_at_any_time():
    models = model("Heretic Priest"), model("Heretic Trooper", name="Ada"), model("Heretic Trooper")
    assert Table(*models, faction=HERETICS, ducats=10).buy("Ada", "Legionnaire (Ranged)").problems == []


def dead_pilgrim(**fields):
    pilgrim = model("Trench Pilgrim", "Musket", "Zealot Strength", name="Ada", promoted=True, xp=3, scars=1)
    table = Table(model("War Prophet"), pilgrim, faction=PILGRIMS, **fields)
    return table.play(out=["Ada"]).trauma(11).find(7, "Common").finish()


def test_a_pilgrim_returns_as_a_martyr_penitent_for_45_ducats_with_its_kit_and_no_past():
    table = dead_pilgrim()
    table.do(revive, table.campaign.fallen[0].model.id)
    ada = table["Ada"]
    assert (ada.entry.name, ada.career.xp, ada.career.scars) == ("Martyr Penitent", 0, 0)
    assert (table.kit("Ada"), table.ducats, table.problems) == (["Musket", "Zealot Strength"], 25, [])
    assert revivable(table.sheet) == []


def test_a_resurrection_is_only_for_the_following_quartermaster_step():
    table = after_a_game(dead_pilgrim())
    with pytest.raises(EditError, match="cannot be brought back"):
        table.do(revive, table.campaign.fallen[0].model.id)


@pytest.mark.parametrize("variant", ["War Pilgrimage of Saint Methodius", "Cavalcade of the Tenth Plague"])
def test_some_pilgrims_are_never_resurrected(variant):
    assert revivable(dead_pilgrim(variant=variant).sheet) == []


def test_a_homunculus_is_re_created_for_40_ducats():
    models = model("Jabirean Alchemist"), model("Takwin Homunculus", "Wings", name="Ada")
    table = Table(*models, faction=SULTANATE, variant="House of Wisdom").play(out=["Ada"]).answer(1)
    table.find(7, "Common").finish().do(revive, table.campaign.fallen[0].model.id)
    assert (table.kit("Ada"), table.ducats, table.problems) == (["Wings"], 30, [])


@pytest.mark.parametrize(
    "lose",
    [lambda table: table.play(out=["Ada"]).trauma(11).finish(), lambda table: table.remove("Ada")],
    ids=["killed", "retired"],
)
def test_models_over_a_maximum_are_kept_when_the_skill_is_lost_and_no_more_are_hired(lose):
    ada = model("Trench Cleric", name="Ada", skills=["Logistical Skills"], scars=2)
    engineers = model("Combat Engineer", count=3)
    table = lose(Table(LIEUTENANT, ada, engineers, ducats=80, campaign={"patron": "Learned Saint"}))
    assert table.problems == []
    assert table.hire("Combat Engineer").codes == ["too-many"]


def test_a_battlefield_title_raises_a_limit_for_good():
    ada = model("Trench Cleric", "Battlefield Title", name="Ada")
    table = Table(LIEUTENANT, ada, arsenal=["Automatic Rifle"], ducats=40, campaign=MERCHANT)
    assert table.stock("Automatic Rifle").play(out=["Ada"]).trauma(11).finish().problems == []


@pytest.mark.parametrize(
    ("discovery", "item", "codes"),
    [
        (None, "Sniper Scope", ["locked"]),
        (None, "Field Shrine", []),
        ("Trench Merchant: Report", "Sniper Scope", ["locked"]),
        ("Trench Merchant: Trade", "Smokescreen", []),
        ("Black Market", "Ducal Winged Armour", []),
        ("Black Market", "Field Hospital", ["locked"]),
        ("Black Network Contact", "Great Banner of New Antioch", []),
        ("Saint’s Reliquary", "Saintly Relic", ["forbidden"]),
    ],
    ids=str,
)
def test_glory_items_are_sold_only_after_a_discovery(discovery, item, codes):
    table = Table(LIEUTENANT, glory=12, campaign={"discoveries": [discovery] if discovery else []})
    assert table.stock(item).codes == codes


DOG = ["Trench Dog", "Guard Dog", "Loyal Hound"]


def kennel(*others, **career):
    return Table(LIEUTENANT, model("Trench Cleric", *DOG, name="Ada", **career), *others, campaign=MERCHANT)


def new_kennel():
    table = Table(LIEUTENANT, model("Trench Cleric", name="Ada"), glory=3, campaign=MERCHANT)
    for item in DOG:
        table.buy("Ada", item)
    return table


def test_a_dog_costs_1_glory_and_its_fireteam_and_its_training_1_each():
    table = new_kennel()
    assert (table.glory, table.problems) == (0, [])


@pytest.mark.parametrize(("roll", "kit"), [(2, []), (3, DOG)], ids=str)
def test_a_dog_rolls_for_survival_as_a_troop(roll, kit):
    assert kennel().play(out=["Trench Dog"]).answer(roll).kit("Ada") == kit


def test_a_robbed_owner_loses_the_dog_and_its_training():
    table = kennel().play(out=["Ada"]).trauma(36)
    assert (table.kit("Ada"), table.arsenal) == ([], [])


@pytest.mark.parametrize(
    "store",
    [
        lambda table: table.drop("Ada", "Trench Dog"),
        lambda table: table.remove("Ada"),
        lambda table: table.play(out=["Ada"]).trauma(16).finish(),
    ],
    ids=["dropped", "retired", "unfit"],
)
def test_training_goes_to_the_arsenal_with_its_dog(store):
    table = store(kennel(scars=2))
    assert (table.arsenal, any(kits(table))) == (DOG, False)


def test_a_trained_dog_may_lie_in_the_arsenal():
    assert kennel().drop("Ada", "Trench Dog").problems == []


@pytest.mark.parametrize(
    ("fetch", "item"), [(Table.buy, "Trench Dog"), (Table.issue, "Trench Dog"), (Table.issue, "Guard Dog")]
)
def test_training_leaves_the_arsenal_with_its_dog(fetch, item):
    table = fetch(kennel().drop("Ada", "Trench Dog"), "Lieutenant", item)
    assert (table.kit("Lieutenant"), table.arsenal, table.glory, table.problems) == (DOG, [], 0, [])


@pytest.mark.parametrize("make", [kennel, new_kennel])
@pytest.mark.parametrize("items", [DOG[:1], DOG[:2], DOG], ids=len)
def test_training_is_given_away_with_its_dog(make, items):
    table = make().move("Ada", "Lieutenant", *items)
    assert (kits(table), table.arsenal, table.glory, table.problems) == ([DOG, []], [], 0, [])


def test_training_is_not_given_away_alone():
    with pytest.raises(EditError, match="stays with its Trench Dog"):
        kennel().move("Ada", "Lieutenant", "Guard Dog")


def test_training_that_is_dropped_alone_is_sold():
    table = kennel().drop("Ada", "Guard Dog")
    assert (table.kit("Ada"), table.arsenal, table.glory) == (["Trench Dog", "Loyal Hound"], [], 1)


def test_training_is_sold_with_its_dog():
    for table in (kennel().sell("Trench Dog", "Ada"), kennel().drop("Ada", "Trench Dog").sell("Trench Dog")):
        assert (table.kit("Ada"), table.arsenal, table.glory) == ([], [], 3)


def test_training_is_refunded_with_its_dog():
    table = new_kennel().drop("Ada", "Trench Dog")
    assert (table.kit("Ada"), table.arsenal, table.glory) == ([], [], 3)


def test_training_is_lost_by_hand_with_its_dog():
    table = kennel()
    table.do(lose_item, table.copy("Trench Dog"), "It ran off")
    assert table.kit("Ada") == []


def test_a_replacement_for_free_starting_kit_has_its_price():
    table = Table(model("Trench Cleric"), variant="Papal States Intervention Force", glory=3)
    assert table.problems == []
    table.buy("Trench Cleric", "Supreme Pontiff's Crucifix")
    assert table.sheet.purse == {"ducats": 0, "glory": 0}
