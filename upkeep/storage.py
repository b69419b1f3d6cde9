"""Whether the database can save, and if not, why."""

import math
import os
import time

from django.db import DatabaseError, Error, InterfaceError, InternalError, OperationalError

from upkeep.errors import ReplacedError
from upkeep.models import Probe

_CACHE_SECONDS = 1
# A disk that has just refused an edit may still have room for a small row.
_BYTES_AFTER_A_FAILURE = 256 * 1024
# By SQLite's primary result code, and by PostgreSQL's SQLSTATE.
_FAULTS = {
    "disk full": (13, "53100"),
    "disk full or failing": (10, "58030"),
    "database read-only": (8, "25006"),
    "database busy": (5, "55P03"),
    "database damaged": (11, 26, "XX001", "XX002"),
}
# A foreign key to a row that is gone, by SQLite's extended code and by SQLSTATE, and PostgreSQL's deadlock.
_CONFLICTS = (787, "23503", "40P01")


def is_conflict(error: BaseException | None) -> bool:
    """Whether the database undid a transaction because of what another did at the same moment."""
    cause = error.__cause__ if isinstance(error, Error) else None
    return (getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorcode", None)) in _CONFLICTS


def fault_of(error: BaseException | None) -> str:
    """A few words that show no name or password. Empty if the fault is the program's, not the storage's."""
    if isinstance(error, ReplacedError):
        return "database replaced: restart the server"
    if not isinstance(error, Error):
        return ""
    cause = error.__cause__
    code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorcode", 0) & 0xFF
    for fault, codes in _FAULTS.items():
        if code in codes:
            return fault
    is_unreachable = isinstance(error, OperationalError | InterfaceError | InternalError)
    return "no database" if is_unreachable and code != 1 else ""  # SQLite's code 1 is for faulty SQL


class WriteCheck:
    """Anyone may ask for the site's health, so a write that worked is not repeated for a moment."""

    def __init__(self) -> None:
        self._passed_at, self._has_failed = -math.inf, False

    def note_failure(self) -> None:
        self._has_failed = True

    def run(self) -> None:
        """Raises the database's error if it cannot commit."""
        if not self._has_failed and time.monotonic() - self._passed_at < _CACHE_SECONDS:
            return
        try:
            Probe.objects.create(filler=os.urandom(_BYTES_AFTER_A_FAILURE if self._has_failed else 1))
            Probe.objects.all().delete()
        except DatabaseError:
            self.note_failure()
            raise
        self._passed_at, self._has_failed = time.monotonic(), False


write_check = WriteCheck()
