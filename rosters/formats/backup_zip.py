"""A backup with pictures: a zip of the usual JSON file and a folder of JPEGs, each named by its key."""

import re

from rosters.formats.backup import MAX_BYTES_WITH_PACKS
from rosters.formats.decode import UnreadableError

JSON_FILE = "warbands.json"
PICTURE_FILE = re.compile(r"pictures/([0-9a-f]{64})\.jpg")
# This leaves room for a full part, and for what an account's export adds to it.
MAX_ZIP_BYTES = MAX_BYTES_WITH_PACKS + 5 * 1024 * 1024


class BackupTooLargeError(UnreadableError):
    status = 413

    def __init__(self) -> None:
        super().__init__(
            f"the zip is larger than the limit of {MAX_ZIP_BYTES // 1024 // 1024} MB for a backup; "
            "if it is an account's export, unpack it and import each of its warbands files"
        )


def picture_files(files: dict[str, bytes]) -> dict[str, bytes]:
    """From a zip's files by name to its pictures by key."""
    return {found[1]: data for name, data in files.items() if (found := PICTURE_FILE.fullmatch(name))}
