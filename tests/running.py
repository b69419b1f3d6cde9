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
    return os.environ | own | more


@contextmanager
def serving(data_dir, **more):
    """Yields the address of a real server on a free loopback port."""
    command = [*COMMAND, "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command, env=environment(data_dir, **more), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().split()[-1].rstrip("/")
        finally:
            server.terminate()
