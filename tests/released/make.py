"""Stores a small site made by this version, for later versions to open: python -m tests.released.make."""

import json
import lzma
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from django.test.utils import setup_test_environment

from firestep.startup import prepare

SECRET_KEY = "this-key-signs-nothing-but-the-test-data-of-released-versions"


def fill(folder):
    # These import models, which needs Django set up.
    from tests.campaigns.campaigner import Campaigner
    from tests.conftest import Tab
    from tests.helpers import CURRENT, REGISTRY
    from tests.scene import Scene
    from warbands.models import Warband

    scene = Scene()
    owner, parts = scene.owner, scene.parts

    def starter(**fields):
        return Tab(owner.client, owner.client.post("/new", fields | {"begin": "starter"}).url)

    owner.post(f"/packs/{parts['pack']}/change/terms", thing="entry:Lieutenant", **{"cost-ducats": 99})
    (folder / "pack.toml").write_bytes(owner.get(f"/packs/{parts['pack']}/download").content)
    starter(ruleset=CURRENT, layer=parts["pack"], list="new-antioch")
    for ruleset in REGISTRY.rulesets:
        starter(ruleset=ruleset.key, layer=[layer.key for layer in REGISTRY.layers_of(ruleset.key)])
    veteran = starter(ruleset=CURRENT, list="new-antioch")
    owner.post(f"{veteran.url}/campaign", patron="temporal-lord", way="new")
    campaigner = Campaigner(veteran, seed=1)
    for _ in range(6):
        campaigner.fight()
        campaigner.shop()
    owner.post(f"/play/{parts['battle']}", key="a", do=f"{parts['unit']}.down:1")

    files = {}
    for number, warband in enumerate(Warband.objects.order_by("pk")):
        for link in warband.share_links.all():
            if (download := scene.reader.get(f"{link.get_absolute_url()}.json")).status_code == 200:
                name = f"roster-{number}{'-frozen' if link.revision else ''}.json"
                (folder / name).write_bytes(download.content)
                files[name] = link.get_absolute_url()
    return parts | {"files": files, "chronicled": veteran.url}


def main(folder, site):
    os.environ.pop("DATABASE_URL", None)
    os.environ.update(FIRESTEP_DATA_DIR=str(site), FIRESTEP_SECRET_KEY=SECRET_KEY)
    prepare()
    setup_test_environment()
    (folder / "addresses.json").write_text(json.dumps(fill(folder), indent=1) + "\n")
    subprocess.run([sys.executable, "-m", "firestep", "backup", folder / "site.zip"], check=True)
    with closing(sqlite3.connect(site / "firestep.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(site / "small.sqlite3")])
    (folder / "firestep.sqlite3.xz").write_bytes(lzma.compress((site / "small.sqlite3").read_bytes()))


if __name__ == "__main__":
    target = Path(__file__).parent / version("firestep")
    if target.exists():
        sys.exit(f"{target} is there already, and what a release stored must never change.")
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        main(target, Path(scratch))
