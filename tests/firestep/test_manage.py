"""The site under Django's own commands, and under another WSGI server."""

import json
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from tests.firestep.test_slips import DATABASE, KEY, ON_SQLITE, files_of
from tests.helpers import ROOT
from tests.running import environment, fetch, new_site

EXAMPLE = ROOT / "docs" / "example.json"
MANAGE = [sys.executable, ROOT / "manage.py"]
TWO_WSGI_REQUESTS = """
import threading
from wsgiref.util import setup_testing_defaults
from firestep.wsgi import application

print([thread.name for thread in threading.enumerate()])
for _ in range(2):
    setup_testing_defaults(environ := {"PATH_INFO": "/health"})
    application(environ, lambda status, headers: print(status))
print([thread.name for thread in threading.enumerate()])
"""


def manage(data_dir, *arguments, **more):
    variables = environment(data_dir, **more)
    return subprocess.run([*MANAGE, *arguments], env=variables, capture_output=True, text=True, timeout=300)


def wait_until_up(server, url):
    while server.poll() is None:
        with suppress(OSError):
            return fetch(f"{url}/health")
        time.sleep(0.2)
    pytest.fail("the server stopped")


@pytest.mark.ci_only
@pytest.mark.database
def test_migrate_and_runserver_make_a_working_site_from_an_empty_folder(tmp_path, pango):
    assert "Applying warbands.0001_initial" in manage(tmp_path, "migrate").stdout
    packs = "from armoury.models import Pack; print(Pack.objects.exists())"
    assert manage(tmp_path, "shell", "--no-imports", "-c", packs).stdout == "True\n"
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    with subprocess.Popen([*MANAGE, "runserver", "--noreload", host], env=environment(tmp_path)) as server:
        try:
            wait_until_up(server, url := f"http://{host}")
            share_url = json.load(fetch(f"{url}/api/v1/warbands", EXAMPLE.read_bytes()))["share_url"]
            assert fetch(f"{url}/static/css/base.css").status == 200
            assert fetch(f"{share_url}.pdf").read(4) == b"%PDF"
        finally:
            server.terminate()


@pytest.mark.ci_only
@pytest.mark.parametrize(
    "command", [["migrate"], ["migrate", "--plan"], ["runserver", "--noreload", "127.0.0.1:0"]]
)
@pytest.mark.parametrize("lost", [DATABASE, KEY])
def test_djangos_commands_stop_on_a_site_that_has_lost_a_file(old_site, command, lost):
    (old_site / lost).unlink()
    before = files_of(old_site)
    result = manage(old_site, *command, **ON_SQLITE)
    assert (result.returncode, f"{lost} is missing" in result.stderr) == (2, True)
    assert files_of(old_site) == before


@pytest.mark.ci_only
def test_migrate_copies_an_older_database_first(old_site):
    for options, copies in ((["--plan"], 0), ([], 1)):
        assert manage(old_site, "migrate", *options, **ON_SQLITE).returncode == 0
        assert len(list(old_site.glob("firestep-before-*"))) == copies


def test_firesteps_commands_run_under_manage_py(tmp_path):
    result = manage(new_site(tmp_path), "check_roster", "--json", EXAMPLE)
    assert (result.returncode, json.loads(result.stdout)["legal"]) == (0, True)


@pytest.mark.ci_only
def test_the_wsgi_entry_point_sets_up_a_site_and_starts_pruning_on_its_first_request(tmp_path):
    command = [sys.executable, "-c", TWO_WSGI_REQUESTS]
    printed = subprocess.check_output(command, env=environment(tmp_path), text=True).splitlines()
    assert printed == ["['MainThread']", "200 OK", "200 OK", "['MainThread', 'pruning']"]
