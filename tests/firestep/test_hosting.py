import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.accounts.people import NEW_PASSWORD, PASSWORD
from tests.firestep.visitor import Visitor, club_pack
from tests.postgresql import SERVER, variables_for
from tests.running import fetch, new_site, run, run_afresh, serving
from warbands.links import Link

pytestmark = pytest.mark.database

# Stands in for the library that lists this computer's addresses.
ADAPTERS = """
from types import SimpleNamespace as Thing
def get_adapters():
    return [Thing(ips=[Thing(ip=ip)]) for ip in ("127.0.0.1", "172.17.0.1", ("fe80::1", 0, 2), "192.168.1.5")]
"""


def ask(address, path, headers):
    """One request on loopback, with no redirect followed."""
    with closing(HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def recruits(player, url):
    return sum(each.get("count", 1) for each in json.loads(player.get(f"{url}.json").text)["models"][1:])


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def servers(data_dir, tmp_path_factory):
    """Two, started together. On PostgreSQL they share nothing but the database and the key."""
    folders = [tmp_path_factory.mktemp("own") if SERVER else data_dir for _ in range(2)]
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        starting = [serving(data_dir, FIRESTEP_DATA_DIR=str(folder)) for folder in folders]
        yield list(pool.map(stack.enter_context, starting))
    assert not SERVER or all(path.match("site-*.txt") for folder in folders for path in folder.iterdir())


@pytest.mark.ci_only
@pytest.mark.sqlite_only
def test_on_a_club_network_links_and_qr_codes_use_an_address_that_a_phone_can_open(data_dir, tmp_path):
    (tmp_path / "ifaddr.py").write_text(ADAPTERS)
    player = Visitor()
    with serving(data_dir, "--host", "0.0.0.0", PYTHONPATH=[str(tmp_path)]) as address:
        page = player.get(f"{address}{player.keep(address, 'Lantern')}/share").text
        host = f"192.168.1.5:{urlsplit(address).port}"
        path = "/s/" + page.partition(f'"http://{host}/s/')[2].partition('"')[0]
        assert Link(f"http://{host}{path}").qr_code in page
        assert "Lantern" in ask(address, path, {"Host": host}).text


@pytest.mark.ci_only
@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this computer has no IPv6")
@pytest.mark.sqlite_only
def test_the_ipv6_wildcard_serves_the_url_that_it_prints_and_ipv6_too(data_dir):
    with serving(data_dir, "--host", "::") as url:
        assert urlsplit(url).hostname == "127.0.0.1"
        assert [fetch(f"{each}/health").status for each in (url, url.replace("127.0.0.1", "[::1]"))] == [
            200
        ] * 2


@pytest.mark.ci_only
@pytest.mark.sqlite_only
def test_a_server_on_a_loopback_name_answers_to_no_other_name(data_dir):
    with serving(data_dir, "--host", "localhost") as url:
        assert [ask(url, "/health", {"Host": host}).status for host in ("localhost", "other.example")] == [
            200,
            400,
        ]


@pytest.mark.ci_only
@pytest.mark.sqlite_only
def test_behind_https_plain_requests_are_redirected_and_cookies_are_secure(data_dir):
    with serving(data_dir, FIRESTEP_BASE_URL="https://firestep.example") as address:
        assert ask(address, "/import", {}).headers["Location"] == "https://firestep.example/import"
        assert ask(address, "/health", {}).status != 301
        page = ask(address, "/import", {"Host": "firestep.example", "X-Forwarded-Proto": "https"})
    assert (page.status, "Secure" in page.headers["Set-Cookie"]) == (200, True)
    assert "max-age" in page.headers["Strict-Transport-Security"]


@pytest.mark.ci_only
def test_two_servers_take_turns_with_one_player(servers):
    player = Visitor()
    path = player.keep(servers[0], "Lantern")
    for address in servers * 2:
        player.do(address + path, "recruit yeoman")
    assert [recruits(player, each + path) for each in servers] == [4, 4]


@pytest.mark.ci_only
def test_edits_that_race_through_two_servers_are_each_saved_or_refused(servers):
    player = Visitor()
    path = player.keep(servers[0], "Lantern")
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda each: player.do(each + path, "recruit yeoman").status, servers * 8))
    assert set(statuses) <= {200, 409}
    # Two requests that are alike in every way count as one, resent.
    assert 1 <= recruits(player, servers[1] + path) <= statuses.count(200)


@pytest.mark.ci_only
def test_running_servers_notice_a_pack_that_another_process_adds(servers, data_dir, tmp_path):
    player = Visitor()
    for price in (611, 622):
        assert run(data_dir, "pack", "add", club_pack(tmp_path, price)).returncode == 0
        for address in servers:
            assert str(price) in player.get(address + player.keep(address, "Club", layers=["club"])).text


@pytest.mark.skipif(not SERVER, reason="only PostgreSQL has connections to lose")
def test_servers_outlive_their_connections(servers, data_dir):
    import psycopg

    for _ in range(2):
        assert [Visitor().get(f"{address}/new").status for address in servers * 15] == [200] * 30
        with psycopg.connect(variables_for(data_dir)["DATABASE_URL"]) as connection:
            connection.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )


@pytest.mark.ci_only
def test_the_operator_sets_a_forgotten_password(servers, data_dir):
    def sign_in(password):
        (phone := Visitor()).get(url := f"{servers[1]}/account/sign-in")
        return phone.post(url, username="anna", password=password).text

    (player := Visitor()).keep(servers[0], "Lantern")
    player.post(f"{servers[0]}/account/sign-up", username="anna", password1=PASSWORD, password2=PASSWORD)
    for name, typed, cause in (("bert", NEW_PASSWORD, "No account"), ("anna", "", "too short")):
        refused = run(data_dir, "password", name, typed=typed)
        assert (refused.returncode, cause in refused.stderr) == (2, True)
    assert run_afresh(data_dir, "password", "Anna", typed=f"{NEW_PASSWORD}\r\n").returncode == 0
    assert "do not match" in sign_in(PASSWORD)
    assert "Lantern" in sign_in(NEW_PASSWORD)


@pytest.mark.ci_only
def test_the_idle_connections_of_128_phones_leave_room_for_more(tmp_path):
    with serving(new_site(tmp_path)) as address, ExitStack() as stack:
        for _ in range(768):
            stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(address).port)))
        assert fetch(f"{address}/health", timeout=60).status == 200
