"""Records what the builder and the tracker keep in a real browser when they lose the connection."""

from playwright.sync_api import sync_playwright

from tests.browser.conftest import TIMEOUT_MS
from tests.browser.player import DESKTOP, Player
from tests.campaigns.players import YEOMAN
from tests.chromium import find_chromium
from tests.released.folders import read_json, write_json
from tests.running import serving


def leave_unsent(folder, site):
    known, host = read_json(folder / "addresses.json"), read_json(folder / "browsers.json")["host"]
    with serving(site) as address, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=["--no-proxy-server"])
        context = chromium.new_context(base_url=address, viewport=DESKTOP, service_workers="block")
        context.set_default_timeout(TIMEOUT_MS)
        context.add_cookies([{"name": n, "value": v, "url": address} for n, v in host["cookies"].items()])
        builder, tracker = Player(context.new_page()), Player(context.new_page())
        builder.page.goto(f"{known['clashing']}?model={YEOMAN}")
        tracker.page.goto(known["shared_game"])
        # The tracker also keeps the state with which the server answers a tap.
        tracker.tap("VP +1: Hana’s band")
        context.set_offline(True)
        builder.find("Buy Shotgun").click()
        for button in ("VP +1: Hana’s band", "Blood +1: Lieutenant", "End the Turn"):
            tracker.find(button).click()
        stored = tracker.page.evaluate("({ ...localStorage })")
    assert {"edits", "game", "taps"} <= {key.partition(":")[0] for key in stored}, stored
    write_json(folder / "local-storage.json", stored)
