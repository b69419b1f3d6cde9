import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.player import DESKTOP, PHONE, Player
from tests.chromium import find_chromium
from tests.helpers import IN_CI
from tests.running import new_site, serving

# Only a failing test waits this long. On a busy machine, the first PDF takes more than ten seconds.
TIMEOUT_MS = 45_000
expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with serving(new_site(tmp_path_factory.mktemp("site"))) as address:
        yield address


# Playwright's event loop must be gone before another module touches the ORM.
@pytest.fixture(scope="module")
def chromium(unavailable):
    if not (path := find_chromium()):
        unavailable("BROWSER TESTS NOT RUN. Install Chromium or Chrome, or name it in FIRESTEP_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--no-proxy-server"])


@pytest.fixture
def newcomer(chromium, site):
    """Makes players, each with a browser of their own."""
    players = []

    def make(viewport=PHONE, **options):
        # A service worker would store pages behind every test, and hide requests from `page.route`.
        options = {"base_url": site, "service_workers": "block", **options}
        context = chromium.new_context(viewport=viewport, reduced_motion="reduce", **options)
        context.set_default_timeout(TIMEOUT_MS)
        players.append(Player(context.new_page()))
        return players[-1]

    yield make
    for each in players:
        each.page.context.close()
    assert [error for each in players for error in each.script_errors] == []


@pytest.fixture
def player(newcomer):
    return newcomer()


@pytest.fixture(params=["phone", "desktop"] if IN_CI else ["phone"])
def anyone(request, newcomer):
    return newcomer({"phone": PHONE, "desktop": DESKTOP}[request.param])
