"""Replacing the site with a backup, in one transaction: its tables as they were then, and then migrated."""

import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from itertools import islice
from typing import Any
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import (
    DataError,
    IntegrityError,
    OperationalError,
    connection,
    connections,
    models,
    transaction,
)
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from armoury.installed import install_packs
from campaigns.leagues.service import catch_up_all
from firestep.backups.archive import TOO_NEW, BackupError, Manifest, Table, read_rows
from firestep.backups.tables import ROWS_AT_ONCE, fields_of, models_at, own_tables, quoted
from firestep.contents import has_data
from firestep.databases import place_of_data
from firestep.keys import record_key
from firestep.startup import unknown_migrations
from upkeep.nul import replace_nul
from upkeep.postgresql import drop_length_limits

_LOCK_ATTEMPTS = 120


def restore(archive: ZipFile, manifest: Manifest, key: str, *, may_replace: bool) -> None:
    loader = MigrationLoader(None)
    if unknown_migrations(loader, manifest.migrations):
        raise BackupError(TOO_NEW)
    tables = models_at(loader, manifest.migrations)
    expected = {name: sorted(fields_of(model)) for name, model in tables.items()}
    if not tables or expected != {name: sorted(table.columns) for name, table in manifest.tables.items()}:
        raise BackupError("its tables are not those of any version of Firestep that this one knows")

    # SQLite changes tables only with its checks off, and cannot turn them off within a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        present = own_tables()
        # Before looking for data, so that none can be saved between the look and the drop.
        _lock(present)
        if not may_replace and has_data(present):
            raise BackupError(f"the site in {place_of_data()} has data; add --replace to overwrite it")
        _drop(present)
        _migrate_to(manifest.migrations)
        drop_length_limits(tables=tables)
        # A migration may add rows, which the backup has too.
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(tables)))
        try:
            for name, model in tables.items():
                _load(archive, model, manifest.tables[name])
            connection.check_constraints()
        except (DataError, IntegrityError) as error:
            raise BackupError(f"the database refuses its rows ({str(error).splitlines()[0]})") from None
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                cursor.execute(statement)
        _migrate_to(list(loader.graph.nodes))
        emit_post_migrate_signal(verbosity=0, interactive=False, db="default")
        record_key(key)
        install_packs(settings.PACKS_DIR)
        catch_up_all()
    with connection.cursor() as cursor:
        # PostgreSQL's planner knows nothing of the new tables. SQLite's log now holds the whole site.
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)" if connection.vendor == "sqlite" else "ANALYZE")


def _lock(tables: list[str]) -> None:
    """Wait for every request's transaction to end, and keep new ones out. On SQLite, `atomic` has done so."""
    if connection.vendor == "sqlite" or not tables:
        return
    for _ in range(_LOCK_ATTEMPTS):
        # Requests lock tables in other orders. Backing off before PostgreSQL looks for a deadlock, which it
        # does after a second, keeps it from cancelling one of them.
        with suppress(OperationalError), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET LOCAL statement_timeout = '250ms'")
            cursor.execute(f"LOCK TABLE {quoted(tables)} IN ACCESS EXCLUSIVE MODE")
            cursor.execute("SET LOCAL statement_timeout = DEFAULT")
            return
        time.sleep(0.25)
    raise BackupError("something else, perhaps a backup, has held the tables for a minute; try again")


def _drop(tables: list[str]) -> None:
    # SQLite drops one table at a time. PostgreSQL must drop those that refer to each other together.
    groups = [tables] if tables and connection.vendor == "postgresql" else [[table] for table in tables]
    with connection.cursor() as cursor:
        for group in groups:
            cursor.execute(f"DROP TABLE {quoted(group)}")


def _migrate_to(wanted: list[tuple[str, str]]) -> None:
    def after(event: str, *_: object) -> None:
        # What a commit would do: PostgreSQL alters no table that has checks pending. It defers them anew too.
        if event == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, after)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(wanted, [step for step in whole if (step[0].app_label, step[0].name) in wanted])


def _load(archive: ZipFile, model: type[models.Model], table: Table) -> None:
    """By plain SQL, since saving a model would stamp it with the time."""
    name, by_column = model._meta.db_table, fields_of(model)
    fields = [by_column[column] for column in table.columns]
    database = connections["default"]  # `connection` looks this up again at each use

    def rows() -> Iterator[list[Any]]:
        for row in read_rows(archive, name):
            pairs = zip(fields, row, strict=True)
            yield [field.get_db_prep_save(field.to_python(value), database) for field, value in pairs]

    insert = (
        f"INSERT INTO {quoted([name])} ({quoted(table.columns)}) VALUES ({', '.join(['%s'] * len(fields))})"
    )
    remaining = rows()
    # Text that SQLite has stored may hold NUL.
    cleaning = database.execute_wrapper(replace_nul) if database.vendor == "postgresql" else nullcontext()
    try:
        with cleaning, database.cursor() as cursor:
            # Given an iterator, Django's SQLite cursor keeps every row in memory.
            while batch := list(islice(remaining, ROWS_AT_ONCE)):
                cursor.executemany(insert, batch)
    except (OverflowError, TypeError, ValidationError, ValueError):
        raise BackupError(f"the file is damaged: a row of {name} is malformed") from None
    if model._base_manager.count() != table.rows:
        raise BackupError(f"the file is damaged: {name} should have {table.rows} rows")
