"""Every location (pp. 35-37), and magic items (p. 38)."""

import pytest

from tests.campaigns.wyrdwars.table import CLUB, Table, boss, diver, lad
from tests.helpers import sample
from warbands.careers import victory_points

# A roll of 13 on the Magic Item Chart, and what it finds. The second is 14.
D66, MAGIC, SECOND = (1, 3), "Sword of Striking", "Sword of Battle"
LEAD, BEHIND = [{"points": 0}], [{"points": 2}]


def visit(dice, *replies, models=(), rivals=LEAD, **fields):
    return Table(*models).dig(*map(int, dice), rivals=rivals, **fields).reply(*replies)


def found_gold(table):
    lines = table.now.document.campaign.ledger
    return sum(line.amounts.get("gold", 0) for line in lines if "wyrdstone" not in line.text)


def rows(dice, *results):
    """A table's result for each face of its D6: the further dice, the gold and the items."""
    assert len(results) == 6
    return [(dice, [face, *more], gold, items) for face, (more, gold, items) in enumerate(results, 1)]


def kit(*items, roll=None):
    return [] if roll is None else [roll], 0, list(items)


A_MAGIC_ITEM = kit(MAGIC, roll=D66)
LOOT = [
    *rows("22", ([], 1, ["Lantern"]), *(([], face, []) for face in range(2, 7))),
    *rows("33", ([4], 4, []), ([6], 6, []), kit(CLUB), kit("Axe"), *[kit("Light Armour")] * 2),
    *rows("55", *[kit("Light Armour")] * 2, *[([(2, 5)], 7, [])] * 2, *[kit("Blunderbuss")] * 2),
    *rows("66", ([], 1, [CLUB]), *(([], face, []) for face in range(2, 7))),
    ("111", [(4, 4), (1, 2, 3, 4)], 10, []),
    ("111", [(4, 5), (1, 2)], 3, []),
    *rows("222", *map(kit, ["Sword", "Great Sword", "Morning Star", "Halberd", "Great Axe", "Heavy Armour"])),
    ("333", [5], 5, []),
    *rows(
        "444",
        kit("Short Bow", "Short Bow", roll=2),
        *[kit("Bow", "Bow", "Bow", roll=3)] * 2,
        kit("Long Bow", "Hunting Arrows"),
        kit("Light Crossbow"),
        kit("Crossbow"),
    ),
    ("555", [(1, 2, 3)], 6, []),
    *rows(
        "1111",
        kit("Blunderbuss"),
        *[kit("Pistol", "Pistol")] * 2,
        kit("Duelling Pistol"),
        kit("Handgun"),
        kit("Handgun", "Aiming Scope"),
    ),
    *rows("2222", *[(["Nobody"], 0, [])] * 4, *[A_MAGIC_ITEM] * 2),
    ("3333", [(1, 2, 3), 2], 6, ["Lantern"] * 2),
    *rows(
        "4444",
        *[kit("Shield", "Shield", roll=2)] * 2,
        kit("Light Armour", roll=1),
        kit("Heavy Armour"),
        *[A_MAGIC_ITEM] * 2,
    ),
    *rows("5555", *[([1], 0, [])] * 4, *[A_MAGIC_ITEM] * 2),
    ("6666", ["Boss", 4, D66], 0, [MAGIC]),
    ("11111", [3], 30, []),
    ("22222", [], 0, ["Spellbook"]),
    ("33333", [3], 15, ["Aiming Scope"]),
    *rows("44444", *[([3], 15, [])] * 4, *[([(1, 2, 3), D66], 6, [MAGIC])] * 2),
    ("55555", ["Boss", "It won", (1, 2, 3, 4, 5), D66], 15, [MAGIC]),
    ("55555", ["Boss", "It lost", (5, 5)], 0, []),
    *rows("66666", *[kit("Holy Tome")] * 4, *[A_MAGIC_ITEM] * 2),
    ("111111", ["Boss", 4, (1, 1), D66], 0, [MAGIC]),
    ("222222", [(3, 4, 4, 2, 2, 3, 4, 4, 5)], 0, []),
    (
        "222222",
        [(4, 5, 5, 3, 3, 4, 5, 5, 6), 2, 1, 1, 1, 1, 1, (3, 4), D66],
        7,
        ["Light Armour", "Light Armour", "Heavy Armour", "Halberd", "Sword", "Shield", "Bow", "Axe", MAGIC],
    ),
    ("333333", [D66], 0, [MAGIC]),
    ("444444", [2, D66], 20, [MAGIC]),
    ("555555", [4, D66], 0, [MAGIC]),
    ("555555", [5, D66, (1, 4)], 0, [MAGIC, SECOND]),
    ("666666", [2, D66], 10, ["Duelling Pistol", "Duelling Pistol", MAGIC]),
]


@pytest.mark.parametrize(("dice", "replies", "gold", "items"), sample(LOOT))
def test_what_a_location_gives(dice, replies, gold, items):
    table = visit(dice, *replies).done
    assert (found_gold(table), table.arsenal, table.problems) == (gold, items, [])


@pytest.mark.parametrize(
    ("dice", "replies", "items"),
    [
        ("11111", [3, D66], [MAGIC]),
        ("33333", [3, D66], ["Aiming Scope", MAGIC]),
        ("111111", ["Boss", 6, (1, 1), 2, D66, (1, 4)], [MAGIC, SECOND]),
    ],
)
def test_a_warband_that_is_behind_finds_more(dice, replies, items):
    assert visit(dice, *replies, rivals=BEHIND).done.arsenal == items


def test_outside_a_league_the_player_says_who_leads():
    assert visit("11111", 3, "Another warband", D66, "No: keep it", rivals=None).arsenal == [MAGIC]


def test_the_well_gives_a_shard():
    assert visit("11", "Boss", 4).gold == 40


def test_the_well_costs_a_battle_and_misses_stack():
    table = visit("11", "Boss", 5).finish()
    assert (table["Boss"].career.misses, table["Boss"].is_benched) == (1, True)
    assert not table.battle().finish()["Boss"].is_benched


def test_only_a_standing_hero_goes_down_the_well():
    assert visit("11", models=[boss(), diver(), lad()], out=["Boss"]).options == ["Diver", "Nobody"]


def test_the_wine_cellar_is_failed_with_no_hero_standing():
    assert found_gold(visit("111", (6, 5), out=["Boss"])) == 11


def test_the_crimson_amulet_passes_every_test_but_leadership():
    assert visit("11", "Boss", models=[boss("Crimson Amulet")]).gold == 40
    assert visit("111", models=[boss("Crimson Amulet")]).question.title == "Wine Cellar: Boss’s test"


def test_a_straggler_adds_a_die_to_the_next_exploration_only():
    table = visit("44").finish().battle()
    assert table.question.dice == 1
    assert table.finish().battle().question.title.startswith("Level Up")


@pytest.mark.parametrize(
    ("dice", "replies", "other", "entry", "off"),
    [("333", [1], "Culvert Diver", "Dredger", 20), ("666", [], "Dredger", "Winch Hand", 30)],
)
def test_a_discount_is_for_one_hire_of_its_kind(dice, replies, other, entry, off):
    prices = {"Culvert Diver": 30, "Dredger": 25, "Winch Hand": 45}
    table = visit(dice, *replies).finish()
    gold = table.gold
    assert table.hire(other).hire(entry).gold == gold - prices[other] - prices[entry] + off
    assert table.remove(entry).hire(entry).hire(entry).gold == gold - prices[other] - 2 * prices[entry] + off


def test_a_discount_lapses_at_the_next_battle():
    table = visit("333", 1).finish().battle().finish()
    gold = table.gold
    assert table.hire("Dredger").gold == gold - 25


@pytest.mark.parametrize(
    ("dice", "replies", "skill"), [("2222", [4], "Acolyte"), ("22222", [], "Streetwise")]
)
def test_a_skill_from_a_location_needs_no_level_up_or_list(dice, replies, skill):
    table = visit(dice, *replies, "Diver", models=[boss(), diver()]).finish()
    assert (table.kit("Diver"), table.problems, table.duties) == ([skill], [], [])


def test_nobody_learns_a_skill_twice():
    assert visit("2222", 1, models=[boss(xp=20, skills=["Acolyte"]), diver()]).options == ["Diver", "Nobody"]


def test_the_library_is_for_a_hero_with_academic_skills():
    assert visit("5555", 1, 1, models=[diver(), boss()])["Boss"].career.xp == 19


def test_the_catacombs_can_bring_multiple_injuries():
    table = visit("6666", "Boss", 5, 1, (2, 3), (2, 4))
    assert table.injuries("Boss") == ["Hand Injury", "Eye Injury"]


def test_the_comet_pit_can_kill():
    table = visit("111111", "Boss", 3, models=[boss("Sword")])
    assert (table.names, table.arsenal) == ([], ["Sword"])


def test_the_moneylender_costs_the_leader_a_point():
    assert victory_points(visit("444444", 1, D66).finish().campaign) == 0
    assert "Rival 0 loses 1 Victory Point. Tell its player" in visit("444444", 1, D66, rivals=BEHIND).journal
    assert "lead is shared" in visit("444444", 1, D66, rivals=[{"points": 1}]).journal


def test_a_magic_item_that_the_warband_or_a_rival_has_is_rolled_again():
    rivals = [{"points": 0, "rarities": ["sword-of-battle"]}]
    table = visit("555555", 1, D66, (1, 4), (1, 5), models=[boss(MAGIC)], rivals=rivals)
    assert table.arsenal == ["Sword of Might"]


def test_outside_a_league_the_player_says_that_a_rival_has_it():
    assert visit("555555", 1, D66, "Yes: roll again", (1, 4), "No: keep it", rivals=None).arsenal == [SECOND]


def test_nothing_is_found_when_rivals_have_every_magic_item():
    edition = Table().sheet.catalogue.edition
    keys = [item.key for item in edition.items.values() if "Magic Item" in item.tags]
    table = visit("555555", 1, rivals=[{"points": 0, "rarities": keys}])
    assert (table.question, table.arsenal) == (None, [])


def caster(keyword, dice, *replies):
    """The example list has no Wizard or Priest, so a homebrew list gives one."""
    return Table.with_caster(keyword).dig(*map(int, dice), rivals=LEAD).reply(*replies)


@pytest.mark.parametrize("keyword", ["Wizard", "Priest"])
def test_the_cathedral_teaches_a_caster(keyword):
    assert caster(keyword, "66666", 1, "Boss", 1)["Boss"].career.xp == 19


@pytest.mark.parametrize(
    ("face", "lore"), list(enumerate(["Chaos Rituals", "Tzeentch", "Nurgle", "Slaanesh", "Kin-Magic"], 2))
)
def test_the_chaos_shrine_teaches_a_wizard(face, lore):
    table = caster("Wizard", "333333", D66, "Boss", face)
    assert (table.kit("Boss"), table.problems) == ([f"{lore} Spell"], [])


def test_the_chaos_shrine_can_harm_a_wizard():
    assert caster("Wizard", "333333", D66, "Boss", 1).question.title.startswith("Multiple Injuries")


def test_the_moneylender_takes_a_point_from_a_leader_at_the_most_points():
    table = Table(campaign={"points": 25}).dig(*[4] * 6, rivals=LEAD).reply(1, D66)
    assert "now has 25" in table.journal
    assert victory_points(table.finish().campaign) == 24
