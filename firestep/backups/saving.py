"""Writing a backup. The database is only read, so a new version can back up a site before it upgrades it."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from firestep.backups.archive import (
    KEY,
    MANIFEST,
    BackupError,
    Manifest,
    Table,
    is_backup,
    manifest_in,
    write_rows,
)
from firestep.backups.tables import ROWS_AT_ONCE, fields_of, models_at, own_tables, quoted
from firestep.contents import holds_user_data
from firestep.databases import place_of_data
from firestep.keys import refuse_another_key
from firestep.lost_database import refuse_lost_database
from firestep.private_files import atomic_write
from firestep.startup import refuse_newer_database


def save(path: Path) -> Manifest:
    if path.exists() and not (is_backup(path) or (path.is_file() and not path.stat().st_size)):
        raise BackupError("that exists and is not a backup; choose another name")
    tables = refuse_lost_database()
    if not (tables and (names := own_tables())):
        raise BackupError(f"there is no site in {place_of_data()}; see FIRESTEP_DATA_DIR and DATABASE_URL")
    refuse_another_key(tables)
    with _snapshot(names), atomic_write(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        loader = MigrationLoader(connection)
        refuse_newer_database(loader)
        manifest = Manifest(
            firestep=version("firestep"),
            made_at=timezone.now(),
            migrations=sorted(loader.applied_migrations),
            tables={},
        )
        for table, model in models_at(loader, manifest.migrations).items():
            fields = fields_of(model)
            rows = model._base_manager.order_by("pk").values_list(*(each.attname for each in fields.values()))
            count = write_rows(archive, table, rows.iterator(chunk_size=ROWS_AT_ONCE))
            manifest.tables[table] = Table(columns=list(fields), rows=count)
        _refuse_to_empty(path, manifest)
        archive.writestr(KEY, f"{settings.SECRET_KEY}\n")
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _refuse_to_empty(path: Path, new: Manifest) -> None:
    if not is_backup(path):
        return
    try:
        with ZipFile(path) as archive:
            old = manifest_in(archive)
    except BackupError:
        return
    if any(had and not has for had, has in zip(_contents(old), _contents(new), strict=True)):
        raise BackupError(
            f"that backup holds players' work, and the site in {place_of_data()} has none. "
            "Restore it, see FIRESTEP_DATA_DIR and DATABASE_URL, or choose another name"
        )


def _contents(manifest: Manifest) -> tuple[bool, bool]:
    """Whether it has any warband, and whether it has anyone's work at all."""
    filled = {name for name, table in manifest.tables.items() if table.rows}
    return "warbands_warband" in filled, any(map(holds_user_data, filled))


@contextmanager
def _snapshot(tables: list[str]) -> Iterator[None]:
    """Every read sees one moment. `atomic` would not promise that on PostgreSQL, and would lock SQLite."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")
        else:
            cursor.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            # A table that a restore or a migration replaced meanwhile would look empty.
            cursor.execute(f"LOCK TABLE {quoted(tables)} IN ACCESS SHARE MODE")
    try:
        yield
    finally:
        connection.rollback()
