"""Promotions (Rulebook, pp. 104-106)."""

import pytest

from tests.campaigns.table import COURT, GRAIL, HERETICS, PILGRIMS, Table
from tests.helpers import model
from warbands.edits import EditError

LIEUTENANT = model("Lieutenant")
ADA, BEN, CY = (model("Yeoman", "Pistol", name=name) for name in ("Ada", "Ben", "Cy"))
DEEDS = [
    "Blood Sacrifice",
    "Cast Them Down",
    "Protect the Relic",
    "Relic Hunter",
    "Resist and Bite",
    "Sniper",
]
HEAD_WOUND = model("Lieutenant", injuries=["Head Wound"], scars=1)


def with_dice(count, *models, **fields):
    return Table(*models, **fields).play(deeds=[(deed, None) for deed in DEEDS[: count - 1]])


def elites(count):
    return [LIEUTENANT] + [model("Yeoman", "Pistol", promoted=True)] * (count - 1)


def promoted(table):
    return [each.name for each in table.now.models if each.career.promoted and each.model.name]


def test_the_pool_is_one_die_and_one_for_each_deed_by_any_model():
    deeds = [("Sniper", "Lieutenant"), ("Relic Hunter", "Lieutenant"), ("Cast Them Down", "Ada")]
    assert Table(LIEUTENANT, ADA, BEN).play(deeds=deeds).question.title == "Assign 4 Promotion Dice"


def test_each_show_off_adds_a_die():
    show_offs = [model(entry, skills=["Show Off"]) for entry in ("Lieutenant", "Trench Cleric")]
    assert with_dice(1, *show_offs, ADA, BEN).question.title == "Assign 3 Promotion Dice"


@pytest.mark.parametrize("dice", [(2, 0, 0), (2, 2, 0), (2, 1, 1), (2, 2, 2), (2, 3, 2)])
def test_a_model_may_have_two_dice_before_another_has_any(dice):
    assert with_dice(sum(dice), ADA, BEN, CY).answer(*dice).question.kind != "spread"


@pytest.mark.parametrize("dice", [(3, 0, 0), (3, 2, 1), (3, 3, 1)])
def test_no_model_has_a_third_die_until_every_troop_has_two(dice):
    with pytest.raises(EditError, match="until every Troop has 2"):
        with_dice(sum(dice), ADA, BEN, CY).answer(*dice)


def test_no_model_has_a_fourth_die_until_every_troop_has_three():
    with pytest.raises(EditError, match="until every Troop has 3"):
        with_dice(6, ADA, BEN).answer(4, 2)


def test_no_more_dice_are_assigned_than_the_pool_has():
    with pytest.raises(EditError, match="The pool has 2 dice"):
        with_dice(2, ADA, BEN).answer(2, 1)


@pytest.mark.parametrize(("roll", "names"), [(5, []), (6, ["Ada"])])
def test_only_a_6_promotes(roll, names):
    assert promoted(with_dice(1, ADA, BEN).choose("Ada").answer(roll)) == names


def test_a_promoted_model_is_elite_at_once_and_gains_experience_for_the_game():
    table = Table(LIEUTENANT, ADA).play(deeds=[("Sniper", "Ada")]).answer(6)
    assert "ELITE" in table["Ada"].loadout.keywords
    assert table["Ada"].career.xp == 2


def test_a_6_ends_the_rolls_of_that_model_and_not_of_the_next():
    table = with_dice(4, ADA, BEN).answer(2, 2).answer(6)
    assert table.question.title == "Promotion Die for Ben"
    assert promoted(table.answer(1).answer(6)) == ["Ada", "Ben"]


def test_a_promoted_model_steps_out_of_its_stack():
    table = with_dice(1, model("Yeoman", count=3)).choose("Yeoman 2").answer(6).finish()
    assert [(len(stack), stack[0].career.promoted) for stack in table.sheet.stacks] == [(1, True), (2, False)]


def test_the_sixth_die_in_a_row_is_a_6_even_games_later():
    table = with_dice(3, ADA).answer(1).answer(2).answer(3).finish()
    table.play(deeds=[("Sniper", "Ada")]).answer(4).answer(5).finish()
    assert (promoted(table), table.campaign.state["failed_promotions"]) == ([], 5)
    table.play().finish()
    assert (promoted(table), table.campaign.state["failed_promotions"]) == (["Ada"], 0)


def test_the_player_picks_the_order_and_so_who_gets_the_sure_6():
    table = with_dice(2, ADA, BEN, campaign={"failed_promotions": 4}).answer(1, 1).choose("Ben").answer(1)
    assert promoted(table) == ["Ada"]


def test_a_rolled_6_starts_the_count_again():
    assert (
        with_dice(1, ADA, campaign={"failed_promotions": 4})
        .answer(6)
        .finish()
        .campaign.state["failed_promotions"]
        == 0
    )


def test_six_elites_skip_the_step():
    table = with_dice(2, *elites(6), ADA, campaign={"failed_promotions": 5})
    assert (table.question.key, promoted(table)) == ("reinforcements", [])


def test_rolling_stops_at_the_sixth_elite():
    table = with_dice(2, *elites(5), ADA, BEN).answer(1, 1).choose("Ben").answer(6)
    assert (table.question.key, promoted(table)) == ("reinforcements", ["Ben"])


def test_an_elite_that_dies_makes_room_in_the_same_phase():
    assert promoted(Table(*elites(6), ADA).play(out=["Lieutenant"]).trauma(11).answer(6)) == ["Ada"]


def test_bad_company_is_not_counted_among_the_six():
    table = with_dice(1, *elites(5), model("Trench Cleric", xp=2, skills=["Bad Company"]), ADA).answer(6)
    assert (promoted(table), table.problems) == (["Ada"], [])


@pytest.mark.parametrize(
    ("faction", "entries"),
    [
        (PILGRIMS, ["Ecclesiastic Prisoner", "Anchorite Shrine"]),
        (HERETICS, ["War Wolf Assault Beast", "Wretched"]),
        (GRAIL, ["Grail Thrall", "Fly Thrall", "Hound of the Black Grail", "Amalgam"]),
        (COURT, ["Wretched", "Yoke Fiend"]),
    ],
    ids=str,
)
def test_some_models_cannot_be_promoted(faction, entries):
    assert "Nobody can be promoted" in with_dice(2, *map(model, entries), faction=faction).journal


def test_a_model_that_cannot_be_promoted_does_not_hold_up_the_spread():
    table = with_dice(3, model("Heretic Trooper", name="Ada"), model("Wretched"), faction=HERETICS)
    assert promoted(table.answer(1).answer(1).answer(6)) == ["Ada"]


def test_a_hallowed_anchorite_can_be_promoted():
    shrine = model("Anchorite Shrine", "Hallowed Anchorite", name="Ada")
    table = with_dice(1, shrine, faction=PILGRIMS, variant="War Pilgrimage of Saint Methodius")
    assert promoted(table.answer(6)) == ["Ada"]


def test_a_mercenary_can_be_promoted():
    assert promoted(with_dice(1, model("Observer", name="Ada")).answer(6)) == ["Ada"]


@pytest.mark.parametrize(("roll", "xp"), [(5, 0), (6, 1)])
def test_a_6_lets_a_head_wound_gain_experience_again_and_the_scar_stays(roll, xp):
    career = with_dice(1, HEAD_WOUND, ADA).choose("Lieutenant").answer(roll)["Lieutenant"].career
    assert (career.xp, career.scars) == (xp, 1)


def test_a_head_wound_need_not_be_given_dice():
    assert with_dice(3, HEAD_WOUND, ADA).answer(0, 3).question.title == "Promotion Die for Ada"
