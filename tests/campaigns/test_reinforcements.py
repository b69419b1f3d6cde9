"""Calling for Reinforcements (Rulebook, p. 112)."""

import pytest

from tests.campaigns.table import PILGRIMS, Table
from tests.helpers import model
from warbands.quartermaster.edits import close_step, revivable

LIEUTENANT = model("Lieutenant", "Shotgun")


def reinforced(*others, **fields):
    """The Lieutenant costs 80, and the next Threshold Value is 1000."""
    return Table(LIEUTENANT, *others, game=3, **fields).play().reinforce()


def test_the_arsenal_and_the_strongbox_are_given_up_and_glory_is_kept():
    table = reinforced(ducats=500, glory=3, arsenal=["Machine Gun"])
    assert (table.arsenal, table.ducats, table.glory) == ([], 920, 3)


def test_benched_models_count_towards_the_total_cost():
    assert reinforced(model("Shock Trooper", benched=True)).ducats == 875


def test_the_dead_do_not_count():
    table = Table(LIEUTENANT, model("Shock Trooper"), game=3).play(out=["Shock Trooper"]).answer(1)
    assert table.reinforce().ducats == 920


def test_a_warband_over_the_threshold_gets_nothing():
    assert reinforced(model("Yeoman", count=31), ducats=40).ducats == 0


def test_there_is_no_exploration():
    table = Table(LIEUTENANT).play().choose("Call for Reinforcements")
    assert table.question is None
    assert "Loot" not in table.journal


def test_recruits_may_have_any_kit_and_upgrade():
    table = reinforced().hire("Yeoman").buy("Yeoman", "Shotgun").buy("Yeoman", "Trench Mole")
    assert (table.ducats, table.problems) == (870, [])


@pytest.mark.parametrize(
    "visit",
    [
        lambda table: table.buy("Lieutenant", "Gas Mask"),
        lambda table: table.stock("Gas Mask"),
        lambda table: table.drop("Lieutenant", "Shotgun"),
        lambda table: table.sell("Shotgun", "Lieutenant"),
    ],
    ids=["buy for a veteran", "buy for the Arsenal", "store", "sell"],
)
def test_there_is_no_quartermaster(visit):
    assert visit(reinforced()).codes == ["reinforced"]


def test_nobody_is_resurrected_without_a_quartermaster():
    table = Table(model("Trench Pilgrim"), faction=PILGRIMS).play(out=["Trench Pilgrim"]).answer(1)
    assert revivable(table.reinforce().sheet) == []


def test_what_is_not_spent_is_lost():
    table = reinforced().hire("Yeoman")
    table.do(close_step)
    assert table.ducats == 0


def test_the_next_game_starts_with_an_empty_strongbox_and_arsenal():
    table = reinforced().stock("Gas Mask").drop("Lieutenant", "Shotgun").play()
    assert (table.ducats, table.arsenal) == (0, [])


def test_the_quartermaster_is_back_after_the_next_game():
    assert reinforced().play().finish().buy("Lieutenant", "Gas Mask").problems == []


def test_the_papal_states_get_200_ducats_less_and_4_glory():
    table = (
        Table(model("Trench Cleric"), variant="Papal States Intervention Force", game=3).play().reinforce()
    )
    assert (table.ducats, table.glory) == (800 - 60, 4)
