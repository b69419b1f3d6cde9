"""Injuries (pp. 43-44), and the kit that acts after a battle."""

import pytest

from tests.campaigns.wyrdwars.table import Table, boss, lad

D66 = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
CHART = {
    (11, 14): "Dead",
    (15, 22): "Multiple Injuries",
    (23, 23): "Hand Injury",
    (24, 24): "Eye Injury",
    (25, 25): "Arm Injury",
    (26, 26): "Chest Injury",
    (31, 32): "Nerve Injury",
    (33, 34): "Madness",
    (35, 35): "Robbed by Enemy Warband",
    (36, 36): "Robbed by Stragglers",
    (41, 43): "Smashed Leg",
    (44, 63): "Full Recovery",
    (64, 64): "Sold to the Pits",
    (65, 65): "Hatred",
    (66, 66): "Against All Odds",
}


def hurt(*replies, hero=None, **fields):
    return Table(hero or boss("Sword")).battle(out=["Boss"], **fields).reply(*replies)


def test_the_chart():
    rules = Table().rules
    expected = [name for roll in D66 for (low, high), name in CHART.items() if low <= roll <= high]
    assert [rules.injuries_at(roll)[0].name for roll in D66] == expected


@pytest.mark.parametrize(
    ("face", "names", "stored"),
    [(1, ["Boss"], []), (2, ["Boss"], ["Axe"]), *((face, ["Boss", "Lad"], []) for face in range(3, 7))],
)
def test_a_henchman(face, names, stored):
    table = Table(boss(), lad("Axe")).battle(out=["Lad"]).answer(face).done
    assert (table.names, table.arsenal) == (names, stored)


def test_a_dead_hero_takes_its_kit_along():
    table = hurt((1, 4)).done
    assert (table.names, table.arsenal) == ([], [])


@pytest.mark.parametrize(
    ("replies", "key", "value"),
    [
        ([(2, 3)], "ws", 3),
        ([(2, 4)], "bs", 2),
        ([(2, 5)], "s", 2),
        ([(2, 6)], "t", 3),
        ([(3, 1)], "i", 2),
        ([(3, 3), 5], "ld", 7),
    ],
)
def test_an_injury_lowers_a_characteristic(replies, key, value):
    assert hurt(*replies).done.stat("Boss", key) == value


@pytest.mark.parametrize(("had", "ws"), [(1, 2), (5, 1)])
def test_injuries_stack_down_to_one(had, ws):
    table = hurt((2, 3), hero=boss(injuries=["Hand Injury"] * had))
    assert (table.stat("Boss", "ws"), len(table.injuries("Boss"))) == (ws, had + 1)


def test_madness_can_make_a_hero_fearless():
    table = hurt((3, 4), 6)
    assert "Immune to Fear" in table["Boss"].loadout.keywords
    assert table.stat("Boss", "ld") == 8


def test_multiple_injuries_rolls_d3_plus_one_and_skips_four_results():
    table = hurt((1, 5), 1, (1, 1), (6, 4), (6, 5), (2, 2), (2, 3), (2, 3)).done
    assert table.injuries("Boss") == ["Hand Injury"] * 2


@pytest.mark.parametrize(
    ("roll", "told"), [((3, 5), "Foe takes Sword from Boss. Tell its"), ((3, 6), "loses Sword")]
)
def test_a_robbed_hero_keeps_only_its_skills(roll, told):
    table = hurt(roll, hero=boss("Sword", xp=20, skills=["Sentry"]))
    assert (table.kit("Boss"), table.arsenal) == (["Sentry"], [])
    assert told in table.journal


def test_a_smashed_leg_is_a_choice_and_misses_stack():
    assert hurt((4, 1), "Keep it").injuries("Boss") == ["Smashed Leg"]
    table = hurt((1, 5), 1, (4, 1), "Miss the next battle", (4, 3), "Miss the next battle").finish()
    assert (table.injuries("Boss"), table["Boss"].career.misses) == ([], 2)
    assert table.battle().finish()["Boss"].is_benched
    assert not table.battle().finish()["Boss"].is_benched
    assert table["Boss"].career.xp == 18


def test_winning_in_the_pits():
    table = hurt((6, 4), "It won", (1, 2, 3, 4, 5)).done
    assert (table.gold, table["Boss"].career.xp, table.kit("Boss")) == (15, 19, ["Sword"])


def test_losing_in_the_pits_costs_the_kit_and_another_roll():
    table = hurt((6, 4), "It lost", (6, 4), (2, 3)).done
    assert (table.kit("Boss"), table.injuries("Boss")) == ([], ["Hand Injury"])
    assert hurt((6, 4), "It lost", (1, 1)).names == []


def test_hatred_names_the_enemy():
    assert hurt((6, 5)).injuries("Boss") == ["Hatred (Foe)"]
    assert hurt((6, 5), "Rats", enemies=["Foe", "Rats"]).injuries("Boss") == ["Hatred (Rats)"]


@pytest.mark.parametrize(("roll", "xp"), [((5, 5), 18), ((6, 6), 19)])
def test_a_recovered_hero_gains_experience(roll, xp):
    table = hurt(roll).done
    assert (table["Boss"].career.xp, table.injuries("Boss")) == (xp, [])


def test_a_lucky_charm_shifts_the_roll_and_is_lost():
    table = hurt((2, 6), hero=boss("Lucky Charm"))
    assert table.options == ["Keep 26: Chest Injury", "Make it 25: Arm Injury", "Make it 31: Nerve Injury"]
    table.choose("Make it 31: Nerve Injury")
    assert (table.kit("Boss"), table.injuries("Boss")) == ([], ["Nerve Injury"])
    assert hurt((5, 2), hero=boss("Lucky Charm")).done.kit("Boss") == []
    assert Table(boss("Lucky Charm")).battle().kit("Boss") == ["Lucky Charm"]


def test_the_heart_of_woe_is_lost_with_its_bearer():
    assert hurt((5, 2), hero=boss("Heart of Woe")).kit("Boss") == []


def test_one_use_kit_is_spent_unless_a_quartermaster_picked_it():
    drugs = ["Crimson Shade", "Poison Vial"]
    assert Table(boss(*drugs)).battle(used=drugs).kit("Boss") == []
    table = Table(boss(*drugs, xp=20, skills=["Quartermaster"])).fight(used=drugs).choose("Poison Vial")
    assert table.kit("Boss") == ["Poison Vial", "Quartermaster"]
