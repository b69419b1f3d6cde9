"""Noticing that the files which this process has open are no longer the site's database."""

import os
import threading
import weakref
from pathlib import Path

from firestep.sqlite.files import HEADER_BYTES, Stamp, log_of, stamp_in
from upkeep.errors import ReplacedError


class Watch:
    """All of a process's connections share one. It must outlive them: closing its file drops their locks."""

    def __init__(self, path: Path) -> None:
        self._path, self._log_path, self._lock = path, log_of(path), threading.Lock()
        self._file = path.open("rb", buffering=0)
        weakref.finalize(self, self._file.close)
        self._database, self._log = os.fstat(self._file.fileno()), self._log_path.stat()
        self._stamp = Stamp(0, 0)

    def check(self) -> None:
        if self.is_moved() or self.is_overwritten() or not _is_at(self._log_path, self._log):
            raise ReplacedError

    def is_moved(self) -> bool:
        """Also true if it was deleted, or another file was renamed over it."""
        return not _is_at(self._path, self._database)

    def is_overwritten(self) -> bool:
        """`cp` keeps the inode, so this looks for a stamp that has gone back or is another site's."""
        with self._lock:
            self._file.seek(0)
            stamp = stamp_in(self._file.read(HEADER_BYTES))
            if stamp is None or not stamp.may_follow(self._stamp):
                return True
            self._stamp = stamp
            return False


def _is_at(path: Path, opened: os.stat_result) -> bool:
    try:
        return os.path.samestat(path.stat(), opened)
    except OSError:
        return False
