import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from itertools import count
from zipfile import ZipFile

import pytest

from armoury.installed import current_registry
from tests.firestep.visitor import Visitor, club_pack
from tests.helpers import ROOT
from tests.postgresql import SERVER, use_key, variables_for
from tests.running import environment, new_site, run, run_afresh, serving
from warbands.edits import Change, EditError
from warbands.models import Warband
from warbands.revisions import save_edit

pytestmark = pytest.mark.database

ON_SQLITE = {"DATABASE_URL": "", "FIRESTEP_SECRET_KEY": ""}
AWKWARD_ROWS = r"""
from tournaments.models import Entrant, ListCheck
from warbands.models import Picture, Player, PlayerPack, Warband
from warbands.pictures.store import allow_pictures
player = Player.objects.get()
tournament = ListCheck.objects.create(player=player)
Entrant.objects.create(list_check=tournament, source="Żółw %s\n☠", pdf=bytes(range(256)), notes=["\0"])
PlayerPack.objects.create(key="longer-than-its-column-" * 5, owner=player).readers.add(player)
Picture.objects.create(key="0" * 64, small=bytes(range(256)), large=bytes(range(256)) * 1500)
allow_pictures(Warband.objects.get(), ["0" * 64])
"""
TOURNAMENT_ROWS = r"""
from datetime import UTC, datetime
from armoury.installed import current_registry
from tournaments.board import Board
from tournaments.handing_in import hand_in, register
from tournaments.models import Tournament
from tournaments.running import players, rounds, scores
from warbands.edits import Change
from warbands.event_rules import under_rules
from warbands.revisions import amend, sheet_of
registry, warband = current_registry(), Warband.objects.get()
rules = {"edition": [warband.latest.document.ruleset], "most_models": 14}
deadline = datetime(2099, 7, 1, 16, tzinfo=UTC)
cup = Tournament.objects.create(slug="cup", name="Mud Cup", stated_rules=rules, deadline=deadline)
cup.organisers.create(player=player)
sheet = under_rules(sheet_of(warband.latest, registry), cup.event, registry)
amend(warband, registry, lambda _: Change(sheet.document, "Joined"))
hand_in(cup, register(cup, "Żaneta", player), sheet, "the builder", warband)
for name in ("Ben", "Cai", "Dee", "Eve", "Fay", "Gus"):
    register(cup, name, None)
rounds.add_round(board := Board(cup), board, rounds.draw(board), "Raid")
first, second, third, _ = (board := Board(cup)).latest.matches
scores.correct(first, (7, 4), first.fingerprint)
scores.report(second, second.second, (1, 9), second.fingerprint)
players.drop(board, third.first)
"""
LEAGUE_ROWS = r"""
from campaigns.models import League
league = League.objects.create(name="Thursdays", edition=warband.latest.document.ruleset, length=12)
one, other = (league.seats.create(warband=warband, player_name=name, status="removed") for name in "AB")
evening = league.evenings.create(bye=one, earlier_byes=[other.key])
for game in (None, league.games.create(score=[12, 7])):
    league.fixtures.create(evening=evening, table=1, first=one, second=other, options=["Raid"], game=game)
"""
LATER_SETTINGS = """
from django.conf import global_settings
global_settings.MIGRATION_MODULES = {"warbands": "later_migrations"}
"""
LATER_MIGRATIONS = {
    "0901_motto": 'migrations.AddField("Revision", "motto", models.TextField(null=True))',
    "0902_fill": """migrations.RunSQL("UPDATE warbands_revision SET motto = 'Onward'")""",
    "0903_require": 'migrations.AlterField("Revision", "motto", models.TextField())',
}
MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("warbands", "{}")]
    operations = [{}]
"""


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tables(path):
    return {
        name: [json.loads(line) for line in text.splitlines()]
        for name, text in members(path).items()
        if name.startswith("tables/")
    }


def tables_of(site, **more):
    result = run(site, "backup", site / "now.zip", **more)
    assert result.returncode == 0, result.stderr
    return tables(site / "now.zip")


def key_of(backup):
    return members(backup)["secret-key"].decode().strip()


@pytest.fixture(scope="module")
def visitor():
    return Visitor()


@pytest.fixture(scope="module")
def original(tmp_path_factory, visitor):
    """A site with a warband, a tournament and a league, always on SQLite, and the path of the builder."""
    site = tmp_path_factory.mktemp("original")
    with serving(site, **ON_SQLITE) as address:
        path = visitor.keep(address, "Lantern")
    script = AWKWARD_ROWS + TOURNAMENT_ROWS + LEAGUE_ROWS
    command = [sys.executable, ROOT / "manage.py", "shell", "--no-imports", "-c", script]
    subprocess.run(command, env=environment(site, **ON_SQLITE), check=True)
    assert "Backed up 1 warband to" in run_afresh(site, "backup", site / "site.zip", **ON_SQLITE).stdout
    return site, path


@pytest.fixture(scope="module")
def backup(original):
    return original[0] / "site.zip"


@pytest.fixture(scope="module")
def restored(tmp_path_factory, backup):
    """Tests leave it as it is."""
    site = tmp_path_factory.mktemp("restored")
    use_key(site, key_of(backup))
    assert "Restored 1 warband" in run_afresh(site, "restore", backup).stdout
    return site


@pytest.fixture
def later(tmp_path):
    """The variables that make this a later version of Firestep, with more migrations."""
    folder = shutil.copytree(ROOT / "warbands" / "migrations", tmp_path / "later" / "later_migrations")
    for name, operation in LATER_MIGRATIONS.items():
        (folder / f"{name}.py").write_text(MIGRATION.format(max(folder.glob("0*.py")).stem, operation))
    (folder.parent / "sitecustomize.py").write_text(LATER_SETTINGS)
    return {"PYTHONPATH": [str(folder.parent)]}


@pytest.mark.ci_only
def test_a_site_moves_there_and_back_with_every_row_as_it_was(backup, restored, tmp_path):
    assert tables_of(restored) == tables(backup)
    assert run(tmp_path, "restore", restored / "now.zip", **ON_SQLITE).returncode == 0
    assert tables_of(tmp_path, **ON_SQLITE) == tables(backup)
    assert backup.stat().st_mode & 0o077 == 0


@pytest.mark.ci_only
def test_a_moved_site_knows_its_players_and_takes_new_rows(original, backup, visitor, tmp_path):
    key = {"FIRESTEP_SECRET_KEY": key_of(backup)} if SERVER else {}
    assert run(tmp_path, "restore", backup, **key).stderr == ""
    with serving(tmp_path, **key) as address:
        assert "Lantern" in visitor.get(address + original[1]).text
        assert visitor.do(address + original[1], "recruit yeoman").status == 200
        assert "Ember" in visitor.get(address + visitor.keep(address, "Ember")).text


@pytest.mark.ci_only
def test_a_tournament_carries_on_in_the_middle_of_a_round_after_a_move(backup, visitor, tmp_path):
    key = {"FIRESTEP_SECRET_KEY": key_of(backup)} if SERVER else {}
    assert run(tmp_path, "restore", backup, **key).stderr == ""
    with serving(tmp_path, **key) as address:
        event, desk, lists = (
            visitor.get(f"{address}/tournaments/cup{page}").text for page in ("", "/rounds", "/lists")
        )
    assert all(each in event for each in ("Żaneta · Round 1", "7–4", "1–9", "forfeits", "1 July 2099, 16:00"))
    assert "Round 1 has no confirmed score from table 2." in desk
    assert "Lantern" in lists


@pytest.mark.ci_only
def test_a_key_that_differs_from_the_environment_is_pointed_out_but_not_shown(backup, tmp_path):
    result = run(tmp_path, "restore", backup, FIRESTEP_SECRET_KEY="abcde" * 10)
    assert (result.returncode, f"unzip -p {backup} secret-key" in result.stderr) == (0, True)
    assert key_of(backup) not in result.stdout + result.stderr


def test_a_site_with_data_is_overwritten_only_when_asked(backup, restored):
    result = run(restored, "restore", backup)
    assert (result.returncode, "add --replace" in result.stderr) == (2, True)


@pytest.mark.skipif(not SERVER, reason="SQLite runs one transaction at a time")
def test_a_restore_sees_the_data_that_was_being_saved_when_it_began(backup, tmp_path):
    import psycopg

    url = variables_for(new_site(tmp_path))["DATABASE_URL"]
    with ThreadPoolExecutor() as pool, psycopg.connect(url) as request:
        request.execute("INSERT INTO auth_group (name) VALUES ('Not yet committed')")
        restoring = pool.submit(run, tmp_path, "restore", backup)
        waiting = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        while wait([restoring], timeout=0.02).not_done and not request.execute(waiting).fetchone():
            pass
    assert (restoring.result().returncode, "add --replace" in restoring.result().stderr) == (2, True)


@pytest.mark.ci_only
def test_a_released_backup_is_restored_with_text_that_only_sqlite_would_take(tmp_path):
    old, table, key = ROOT / "tests/released/0.1.0/site.zip", "warbands_playerpack", "long" * 50 + "\0"
    files, name = members(old), f"tables/{table}.jsonl"
    (row,) = tables(old)[name]
    row[json.loads(files["firestep-backup.json"])["tables"][table]["columns"].index("key")] = key
    with ZipFile(tmp_path / "odd.zip", "w") as archive:
        for member, text in (files | {name: json.dumps(row)}).items():
            archive.writestr(member, text)
    use_key(tmp_path, key_of(old))
    assert run(tmp_path, "restore", tmp_path / "odd.zip").returncode == 0
    assert (key.replace("\0", "\ufffd") if SERVER else key) in tables_of(tmp_path)[name][0]


@pytest.mark.ci_only
def test_a_backup_of_a_busy_site_is_of_one_moment(tmp_path):
    player = Visitor()
    with serving(new_site(tmp_path)) as address, ThreadPoolExecutor() as pool:
        player.keep(address, "First")
        saving = pool.submit(tables_of, tmp_path)
        for number in count():
            assert player.keep(address, f"Number {number}").startswith("/w/")
            if saving.done():
                break
    saved = saving.result()
    assert (
        len({len(saved[f"tables/warbands_{name}.jsonl"]) for name in ("warband", "revision", "access")}) == 1
    )


@pytest.mark.ci_only
def test_a_running_server_follows_a_restore_and_forgets_the_packs_that_it_knew(tmp_path):
    player, early = Visitor(), tmp_path / "early.zip"

    def add_and_price(*prices):
        for price in prices:
            run(tmp_path, "pack", "add", club_pack(tmp_path, price))
        return player.get(address + player.keep(address, "Priced", layers=["club@1"])).text

    with serving(new_site(tmp_path)) as address, ThreadPoolExecutor() as pool:
        kept = player.keep(address, "Kept")
        run(tmp_path, "backup", early)
        assert "611" in add_and_price(611, 22)
        lost = player.keep(address, "Lost")
        restoring = pool.submit(run, tmp_path, "restore", early, "--replace")
        while not restoring.done():
            assert player.get(address + kept).status == 200
        assert restoring.result().returncode == 0
        assert player.get(address + lost).status == 404
        # The newest version is the same as before, but the first is not.
        assert "633" in add_and_price(633, 22)


@pytest.mark.ci_only
def test_a_later_version_restores_an_earlier_backup_and_not_the_reverse(backup, later, tmp_path):
    use_key(tmp_path, key_of(backup))
    assert run(tmp_path, "restore", backup, **later).returncode == 0
    assert tables_of(tmp_path, **later)["tables/warbands_revision.jsonl"][0][-1] == "Onward"
    for arguments in (["restore", tmp_path / "now.zip", "--replace"], ["odds"]):
        result = run(tmp_path, *arguments)
        assert (result.returncode, "a later version of Firestep" in result.stderr) == (2, True)
    assert run(tmp_path, "restore", backup, "--replace").returncode == 0
    assert tables_of(tmp_path) == tables(backup)


@pytest.mark.ci_only
def test_an_upgrade_first_copies_an_sqlite_database_and_a_backup_does_not_upgrade(original, later, tmp_path):
    site = shutil.copytree(original[0], tmp_path / "site")
    assert tables_of(site, **later, **ON_SQLITE) == tables(site / "site.zip")
    said = [run(site, "odds", **later, **ON_SQLITE).stderr for _ in range(2)]
    (copy,) = site.glob("firestep-before-*.sqlite3")
    assert (str(copy) in said[0], said[1]) == (True, "")
    with closing(sqlite3.connect(copy)) as old:
        rows = old.execute("SELECT * FROM warbands_revision").fetchall()
    assert rows
    assert all("Onward" not in row for row in rows)


@pytest.mark.ci_only
def test_a_bad_file_is_refused_with_nothing_changed(backup, restored, tmp_path):
    good, data, revisions = members(backup), backup.read_bytes(), "tables/warbands_revision.jsonl"
    manifest = json.loads(good["firestep-backup.json"])

    def changed(replacements):
        with ZipFile(tmp_path / "changed.zip", "w") as archive:
            for name, text in (good | replacements).items():
                archive.writestr(name, text)
        return (tmp_path / "changed.zip").read_bytes()

    middle = len(data) // 2
    for content, cause in (
        (b"{}", "not a Firestep backup"),
        (data[:middle], "cut short"),
        (data[:middle] + bytes(200) + data[middle + 200 :], "damaged"),
        (changed({"firestep-backup.json": "[]"}), "damaged"),
        (changed({"firestep-backup.json": '{"format": 2}'}), "a later version"),
        (changed({"firestep-backup.json": json.dumps(manifest | {"tables": {}})}), "its tables are not"),
        (changed({revisions: "[1]"}), "a row of warbands_revision is malformed"),
        (changed({revisions: ""}), "warbands_revision should have 2 rows"),
        (changed({revisions: good[revisions].replace(b"[2,", b"[7,", 1)}), "refuses its rows"),
    ):
        (tmp_path / "bad.zip").write_bytes(content)
        result = run(restored, "restore", tmp_path / "bad.zip", "--replace")
        assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    assert "No such file" in run(restored, "restore", tmp_path / "gone.zip").stderr
    assert tables_of(restored) == tables(backup)


def test_a_backup_overwrites_only_a_backup_and_needs_a_site(restored, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for site, name, cause in (
        (restored, "notes.txt", "is not a backup"),
        (restored, "nowhere/site.zip", "No such file"),
        (tmp_path, "site.zip", "there is no site"),
    ):
        result = run(site, "backup", tmp_path / name)
        assert (result.returncode, cause in result.stderr) == (2, True)
    assert ((tmp_path / "notes.txt").read_text(), list(tmp_path.glob("*site.zip*"))) == ("mine", [])


def test_an_edit_that_waited_out_a_restore_does_not_land_on_another_warband(tab):
    def restored_meanwhile(sheet):
        Warband.objects.update(slug="another")
        return Change(sheet.document.model_copy(update={"name": "Renamed"}), "Renamed")

    with pytest.raises(EditError, match="restored from a backup"):
        save_edit(tab.warband, current_registry(), restored_meanwhile, None)
    assert Warband.objects.get().revisions.count() == 1
