import zipfile

import pytest

from tests.accounts.people import PASSWORD
from tests.browser.player import DESKTOP
from tests.browser.test_every_page import NARROW, SMALL_TARGETS


def fill(player, **fields):
    for name, value in fields.items():
        player.page.locator(f"[name={name}]").fill(value)


def fits(player):
    width = player.page.evaluate("document.documentElement.scrollWidth")
    return width <= NARROW["width"] and player.page.evaluate(SMALL_TARGETS) == []


@pytest.mark.ci_only
def test_a_warband_follows_its_player_until_the_account_is_deleted(newcomer):
    phone, desktop = newcomer(NARROW), newcomer(DESKTOP)
    phone.start("New Antioch")
    builder = phone.page.url
    phone.tap("Firestep", "Sign in", "Make an account")
    phone.sees("1 warband will move into the account")
    assert fits(phone)
    fill(phone, username="Anna", password1=PASSWORD, password2=PASSWORD)
    phone.tap("Make the account")
    phone.sees("You are signed in as anna")
    assert fits(phone)
    name = phone.page.locator(".warband h2").inner_text()

    desktop.page.goto("/")
    desktop.tap("Sign in")
    fill(desktop, username="ANNA", password=PASSWORD)
    desktop.page.keyboard.press("Enter")
    desktop.sees(name, within=".warband")
    assert desktop.page.goto(builder).status == 200

    phone.tap("Account")
    with zipfile.ZipFile(phone.read_download("Export everything")) as archive:
        assert b'"faction"' in archive.read("warbands.json")
    assert fits(phone)
    phone.tap("Delete the account")
    phone.sees(name)
    assert fits(phone)
    fill(phone, password=PASSWORD)
    phone.tap("Delete my account")
    phone.sees("Your account is deleted")

    assert desktop.page.reload().status == 404
    desktop.tap("My warbands")
    desktop.sees("This browser was signed out")
