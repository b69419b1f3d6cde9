"""Whole copies of the open database, kept in the data folder."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connection

from firestep.private_files import atomic_write
from firestep.sqlite.files import dated_path


def database_path() -> Path:
    return Path(connection.settings_dict["NAME"])


def copy_database(label: str) -> Path:
    copy = dated_path(database_path(), label)
    # Copying the file alone would miss what is still in the write-ahead log.
    with (
        atomic_write(copy) as draft,
        closing(sqlite3.connect(draft)) as target,
        connection.wrap_database_errors,
    ):
        connection.connection.backup(target)
    return copy
