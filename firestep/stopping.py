"""Ending a process: saying why it failed, and leaving the whole site in firestep.sqlite3 alone."""

import os
import signal
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import DatabaseError, connection

from armoury.packs.source import PackError
from firestep.databases import database_url
from firestep.lost_database import RESTORE
from firestep.sqlite.copies import copy_database, database_path
from firestep.sqlite.files import is_blank, log_of
from firestep.sqlite.watch import Watch
from upkeep.errors import ReplacedError

# Closing the terminal sends SIGHUP, which Windows lacks.
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def exit_on_signals() -> None:
    """Exits by an exception, as Ctrl-C does, so that the database is closed. `nohup` still works."""
    for each in _ENDING_SIGNALS:
        if signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, lambda number, _: sys.exit(128 + number))


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Prints an operator's error without a traceback and exits with 2. It always closes the database."""
    try:
        yield
    except (CommandError, ImproperlyConfigured, PackError) as error:
        print(f"firestep: {error}", file=sys.stderr)
    except BrokenPipeError:  # As with `firestep check … | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (DatabaseError, OSError) as error:
        _report_storage_error(error)
    except KeyboardInterrupt:
        sys.exit(130)
    else:
        return
    finally:
        close_database()
    sys.exit(2)


def _report_storage_error(error: Exception) -> None:
    is_remote = database_url() and isinstance(error, DatabaseError)
    place, name = ("database", "DATABASE_URL") if is_remote else ("data folder", "FIRESTEP_DATA_DIR")
    print(f"firestep: cannot use the {place} ({str(error).strip()}); see {name}", file=sys.stderr)
    if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_IOERR:
        # SQLite says only "disk I/O error" when it has no room to open its log.
        print("firestep: the disk is full or failing; make room on it, and try again", file=sys.stderr)
    if type(error) is DatabaseError and not is_remote:  # SQLite raises the base class for a damaged file.
        print(f"firestep: {RESTORE} sets a damaged database aside and restores a backup", file=sys.stderr)


def close_database() -> None:
    if not settings.configured or not (watch := getattr(connection.connection, "watch", None)):
        return
    try:
        watch.check()
    except ReplacedError as error:
        print(f"firestep: {error}", file=sys.stderr)
        _rescue(watch)
        sys.stdout.flush()
        # Any other way out closes the connection, and SQLite then writes the old log into the new file.
        os._exit(2)
    try:
        _checkpoint()
    except sqlite3.Error as error:
        if not is_blank(log := log_of(database_path())):
            print(f"firestep: the latest changes are still in {log} ({error}); keep it", file=sys.stderr)
    connection.close()


def _checkpoint() -> None:
    # This holds up other processes' edits while it waits. Whichever of them ends last finishes the work.
    connection.connection.execute("PRAGMA busy_timeout = 2000")
    connection.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()


def _rescue(watch: Watch) -> None:
    """A deleted file can be read for as long as it is open, and may be the only copy."""
    if watch.is_overwritten():
        return
    with suppress(DatabaseError, OSError):
        print(f"firestep: what this process had is kept as {copy_database('rescued')}", file=sys.stderr)
    if watch.is_moved():
        # This makes the moved file whole, and leaves nothing in the log for its successor to take up.
        with suppress(sqlite3.Error):
            _checkpoint()
