import json

import pytest
from playwright.sync_api import expect

from tests.helpers import model, roster

OURS = roster(
    model("Lieutenant", "Pistol", "Martyrdom Pills"),
    model("Yeoman", "Bolt-Action Rifle", count=3),
    name="Lantern",
    campaign={"patron": "Temporal Lord"},
)
THEIRS = roster(
    model("Heretic Priest"), model("Heretic Trooper", count=4), faction="Heretic Legions", name="Choir"
)


def start(player, opponent="Zed"):
    player.open(OURS)
    player.choose("Play")
    player.page.get_by_label("Opponent’s name").fill(opponent)
    player.page.locator("select[name=scenario]").select_option(index=2)
    player.tap("Start the game")


def shows(player, field, value):
    expect(player.page.locator(f'[data-shows="{field}"]').first).to_have_text(str(value))


def unsent(player):
    """How many games have taps waiting in the browser."""
    return player.page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('taps:')).length")


@pytest.mark.ci_only
def test_two_turns_with_a_lost_connection_end_in_the_steps_after_the_game(player, newcomer):
    page = player.page
    start(player, newcomer().open(THEIRS)["share_url"])
    player.sees("Lantern has the Initiative")
    player.tap("Activated: Lieutenant", "Blood +1: Lieutenant", "Out: Heretic Trooper 1", "VP +1: Lantern")

    # The server takes a tap, and its answer is lost on the way back.
    page.route(page.url, lambda route: (route.fetch(), route.abort()), times=1)
    player.tap("Blood +1: Lieutenant")
    player.sees("No connection. 1 tap is kept")
    page.context.set_offline(True)
    player.tap("Blood +1: Lieutenant", "Out: Yeoman 1", "Down: Yeoman 2", "Down: Yeoman 3", "Undo")
    page.locator("#us-1 summary").click()
    player.sees("Hold Your Fire", "#us-1")
    player.tap("Martyrdom Pills used: Lieutenant", "End the Turn", "End the game")
    expect(player.find("Lantern won")).to_be_visible()
    shows(player, "turn", 2)
    shows(player, "us-1.blood", 3)

    page.context.set_offline(False)
    player.sees("no Morale Check for Lantern")
    page.reload()
    shows(player, "turn", 2)
    shows(player, "us-1.blood", 3)
    expect(player.find("Down: Yeoman 3")).to_have_attribute("aria-pressed", "false")
    expect(player.find("Activated: Lieutenant")).to_have_attribute("aria-pressed", "false")

    player.tap("Passed: Lantern")
    player.sees("Morale Check due: Lantern")
    player.tap("Passed: Lantern")
    page.get_by_label("Bloodletting").select_option("Lieutenant")
    player.tap("End the Turn", "End the game")
    expect(page.get_by_label("Won")).to_be_checked()
    player.tap("On to the steps after the game")
    player.sees("What happened?")
    expect(page.locator("input:checked")).to_have_count(2)
    expect(page.get_by_label("Yeoman 1").first).to_be_checked()
    expect(page.get_by_label("Bloodletting")).to_have_value("1")
    player.tap("Next")
    player.sees("Yeoman 1")
    player.sees("Roll for me")


def test_taps_outlive_a_closed_tab(player):
    start(player)
    address, context = player.page.url, player.page.context
    context.set_offline(True)
    player.tap("VP +1: Zed", "Blood +1: Yeoman 1")
    player.page.close()
    context.set_offline(False)
    player.page = context.new_page()
    player.page.goto(address)
    player.wait()
    player.page.reload()
    shows(player, "them.points", 1)
    assert unsent(player) == 0


def test_ending_with_no_connection_keeps_the_page(player):
    start(player)
    player.page.context.set_offline(True)
    player.tap("End the game")
    expect(player.find("Lantern won")).to_be_visible()
    player.page.context.set_offline(False)
    player.tap("End the game")
    player.sees("Result for Lantern")


def test_with_no_connection_a_check_is_answered_once_and_in_its_own_turn(player):
    start(player)
    player.tap("Out: Yeoman 1", "Out: Yeoman 2")
    player.page.context.set_offline(True)
    player.tap("Passed: Lantern")
    expect(player.find("Failed: Lantern")).to_be_hidden()
    for tap, turn in (("Undo", 1), ("End the Turn", 1), ("Skip it: Lantern", 2), ("Undo", 1)):
        player.tap(tap)
        expect(player.find("Failed: Lantern")).to_have_attribute(
            "value", f"turn-{turn} us.morale:2 us.shaken:1"
        )


def test_with_no_connection_a_new_turn_has_its_initiative_and_a_missed_check(player):
    start(player)
    player.tap(*["Models +1: Zed"] * 3)
    player.sees("Zed has the Initiative")
    player.page.context.set_offline(True)
    player.tap("Out: Yeoman 1", "Down: Yeoman 2", "End the Turn")
    counted = "Lantern has the Initiative, with fewer models standing as the last Turn ended: 2 to 3."
    expect(player.page.locator("#offline-initiative")).to_contain_text(counted, use_inner_text=True)
    expect(player.page.locator("#advice-initiative")).to_be_hidden()
    player.tap("Turn 1 ended with no Morale Check for Lantern", "Failed: Lantern")
    expect(player.page.locator("#offline-morale")).to_contain_text("it flees.", use_inner_text=True)
    player.page.context.set_offline(False)
    player.sees("It is Shaken from an earlier Turn.", "#advice-morale")


def test_making_a_link_with_no_connection_keeps_the_page(player):
    start(player)
    player.page.context.set_offline(True)
    player.tap("Make a link")
    player.sees("No connection.", "#link-state")


def test_undo_on_one_device_leaves_the_other_devices_later_tap(player, newcomer):
    start(player)
    other = newcomer(storage_state=player.page.context.storage_state())
    other.page.goto(player.page.url)
    player.tap("VP +1: Lantern")
    other.tap("VP +1: Zed", "End the Turn")
    player.tap("Undo")
    for field, value in {"us.points": 0, "them.points": 1, "turn": 2}.items():
        shows(player, field, value)


def test_a_casualty_can_be_moved_to_the_turn_before(player):
    start(player)
    player.tap("Models +1: Zed", "End the Turn", "Activated: Lieutenant", "Out: Yeoman 1")
    player.sees("1 to 4")
    player.page.get_by_text("Correct the count").click()
    player.tap("It was before this Turn: Yeoman 1, Out of Action")
    player.sees("1 to 3")


def test_unsent_taps_of_the_first_release_are_shown_and_sent(player):
    start(player)
    commands = ["us.points:+2", "end-turn", "us.morale:2 us.failures:1 us.shaken:1", "us.points:+1", "undo"]
    taps = json.dumps([{"key": f"old{number}", "command": each} for number, each in enumerate(commands)])
    player.page.evaluate("(taps) => localStorage.setItem(`taps:${location.pathname}`, taps)", taps)
    player.page.route(player.page.url, lambda r: r.abort() if r.request.method == "POST" else r.continue_())
    player.page.on("dialog", lambda dialog: dialog.accept())
    for is_sent in (False, True):
        player.page.reload()
        player.wait()
        shows(player, "us.points", 2)
        shows(player, "turn", 2)
        expect(player.find("Shaken: Lantern")).to_have_attribute("aria-pressed", "true")
        assert unsent(player) == (0 if is_sent else 1)
        player.page.unroute_all()


def test_with_no_connection_the_last_turn_still_leads_to_the_end(player):
    start(player)
    heading = player.page.locator("#heading")
    player.page.context.set_offline(True)
    player.tap(*["End the Turn"] * 4)
    expect(heading).to_have_text("The last Turn is over")
    expect(player.page.locator(".dock .primary:visible")).to_have_text("End the game")
    player.tap("Play on")
    expect(heading).to_have_text("Turn 5, an extra Turn")
    player.tap("Undo", "Undo")
    expect(heading).to_have_text("Turn 4 of 4")


def test_a_models_controls_fit_the_narrowest_phone(newcomer):
    player = newcomer({"width": 320, "height": 640})
    start(player)
    player.tap("Activated: Lieutenant", "Down: Lieutenant", "Out: Lieutenant")
    row, out = player.find("#us-1").bounding_box(), player.find("Out: Lieutenant").bounding_box()
    assert out["x"] + out["width"] < row["x"] + row["width"]


def test_the_screen_is_kept_awake(player):
    player.page.add_init_script("navigator.wakeLock.request = async (kind) => (window.locked = kind)")
    start(player)
    assert player.page.evaluate("window.locked") == "screen"


def test_the_tracker_needs_no_script(newcomer):
    player = newcomer(java_script_enabled=False)
    start(player)
    player.tap("Blood +1: Lieutenant", "Blood +1: Lieutenant", "End the Turn")
    shows(player, "us-1.blood", 2)
    shows(player, "turn", 2)


@pytest.mark.ci_only
def test_odds_follow_the_target_in_the_picker_and_the_dialog(anyone):
    page = anyone.page
    anyone.open(roster(model("Yeoman", "Bolt-Action Rifle")))
    page.goto(f"{page.url}?model=1&tab=Ranged")
    rifle = page.locator(".row:has(.drop) .chance")
    expect(rifle).to_contain_text("17%")
    page.get_by_label("Out of Action against").select_option("Armour −2")
    expect(rifle).to_contain_text("5%")
    anyone.tap("Odds")
    page.get_by_label("Cover").check()
    anyone.sees("−1 DICE (Cover −1)", "#reminder")


@pytest.mark.ci_only
def test_an_old_page_with_no_connection_plays_on_and_ends_the_game(newcomer):
    player = newcomer(service_workers="block")
    page = player.page
    start(player)
    # This stands in for the service worker, with a page from before any tap.
    old_page = page.request.get(page.url).text()
    player.tap("VP +1: Lantern", "Out: Yeoman 1")
    page.route("**/play/**", lambda route: route.abort())
    page.route(
        page.url,
        lambda r: (
            r.abort() if r.request.method == "POST" else r.fulfill(body=old_page, content_type="text/html")
        ),
    )
    page.reload()
    shows(player, "us.points", 1)

    page.route("**/rules/**", lambda route: route.abort())
    page.locator("#us-1 summary").click()
    page.locator("#us-1").get_by_role("link", name="LEADER").first.click()
    player.sees("Morale", "#reminder")
    player.tap("Close", "Down: Yeoman 2", "Morale Check due: Lantern")
    expect(page.locator("#offline-morale")).to_contain_text("2D6 +1 DICE", use_inner_text=True)
    player.tap("Failed: Lantern", "End the Turn")
    expect(page.locator("#offline-morale")).to_contain_text("If it fails, it flees.", use_inner_text=True)
    player.tap("Passed: Lantern", "End the game", "Lantern won")
    player.sees("5 taps are kept, with the end of the game")

    page.unroute_all()
    player.tap("This game has been ended: won. On to its steps.")
    player.sees("Survival Roll for Yeoman 1")
    assert unsent(player) == 0


@pytest.mark.ci_only
def test_a_link_that_could_not_be_revoked_says_so(player):
    start(player)
    player.tap("Make a link")
    link = player.page.get_by_label("Link for the other player")
    expect(link).to_be_visible()
    player.page.context.set_offline(True)
    player.tap("Revoke it")
    player.sees("That was not done")
    player.page.context.set_offline(False)
    player.tap("Revoke it")
    expect(link).to_have_count(0)


@pytest.mark.ci_only
def test_two_players_track_one_game_on_two_phones(player, newcomer):
    start(player)
    player.tap("Make a link")
    guest = newcomer()
    guest.page.goto(player.page.get_by_label("Link for the other player").input_value())
    expect(guest.page.locator(".scores h2").first).to_have_text("Zed")
    guest.tap("VP +1: Zed")
    shows(player, "them.points", 1)
    expect(player.find("Undo")).to_be_disabled()

    guest.page.context.set_offline(True)
    guest.tap("VP +1: Zed", "Activated: Yeoman 1", "End the Turn")
    player.tap("VP +1: Zed", "End the Turn", "VP +1: Lantern")
    guest.page.context.set_offline(False)
    for each in (player, guest):
        for field, value in {"them.points": 3, "us.points": 1, "turn": 2}.items():
            shows(each, field, value)
        expect(each.find("Activated: Yeoman 1")).to_have_attribute("aria-pressed", "false")
    guest.tap("Undo", "Undo")
    shows(player, "them.points", 2)
    shows(player, "us.points", 1)

    guest.tap("End the game", "Zed won")
    player.tap("Ended at the table: Zed won. Confirm the result.")
    expect(player.page.get_by_label("Lost")).to_be_checked()
    player.tap("‹ The game", "Replace the link")
    guest.sees("This browser can no longer open this game")
    guest.tap("VP +1: Zed")
    guest.sees("1 tap is kept")
    guest.tap("Discard the unsent taps")
    assert unsent(guest) == 0
