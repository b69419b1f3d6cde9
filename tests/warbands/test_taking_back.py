"""Removing a purchase returns to what was there before it, even by way of a roster file."""

import pytest

from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields
from tests.helpers import messages_of, model, roster, sheet_of
from tests.warbands.shoppers import after
from warbands import edits
from warbands.quartermaster import edits as quartermaster

CRUSADE = roster(model("Lieutenant"), model("Yeoman"), campaign={"game": 2, "strongbox": {"ducats": 50}})
KNIGHTS = roster(
    model("Heretic Priest"),
    faction="Heretic Legions",
    variant="Knights of Avarice",
    options=["Corrupt Merchants: Machine Gun"],
)


def without_kit(sheet):
    bearer = sheet.models[0]
    return after(sheet, edits.drop, bearer.id, bearer.model.kit[0].id)


@pytest.mark.parametrize("is_bought", [False, True])
def test_a_refundable_copy_from_the_arsenal_goes_back_there(is_bought):
    stocked = after(sheet_of(CRUSADE), quartermaster.stock, "shovel")
    taking = (edits.buy, 1, "shovel") if is_bought else (quartermaster.issue, 1, stocked.arsenal[0].copy.id)
    taken = after(stocked, *taking)
    for sheet in (taken, sheet_of(roster_fields(taken))):
        assert roster_fields(without_kit(sheet)) == roster_fields(stocked)
    assert after(taken, edits.remove, 1).document.arsenal == stocked.document.arsenal


@pytest.mark.parametrize("item", ["machine-gun", "sniper-rifle"])
def test_a_choice_made_by_hand_outlasts_a_purchase_that_is_taken_back(item):
    chosen = sheet_of(KNIGHTS)
    bought = after(chosen, edits.buy, 1, f"{item}@new-antioch")
    assert [choice.value for choice in bought.document.choices] == [item]
    assert not any("warband's choice" in message for message in messages_of(bought))
    for sheet in (bought, sheet_of(roster_fields(bought))):
        assert without_kit(sheet).document.choices == chosen.document.choices


def test_an_earlier_choice_needs_its_option():
    with pytest.raises(UnreadableError, match="not among the 'options'"):
        sheet_of(KNIGHTS | {"earlier_options": {"Corrupt Merchants: Shovel": "Machine Gun"}})
