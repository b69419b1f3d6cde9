"""Two players on phones, through a league game and all that follows it."""

import re

import pytest
from playwright.sync_api import expect


def take_a_seat(player, league, faction, name, patron):
    player.start(faction, "#starter")
    builder = player.page.url.partition("?")[0]
    player.page.goto(league)
    player.tap("Take a seat", f"{faction} warband")
    player.page.get_by_label("Your name").fill(name)
    player.page.get_by_role("radio", name=patron).check()
    player.tap("Take the seat")
    return builder


def type_dice(player, *faces):
    if len(faces) == 1:
        return player.tap(str(faces[0]))
    for die, face in enumerate(faces):
        player.page.locator(f'[name="value{die}"][value="{face}"]').check()
    return player.tap("Use these dice")


def choose(player, label):
    player.page.locator(".options button", has_text=label).first.click()


def asks(player, title):
    expect(player.page.get_by_role("heading", level=1)).to_contain_text(title)


@pytest.mark.ci_only
def test_two_players_play_a_league_game_and_its_whole_sequence(newcomer, pango):
    ada, zed = newcomer(), newcomer()
    ada.page.goto("/")
    ada.tap("#site-menu summary", "Leagues")
    ada.page.get_by_label("Name of the league").fill("Thursday Crusade")
    ada.tap("Found the league")
    league = ada.page.url
    zed.page.goto(ada.page.get_by_label("Invitation link").input_value())
    pilgrims = take_a_seat(ada, league, "Trench Pilgrims", "Ada", "Learned Saint")
    heretics = take_a_seat(zed, league, "Heretic Legions", "Zed", "Mammon")
    zed.tap("Roll the scenario")
    zed.sees("Game 1, Early Campaign table, a roll of")

    # Ada reports, and does her steps with real dice without waiting for Zed.
    ada.tap("Report a game")
    ada.page.locator("[name=seat0]").select_option(label="Zed: Heretic Legions warband")
    ada.page.get_by_label("Scenario").select_option("Claim No Man’s Land")
    ada.page.get_by_label("Won").check()
    ada.tap("Next")
    for name in ("Castigator", "Trench Pilgrim 1"):
        ada.page.get_by_role("checkbox", name=re.compile(f"^{name}")).first.check()
    ada.page.get_by_label("Bloodletting").select_option(label="War Prophet")
    ada.tap("Next")
    asks(ada, "Survival Roll for Trench Pilgrim 1")
    type_dice(ada, 2)
    ada.sees("Trench Pilgrim 1 rolls 2 and dies")
    type_dice(ada, 1, 2)
    choose(ada, "Pay Heretic Legions warband a ransom")
    ada.page.get_by_label("Ducats").fill("5")
    ada.tap("Next", "Finish later")
    ada.page.goto(pilgrims)
    ada.sees("The steps after game 1 are not finished")
    ada.tap("Carry on")
    asks(ada, "Assign 2 Promotion Dice")
    ada.tap("Next")
    type_dice(ada, 6)
    ada.sees("Stigmatic Nun 1 rolls 6 and is promoted to ELITE")
    choose(ada, "Melee & Strength + Ranged")
    type_dice(ada, 4, 4)
    type_dice(ada, 3, 4)
    choose(ada, "Strength of Samson")
    choose(ada, "Explore")
    type_dice(ada, 5, 5, 1)
    choose(ada, "Keep the dice")
    choose(ada, "Trade")
    asks(ada, "Summary")
    ada.sees("6 ducats and 0 glory → 111 ducats and 1 glory")
    ada.tap("Confirm, and visit the Quartermaster")

    ada.sees("Quartermaster Step")
    ada.tap("Bring back a Trench Pilgrim as a Martyr Penitent for 45 ducats", "War Prophet")
    ada.buy("Glory", "Trench Dog")
    ada.tap("Details", "Sell for 3: Pistol", "#done", "Finish")
    ada.sees("69 to spend 0 glory", "#status")
    ada.sees("Legal", "#status")

    # Zed confirms, and leaves the dice to the app.
    zed.page.goto(league)
    zed.sees("Owes post-game steps")
    zed.tap("Confirm", "Post-game steps", "That is right: carry on", "Next")
    while zed.page.locator("#question").count():
        if zed.find("Roll until my next choice").is_visible():
            zed.tap("Roll until my next choice")
        else:
            zed.page.locator("#question button").first.click()
        zed.page.wait_for_load_state()
    zed.tap("Confirm, and visit the Quartermaster", "Finish")
    zed.page.goto(f"{heretics}/campaign/ledger")
    zed.sees("Ransom for Castigator")

    zed.page.goto(league)
    expect(zed.page.locator(".standings li")).to_contain_text(["15", "7"])
    zed.sees_no("unconfirmed")
    zed.sees("Ready for game 2")
    zed.tap("Log")
    zed.sees("Trauma for Castigator: 1, 2 (typed in)")
    zed.sees("(rolled by Firestep)")
    zed.tap("Board", "Trench Pilgrims warband")
    zed.sees("Strength of Samson")
    assert zed.page.goto(pilgrims).status == 404

    ada.tap("Print")
    sheet = ada.read_pdf("Download PDF")
    assert all(
        text in sheet
        for text in ("Strength of Samson", "69 ducats", "Trench Merchant: Trade", "Bloodletting")
    )
