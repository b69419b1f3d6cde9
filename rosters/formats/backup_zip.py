"""A backup with pictures: a zip of the usual JSON file and a folder of JPEGs, each named by its key."""

import io
import re
import zipfile

from rosters.formats.backup import MAX_BYTES_WITH_PACKS, BackupPart
from rosters.formats.decode import UnreadableError
from warbands.pictures import picture_bytes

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


def backup_file(part: BackupPart) -> tuple[bytes, str]:
    """Its content and its extension. A part without pictures is plain JSON."""
    if not part.pictures:
        return part.text.encode(), "json"
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(JSON_FILE, part.text, zipfile.ZIP_DEFLATED)
        for key in sorted(part.pictures):
            if picture := picture_bytes(key, "large"):
                archive.writestr(f"pictures/{key}.jpg", picture)
    return output.getvalue(), "zip"


def picture_files(files: dict[str, bytes]) -> dict[str, bytes]:
    """From a zip's files by name to its pictures by key."""
    return {found[1]: data for name, data in files.items() if (found := PICTURE_FILE.fullmatch(name))}
