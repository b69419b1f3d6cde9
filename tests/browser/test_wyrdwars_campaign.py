"""Two games of a WyrdWars campaign, on a phone."""

import pytest

from tests.campaigns.wyrdwars.table import RULESET, boss, diver, lad
from tests.helpers import roster


def report(player, outcome, scenario, *casualties):
    page = player.page
    player.tap("After a game")
    page.get_by_label("Opponent").first.fill("Rats")
    page.get_by_label("Scenario").select_option(scenario)
    page.locator(".segments label", has_text=outcome).click()
    player.tap("Next")
    for name in casualties:
        page.locator("label", has_text=name).first.click()
    player.tap("Next")


def count(player, **counts):
    for label, number in counts.items():
        player.page.locator(".spread label", has_text=label).first.locator("input").fill(str(number))
    player.tap("Next")


def pick(player, label):
    player.page.locator("#question").get_by_role("button", name=label).first.click()
    player.wait()


def throw(player, *dice):
    for index, face in enumerate(dice):
        player.page.locator(f"label:has([name=value{index}][value='{face}'])").click()
    player.tap("Use these dice")


@pytest.mark.ci_only
def test_two_games(player):
    page = player.page
    player.open(roster(boss("Sword"), diver("Spear"), lad("Axe"), faction="Canal Dredgers", ruleset=RULESET))
    builder = page.url.partition("?")[0]
    page.goto(f"{builder}/campaign")
    player.tap("Start the campaign", "Roll the scenario")
    player.sees("Game 1, a roll of")

    report(player, "Won", "The Brawl", "Boss")
    count(player, Diver=1, Lad=1)
    count(player)
    pick(player, "They are level")
    throw(player, 3, 3, 3)
    player.tap("4")
    throw(player, 2, 3)
    throw(player, 3, 4)
    pick(player, "+1 WS")
    player.tap("6")
    pick(player, "Promote it")
    pick(player, "Combat, Strength and Speed")
    pick(player, "None")
    player.sees("Hand Injury")
    player.tap("Confirm, and go on to hire and buy")
    player.recruit("Dredger")

    page.goto(f"{builder}/campaign")
    # 365 unspent, 4 from the Prisoners and 40 for two shards, less 5 for a recruit at 20 off.
    player.sees("404", ".figures-row")
    report(player, "Lost", "Skirmish")
    count(player)
    count(player, Other=1)
    pick(player, "They are level")
    throw(player, 1, 2)
    pick(player, "4 or more")
    player.tap("Confirm, and go on to hire and buy")

    page.goto(f"{builder}/campaign")
    player.sees("449", ".figures-row")
    player.tap("Chronicle")
    player.sees("The Brawl")
    player.sees("Skirmish")
