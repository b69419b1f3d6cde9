"""Restoring over an SQLite database in any state. Whatever was there is kept beside it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import DEFAULT_DB_ALIAS, connections

from firestep.backups.archive import BackupError
from firestep.backups.tables import own_tables
from firestep.contents import has_data
from firestep.lost_database import set_aside_stale_log
from firestep.sqlite.copies import copy_database, database_path
from firestep.sqlite.files import is_blank, is_sound, set_aside


def restore_to_sqlite(restore: Callable[[], None], *, may_replace: bool) -> str:
    """Returns what to tell the operator of the old database."""
    path = database_path()
    set_aside_stale_log()
    if is_sound(path):
        return _restore_in_place(restore, keeps_a_copy=may_replace and has_data(own_tables()))
    if not (may_replace or is_blank(path)):
        raise BackupError(f"{path} is damaged; add --replace to set it aside")
    # The old files stay where they are until the backup has loaded to its last row.
    with TemporaryDirectory(prefix=".restoring-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with _connected_to(draft):
            restore()
        aside = set_aside(path, "damaged")
        draft.rename(path)
    if not aside:
        return ""
    return (
        f"What was left of the damaged database is set aside as {', '.join(map(str, aside))}. "
        "If the server is running, restart it."
    )


@contextmanager
def _connected_to(path: Path) -> Iterator[None]:
    site = connections[DEFAULT_DB_ALIAS]
    site.close()
    connections[DEFAULT_DB_ALIAS] = other = type(site)(site.settings_dict | {"NAME": path})
    try:
        yield
    finally:
        other.close()
        connections[DEFAULT_DB_ALIAS] = site


def _restore_in_place(restore: Callable[[], None], *, keeps_a_copy: bool) -> str:
    """A running server follows this without a restart."""
    copy = copy_database("before") if keeps_a_copy else None
    try:
        restore()
    except BackupError:
        if copy:
            copy.unlink()
        raise
    return f"The database that it replaced is kept as {copy}." if copy else ""
