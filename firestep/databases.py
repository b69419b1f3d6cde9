"""The database's settings: PostgreSQL if DATABASE_URL is set, and otherwise SQLite in the data folder."""

import os
from pathlib import Path
from typing import Any

import dj_database_url
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from firestep.sqlite.connection import WatchedConnection

SQLITE_FILE = "firestep.sqlite3"
# The key of the PostgreSQL advisory lock that a process holds while it migrates or restores.
START_UP_LOCK = 0x46697265_0002


def database_url() -> str:
    return os.environ.get("DATABASE_URL", "").strip()


def place_of_data() -> str:
    """For messages, which must not show the URL's password."""
    return "PostgreSQL" if database_url() else str(settings.DATA_DIR)


def database(folder: Path) -> dict[str, Any]:
    if url := database_url():
        return postgresql(url)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / SQLITE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "factory": WatchedConnection,  # it also turns on the write-ahead log
            # Without the mode, the timeout and the log, concurrent transactions fail as "database is locked".
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # FULL syncs each commit, so that an acknowledged edit survives a power cut.
            # Each thread has a cache of its own, and the system's serves them all.
            "init_command": "PRAGMA synchronous=FULL; PRAGMA cache_size=-256",
        },
    }


def postgresql(url: str) -> dict[str, Any]:
    try:
        found = dict[str, Any](dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
    except ValueError:
        found = {}
    # An unescaped / in a password can push the rest of it into the name, which errors would then show.
    if found.get("ENGINE") != "django.db.backends.postgresql" or not found["NAME"] or "@" in found["NAME"]:
        raise ImproperlyConfigured(
            "DATABASE_URL should look like postgresql://user:password@host:5432/name, "
            "with any punctuation in the password percent-encoded"
        )
    return found | {"OPTIONS": {"connect_timeout": 10, **found.get("OPTIONS", {})}}
