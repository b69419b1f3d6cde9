"""The database's three files, read without SQLite, which may change or delete them as it opens them.

Closing a file drops every lock that this process has on it, so call these only while no connection is open.
The layouts are those of https://www.sqlite.org/fileformat2.html.
"""

import sqlite3
import struct
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

HEADER_BYTES = 100
_LOG_HEADER = struct.Struct(">8xI4x8s8x")  # the size of a page, and the salt
_FRAME_HEADER = struct.Struct(">I4x8s8x")  # the number of its page, and the salt


class Stamp(NamedTuple):
    """Each commit writes this to the header, which gives away an older copy or another site's."""

    commits: int  # PRAGMA user_version
    site: int  # PRAGMA application_id, which is 0 until the first stamp

    def may_follow(self, earlier: "Stamp") -> bool:
        return self.commits >= earlier.commits and earlier.site in (0, self.site)


def stamp_in(header: bytes) -> Stamp | None:
    """None if this is not the start of a database."""
    if len(header) < HEADER_BYTES or not header.startswith(b"SQLite format 3\0"):
        return None
    return Stamp(*struct.unpack_from(">i4xi", header, 60))


def stamp_of(path: Path) -> Stamp | None:
    if not path.exists():
        return None
    with path.open("rb") as file:
        return stamp_in(file.read(HEADER_BYTES))


def log_of(path: Path) -> Path:
    """The write-ahead log, which holds the latest commits until a checkpoint moves them into the database."""
    return path.with_name(f"{path.name}-wal")


def is_blank(path: Path) -> bool:
    return not (path.exists() and path.stat().st_size)


def is_sound(path: Path) -> bool:
    """Reads the whole database. A read-only connection leaves the log as it is."""
    if stamp_of(path) is None:
        return False
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=20)) as database:
            return database.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return False


def has_stale_log(path: Path) -> bool:
    """Whether the log was left by a database that this one has replaced. SQLite would mix the two."""
    # The log is read first, since a running server's checkpoint can only bring the database nearer to it.
    logged, stamp = _first_stamp_logged(log_of(path)), stamp_of(path)
    if logged is None or stamp is None:
        return False
    return stamp.commits < logged.commits - 1 or (bool(logged.site) and stamp.site not in (0, logged.site))


def _first_stamp_logged(log: Path) -> Stamp | None:
    try:
        with log.open("rb") as file:
            page_size, salt = _LOG_HEADER.unpack(file.read(_LOG_HEADER.size))
            while True:
                number, frame_salt = _FRAME_HEADER.unpack(file.read(_FRAME_HEADER.size))
                if frame_salt != salt:  # the rest is from before the last checkpoint
                    return None
                page = file.read(page_size)
                if number == 1:
                    return stamp_in(page)
    except (FileNotFoundError, struct.error):
        return None


def dated_path(path: Path, label: str) -> Path:
    """A name beside `path` that nothing has, such as firestep-damaged-20260131-193000.sqlite3."""
    stem = f"{path.stem}-{label}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{path.suffix}" for number in count(1))
    return path.with_name(next(name for name in names if not any(path.parent.glob(f"{name}*"))))


def set_aside(path: Path, label: str, endings: tuple[str, ...] = ("", "-wal", "-shm")) -> list[Path]:
    """Renames those of the files that exist, and returns their new paths."""
    aside = dated_path(path, label)
    moves = {Path(f"{path}{ending}"): Path(f"{aside}{ending}") for ending in endings}
    return [old.rename(new) for old, new in moves.items() if old.exists()]
