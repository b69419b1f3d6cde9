"""A ransom that version 0.1.0 stored keeps its game and its captive."""

import lzma
import sqlite3
from contextlib import closing

import pytest

from tests.helpers import ROOT
from tests.released.make import SECRET_KEY
from tests.running import run


@pytest.mark.ci_only
def test_a_stored_ransom_gets_its_game_and_model(tmp_path):
    path = tmp_path / "firestep.sqlite3"
    path.write_bytes(lzma.decompress((ROOT / "tests/released/0.1.0/firestep.sqlite3.xz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            """
            INSERT INTO campaigns_ransom (payer_id, captor_id, reference, text, amounts)
            SELECT 2, seat.id, seat.key || ' ' || game.key || ' 7', 'Ransom', '{"ducats": 40}'
            FROM campaigns_seat seat, campaigns_game game WHERE seat.id = 3 AND game.id = 2
            """
        )
    assert run(tmp_path, "odds", DATABASE_URL="", FIRESTEP_SECRET_KEY=SECRET_KEY).returncode == 0
    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT game_id, captor_id, model, amounts FROM campaigns_ransom").fetchall()
    assert rows == [(2, 3, 7, '{"ducats": 40}')]
