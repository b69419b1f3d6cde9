"""The connection is cut by stopping the server, which also stops the service worker's own requests."""

import signal
import time
from threading import Timer

import pytest
from playwright.sync_api import expect

from tests.accounts.people import PASSWORD
from tests.browser.test_tracker import shows, start
from tests.helpers import model, roster
from tests.running import new_site, server_process

pytestmark = pytest.mark.ci_only

STORED = """async () => {
  const pages = {};
  for (const name of await caches.keys()) {
    for (const { url } of await (await caches.open(name)).keys()) {
      pages[url] = url.includes("/static/") ? "" : await (await caches.match(url))?.text();
    }
  }
  return pages;
}"""


@pytest.fixture
def server(tmp_path):
    with server_process(new_site(tmp_path)) as started:
        yield started


@pytest.fixture
def player(newcomer, server):
    return newcomer(service_workers="allow", base_url=server[1])


def cut_connection(server):
    server[0].kill()
    server[0].wait()


def wait_for_store(player, is_ready):
    for _ in range(300):
        if is_ready(stored := player.page.evaluate(STORED)):
            return stored
        time.sleep(0.15)
    pytest.fail(f"stored: {list(stored)}")


def open_warband(player):
    links = player.open(roster(model("Lieutenant")))
    rule = player.page.locator("#roster a.term").last.evaluate("link => link.href")
    wait_for_store(player, lambda stored: rule in stored)
    return links, player.page.url


def test_warbands_share_pages_and_rules_open_read_only_with_no_connection(player, server):
    page = player.page
    links, builder = open_warband(player)
    page.goto(f"{builder}/share")
    page.goto(links["share_url"])
    wait_for_store(player, lambda stored: links["share_url"] in stored)
    page.goto(builder)
    player.tap("#recruit", "Recruit Yeoman")
    stored = wait_for_store(player, lambda stored: 'href="?model=2"' in stored[builder])
    assert links["edit_url"].rpartition("/")[2] not in str(stored)
    cut_connection(server)

    for url in ("/", links["share_url"], builder):
        page.goto(url)
        player.sees("This copy was stored")
        expect(page.locator("main button:enabled")).to_have_count(0)
    player.sees("Yeoman", "#roster")
    player.tap("#open-1")
    expect(page.locator("#panel .banner")).to_contain_text("read-only")
    page.locator("#panel a.term[href^='/rules']").first.click()
    expect(page.locator("#reminder h1")).to_be_visible()

    page.goto(f"{builder}/share")
    player.sees("this page is not stored")
    expect(page.locator("#stored-pages a")).to_have_count(3)


def test_try_again_waits_for_a_slow_server(player, server):
    page = player.page
    _, builder = open_warband(player)
    server[0].send_signal(signal.SIGSTOP)
    try:
        page.goto(builder)
        player.sees("This copy was stored")
    finally:
        # This is longer than the worker waits at first.
        Timer(6, server[0].send_signal, [signal.SIGCONT]).start()
    with page.expect_navigation():
        page.get_by_role("link", name="Try again").click()
    assert page.locator("html").get_attribute("data-stored-at") is None


def test_deleting_a_warband_clears_it_and_its_share_page(player):
    links, builder = open_warband(player)
    player.page.goto(links["share_url"])
    wait_for_store(player, lambda stored: links["share_url"] in stored)
    player.page.goto("/")
    player.page.locator("button[formaction$='/delete']").dispatch_event("click")
    player.sees("Deleted.")
    wait_for_store(player, lambda stored: not any(builder in url or "/s/" in url for url in stored))


def test_signing_out_asks_about_unsent_edits_and_clears_what_was_stored(player):
    page = player.page
    _, builder = open_warband(player)
    page.goto("/account/sign-up")
    page.fill("[name=username]", "sapper")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.goto("/account")
    wait_for_store(player, lambda stored: builder in stored)
    leave_unsent = "url => localStorage.setItem(`edits:${new URL(url).pathname}:1`, '[]')"
    page.evaluate(leave_unsent, builder)
    page.once("dialog", lambda dialog: dialog.dismiss())
    player.tap("Sign out")
    page.wait_for_url(builder)

    page.goto("/account")
    page.evaluate(leave_unsent, builder)
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        player.tap("Sign out")
    wait_for_store(player, lambda stored: builder.rpartition("/")[2] not in str(stored))
    assert page.evaluate("localStorage.length") == 0


def test_a_tracker_reloads_and_takes_taps_but_is_stored_without_its_link(player, server):
    page = player.page
    start(player)
    player.tap("Make a link")
    token = page.locator("#guest-link").input_value().rpartition("/")[2]
    stored = wait_for_store(player, lambda stored: "Replace the link" in str(stored))
    assert token not in str(stored)
    cut_connection(server)

    page.reload()
    page.locator("button[value^='end-turn']").first.click()
    page.reload()
    shows(player, "turn", 2)
