"""Getting from any state of the database, an empty one included, to a working Firestep."""

import gc
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from firestep.private_files import replacing


def set_up() -> None:
    """Leaves the database as it is."""
    # The picker's trials make many small objects and few cycles. Python's default collects after every 700.
    gc.set_threshold(20_000, 1, 1)
    os.environ["DJANGO_SETTINGS_MODULE"] = "firestep.settings"
    django.setup()


def prepare() -> None:
    set_up()
    from armoury.library import install_packs  # models can be imported only once Django is set up
    from campaigns.leagues.service import catch_up_all

    with alone():
        executor = MigrationExecutor(connection)
        refuse_a_later_database(executor.loader)
        if plan := executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and executor.loader.applied_migrations:
                _keep_a_copy()
            call_command("migrate", verbosity=0, skip_checks=True)
        install_packs(settings.PACKS_DIR)
        if plan:
            catch_up_all()


def unknown_migrations(loader: MigrationLoader, applied: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    squashed = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    return set(applied) - set(loader.disk_migrations) - squashed


def refuse_a_later_database(loader: MigrationLoader) -> None:
    if unknown_migrations(loader, loader.applied_migrations):
        raise ImproperlyConfigured(
            "a later version of Firestep has upgraded this database; run that, or restore an earlier backup"
        )


@contextmanager
def alone() -> Iterator[None]:
    """Processes that start together must not migrate twice. On PostgreSQL they may share no folder."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "start-up.lock"):
            yield
        return
    from firestep.postgresql.base import STARTING  # psycopg is slow to import

    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [STARTING])
    try:
        yield
    finally:
        connection.close()  # which releases the lock


def _keep_a_copy() -> None:
    path = Path(connection.settings_dict["NAME"])
    copy = path.with_name(f"{path.stem}-before-{datetime.now(UTC):%Y%m%d-%H%M%S}{path.suffix}")
    # Copying the file alone would miss what is still in the write-ahead log.
    with replacing(copy) as draft, closing(sqlite3.connect(draft)) as target, connection.wrap_database_errors:
        connection.connection.backup(target)
    print(f"firestep: upgrading the database; the old one is kept as {copy}", file=sys.stderr)
