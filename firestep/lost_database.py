"""Telling a new site from one that has lost its database, by a marker file in the data folder."""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from filelock import FileLock

from firestep.config import KEY_FILE, read_config, secret_key
from firestep.contents import has_packs
from firestep.databases import SQLITE_FILE, database_url
from firestep.private_files import write_private
from firestep.sqlite.copies import database_path
from firestep.sqlite.files import has_stale_log, is_blank, log_of, set_aside, stamp_of

RESTORE = "`firestep restore BACKUP.zip --replace`"
LOCK_FILE = "start-up.lock"
_SQLITE_MARKER = "site.txt"
_UNUSED = "No site has been served from this database yet.\n"
_USED = "This database holds a site. Firestep will not start on an empty one in its place.\n"


def initialise_data_dir() -> None:
    """Call it before the settings are read, so that processes which start together all read one key."""
    if database_url():
        return
    config = read_config()
    folder = config.data_dir
    has_started = _has_started(folder)  # Ask first, because taking the lock creates its file.
    with FileLock(folder / LOCK_FILE):
        if has_started or (folder / _SQLITE_MARKER).exists():
            return
        # Write the marker first, so that an interrupted start is not mistaken for a lost database.
        write_private(folder / _SQLITE_MARKER, _UNUSED)
        if (folder / KEY_FILE).exists():
            print(f"firestep: {folder} has a key but no database, so this is a new site", file=sys.stderr)
        elif not config.secret_key:
            write_private(folder / KEY_FILE, secret_key(config))


def _has_started(folder: Path) -> bool:
    """For folders from 0.1.0, which have no marker. It made a key even if it never opened a database."""
    return (folder / SQLITE_FILE).exists() or all((folder / name).exists() for name in (KEY_FILE, LOCK_FILE))


def mark_site_in_use() -> None:
    # A site on PostgreSQL needs no folder that it can write to, and a full disk must not stop its readers.
    with suppress(OSError):
        if not _marker().exists() or _marker().read_text() != _USED:
            write_private(_marker(), _USED)


def refuse_lost_database() -> list[str]:
    """Returns the database's tables. It makes no database where there is none."""
    if connection.vendor == "sqlite" and connection.connection is None:
        path = database_path()
        if is_blank(path):
            # SQLite deletes the log of an empty database, and that may be all that is left of the site.
            if _has_held_a_site() or not is_blank(log_of(path)):
                raise _lost(f"{path} is {'empty' if path.exists() else 'missing'}")
            return []
        if stamp_of(path) is None:
            raise ImproperlyConfigured(f"{path} is damaged. {RESTORE} sets it aside and restores a backup")
        set_aside_stale_log()
    tables = connection.introspection.table_names()
    # Every start installs the game's packs, so a database without them is new or has been emptied.
    if not has_packs(tables) and _has_held_a_site(is_migrating="django_migrations" in tables):
        place = database_path() if connection.vendor == "sqlite" else "the database in DATABASE_URL"
        raise _lost(f"{place} is empty")
    return tables


def set_aside_stale_log() -> None:
    if has_stale_log(path := database_path()):
        log, *_ = set_aside(path, "replaced", ("-wal", "-shm"))
        print(f"firestep: {path} has been replaced; the old one's log is set aside as {log}", file=sys.stderr)


def _has_held_a_site(*, is_migrating: bool = False) -> bool:
    if _marker().exists():
        return _marker().read_text() != _UNUSED
    # The first start of version 0.1.0 may have been cut off as it migrated.
    return connection.vendor == "sqlite" and not is_migrating and _has_started(settings.DATA_DIR)


def _lost(cause: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"{cause}, but {settings.DATA_DIR} has held a site. Put the database back, or run {RESTORE}. "
        "To begin a new site instead, move that folder away or set FIRESTEP_DATA_DIR to a new one"
    )


def _marker() -> Path:
    folder = Path(settings.DATA_DIR)
    if connection.vendor == "sqlite":
        return folder / _SQLITE_MARKER
    database = "|".join(str(connection.settings_dict[part]) for part in ("HOST", "PORT", "NAME"))
    return folder / f"site-{hashlib.sha256(database.encode()).hexdigest()[:12]}.txt"
