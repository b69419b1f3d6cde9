"""Nine players through three rounds, with a drop and a corrected score."""

import csv

import pytest
from playwright.sync_api import expect

from tests.browser.player import DESKTOP

NAMES = ["Ada", "Ben", "Cai", "Dee", "Eve", "Fay", "Gus", "Hal", "Ivy"]


def tables_at(desk):
    games = desk.page.locator(".games .score-fields").all()
    return [[name.strip() for name in game.locator("label").all_inner_texts()] for game in games]


def type_scores(person, scores):
    for name, score in scores.items():
        person.page.get_by_role("spinbutton", name=name, exact=True).fill(str(score))


def join(name, link, phone):
    phone.page.goto(link)
    phone.page.get_by_label("Faction").select_option("new-antioch")
    phone.tap("Use a starter list", "Hand in to Mud Cup")
    phone.page.get_by_label("Your name").fill(name)
    phone.tap("Hand in")
    phone.sees("You have handed in")
    return phone


def phone_of(name, organiser, newcomer):
    organiser.tap("Players", name)
    phone = newcomer()
    phone.page.goto(organiser.page.get_by_label("Link to the place").input_value())
    phone.tap("Take the place")
    return phone


def pair(organiser, number):
    organiser.tap("Rounds")
    organiser.page.locator(".next-round select").select_option("Roll one")
    organiser.tap(f"Pair round {number}")
    organiser.sees(f"Round {number} has no confirmed score")
    return tables_at(organiser)


def first_players_win(organiser, tables):
    organiser.tap("Rounds")
    type_scores(
        organiser, {name: score for table in tables for name, score in zip(table, (6, 2), strict=True)}
    )
    organiser.tap("Save the scores")
    expect(organiser.page.locator(".next-round")).to_be_visible()


@pytest.mark.ci_only
def test_nine_players_play_three_rounds_with_a_drop_and_a_corrected_score(newcomer):
    organiser = newcomer(DESKTOP, timezone_id="Europe/Warsaw")
    organiser.page.goto("/tournaments")
    organiser.page.get_by_label("Name of the tournament").fill("Mud Cup")
    organiser.page.get_by_label("Deadline for lists").fill("2099-07-01T18:00")
    expect(organiser.page.get_by_label("Time zone")).to_have_value("Europe/Warsaw")
    organiser.tap("Create the tournament", "Organise")
    ada = join("Ada", organiser.page.get_by_label("Join link").first.input_value(), newcomer())
    organiser.tap("Players")
    event = organiser.page.url.removesuffix("/players")
    for name in NAMES[1:]:
        organiser.page.get_by_label("Name of the new player").fill(name)
        organiser.tap("Add")
        organiser.sees(f"Added {name}")

    # The players at table 1 enter their score the wrong way round, and the organiser types the rest.
    first_round = pair(organiser, 1)
    winner, loser = first_round[0]
    ada.page.goto(event)
    ada.sees("Ada · Round 1")
    one, other = (ada if name == "Ada" else phone_of(name, organiser, newcomer) for name in (winner, loser))
    one.sees(f"Table 1 against {loser}")
    type_scores(one, {winner: 2, loser: 6})
    one.tap("Send the score")
    one.sees(f"Waiting for {loser}")
    # A page refreshes itself when its phone is woken.
    other.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    other.tap("Confirm")
    other.sees("Confirmed")
    first_players_win(organiser, first_round[1:])

    # Someone leaves in the middle of round 2, and the mistake comes to light.
    second_round = pair(organiser, 2)
    leaver = second_round[3][1]
    organiser.tap("Players", leaver, "Drop")
    organiser.sees("forfeits at table 4")
    first_players_win(organiser, second_round[:3])
    organiser.tap("Round 1")
    organiser.page.wait_for_url("**?round=1")
    type_scores(organiser, {winner: 6, loser: 2})
    organiser.tap("Save the scores", "Log")
    organiser.sees("(it was 2–6)")

    third_round = pair(organiser, 3)
    assert sorted(name for table in third_round for name in table) == sorted(set(NAMES) - {leaver})
    projector = newcomer({"width": 1920, "height": 1080})
    projector.page.clock.install()
    projector.page.goto(f"{event}/screen")
    projector.sees("4 tables still to confirm")
    first_players_win(organiser, third_round)
    projector.page.clock.run_for(10_000)
    projector.sees("Standings after round 3")

    games = [*first_round, *second_round, *third_round]
    assert len({frozenset(table) for table in games}) == 12
    byes = [(set(NAMES).difference(*tables)).pop() for tables in (first_round, second_round)]
    wins = [table[0] for table in games] + byes
    organiser.tap("Event")
    rows = csv.DictReader(
        organiser.read_download("Download the standings").read_text("utf-8-sig").splitlines()
    )
    assert {row["Player"]: int(row["Points"]) for row in rows} == {
        name: 3 * wins.count(name) for name in NAMES
    }


@pytest.mark.ci_only
def test_the_longest_name_leaves_room_for_the_rest(player):
    def add(name):
        player.tap("Players")
        player.page.get_by_label("Name of the new player").fill(name)
        player.tap("Add")
        player.sees(f"Added {name}")

    player.page.goto("/tournaments")
    player.page.get_by_label("Name of the tournament").fill("Wire Cup")
    player.tap("Create the tournament")
    for name in ("Ada", "W" * 80):
        add(name)
    pair(player, 1)
    add("M" * 80)
    player.tap("Rounds")
    player.sees("Not in round 1")
    assert player.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    player.tap("Print the pairings")
    assert player.page.get_by_role("cell", name="Ada").bounding_box()["width"] > 100
