"""Every page is accessible, fits the narrowest phone, and can be hit with a thumb."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.player import DESKTOP
from tests.helpers import CURRENT, model, roster

NARROW = {"width": 320, "height": 640}
WARBAND = roster(
    model("Lieutenant", "Pistol", "Standard Armour", name="Sir Reginald Featherstonehaugh-Cholmondeley"),
    model("Yeoman", "Automatic Pistol", count=3, notes="Breaks a rule."),
    name="The Most Reverend Company of the Ninth Lantern",
)
RULES = f"/rules/{CURRENT}"
PAGES = [
    *("/", "/new?faction=iron-sultanate", "/import", "/recovery", "/nowhere", "{share}", "{builder}"),
    *(f"{{builder}}?view={view}" for view in ("recruit", "problems", "settings", "spend")),
    *("{builder}?model=1", "{builder}?model=4&tab=Details"),
    *(f"{{builder}}/{page}" for page in ("print", "share", "history", "compare?old=1", "move")),
    *(RULES, f"{RULES}?q=rifle", f"{RULES}/items/pistol", f"{RULES}/keywords/heavy"),
    *(f"{RULES}/{page}" for page in ("items", "keywords", "rulings", "lists/house-of-wisdom")),
    f"{RULES}/lists/iron-sultanate/azeb",
    f"/rules/differences?old={CURRENT}&new={CURRENT}%2Bapril-2026",
]

# A link within a sentence is as tall as its line. A stretched link's target is the whole of its row or card.
SMALL_TARGETS = """() => [
    ...document.querySelectorAll("button, .button, input, select, summary, nav a, .stretch")]
    .filter((control) => control.checkVisibility() && !control.closest("[inert]"))
    .map((each) => each.matches(".stretch") ? each.offsetParent : each.closest("label") ?? each)
    .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
    .map((target) => `${target.offsetWidth}x${target.offsetHeight} ${target.outerHTML.slice(0, 80)}`)"""


def visit(player):
    share = player.open(WARBAND)["share_url"]
    builder = player.page.url
    player.recruit("Sniper Priest")
    for path in PAGES:
        status = player.page.goto(path.format(share=share, builder=builder)).status
        assert status == (404 if path == "/nowhere" else 200), path
        yield path


@pytest.mark.parametrize(("viewport", "theme"), [(NARROW, "dark"), (DESKTOP, "light")], ids=["dark", "light"])
def test_axe_finds_nothing_serious(newcomer, viewport, theme):
    player, axe = newcomer(viewport, color_scheme=theme, bypass_csp=True), Axe()
    assert [
        (path, violation["id"], violation["nodes"][0]["html"][:100])
        for path in visit(player)
        for violation in axe.run(player.page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ] == []


def test_nothing_scrolls_sideways_and_every_control_is_44_pixels(newcomer):
    player, faults = newcomer(NARROW, has_touch=True), []
    for path in visit(player):
        if player.page.evaluate("document.documentElement.scrollWidth") > NARROW["width"]:
            faults.append((path, "scrolls sideways"))
        faults += [(path, target) for target in player.page.evaluate(SMALL_TARGETS)[:3]]
    assert faults == []
