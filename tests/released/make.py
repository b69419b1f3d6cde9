"""Stores a small site made by this version, for later versions to open: python -m tests.released.make."""

import argparse
import lzma
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import tomllib
import warnings
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from django.apps import apps
from django.test.utils import setup_test_environment

from firestep.startup import prepare
from tests.released.folders import RELEASED, SECRET_KEY

_PROJECT = RELEASED.parents[1] / "pyproject.toml"
# Firestep leaves nothing in the probe's table, or in these tables of Django's.
_ALWAYS_EMPTY = {"admin.LogEntry", "auth.Group", "upkeep.Probe"}


def store(folder, site):
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(FIRESTEP_DATA_DIR=str(site), FIRESTEP_SECRET_KEY=SECRET_KEY, FIRESTEP_RATE_LIMITS="on")
    prepare()
    warnings.filterwarnings("ignore", "No directory at")  # Only a server collects static files.
    setup_test_environment()
    # This imports models, which needs Django set up.
    from tests.released.making.site import fill

    fill(folder, site)
    unused = {each._meta.label for each in apps.get_models() if not each._base_manager.exists()}
    if unused := unused - _ALWAYS_EMPTY:
        sys.exit(f"The site has no row of {', '.join(sorted(unused))}. Add some in tests/released/making/.")
    subprocess.run([sys.executable, "-m", "firestep", "backup", folder / "site.zip"], check=True)
    with closing(sqlite3.connect(site / "firestep.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(site / "small.sqlite3")])
    packed = lzma.compress((site / "small.sqlite3").read_bytes(), preset=9 | lzma.PRESET_EXTREME)
    (folder / "firestep.sqlite3.xz").write_bytes(packed)


def folder_of_this_release():
    number = tomllib.loads(_PROJECT.read_text(encoding="utf-8"))["project"]["version"]
    # A backup states the version that is installed.
    if (installed := version("firestep")) != number:
        sys.exit(f"This is {number}, but {installed} is installed. Run: pip install --no-deps -e .")
    return RELEASED / number


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.released.make", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="for a trial; by default tests/released/VERSION")
    target = parser.parse_args().folder or folder_of_this_release()
    if target.exists():
        sys.exit(f"{target} is there already, and what a release stored must never change.")
    with tempfile.TemporaryDirectory() as scratch:
        folder, site = Path(scratch, "release"), Path(scratch, "site")
        folder.mkdir()
        store(folder, site)
        shutil.copytree(folder, target, copy_function=shutil.copyfile)
    print(f"Stored {sum(each.stat().st_size for each in target.iterdir()) // 1000} kB in {target}")


if __name__ == "__main__":
    main()
