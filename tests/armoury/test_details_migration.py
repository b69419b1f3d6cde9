"""Every version of a pack that 0.1.0 stored reads the same once its small tables are folded away."""

import lzma
import subprocess
import sys

import pytest

from tests.helpers import ROOT
from tests.released.make import SECRET_KEY
from tests.running import environment, run

pytestmark = pytest.mark.database

RELEASE = ROOT / "tests/released/0.1.0"
# It hashes all that an edition is assembled from, with the keys in their order.
PRINT_HASHES = """
import hashlib, json
from armoury.models import Pack
from armoury.packs.store import load_pack
for pack in Pack.objects.all():
    source = load_pack(pack.digest)
    del source.shared["roll_tables"]  # 0.1.0 had no such array
    text = json.dumps([source.ruleset, source.shared, source.lists])
    print(pack.digest[:12], hashlib.sha256(text.encode()).hexdigest()[:16])
"""
# What that script prints under 0.1.0's own code.
HASHES_IN_0_1_0 = {
    "cd260906ba42 6fd3f87867789b9e",
    "9d44b897fa83 955381b5fcd42102",
    "ab099836c8c7 6ed56ecab6d443b6",
    "7db5222b65c4 335e1ac4bd8b3118",
    "841b4baf3d66 5f5dbccb7b314e2e",
    "41cbb1d417dc 5dbfb29a0d8c42f5",
    "d18b0a5bd738 d5213f30b6f3b436",
    "593935d2c719 f24b8044ceb64afd",
}


def manage(site, *arguments, **variables):
    command = [sys.executable, ROOT / "manage.py", *arguments, "--verbosity=0"]
    return subprocess.check_output(command, env=environment(site, **variables), text=True).splitlines()


@pytest.mark.ci_only
def test_an_upgraded_database_gives_the_same_packs(tmp_path):
    database = lzma.decompress((RELEASE / "firestep.sqlite3.xz").read_bytes())
    (tmp_path / "firestep.sqlite3").write_bytes(database)
    (tmp_path / "secret-key").write_text(SECRET_KEY)
    manage(tmp_path, "migrate", DATABASE_URL="")
    assert set(manage(tmp_path, "shell", "-c", PRINT_HASHES, DATABASE_URL="")) >= HASHES_IN_0_1_0


@pytest.mark.ci_only
def test_a_restored_backup_gives_the_same_packs(tmp_path):
    assert run(tmp_path, "restore", RELEASE / "site.zip").returncode == 0
    assert set(manage(tmp_path, "shell", "-c", PRINT_HASHES)) >= HASHES_IN_0_1_0
