"""Real servers on loopback, of this checkout or of another version's."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

from tests import postgresql

ROOT = Path(__file__).resolve().parents[1]
DATABASE = "PostgreSQL" if postgresql.SERVER else "SQLite"
COMMAND = [sys.executable, "-m", "firestep"]


def environment(folder: Path, checkout: Path = ROOT) -> dict[str, str]:
    """None of the caller's own settings is passed on, so no real site is touched."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("FIRESTEP_", "DATABASE_URL"))
    }
    # Every player has the same address, and would soon use up its limit on new warbands.
    own = {"FIRESTEP_DATA_DIR": str(folder), "FIRESTEP_RATE_LIMITS": "off", "PYTHONPATH": str(checkout)}
    return inherited | own | postgresql.variables_for(folder)


def copy_site(source: Path, target: Path) -> None:
    shutil.copytree(source, target)
    if postgresql.SERVER:
        postgresql.copy_database(source, target)
        postgresql.use_key(target, postgresql.variables_for(source)["FIRESTEP_SECRET_KEY"])


def start(folder: Path, checkout: Path = ROOT) -> subprocess.Popen:
    command = [*COMMAND, "serve", "--port", "0", "--no-browser"]
    return subprocess.Popen(
        command, cwd=checkout, env=environment(folder, checkout), stdout=subprocess.PIPE, text=True
    )


def peak_megabytes(pid: int) -> float:
    """Resident, as Linux reports it."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


class Server:
    def __init__(self, folder: Path, checkout: Path = ROOT) -> None:
        self.process = start(folder, checkout)
        if not (greeting := self.process.stdout.readline()):
            raise RuntimeError(f"The server of {checkout} did not start")
        self.port = urlsplit(greeting.split()[-1]).port

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.communicate()

    @property
    def peak_megabytes(self) -> float:
        return peak_megabytes(self.process.pid)

    @property
    def children(self) -> list[int]:
        """The ids of the worker processes that it has just now."""
        lists = Path(f"/proc/{self.process.pid}/task").glob("*/children")
        return [int(pid) for each in lists for pid in each.read_text().split()]
