"""Every page is accessible, fits the narrowest phone even with large text, and can be hit with a thumb."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.accounts.people import PASSWORD
from tests.browser.player import DESKTOP, PHONE
from tests.helpers import CURRENT, model, roster

NARROW = {"width": 320, "height": 640}
WARBAND = roster(
    model(
        "Lieutenant",
        "Pistol",
        "Standard Armour",
        name="Sir Reginald FeatherstonehaughCholmondeleyMarjoribanks",
    ),
    model("Yeoman", "Automatic Pistol", count=3, notes="Breaks a rule."),
    name="The Donaudampfschifffahrtsgesellschaft Company",
)
VETERANS = roster(
    model("Lieutenant", "Pistol", xp=4, scars=1, skills=["Parry", "Dodge"], injuries=["Leg Wound"]),
    model("Yeoman", "Bolt-Action Rifle", count=2),
    model("Yeoman", benched=True),
    name=WARBAND["name"],
    arsenal=["Shotgun"],
    campaign={
        "game": 3,
        "patron": "Temporal Lord",
        "discoveries": ["Trench Merchant"],
        "strongbox": {"ducats": 60},
    },
)
TYPED = "New Antioch\nLieutenant (90 ducats): pistol, swrod\nInjuries: Leg Wound\n3x Yeoman\nDragon: fire"
RULES = f"/rules/{CURRENT}"
PAGES = [
    *("/", "/new?faction=iron-sultanate", "/import", "/recovery", "/nowhere", "{share}", "{builder}"),
    *(f"{{builder}}?view={view}" for view in ("recruit", "problems", "settings", "look", "spend")),
    *("{builder}?model=1", "{builder}?model=4&tab=Details"),
    *(f"{{builder}}/{page}" for page in ("print", "share", "history", "compare?old=1", "move")),
    "{builder}/pictures/unused",
    *(RULES, f"{RULES}?q=rifle", f"{RULES}/items/pistol", f"{RULES}/keywords/heavy"),
    *(f"{RULES}/{page}" for page in ("items", "keywords", "campaign", "rulings", "lists/house-of-wisdom")),
    f"{RULES}/lists/iron-sultanate/azeb",
    *(f"{RULES}/{page}" for page in ("reference", "scenarios", "scenarios/relic-hunt")),
    *("/rules/trench-crusade-1.6.3/generator", "{builder}/odds/1?bloodbath=on"),
    *(f"/rules/wyrdwars-2.2.1/{page}" for page in ("tables", "scenarios/ambush")),
    "/rules/wyrdwars-2.2.1/tables/random-happenings?trigger=1&die1=2&die2=2",
    f"/rules/differences?old={CURRENT}&new={CURRENT}%2Bapril-2026",
]
FAULTY = """<button style="all: unset; display: block; width: 20px; height: 20px"></button>
    <p style="width: 400px; color: light-dark(#ccc, #fff); background: light-dark(#fff, #000)">Faint</p>"""

# A link within a sentence is as tall as its line. A stretched link's target is the whole of its row or card.
SMALL_TARGETS = """() => [
    ...document.querySelectorAll("button, .button, input, select, summary, nav a, .stretch")]
    .filter((control) => control.checkVisibility() && !control.closest("[inert]"))
    .map((each) => each.matches(".stretch") ? each.offsetParent : each.closest("label") ?? each)
    .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
    .map((target) => `${target.offsetWidth}x${target.offsetHeight} ${target.outerHTML.slice(0, 80)}`)"""

# What is fixed to the screen does not make the page scroll, so it is measured as well.
IS_TOO_WIDE_WITH_LARGE_TEXT = """() => {
    const root = document.documentElement;
    root.style.fontSize = "200%";
    const boxes = [root, ...document.querySelectorAll(".status, .panel, .panel-body")];
    const isTooWide = boxes.some((box) => box.scrollWidth > box.clientWidth);
    root.style.fontSize = "";
    return isTooWide;
}"""

# A rule has one impact, so the lesser rules need not run.
SERIOUS_VIOLATIONS = """async () => {
    if (!window.axe) loadAxe();
    const lesser = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(lesser.map((rule) => [rule.id, { enabled: false }]));
    const { violations } = await axe.run({ rules, resultTypes: ["violations"], selectors: false });
    return violations.map(({ id, nodes }) => `${id} ${nodes[0].html.slice(0, 100)}`);
}"""


def visit_pages(player, builder, share):
    for path in PAGES:
        status = player.page.goto(path.format(share=share, builder=builder)).status
        assert status == (404 if path == "/nowhere" else 200), path
        yield path
    yield from visit_menus_and_comparison(player)


def visit_menus_and_comparison(player):
    player.page.goto("/")
    for menu in ("#site-menu", ".faction .dropdown", ".warband .dropdown"):
        player.page.locator(f"{menu} summary").first.click()
        yield menu
    player.tap("Try a variation")
    player.recruit("Yeoman")
    player.page.goto("/compare")
    for box in player.page.get_by_role("checkbox").all():
        box.check()
    yield "choosing warbands"
    player.tap("Compare")
    with player.page.expect_navigation():
        player.page.get_by_label("Odds against").select_option(index=1)
    player.page.locator("#same summary").click()
    yield "side by side"


def visit_flows(player, builder, share):
    yield from visit_game(player, builder, share)
    yield from visit_imports(player, share)
    yield from visit_campaign(player, builder.partition("?")[0])
    yield from visit_tournament(player)
    yield from visit_packs(player)
    yield from visit_account(player)


def visit_account(player):
    for page in ("reset", "sign-in", "sign-up"):
        player.page.goto(f"/account/{page}")
        yield page
    player.page.get_by_label("Username").fill("reginald.featherstonehaugh-cholmondeley")
    for box in player.page.get_by_label("Password").all():
        box.fill(PASSWORD)
    with player.page.expect_navigation():
        box.press("Enter")
    for page in ("", "/password", "/delete"):
        assert player.page.goto(f"/account{page}").url.endswith(f"/account{page}")
        yield f"account{page}"


def visit_tournament(player):
    player.page.goto("/tournaments")
    yield "tournaments"
    player.page.get_by_label("Name of the tournament").fill(WARBAND["name"])
    player.tap("Create the tournament")
    player.sees("The organisers’ link")
    yield "organising a tournament"
    event = player.page.url.removesuffix("/organise")
    player.tap("Players")
    for name in (WARBAND["name"], "Ada"):
        player.page.get_by_label("Name of the new player").fill(name)
        player.tap("Add")
        player.sees(f"Added {name}")
    player.tap("Ada")
    link = player.page.get_by_label("Link to the place").input_value()
    yield "a tournament’s players"
    player.page.goto(link)
    player.tap("Take the place", "Rounds", "Pair round 1", "Event")
    for box in ("Ada", WARBAND["name"]):
        player.page.get_by_role("spinbutton", name=box).fill("12")
    player.tap("Send the score")
    player.sees("Waiting for")
    for page in ("", "/rounds", "/pairings/1", "/poster", "/log", "/screen"):
        assert player.page.goto(event + page).status == 200
        yield f"a tournament{page}"


def visit_joining(player, builder, share):
    player.page.goto("/tournaments")
    player.page.get_by_label("Name of the tournament").fill(WARBAND["name"])
    player.page.get_by_role("radio", name="Trench Crusade 1.6.3").check()
    player.tap("Create the tournament")
    player.sees("The organisers’ link")
    event = player.page.url.removesuffix("/organise")
    player.page.goto(f"{event}/join")
    yield "joining"
    player.tap("Register now, and hand in later")
    yield "registering"
    player.page.goto(f"{event}/join")
    player.page.locator(".candidates a").click()
    player.page.get_by_text("Every difference").click()
    last_step = player.page.url
    yield "handing in"
    player.page.get_by_label("Your name").fill(WARBAND["name"])
    player.tap("Hand in", "Lists", "Your list", "Open the warband")
    player.recruit("Yeoman")
    player.close_panel()
    player.sees("Changed since you handed in", "#event-banner")
    yield "the event’s banner"
    player.page.goto(f"{event}/hand-in")
    yield "a player’s own list"
    player.tap("Read the list")
    player.page.get_by_text("Replace this list").click()
    yield "a handed-in list"
    player.page.goto(f"{event}/lists")
    player.tap("Reveal the lists")
    player.sees("Hide the lists again")
    yield "a tournament’s lists"
    player.page.goto(last_step)
    player.sees("have been revealed")
    yield "too late to hand in"
    player.page.goto("/tournaments/import")
    yield "importing a tournament"


def visit_packs(player):
    for game in ("WyrdWars", "Grimdark Future"):
        player.page.goto("/")
        player.tap(game, "Use a starter list")
        player.page.locator(".card .stretch").first.click()
        player.wait()
        yield game
    player.page.goto("/packs?ruleset=wyrdwars-2.2.1")
    yield "packs"
    player.tap("Paste a table of warrior types for WyrdWars 2.2.1")
    yield "paste"
    player.page.get_by_label("Name of the warband").fill(WARBAND["name"])
    player.page.get_by_label("The table").fill("A title\nCaptain 60gc 4 4 4 3 3 3 4 1 8 Sword, Dagger")
    player.tap("Review the table")
    yield "paste-review"
    player.page.goto("/packs?ruleset=wyrdwars-2.2.1")
    player.page.get_by_label("Name of the pack").fill(WARBAND["name"])
    player.tap("Make the pack")
    pack = player.page.url
    for page in ("/change/list", "/change/entry", "/change/item", "/change/terms", ""):
        assert player.page.goto(pack + page).status == 200
        for fold in player.page.locator("main summary").all():
            fold.click()
        yield f"pack{page}"


def visit_game(player, builder, share):
    for opponent in ("Zed", share):
        player.page.goto(f"{builder}/play")
        player.page.get_by_label("Opponent’s name").fill(opponent)
        player.page.locator("select[name=scenario]").select_option(index=3)
        yield "start a game"
        player.tap("Start the game", "Out: Yeoman 1", "Down: Yeoman 2", "Down: Yeoman 3")
        player.page.locator(".unit summary").first.click()
        yield "tracker"
    player.tap("End the game")
    player.page.wait_for_url("**/end")  # the page first sends any taps that are waiting
    yield "end of a game"


def visit_imports(player, share):
    player.page.goto("/import")
    player.page.get_by_label("Paste or type a list").fill(TYPED)
    player.page.locator("main").get_by_role("button", name="Import").click()
    player.sees("Not understood")
    yield "review"
    player.page.goto("/tournament")
    player.page.get_by_label("Share links").fill(f"{share}\nhttps://example.com/{'long' * 30}")
    yield "hand in"
    player.tap("Check the lists")
    player.sees("Unreadable")
    yield "tournament"


def visit_campaign(player, builder):
    def at(*paths):
        for path in paths:
            assert player.page.goto(path).status == 200, path
            yield path

    yield from at(f"{builder}/campaign", "/leagues")
    player.page.get_by_label("Name of the league").fill(WARBAND["name"])
    player.tap("Found the league")
    league = player.page.url
    player.open(VETERANS)
    builder = player.page.url
    yield from at(f"{league}/join", f"{league}/join/{builder.rpartition('/')[2]}")
    player.page.get_by_label("Your name").fill("Ada")
    player.tap("Take the seat")
    yield from at(
        builder,
        f"{builder}?view=force",
        f"{builder}?view=arsenal&tab=Glory",
        f"{builder}?model=1&tab=Details",
    )
    yield from at(f"{builder}/campaign/result")
    player.page.get_by_label("Opponent").first.fill("A passing stranger")
    player.page.get_by_label("Won").check()
    player.tap("Next")
    player.page.get_by_role("checkbox").first.check()
    player.page.get_by_label("Another Glorious Deed").first.select_option(index=1)
    yield "events"
    player.tap("Next")
    seen = set()
    while player.page.locator("#question").count():
        if (kind := player.page.locator("#question > :not(input)").first.get_attribute("class")) not in seen:
            seen.add(kind)
            yield kind
        for field in player.page.locator("#question input[type=text], #question .fields input").all():
            field.fill("0")
        with player.page.expect_navigation():
            player.page.locator("#question button").first.click()
    yield "summary"
    player.tap("Confirm, and visit the Quartermaster")
    yield from at(*(f"{builder}/campaign{page}" for page in ("", "/chronicle", "/ledger", "/adjust")))
    player.page.locator(".results a").first.click()
    yield "a model's record"
    yield from at(*(f"{league}{page}" for page in ("/log", "/organise", "/report", "/evening", "/share", "")))
    links = [
        player.page.locator(f"{part} a").first.get_attribute("href")
        for part in (".standings", ".league-games")
    ]
    yield from at(*links)


def show(page, viewport, theme):
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme=theme)
    page.evaluate("new Promise(requestAnimationFrame)")  # scripts hear of the change before the next frame


def faults_of(page):
    """On the narrowest phone in the dark theme, and then on a desktop in the light one."""
    faults = page.evaluate(SMALL_TARGETS)[:3]
    if page.evaluate("document.documentElement.scrollWidth") > NARROW["width"]:
        faults.append("scrolls sideways")
    faults += [f"narrow and dark: {each}" for each in page.evaluate(SERIOUS_VIOLATIONS)]
    for viewport in (NARROW, PHONE):
        page.set_viewport_size(viewport)
        if page.evaluate(IS_TOO_WIDE_WITH_LARGE_TEXT):
            faults.append(f"too wide for {viewport['width']} px with large text")
    show(page, DESKTOP, "light")
    faults += [f"wide and light: {each}" for each in page.evaluate(SERIOUS_VIOLATIONS)]
    show(page, NARROW, "dark")
    return faults


@pytest.fixture
def player(newcomer):
    player = newcomer(NARROW, color_scheme="dark", has_touch=True, bypass_csp=True)
    # The share page has not loaded until a new worker has rendered its picture.
    player.page.set_default_navigation_timeout(60_000)
    # The browser is sent the script once and keeps it compiled, and only pages that are checked run it.
    player.page.add_init_script(f"window.loadAxe = () => {{{Axe().axe_script}\n}}")
    return player


@pytest.mark.parametrize("tour", [visit_pages, visit_flows, visit_joining])
@pytest.mark.ci_only
def test_every_page_is_accessible_and_fits_a_thumb_and_the_narrowest_phone(player, tour):
    share = player.open(WARBAND)["share_url"]
    builder = player.page.url
    player.recruit("Sniper Priest")
    assert [(path, fault) for path in tour(player, builder, share) for fault in faults_of(player.page)] == []


@pytest.mark.ci_only
def test_the_checks_find_what_is_wrong_with_a_page(player):
    player.page.goto("/import")
    player.page.locator("main").evaluate("(main, html) => main.insertAdjacentHTML('beforeend', html)", FAULTY)
    assert [fault.partition(" <")[0] for fault in faults_of(player.page)] == [
        "20x20",
        "scrolls sideways",
        "narrow and dark: button-name",
        "too wide for 320 px with large text",
        "too wide for 390 px with large text",
        "wide and light: button-name",
        "wide and light: color-contrast",
    ]
