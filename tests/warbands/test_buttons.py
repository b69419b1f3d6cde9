"""A button says what it will do, and does nothing else."""

import pytest

from tests.campaigns.table import Table, veterans
from tests.helpers import model, roster
from warbands import edits


def details(tab, name):
    return " ".join(tab.open(f"model={first(tab, name).id}&tab=Details").text.split())


def first(tab, name):
    return next(each for each in tab.sheet.models if each.name == name)


@pytest.fixture
def helmet(own):
    return own(roster(model("Lieutenant", "Combat Helmet"), model("Yeoman", count=3)))


def test_moving_one_helmet_to_a_stack_moves_one_and_says_so(helmet):
    cost, target = helmet.sheet.cost, first(helmet, "Yeoman").id
    assert "3 × Yeoman (move 1, or copy 3)" in details(helmet, "Lieutenant")
    page = helmet.do("move-kit 1", copy=2, target=target).text
    assert "Moved Combat Helmet from Lieutenant to 1 of 3 × Yeoman; Yeoman split off" in page
    assert [[copy.id for copy in each.model.kit] for each in helmet.sheet.models] == [[], [], [], [2]]
    assert helmet.sheet.cost == cost


def test_copying_to_a_stack_says_how_many_it_buys_and_for_what(helmet):
    assert "buys the same for every model of a stack: 5 ducats each" in details(helmet, "Lieutenant")
    page = helmet.do("copy-kit 1", copy=2, target=first(helmet, "Yeoman").id).text
    assert "Copied 3 × Combat Helmet from Lieutenant to 3 × Yeoman, for 15 ducats" in page


def test_copying_in_a_campaign_says_what_was_paid_and_what_was_stored():
    table = Table(model("Lieutenant", "Shotgun"), model("Yeoman", count=3), arsenal=["Shotgun"])
    summary = table.do(
        edits.hand_over, 1, [table.carried("Lieutenant", "Shotgun")], table["Yeoman"].id, keep=True
    )
    assert summary.endswith("Shotgun came from the Arsenal; paid 20 ducats")


def test_moving_a_veterans_shotgun_leaves_a_refundable_one_in_the_arsenal():
    table = Table(model("Lieutenant", "Shotgun"), model("Yeoman"), ducats=10).stock("Shotgun")
    before = table.sheet.document
    table.move("Lieutenant", "Yeoman", "Shotgun")
    assert table["Yeoman"].model.kit == before.models[0].kit
    assert (table.sheet.document.arsenal, table.campaign) == (before.arsenal, before.campaign)


def test_selling_from_a_stack_says_how_many_and_the_total(own):
    tab = own(veterans(model("Yeoman", "Pistol", count=3)))
    yeoman = first(tab, "Yeoman")
    page = details(tab, "Yeoman")
    assert ">Sell all 3 for 9<" in page
    assert "Remove Pistol from all 3: 18 ducats" in page
    assert (
        "Sold 3 × Pistol of 3 × Yeoman for 9 ducats"
        in tab.do(f"sell {yeoman.id} {yeoman.model.kit[0].id}").text
    )


def test_buying_for_a_stack_and_its_refund_say_how_many_and_the_total(own):
    tab = own(veterans(model("Yeoman", count=3), ducats=50))
    yeoman = first(tab, "Yeoman")
    assert "Buy Shotgun for all 3: 30 ducats" in tab.open(f"model={yeoman.id}&q=shotgun").text
    tab.do(f"buy {yeoman.id} shotgun")
    assert ">Refund all 3 for 30<" in details(tab, "Yeoman")


def test_remove_takes_the_copy_of_its_own_row(own):
    tab = own(roster(model("Lieutenant", "Pistol", "Pistol")))
    assert 'value="drop 1 #2"' in details(tab, "Lieutenant")
    tab.do("drop 1 #2")
    assert [copy.id for copy in first(tab, "Lieutenant").model.kit] == [3]


def test_the_price_of_a_sale_counts_the_training_that_goes_along(own):
    tab = own(veterans(model("Trench Cleric", "Trench Dog", "Guard Dog", "Loyal Hound")))
    assert "Sell for 3 glory: Trench Dog" in details(tab, "Trench Cleric")


def test_kit_that_cannot_be_stored_says_what_removing_it_costs(own):
    tab = own(veterans(model("Lieutenant", "Sniper Rifle", "Sniper Scope"), model("Yeoman", "Trench Mole")))
    assert "Sniper Scope is sold if it is taken off" in details(tab, "Lieutenant")
    assert "Trench Mole is lost if it is taken off" in details(tab, "Yeoman")


def test_a_stored_copy_that_could_not_be_put_back_says_so(own):
    tab = own(veterans(model("Scripture Guardian"), arsenal=["Trench Knife"]))
    for query in ("tab=Arsenal", "q=knife"):
        assert "Trench Knife is lost if it is taken off" in tab.open(f"model=1&{query}").text


@pytest.mark.parametrize(
    ("fields", "label"),
    [
        (roster(model("Yeoman", "Machine Gun", "Shotgun", count=3)), "Remove 3 × Shotgun"),
        (roster(model("Lieutenant", count=2)), "Remove one Lieutenant"),
        (veterans(model("Lieutenant"), model("Lieutenant", name="Ada")), "Dismiss Ada"),
    ],
    ids=["kit of a stack", "one of a stack", "a veteran"],
)
def test_a_remedy_says_what_it_removes(own, fields, label):
    assert f">{label}<" in own(fields).open().text
