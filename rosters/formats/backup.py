"""A backup: the roster files of several warbands in one JSON file."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.formats.roster_export import roster_fields
from warbands.rules import Sheet

BACKUP_FORMAT = "firestep-backup/1"
MOST_WARBANDS = 200


def is_backup(fields: dict[str, Any]) -> bool:
    return str(fields.get("format")).startswith(BACKUP_FORMAT.partition("/")[0])


def backup_files(sheets: Iterable[Sheet]) -> Iterator[str]:
    """One file, unless that would be more than an import takes."""
    lines: list[str] = []
    size = 0
    for line in (json.dumps(roster_fields(sheet), ensure_ascii=False) for sheet in sheets):
        if lines and (len(lines) == MOST_WARBANDS or size + len(line.encode()) > MAX_FILE_BYTES - 1000):
            yield _wrapped(lines)
            lines, size = [], 0
        lines.append(line)
        size += len(line.encode()) + 2
    yield _wrapped(lines)


def _wrapped(lines: list[str]) -> str:
    return f'{{"format": "{BACKUP_FORMAT}", "warbands": [\n' + ",\n".join(lines) + "\n]}\n"


def rosters_in(fields: dict[str, Any]) -> list[Any]:
    if fields["format"] != BACKUP_FORMAT:
        raise UnreadableError(
            f"'format' should be '{BACKUP_FORMAT}'; a later Firestep may have written this backup"
        )
    if not isinstance(warbands := fields.get("warbands"), list):
        raise UnreadableError("'warbands' should be a list of roster files")
    if len(warbands) > MOST_WARBANDS:
        raise UnreadableError(f"the backup has {len(warbands)} warbands, over the limit of {MOST_WARBANDS}")
    return warbands
