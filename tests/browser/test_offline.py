"""The connection is cut by stopping the server, which also stops the service worker's own requests."""

import shutil
import signal
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread, Timer

import pytest
from playwright.sync_api import expect

from tests.accounts.people import PASSWORD
from tests.browser.test_tracker import shows, start
from tests.helpers import ROOT, model, roster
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
LEAVE_UNSENT = "url => localStorage.setItem(`edits:${new URL(url).pathname}:1`, '[]')"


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


def submit_password(page, password):
    for field in page.locator("[type=password]").all():
        field.fill(password)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def sign_up(page):
    page.goto("/account/sign-up")
    page.fill("[name=username]", "sapper")
    submit_password(page, PASSWORD)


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
    expect(page.locator(".tools a", has_text="Share")).to_have_attribute("aria-disabled", "true")
    player.tap("#open-1")
    expect(page.locator("#panel .banner")).to_contain_text("read-only")
    page.locator("#panel a.term[href^='/rules']").first.click()
    expect(page.locator("#reminder h1")).to_be_visible()

    page.goto(f"{builder}/share")
    player.sees("this page is not stored")
    expect(page.locator("#stored-pages .tile")).to_have_count(2)


@pytest.mark.parametrize("can_collect", [True, False])
def test_a_stored_page_has_its_own_scripts_after_an_upgrade(newcomer, tmp_path, can_collect):
    site, release = new_site(tmp_path / "site"), tmp_path / "release"
    for name in ("firestep", "fixtures", "static", "templates"):
        shutil.copytree(ROOT / name, release / name)
    (release / "static" / "js" / "picker.js").write_text("window.isUpgraded = true;")
    (tmp_path / "file").touch()
    folder = {} if can_collect else {"FIRESTEP_STATIC_DIR": str(tmp_path / "file" / "static")}
    with server_process(site, **folder) as (_, url):
        player = newcomer(service_workers="allow", base_url=url)
        _, builder = open_warband(player)
        before = player.page.evaluate(STORED)[builder]

    more = {"PYTHONPATH": [str(release)], "PYTHONSAFEPATH": "1", **folder}
    with server_process(site, "--port", url.rpartition(":")[2], **more) as server:
        player.page.goto("/")
        wait_for_store(player, lambda stored: stored[builder] != before)
        cut_connection(server)
    player.page.context.new_cdp_session(player.page).send("Network.clearBrowserCache")
    player.page.goto(builder)
    player.sees("This copy was stored")
    assert player.page.evaluate("window.isUpgraded")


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


class BadGateway(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(502)


def test_the_stored_copy_opens_when_only_a_proxy_answers(player, server):
    _, builder = open_warband(player)
    cut_connection(server)
    with ThreadingHTTPServer(("127.0.0.1", int(server[1].rpartition(":")[2])), BadGateway) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        player.page.goto(builder)
        proxy.shutdown()
    player.sees("This copy was stored")


def test_a_reader_loses_a_share_page_on_learning_that_it_was_revoked(player, newcomer, server):
    owner = newcomer(base_url=server[1])
    shared = owner.open(roster(model("Lieutenant")))["share_url"]
    player.page.goto(shared)
    wait_for_store(player, lambda stored: shared in stored)
    owner.page.goto(f"{owner.page.url}/share")
    with owner.page.expect_navigation():
        owner.tap("Revoke")
    player.page.goto("/")
    wait_for_store(player, lambda stored: shared not in stored)


def test_deleting_a_warband_clears_it_and_its_share_page(player):
    links, builder = open_warband(player)
    player.page.goto(links["share_url"])
    wait_for_store(player, lambda stored: links["share_url"] in stored)
    player.page.goto("/")
    player.page.locator("button[formaction$='/delete']").dispatch_event("click")
    player.sees("Deleted.")
    wait_for_store(player, lambda stored: not any(builder in url or "/s/" in url for url in stored))


def test_deleting_a_warband_asks_about_the_unsent_taps_of_its_games(newcomer):
    player = newcomer()
    page = player.page
    start(player)
    tracker = page.url
    page.goto("/")
    leave_taps = "url => localStorage.setItem(`taps:${new URL(url).pathname}`, '[]')"
    for url in (tracker, "http://localhost/play/another"):
        page.evaluate(leave_taps, url)
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_event("dialog"), page.expect_navigation():
        page.locator("button[formaction$='/delete']").dispatch_event("click")
    player.sees("Deleted.")
    assert page.evaluate("Object.keys(localStorage)") == ["taps:/play/another"]


def test_unsent_edits_stay_until_the_account_is_really_deleted(newcomer):
    player = newcomer()
    page = player.page
    sign_up(page)
    page.goto("/account/delete")
    page.evaluate(LEAVE_UNSENT, "http://localhost/w/any")
    page.on("dialog", lambda dialog: dialog.accept())
    submit_password(page, "not the password")
    assert page.evaluate("localStorage.length") == 1
    submit_password(page, PASSWORD)
    player.sees("Your account is deleted.")
    assert page.evaluate("localStorage.length") == 0


def test_signing_out_asks_about_unsent_edits_and_clears_what_was_stored(player, server):
    page = player.page
    _, builder = open_warband(player)
    sign_up(page)
    page.goto("/account")
    wait_for_store(player, lambda stored: builder in stored)
    page.evaluate(LEAVE_UNSENT, builder)
    page.once("dialog", lambda dialog: dialog.dismiss())
    player.tap("Sign out")
    page.wait_for_url(builder)

    page.goto("/account")
    page.evaluate(LEAVE_UNSENT, builder)
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        player.tap("Sign out")
    wait_for_store(player, lambda stored: builder.rpartition("/")[2] not in str(stored))
    assert page.evaluate("localStorage.length") == 0
    page.go_back()
    page.go_back()
    assert page.url == builder
    player.sees_no("Lieutenant")

    wait_for_store(player, lambda stored: f"{server[1]}/offline" in stored)
    cut_connection(server)
    page.goto(builder)
    player.sees("this page is not stored")
    expect(page.locator("#stored-pages .tile")).to_have_count(0)


def test_a_tracker_reloads_and_takes_taps_but_is_stored_without_its_link(player, server):
    page = player.page
    start(player)
    player.tap("Make a link")
    token = page.locator("#guest-link").input_value().rpartition("/")[2]
    stored = wait_for_store(player, lambda stored: "Replace the link" in str(stored))
    assert token not in str(stored)
    cut_connection(server)

    page.reload()
    player.sees("This copy was stored")
    page.locator("button[value^='end-turn']").first.click()
    page.reload()
    shows(player, "turn", 2)
