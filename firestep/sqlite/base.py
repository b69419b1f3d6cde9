"""Django's SQLite backend, made to fail when its files are replaced. SQLite would go on with the old."""

import secrets
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from django.db import transaction
from django.db.backends.sqlite3 import base

from firestep.sqlite.watch import Watch

_watches: WeakValueDictionary[Path, Watch] = WeakValueDictionary()
_opening_or_closing = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    watch: Watch | None = None
    _changes_at_begin = 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._execute_watched)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if self.is_in_memory_db():
            return super().get_new_connection(conn_params)
        path = Path(self.settings_dict["NAME"])
        with _opening_or_closing:
            # Connecting would make a new database where one was deleted, or give the old log to a new file.
            if watch := _watches.get(path):
                watch.check()
            connection = super().get_new_connection(conn_params)
            connection.execute("PRAGMA user_version").fetchall()  # the first read opens the log
            self.watch = _watches[path] = watch or Watch(path)
        return connection

    def _close(self) -> None:
        with _opening_or_closing:
            super()._close()  # type: ignore[misc]
            self.watch = None

    def _check_files(self) -> None:
        if self.watch:
            self.watch.check()

    def _execute_watched(self, execute: Callable[..., Any], sql: str, *more: Any) -> Any:
        self._check_files()
        result = execute(sql, *more)
        if not self.in_atomic_block and not sql.lstrip().startswith("SELECT"):  # it is its own commit
            self._check_files()
        return result

    def _start_transaction_under_autocommit(self) -> None:
        super()._start_transaction_under_autocommit()  # type: ignore[misc]
        self._changes_at_begin = self.connection.total_changes

    def _commit(self) -> None:
        self._check_files()
        if self.watch and self.connection.total_changes != self._changes_at_begin:
            with self.wrap_database_errors:
                self._stamp()
        super()._commit()  # type: ignore[misc]
        self._check_files()

    def outdate_copies(self) -> None:
        """Stamps the file itself, so that any copy made before now is noticed if it is put back."""
        with transaction.atomic(self.alias), self.wrap_database_errors:
            self._stamp()
        with self.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def _stamp(self) -> None:
        """See `files.Stamp`."""
        execute = self.connection.execute
        [(commits,)] = execute("PRAGMA user_version")
        execute(f"PRAGMA user_version = {commits + 1}")
        if not commits:
            execute(f"PRAGMA application_id = {1 + secrets.randbelow(2**31 - 1)}")
