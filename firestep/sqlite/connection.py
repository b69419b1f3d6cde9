"""A connection that fails when the database's files are replaced. SQLite would go on with the old ones.

Django's own backend makes it, through the `factory` option of `sqlite3.connect`.
"""

import secrets
import sqlite3
import threading
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from firestep.sqlite.queue import queueing
from firestep.sqlite.watch import Watch

_watches: WeakValueDictionary[Path, Watch] = WeakValueDictionary()
_opening_or_closing = threading.Lock()


class WatchedConnection(sqlite3.Connection):
    watch: Watch | None = None  # A database in memory has no files to watch.
    changes_at_begin = 0

    def __init__(self, database: str | Path, **options: Any) -> None:
        with _opening_or_closing:
            # Connecting would make a new database where one was deleted, or give the old log to a new file.
            if watch := _watches.get(path := Path(database)):
                watch.check()
            super().__init__(database, **options)
            if self.execute("PRAGMA journal_mode=WAL").fetchall() == [("wal",)]:
                self.execute("PRAGMA user_version").fetchall()  # The first read opens the log.
                self.watch = _watches[path] = watch or Watch(path)

    def close(self) -> None:
        with _opening_or_closing:
            super().close()
            self.watch = None

    def check_files(self) -> None:
        if self.watch:
            self.watch.check()

    def commit(self) -> None:
        self.check_files()
        if self.watch and self.in_transaction and self.total_changes != self.changes_at_begin:
            self._stamp()
        super().commit()
        self.check_files()

    def outdate_copies(self) -> None:
        """Stamps the file itself, so that any copy made before now is noticed if it is put back."""
        with self:
            self.execute("BEGIN IMMEDIATE")
            self._stamp()
        self.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def _stamp(self) -> None:
        """Counts this commit in the file's header; see `files.Stamp`."""
        [(commits,)] = self.execute("PRAGMA user_version")
        self.execute(f"PRAGMA user_version = {commits + 1}")
        if not commits:
            self.execute(f"PRAGMA application_id = {1 + secrets.randbelow(2**31 - 1)}")


@receiver(connection_created)
def _watch_statements(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if isinstance(connection.connection, WatchedConnection) and _execute not in connection.execute_wrappers:
        # It goes first because Django removes a temporary wrapper by taking off the last one.
        connection.execute_wrappers.insert(0, _execute)


def _execute(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]) -> Any:
    database: WatchedConnection = context["connection"].connection
    database.check_files()
    if not database.in_transaction:
        database.changes_at_begin = database.total_changes
    with queueing() if sql.startswith("BEGIN") else nullcontext():
        result = execute(sql, params, many, context)
    if not database.in_transaction and not sql.lstrip().startswith("SELECT"):  # It committed itself.
        database.check_files()
    return result
