"""An operator's ordinary slips, made on real data folders."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from tests.firestep.visitor import Visitor
from tests.helpers import ROOT
from tests.postgresql import SERVER, variables_for
from tests.released.make import SECRET_KEY
from tests.running import environment, new_site, run, server_process, serving

ON_SQLITE = {"DATABASE_URL": "", "FIRESTEP_SECRET_KEY": ""}
DATABASE, KEY = "firestep.sqlite3", "secret-key"
RELEASE = ROOT / "tests" / "released" / "0.1.0"


def firestep(site, *arguments, **more):
    return run(site, *arguments, **ON_SQLITE | more)


def stops(site, cause, *arguments, **more):
    result = firestep(site, *arguments, **more)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


def revisions_in(database):
    """Without its log."""
    with closing(sqlite3.connect(f"{database.as_uri()}?immutable=1", uri=True)) as alone:
        assert alone.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return alone.execute("SELECT count(*) FROM warbands_revision").fetchone()[0]


def files_of(site):
    """But for a database's header, where opening it notes the journal mode."""
    return {path.name: hash(path.read_bytes()[100:]) for path in site.iterdir() if path.suffix != ".lock"}


def spoil_a_page(path):
    with closing(sqlite3.connect(path)) as database:
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'warbands_revision'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A stopped site with one revision and its backup."""
    site = tmp_path_factory.mktemp("played")
    with serving(site, **ON_SQLITE) as address:
        Visitor().keep(address, "Lantern")
    assert firestep(site, "backup", site / "site.zip").returncode == 0
    return site


@pytest.fixture
def site(played, tmp_path):
    return shutil.copytree(played, tmp_path / "site")


@pytest.mark.parametrize(
    ("name", "slip", "cause"),
    [
        (DATABASE, Path.unlink, "firestep.sqlite3 is missing"),
        (DATABASE, lambda path: path.write_text(""), "firestep.sqlite3 is empty"),
        (KEY, Path.unlink, "secret-key is missing"),
        (KEY, lambda path: path.write_text("\n"), "secret-key is empty"),
    ],
)
def test_a_site_that_has_lost_a_file_stops_and_leaves_everything_as_it_is(old_site, name, slip, cause):
    shutil.copy(RELEASE / "site.zip", old_site)
    slip(old_site / name)
    before = files_of(old_site)
    stops(old_site, cause, "odds")
    stops(old_site, cause, "backup", old_site / "site.zip")
    assert files_of(old_site) == before


def test_a_backup_makes_no_site_where_there_is_none(tmp_path):
    stops(tmp_path, "there is no site", "backup", tmp_path / "site.zip")
    assert files_of(tmp_path) == {}


@pytest.mark.ci_only
def test_a_folder_that_never_served_a_site_may_lose_its_database(tmp_path):
    assert firestep(tmp_path, "odds").returncode == 0
    (tmp_path / DATABASE).write_text("")  # which is also how a first start that was cut off leaves it
    assert firestep(tmp_path, "odds").returncode == 0


@pytest.mark.ci_only
def test_a_folder_that_only_ever_held_a_key_begins_a_site_with_it_and_says_so(tmp_path):
    (tmp_path / KEY).write_text(SECRET_KEY)
    result = firestep(tmp_path, "odds")
    assert (result.returncode, "this is a new site" in result.stderr) == (0, True)
    assert (tmp_path / KEY).read_text() == SECRET_KEY


@pytest.mark.ci_only
def test_a_django_command_in_a_new_folder_does_not_look_like_a_lost_database(tmp_path):
    command = [sys.executable, ROOT / "manage.py", "showmigrations"]
    subprocess.run(command, env=environment(tmp_path, **ON_SQLITE), check=True, capture_output=True)
    assert firestep(tmp_path, "odds").returncode == 0


@pytest.mark.ci_only
def test_two_servers_and_other_programs_share_a_folder_without_alarm(site):
    with serving(site, **ON_SQLITE) as first, serving(site, **ON_SQLITE) as second:
        path = (player := Visitor()).keep(first, "Ember")
        for command in (("backup", site / "new.zip"), ("restore", site / "new.zip", "--replace"), ("odds",)):
            assert firestep(site, *command).returncode == 0
        with closing(sqlite3.connect(site / DATABASE)) as shell:
            shell.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        assert [player.do(each + path, "recruit yeoman").status for each in (first, second)] == [200, 200]
    assert revisions_in(site / DATABASE) == 4


@pytest.mark.ci_only
@pytest.mark.database
def test_an_empty_site_never_overwrites_a_good_backup(tmp_path):
    good = Path(shutil.copy(RELEASE / "site.zip", new_site(tmp_path)))
    result = run(tmp_path, "backup", good)
    assert (result.returncode, "has none" in result.stderr) == (2, True)
    assert good.read_bytes() == (RELEASE / "site.zip").read_bytes()


@pytest.mark.ci_only
@pytest.mark.database
@pytest.mark.skipif(not SERVER, reason="the other tests empty an SQLite database")
def test_an_emptied_postgresql_database_stops_start_up_until_it_is_restored(tmp_path):
    import psycopg

    restore = ("restore", RELEASE / "site.zip")
    assert run(tmp_path, *restore).returncode == 0
    assert "is not this site's secret key" in run(tmp_path, "odds").stderr
    with psycopg.connect(variables_for(tmp_path)["DATABASE_URL"]) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    assert "DATABASE_URL is empty" in run(tmp_path, "odds").stderr
    assert run(tmp_path, *restore).returncode == 0
    assert run(tmp_path, "odds", FIRESTEP_SECRET_KEY=SECRET_KEY).returncode == 0


@pytest.mark.ci_only
def test_another_key_stops_start_up_until_the_operator_accepts_it(site):
    another = {"FIRESTEP_SECRET_KEY": "abcde" * 10}
    stops(site, "FIRESTEP_SECRET_KEY is not this site's", "odds", **another)
    assert [firestep(site, each, **another).returncode for each in ("accept-key", "odds")] == [0, 0]
    stops(site, "secret-key is not this site's", "odds")
    (site / KEY).unlink()
    assert [firestep(site, each).returncode for each in ("accept-key", "odds")] == [0, 0]


@pytest.mark.ci_only
@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"garbage" * 999),
        lambda path: os.truncate(path, 50_000),
        lambda path: os.truncate(path, 0),
        spoil_a_page,
    ],
    ids=["garbage", "truncated", "emptied", "deep inside"],
)
def test_a_restore_sets_a_damaged_database_aside_once_the_backup_has_proved_good(site, damage):
    damage(site / DATABASE)
    damaged, key = (site / DATABASE).read_bytes(), (site / KEY).read_text()
    (site / KEY).write_text("")
    (site / "cut.zip").write_bytes((site / "site.zip").read_bytes()[:9999])
    stops(site, "Nothing was changed", "restore", site / "cut.zip", "--replace")
    assert (site / DATABASE).read_bytes() == damaged
    said = firestep(site, "restore", site / "site.zip", "--replace").stdout
    (aside,) = site.glob("firestep-damaged-*.sqlite3")
    assert (str(aside) in said, aside.read_bytes() == damaged) == (True, True)
    assert (revisions_in(site / DATABASE), (site / KEY).read_text()) == (1, key)


@pytest.mark.ci_only
def test_a_restore_keeps_the_site_and_the_key_that_it_replaces(site):
    key = (site / KEY).read_text()
    assert firestep(site, "restore", RELEASE / "site.zip", "--replace").returncode == 0
    assert [revisions_in(each) for each in site.glob("firestep-before-*")] == [1]
    assert [each.read_text() for each in site.glob("secret-key-before-*")] == [key]


@pytest.mark.ci_only
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_server_leaves_everything_in_the_one_file(site, ending, request):
    # Under nohup, or in a shell's background, the server would inherit the order to ignore the signal.
    before = signal.signal(ending, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(ending, before))
    with server_process(site, **ON_SQLITE) as (server, address):
        Visitor().keep(address, "Ember")
        server.send_signal(ending)
        assert server.wait(60) == 0
    assert (revisions_in(site / DATABASE), list(site.glob("*-wal"))) == (2, [])


@pytest.mark.ci_only
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("put_back", [shutil.move, shutil.copyfile])
def test_a_server_whose_database_is_replaced_acknowledges_nothing_and_spoils_nothing(site, put_back, ending):
    earlier, player = shutil.copy(site / DATABASE, site / "earlier"), Visitor()
    with serving(site, **ON_SQLITE) as address:
        player.keep(address, "Ember")
    with server_process(site, **ON_SQLITE) as (server, address):
        builder = address + player.keep(address, "Ash")
        put_back(earlier, site / DATABASE)
        assert {player.post(f"{builder}?seen=1", do="recruit yeoman").status for _ in range(12)} == {503}
        assert "database replaced" in player.get(f"{address}/health").text
        server.send_signal(ending)
        server.wait(60)
    assert firestep(site, "odds").returncode == 0
    assert revisions_in(site / DATABASE) == 1


@pytest.mark.ci_only
@pytest.mark.parametrize("name", [DATABASE, f"{DATABASE}-wal"])
def test_a_server_rescues_a_database_that_was_deleted_under_it(site, name):
    with serving(site, **ON_SQLITE) as address:
        builder = address + (player := Visitor()).keep(address, "Ember")
        (site / name).unlink()
        assert player.post(f"{builder}?seen=1", do="recruit yeoman").status == 503
    assert [revisions_in(each) for each in site.glob("firestep-rescued-*")] == [2]


@pytest.mark.ci_only
def test_a_killed_server_keeps_its_log(site):
    with server_process(site, **ON_SQLITE) as (server, address):
        Visitor().keep(address, "Ember")
        server.kill()
    assert (firestep(site, "odds").stderr, revisions_in(site / DATABASE)) == ("", 2)


@pytest.mark.skipif(bool(SERVER), reason="PostgreSQL syncs each commit by default")
def test_each_commit_is_synced(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)
