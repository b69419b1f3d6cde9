"""Getting from any state of the database, an empty one included, to a working Firestep."""

import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from firestep.backups.tables import own_tables
from firestep.contents import has_data
from firestep.databases import START_UP_LOCK
from firestep.lost_database import LOCK_FILE, initialise_data_dir, mark_site_in_use, refuse_lost_database
from firestep.sqlite.connection import WatchedConnection
from firestep.sqlite.copies import copy_database


def set_up(command: str = "", settings_module: str | None = None) -> None:
    """Sets Django up, and leaves the database as it is."""
    if command not in ("backup", "restore"):  # These two must not begin a site in an empty folder.
        initialise_data_dir()
    os.environ["DJANGO_SETTINGS_MODULE"] = settings_module or "firestep.settings"
    django.setup()


def prepare() -> None:
    set_up()
    prepare_database()


def prepare_database(*, accepts_another_key: bool = False) -> None:
    with migrating(accepts_another_key=accepts_another_key) as is_outdated:
        if is_outdated:
            call_command(migrate.Command(), verbosity=0, skip_checks=True)


@contextmanager
def migrating(*, accepts_another_key: bool = False) -> Iterator[bool]:
    """Checks and copies the database, yields whether it needs migrating, and then installs the packs."""
    from armoury.installed import install_packs  # Models can be imported only once Django is set up.
    from campaigns.leagues.service import catch_up_all
    from firestep.keys import record_key, store_new_key

    with start_up_lock():
        executor = refuse_unsafe_database(accepts_another_key=accepts_another_key)
        store_new_key()
        is_outdated = _is_outdated(executor)
        if is_outdated and connection.vendor == "sqlite" and executor.loader.applied_migrations:
            copy = copy_database("before")
            print(f"firestep: upgrading the database; the old one is kept as {copy}", file=sys.stderr)
        yield is_outdated
        if _is_outdated(MigrationExecutor(connection)):
            return  # `manage.py migrate` was told to stop at an earlier migration.
        record_key(settings.SECRET_KEY)
        install_packs(settings.PACKS_DIR)
        if is_outdated:
            catch_up_all()
        if has_data(own_tables()):
            mark_site_in_use()


def refuse_unsafe_database(*, accepts_another_key: bool = False) -> MigrationExecutor:
    """Stops if the database is lost, belongs with another secret key, or is from a later version."""
    from firestep.keys import refuse_another_key

    tables = refuse_lost_database()
    if not accepts_another_key:
        refuse_another_key(tables)
    executor = MigrationExecutor(connection)
    refuse_newer_database(executor.loader)
    return executor


def _is_outdated(executor: MigrationExecutor) -> bool:
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def begin_serving() -> None:
    """Records that the site is in use, so that a lost database or an older copy of it is noticed later."""
    mark_site_in_use()
    if isinstance(connection.connection, WatchedConnection):
        try:
            connection.connection.outdate_copies()
        except sqlite3.OperationalError as error:
            print(f"firestep: pages will open, but nothing can be saved just now ({error})", file=sys.stderr)


def unknown_migrations(loader: MigrationLoader, applied: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    squashed = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    return set(applied) - set(loader.disk_migrations) - squashed


def refuse_newer_database(loader: MigrationLoader) -> None:
    if unknown_migrations(loader, loader.applied_migrations):
        raise ImproperlyConfigured(
            "a later version of Firestep has upgraded this database; run that, or restore an earlier backup"
        )


@contextmanager
def start_up_lock() -> Iterator[None]:
    """Processes that start together must not migrate twice. On PostgreSQL they may share no folder."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / LOCK_FILE):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [START_UP_LOCK])
    try:
        yield
    finally:
        connection.close()  # This releases the lock.
