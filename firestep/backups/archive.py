"""The backup file: a zip of a manifest, the secret key, and each table as one JSON array a line."""

import base64
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from io import TextIOWrapper
from pathlib import Path
from typing import Any
from uuid import UUID
from zipfile import BadZipFile, ZipFile, is_zipfile

from django.core.management import CommandError
from django.template.defaultfilters import pluralize
from django.utils.duration import duration_iso_string
from pydantic import BaseModel

FORMAT = 1
MANIFEST, KEY = "firestep-backup.json", "secret-key"
TOO_NEW = "a later version of Firestep made it; upgrade this one first"
_DAMAGE = (
    BadZipFile,
    EOFError,
    KeyError,
    NotImplementedError,
    RuntimeError,
    TypeError,
    ValueError,
    zlib.error,
)


class BackupError(Exception):
    """The message is meant for the operator."""


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: int = FORMAT
    firestep: str
    made_at: datetime
    # Each applied migration, by app and name.
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]

    @property
    def size(self) -> str:
        count = self.tables["warbands_warband"].rows if "warbands_warband" in self.tables else 0
        return f"{count:,} warband{pluralize(count)}"


@contextmanager
def explaining_failure(action: str) -> Iterator[None]:
    try:
        yield
    except (BackupError, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CommandError(f"cannot {action}: {cause}. Nothing was changed.") from None


def write_rows(archive: ZipFile, table: str, rows: Iterable[tuple[Any, ...]]) -> int:
    encode, count = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode, 0
    with TextIOWrapper(archive.open(_member(table), "w", force_zip64=True), "ascii", newline="\n") as file:
        for row in rows:
            file.write(encode(row) + "\n")
            count += 1
    return count


def read_rows(archive: ZipFile, table: str) -> Iterator[Any]:
    with TextIOWrapper(archive.open(_member(table)), "ascii") as file:
        yield from map(json.loads, file)


def is_backup(path: Path) -> bool:
    if not (path.is_file() and is_zipfile(path)):
        return False
    with _noticing_damage(), ZipFile(path) as archive:
        return MANIFEST in archive.namelist()


@contextmanager
def opened(path: Path) -> Iterator[tuple[ZipFile, Manifest, str]]:
    """Yields a backup whose checksums are right, with its manifest and its secret key."""
    path.stat()  # so that a missing file is reported as that
    if not is_backup(path):
        raise BackupError("it is not a Firestep backup, or it was cut short")
    with ZipFile(path) as archive:
        with _noticing_damage():
            manifest, key = manifest_in(archive), archive.read(KEY).decode().strip()
            if not key or archive.testzip():
                raise BadZipFile
            for table in manifest.tables:
                archive.getinfo(_member(table))
        yield archive, manifest, key


def manifest_in(archive: ZipFile) -> Manifest:
    with _noticing_damage():
        fields = json.loads(archive.read(MANIFEST))
        if fields["format"] > FORMAT:
            raise BackupError(TOO_NEW)
        return Manifest.model_validate(fields)


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise BackupError("the file is damaged") from None


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"


def _as_text(value: object) -> str:
    """As a field's `to_python` reads it. Django's own encoder drops microseconds."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, UUID | Decimal):
        return str(value)
    raise TypeError(f"a backup cannot hold a {type(value).__name__}")
