"""From an event's link to a place in it, on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import DESKTOP


@pytest.mark.ci_only
def test_a_newcomer_builds_for_a_tournament_and_brings_the_same_list_to_a_league(newcomer):
    organiser, ada = newcomer(DESKTOP), newcomer()
    organiser.page.goto("/tournaments")
    organiser.page.get_by_label("Name of the tournament").fill("Mud Cup")
    organiser.page.locator("[name=most_models]").fill("8")
    organiser.tap("Create the tournament", "Organise")
    link = organiser.page.get_by_label("Join link").first.input_value()

    ada.page.goto(link)
    ada.sees("Most models")
    ada.page.get_by_label("Faction").select_option("new-antioch")
    ada.tap("Use a starter list")
    ada.sees("Hand in to Mud Cup", "#event-banner")
    # She puts her phone away, and scans the code again the next day.
    ada.page.goto(link)
    ada.tap("New Antioch warband")
    ada.sees("Legal")
    ada.page.get_by_label("Your name").fill("Ada")
    ada.tap("Hand in")
    ada.sees("keep your recovery link")
    assert ada.taps == 3
    ada.page.go_back()
    ada.sees("You have handed in a list as Ada")

    ada.tap("Edit it first")
    ada.sees("Handed in", "#event-banner")
    ada.recruit("Yeoman")
    ada.close_panel()
    ada.sees("Changed since you handed in", "#event-banner")

    organiser.page.goto("/leagues")
    organiser.page.get_by_label("Name of the league").fill("Thursday Crusade")
    organiser.tap("Found the league")
    ada.page.goto(organiser.page.get_by_label("Invitation link").input_value())
    ada.tap("New Antioch warband")
    expect(ada.page.get_by_label("Use a copy")).to_be_checked()
    expect(ada.page.get_by_label("Your name")).to_have_value("Ada")
    ada.page.get_by_role("radio", name="Temporal Lord").check()
    ada.tap("Take the seat")
    ada.sees("You have a seat, with New Antioch warband")
