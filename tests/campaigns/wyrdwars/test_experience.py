"""Experience, Level Ups and promotions (p. 42), and buying and selling (p. 34)."""

import json
from functools import partial

import pytest

from campaigns.systems.wyrdwars.records import add_by_hand
from rosters.formats.roster_export import roster_file
from tests.campaigns.wyrdwars.table import TALENT, Table, boss, diver, lad, warrior
from tests.helpers import sample
from warbands import edits
from warbands.builder.overview import overview_panel
from warbands.edits import EditError
from warbands.stat_blocks import kit_lines

ADVANCES = {
    5: ["+1 S", "+1 I", "+1 Ld"],
    6: ["+1 WS", "+1 BS"],
    7: ["+1 WS", "+1 BS"],
    8: ["+1 I", "+1 Ld"],
    9: ["+1 T", "+1 A"],
}


def two_dice(total):
    return total // 2, total - total // 2


def levelled(hero=None):
    """Diver reaches one more Level Up."""
    return Table(boss(), hero or diver()).battle(kills={"Diver": 1})


def test_heroes_that_fought_gain_experience_and_henchmen_none():
    table = Table(boss(), diver(benched=True), lad()).battle(kills={"Boss": 1}).done
    assert [table[name].career.xp for name in ("Boss", "Diver", "Lad")] == [19, 0, 0]


@pytest.mark.parametrize("total", sample(range(2, 13)))
def test_the_level_up_chart(total):
    options = levelled().answer(*two_dice(total)).options
    if total in ADVANCES:
        assert options == ADVANCES[total]
    else:
        assert (len(options), options[0], options[-1]) == (18, "Swashbuckler", "Alley Cat")


def test_each_level_reached_is_rolled_and_a_skill_is_learned_once():
    table = Table(boss(), diver()).battle(kills={"Diver": 3}).reply((1, 1), "Sprint", (6, 6))
    assert "Sprint" not in table.options
    table.choose("Sentry").finish()
    assert (table.kit("Diver"), table.problems, table.duties) == (["Sprint", "Sentry"], [], [])


def test_a_duplicate_of_a_veteran_has_only_what_can_be_bought():
    table = Table(diver("Sword", "Black Gem of Gnar", xp=2, skills=["Sprint"]), boss(), gold=200)
    table.do(edits.duplicate, table["Diver"].id)
    assert (table.kit("Culvert Diver"), table.problems) == (["Sword"], [])


def test_a_racial_maximum_narrows_the_choice_or_causes_a_reroll():
    assert levelled(diver(xp=2, skills=["+1 S"])).answer(2, 3).options == ["+1 I", "+1 Ld"]
    table = levelled(diver(xp=4, skills=["+1 T", "+1 A"], injuries=["Chest Injury"])).answer(4, 5)
    assert table.question.title == "Level Up: Diver, rolled again"


def test_a_caster_may_learn_a_spell_for_a_new_skill():
    table = Table.with_caster("Wizard").battle(kills={"Boss": 2}).reply((1, 1), "Extra Spell or Prayer")
    assert table.done.problems == []


@pytest.mark.parametrize(("face", "xp"), [(3, 24), (4, 25)])
def test_quick_mind_picks_a_skill_and_may_gain_experience(face, xp):
    table = Table(boss(xp=23, skills=["Quick Mind"])).battle().reply("Take a new skill", "Sentry", face)
    assert table.done["Boss"].career.xp == xp


def test_a_level_up_that_a_file_lacks_is_a_duty():
    table = Table(boss(xp=20))
    assert (table.problems, table.duties) == ([], ["Roll 1 Level Up"])
    table.begin("Roll 1 Level Up").reply((3, 3), "+1 WS").finish()
    assert (table.stat("Boss", "ws"), table.duties) == (5, [])


def test_a_henchman_rolls_for_each_enemy_hero_and_needs_a_six():
    assert Table(boss(), lad()).battle(kills={"Lad": 2}).answer(5, 5).done.kit("Lad") == []
    table = Table(boss(), lad()).battle(kills={"Lad": 2}).reply((1, 6), "Promote it")
    assert len(table.options) == 10
    table.choose("Combat, Strength and Speed").finish()
    assert table.kit("Lad") == [TALENT, "Combat Skill List", "Strength Skill List", "Speed Skill List"]
    assert (table.problems, table["Lad"].career.xp) == ([], 0)
    assert table.battle()["Lad"].career.xp == 1


def test_an_animal_that_its_list_bars_from_promotion_does_not_roll():
    assert Table(boss(), warrior("Barge Otter", "Ott")).battle(kills={"Ott": 1}).question is None


def test_a_seventh_hero_needs_one_fired_or_dead():
    def full():
        others = [
            warrior("Winch Hand", count=2),
            warrior("Culvert Diver"),
            warrior("Dredger", skills=[TALENT]),
        ]
        return Table(boss(), diver("Sword"), *others, lad())

    table = full().battle(kills={"Lad": 1}).reply(6, "Diver", "Combat, Strength and Speed").done
    assert ("Diver" in table.names, table.arsenal, table.problems) == (False, ["Sword"], [])
    game = table.now.document.campaign.games[-1]
    fates = [(fate.name, fate.what) for fate in (*game.promotions, *game.losses)]
    assert fates == [("Lad", "Promoted to Hero"), ("Diver", "Sacked")]
    assert full().battle(kills={"Lad": 1}, out=["Diver"]).reply((1, 1), 6).options[0] == "Promote it"


@pytest.mark.parametrize(("item", "gold"), [("Sword", 3), ("Heavy Armour", 10), ("Sword of Might", 10)])
def test_sale_prices(item, gold):
    assert Table(boss(item)).sell(item, "Boss").gold == gold


def test_a_sacked_warrior_leaves_its_kit_and_not_its_skills():
    table = Table(boss(), diver("Sword", xp=2, skills=["Sprint"])).remove("Diver")
    assert (table.arsenal, table.gold, table.campaign.fallen[0].cause) == (["Sword"], 0, "Sacked")


def test_a_skill_is_never_bought_sold_stored_or_moved():
    def table():
        return Table(boss(xp=24, skills=["Sentry"]), diver())

    assert "is not bought" in table().buy("Boss", "Stout").problems[0]
    assert table().drop("Boss", "Sentry").arsenal == []
    with pytest.raises(EditError, match="cannot be sold"):
        table().sell("Sentry", "Boss")
    with pytest.raises(EditError, match="cannot be reallocated"):
        table().move("Boss", "Diver", "Sentry")


def test_the_builder_does_not_set_experience_in_a_campaign():
    table = Table()
    with pytest.raises(EditError, match="comes from a campaign"):
        table.do(edits.set_experience, table["Boss"].id, 30)


def test_giving_up_an_advance_brings_no_new_roll_and_adjust_can_replace_it():
    table = Table(boss(xp=19)).battle().reply((3, 3), "+1 BS").finish()
    assert table.campaign.games[0].changes == ("Boss: Experience: 19 → 20; + Advance: +1 BS",)
    table = Table.of(json.loads(roster_file(table.drop("Boss", "+1 BS").sheet)))
    assert (table.kit("Boss"), table.duties, table.sheet.problems) == ([], [], [])
    table.do(partial(add_by_hand, is_gift=False), table["Boss"].id, "1-ws", "")
    assert (table.kit("Boss"), table.problems) == (["+1 WS"], [])


def test_a_skill_shows_no_price():
    sheet = Table(boss("Sword", xp=20, skills=["Sentry"])).sheet
    lines = kit_lines(sheet.catalogue.edition, sheet.models[0].bought)
    assert [(line.name, line.price) for line in lines] == [("Sword", "5"), ("Sentry", "")]
    assert [name for name, _, _ in overview_panel(sheet)["spending"]] == ["Warriors", "Melee"]
