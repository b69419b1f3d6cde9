import lzma

import pytest

from tests.helpers import ROOT
from tests.released.make import SECRET_KEY


@pytest.fixture
def old_site(tmp_path):
    """A data folder as version 0.1.0 left it."""
    packed = ROOT / "tests" / "released" / "0.1.0" / "firestep.sqlite3.xz"
    (tmp_path / "firestep.sqlite3").write_bytes(lzma.decompress(packed.read_bytes()))
    (tmp_path / "secret-key").write_text(SECRET_KEY)
    (tmp_path / "start-up.lock").touch()
    return tmp_path
