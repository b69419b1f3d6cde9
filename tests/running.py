"""The `firestep` command, run as a user would run it."""

import os
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

from tests.helpers import ROOT
from tests.postgresql import variables_for

COMMAND = [sys.executable, "-m", "firestep"]
fetch = build_opener(ProxyHandler({})).open


def environment(data_dir, **more):
    paths = os.pathsep.join([*more.pop("PYTHONPATH", []), str(ROOT)])
    own = {"FIRESTEP_DATA_DIR": str(data_dir), "PYTHONPATH": paths, **variables_for(data_dir)}
    return os.environ | {"DJANGO_SETTINGS_MODULE": "firestep.settings"} | own | more


def run(data_dir, *arguments, typed=None, cwd=None, timeout=300, **more):
    command, variables = [*COMMAND, *map(str, arguments)], environment(data_dir, **more)
    result = subprocess.run(
        command, cwd=cwd, env=variables, input=typed, capture_output=True, encoding="utf-8", timeout=timeout
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


@contextmanager
def serving(data_dir, *options, **more):
    """Yields the address of a real server on a free loopback port."""
    command = [*COMMAND, "serve", "--port", "0", "--no-browser", *options]
    with subprocess.Popen(
        command, env=environment(data_dir, **more), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().split()[-1].rstrip("/")
        finally:
            server.terminate()
