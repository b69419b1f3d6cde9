import lzma

import pytest

from tests.released.folders import SECRET_KEY, read_json
from tests.running import run, serving


@pytest.fixture(scope="module")
def known(release):
    return read_json(release / "addresses.json")


@pytest.fixture(
    scope="module",
    params=["database", pytest.param("backup", marks=[pytest.mark.ci_only, pytest.mark.database])],
)
def address(request, release, tmp_path_factory):
    """A server on the release's SQLite file, or on its backup restored to the database under test."""
    site, variables = tmp_path_factory.mktemp("released"), {"FIRESTEP_SECRET_KEY": SECRET_KEY}
    if request.param == "database":
        variables["DATABASE_URL"] = ""
        database = lzma.decompress((release / "firestep.sqlite3.xz").read_bytes())
        (site / "firestep.sqlite3").write_bytes(database)
    else:
        assert run(site, "restore", release / "site.zip", **variables).returncode == 0
    with serving(site, **variables) as address:
        yield address
