"""Writers to a SQLite file wait in a queue, and only the first of them tries for the lock."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from firestep import databases
from firestep.sqlite import queue


@pytest.fixture
def connections(tmp_path, monkeypatch, django_db_blocker):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    settings = databases.database(tmp_path)
    settings["OPTIONS"]["timeout"] = 0
    with django_db_blocker.unblock():
        handler = ConnectionHandler({"default": settings})
        handler["default"].ensure_connection()
        yield handler
        handler.close_all()


def write(connections, has_begun=None):
    with closing(connections.create_connection("default")) as connection, connection.cursor() as cursor:
        cursor.execute("BEGIN IMMEDIATE")
        if has_begun:
            has_begun.set()
        cursor.execute("CREATE TABLE written (anything)")
        connection.commit()
        return connection.introspection.table_names()


def test_a_writer_waits_for_the_one_before_it(connections, monkeypatch):
    monkeypatch.setattr(queue, "_QUEUE_SECONDS", 60)
    has_begun = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        with queue.queueing():
            writing = pool.submit(write, connections, has_begun)
            assert not has_begun.wait(0.1)
        assert writing.result() == ["written"]


def test_a_writer_that_has_queued_too_long_asks_sqlite_itself(connections, monkeypatch):
    monkeypatch.setattr(queue, "_QUEUE_SECONDS", 0)
    with queue.queueing():
        assert write(connections) == ["written"]


def test_a_writer_that_is_refused_leaves_the_queue(connections, tmp_path):
    with closing(sqlite3.connect(tmp_path / databases.SQLITE_FILE)) as other_process:
        other_process.execute("BEGIN IMMEDIATE")
        with pytest.raises(OperationalError, match="locked"):
            write(connections)
    assert not queue._first_in_queue.locked()
