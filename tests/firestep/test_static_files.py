import gzip
import json
import os
import re
from urllib.request import Request

import pytest
from django.core.exceptions import ImproperlyConfigured

from firestep.config import read_config
from firestep.static_files import RELEASES_KEPT, StaticFilesMiddleware
from tests.running import fetch, new_site, serving

pytestmark = pytest.mark.ci_only


def stylesheet_of(address):
    return address + re.search(r"/static/css/base[.\w]*css", fetch(address).read().decode())[0]


def test_files_are_hashed_compressed_and_immutable_and_earlier_ones_stay(tmp_path):
    site, earlier = new_site(tmp_path), tmp_path / "collected-static" / "js" / "site.0123456789ab.js"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("// earlier")
    with serving(site, FIRESTEP_STATIC_DIR="") as address:
        url = stylesheet_of(address)
        assert re.search(r"base\.[0-9a-f]{12}\.css", url)
        assert fetch(Request(url, headers={"Accept-Encoding": "br"})).headers["Content-Encoding"] == "br"
        response = fetch(Request(url, headers={"Accept-Encoding": "gzip"}))
        assert "immutable" in response.headers["Cache-Control"]
        assert gzip.decompress(response.read()) == fetch(f"{address}/static/css/base.css").read()
        assert fetch(f"{address}/static/js/{earlier.name}").read() == b"// earlier"
    collected_at = (site / "collected-static").stat().st_mtime_ns
    with serving(site, FIRESTEP_STATIC_DIR="") as address:
        assert stylesheet_of(address).endswith(url.rpartition("/")[2])
    assert (site / "collected-static").stat().st_mtime_ns == collected_at


def test_the_files_of_all_but_the_latest_releases_are_removed(tmp_path):
    root = new_site(tmp_path) / "collected-static"
    (root / ".collecting-cut-off").mkdir(parents=True)
    for release in range(RELEASES_KEPT):
        for name in (f"{release}.js", f"{release}.js.br", "unchanged.js", "unlisted.js"):
            (root / name).touch()
        manifest = root / f"manifest-{release}.json"
        manifest.write_text(json.dumps({"paths": {"a.js": f"{release}.js", "b.js": "unchanged.js"}}))
        os.utime(manifest, (release, release))
    before = set(root.iterdir())
    with serving(tmp_path, FIRESTEP_STATIC_DIR="") as address:
        assert fetch(stylesheet_of(address)).status == 200
    removed = {path.name for path in before - set(root.iterdir())}
    assert removed == {".collecting-cut-off", "0.js", "0.js.br", "manifest-0.json"}


@pytest.mark.filterwarnings("error")
def test_the_sources_are_served_with_no_warning_before_anything_is_collected(settings, tmp_path, rf):
    settings.STATIC_ROOT, settings.WHITENOISE_AUTOREFRESH = tmp_path / "missing", False
    assert StaticFilesMiddleware()(rf.head("/static/css/base.css")).status_code == 200


def test_a_site_that_cannot_collect_serves_the_sources(tmp_path):
    (tmp_path / "file").touch()
    with serving(new_site(tmp_path), FIRESTEP_STATIC_DIR=str(tmp_path / "file" / "static")) as address:
        assert stylesheet_of(address).endswith("/base.css")
        assert fetch(stylesheet_of(address)).status == 200


@pytest.mark.parametrize("folder", [".", ".."])
def test_the_static_folder_cannot_hold_the_data_folder(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("FIRESTEP_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("FIRESTEP_STATIC_DIR", str(tmp_path / folder))
    with pytest.raises(ImproperlyConfigured, match="FIRESTEP_STATIC_DIR"):
        read_config()
