"""Starting and adjusting a WyrdWars campaign."""

import pytest

from tests.campaigns.players import Organiser, Player, words
from tests.campaigns.wyrdwars.table import RULESET, boss, lad
from tests.helpers import messages_of

pytestmark = pytest.mark.django_db


def keeper(*models):
    return Player(ruleset=RULESET, faction="Canal Dredgers", models=list(models))


def test_a_new_warband_keeps_its_unspent_gold_and_rolls_one_scenario():
    player = keeper(boss("Sword"), lad())
    player.send("", way="new")
    assert (player.sheet.purse, player.sheet.legal) == ({"gold": 405}, True)
    page = player.open("?roll")
    assert f"/rules/{RULESET}/scenarios/ambush" in page.text
    assert "Game 1, a roll of" in words(page)
    assert page.context["scenario"] == player.open("?roll").context["scenario"]


def test_a_scenario_that_needs_a_gap_comes_with_another():
    rules = keeper(boss()).sheet.catalogue.edition.campaign
    told = rules.roll_scenario(2, 0, lambda count: [1, 1, 1, 2, *[3, 4] * count][:count], "")
    assert told.endswith(
        "2: Ambush, if you are 4 or more Victory Points apart; otherwise a roll of 7: Skirmish"
    )


def test_a_list_with_experience_starts_under_way_and_keeps_its_skills():
    player = keeper(boss("Sword of Might", xp=20, skills=["Sentry"]))
    assert player.open().context["form"].initial == {"way": "under way", "played": 1}
    player.send("", way="under way", played=1)
    assert messages_of(player.sheet) == []


def test_a_skill_added_by_hand_needs_a_level_up_or_is_a_gift():
    player = keeper(boss())
    player.send("", way="under way", played=2)
    page = f"/models/{player.sheet.models[0].id}"
    assert "has no Level Up to take" in words(player.adjust("upgrade", page, upgrade="sprint"))
    player.adjust("upgrade", page, upgrade="sprint", is_gift="on")
    player.adjust("record", page, xp=20, injury="hand-injury")
    player.adjust("upgrade", page, upgrade="sentry")
    hero = player.sheet.models[0]
    assert ([piece.name for piece in hero.bought], hero.loadout.profile["ws"]) == (["Sprint", "Sentry"], "3")
    assert messages_of(player.sheet) == []


def test_extra_dice_and_a_discount_can_be_set_by_hand():
    player = keeper(boss())
    player.send("", way="new")
    player.adjust("figures", game=1, extra_dice=2, hire_discount="Prisoners")
    assert "Extra Exploration Dice 2 Discount 20 gold off the next henchman" in words(player.open())


@pytest.mark.ci_only
def test_in_a_league_the_overview_says_whom_the_warband_is_behind():
    organiser, first, second = Organiser(edition=RULESET), keeper(boss()), keeper(boss())
    first.join(organiser, player="Anna")
    second.join(organiser, player="Ben")
    second.adjust("money", sign=1, points=4)
    assert "You are 4 behind" in words(first.open())
    assert "You are" not in words(second.open())


def test_the_compendium_has_the_tables(client):
    text = words(client.get(f"/rules/{RULESET}/campaign"))
    assert all(
        part in text
        for part in ("Noble’s Villa", "95 · 100 · 105 · 115 · 135", "Smashed Leg", "+1 A or +1 T")
    )


def test_experience_cannot_be_set_below_the_starting_figure():
    player = keeper(boss())
    player.send("", way="under way", played=2)
    page = player.adjust("record", f"/models/{player.sheet.models[0].id}", xp=3)
    assert "It starts with 17 XP" in words(page)


def test_a_gift_in_a_file_with_no_campaign_is_kept_when_one_starts():
    player = keeper(boss(xp=18, skills=["Streetwise"], injuries=["Madness"]))
    assert messages_of(player.sheet) == []
    player.send("", way="under way", played=1)
    assert (player.campaign.game, messages_of(player.sheet)) == (2, [])
