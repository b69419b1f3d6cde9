"""The `firestep` command, run as a user would run it."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from urllib.request import ProxyHandler, build_opener

from firestep.config import KEY_FILE
from tests.forked import PRELOADED, run_command
from tests.helpers import ROOT
from tests.postgresql import SERVER, copy_database, variables_for

COMMAND = [sys.executable, "-m", "firestep"]
fetch = build_opener(ProxyHandler({})).open

# Starting one process asks after the others, and an exit status can be read only once.
_asking_after_processes = threading.Lock()
_FORKS = None
if "forkserver" in multiprocessing.get_all_start_methods():
    _FORKS = multiprocessing.get_context("forkserver")
    _FORKS.set_forkserver_preload(PRELOADED)


def environment(data_dir, **more):
    paths = os.pathsep.join([*more.pop("PYTHONPATH", []), str(ROOT)])
    own = {"FIRESTEP_DATA_DIR": str(data_dir), "PYTHONPATH": paths, **variables_for(data_dir)}
    return os.environ | {"DJANGO_SETTINGS_MODULE": "firestep.settings"} | own | more


def run(data_dir, *arguments, typed=None, cwd=None, timeout=300, **more):
    """In a process of its own, forked from one that has done the slow imports and read no setting."""
    if "PYTHONPATH" in more or _FORKS is None:
        return run_afresh(data_dir, *arguments, typed=typed, cwd=cwd, timeout=timeout, **more)
    arguments = [*map(str, arguments)]
    with TemporaryDirectory() as folder:
        stdin, stdout, stderr = streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        stdin.write_text(typed or "", encoding="utf-8")
        process = _FORKS.Process(
            target=run_command, args=(arguments, environment(data_dir, **more), cwd or Path.cwd(), streams)
        )
        with _asking_after_processes:
            process.start()
        if not wait([process.sentinel], timeout):
            process.kill()
            raise subprocess.TimeoutExpired(arguments, timeout)
        with _asking_after_processes:
            process.join()
        said = [stream.read_text(encoding="utf-8") for stream in (stdout, stderr)]
    return _without_traceback(subprocess.CompletedProcess(arguments, process.exitcode, *said))


def run_afresh(data_dir, *arguments, typed=None, cwd=None, timeout=300, **more):
    """In a new interpreter, which takes a second longer. Each command has a test that runs it so."""
    command, variables = [*COMMAND, *map(str, arguments)], environment(data_dir, **more)
    result = subprocess.run(
        command, cwd=cwd, env=variables, input=typed, capture_output=True, encoding="utf-8", timeout=timeout
    )
    return _without_traceback(result)


def _without_traceback(result):
    assert "Traceback" not in result.stderr, result.stderr
    return result


def new_site(data_dir):
    """Gives an empty folder the database that a first start would make, by copying one."""
    if SERVER:
        copy_database(_first_start(), data_dir)
    else:
        shutil.copytree(_first_start(), data_dir, dirs_exist_ok=True, ignore=shutil.ignore_patterns(KEY_FILE))
    return data_dir


@cache
def _first_start():
    data_dir = Path(mkdtemp(dir=os.environ["FIRESTEP_DATA_DIR"]))  # which goes when the tests end
    assert run(data_dir, "odds").returncode == 0
    return data_dir


@contextmanager
def serving(data_dir, *options, **more):
    """Yields the address of a real server on a free loopback port."""
    with server_process(data_dir, *options, **more) as (_, address):
        yield address


@contextmanager
def server_process(data_dir, *options, **more):
    command = [*COMMAND, "serve", "--port", "0", "--no-browser", *options]
    with subprocess.Popen(
        command, env=environment(data_dir, **more), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server, server.stdout.readline().split()[-1].rstrip("/")
        finally:
            server.terminate()
