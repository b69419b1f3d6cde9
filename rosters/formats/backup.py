"""A backup: the roster files of several warbands, and the added packs that they use, in one JSON file."""

import re
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from armoury.packs.limits import MOST_FILES
from rosters.formats.decode import MAX_FILE_BYTES, TooLargeError, UnreadableError, parse_json
from rosters.formats.roster_schema import PackLine

BACKUP_FORMAT = "firestep-backup/1"
MOST_WARBANDS = 200
MOST_PACK_VERSIONS = 100
MOST_PICTURES = 500
# This has room for one warband on as many of the largest packs as a roster file can name.
MAX_BYTES_WITH_PACKS = 10 * MAX_FILE_BYTES
_STRING = rb'\s*+"(?:[^"\\]++|\\.)*+"\s*+'
_PACK_FILES = re.compile(rb'"files"\s*+:\s*+\{(?:%b:%b,?){1,%d}+\}' % (_STRING, _STRING, MOST_FILES))


class Backup(BaseModel):
    """What an import holds while its packs are being found."""

    rosters: list[Any] = []
    packs: list[PackLine] = []
    # What was wrong with the parts of the file that belong to no warband.
    faults: list[str] = []
    # A content hash for each name of a pack that came without one, or "" to leave its warbands out.
    chosen: dict[str, str] = {}
    # Packs that the player has sent in answer to a question. Each is kept only if it is then chosen.
    uploads: list[PackLine] = []
    # It is a roster file, which makes a new warband even if the player has one like it.
    is_one_roster: bool = False
    # A zip's files by key, not yet checked. They are too large to travel with a form.
    pictures: dict[str, bytes] = Field(default={}, exclude=True, repr=False)

    @classmethod
    def of_roster(cls, fields: dict[str, Any]) -> "Backup":
        return cls(rosters=[fields], is_one_roster=True)


def is_backup(fields: dict[str, Any]) -> bool:
    return str(fields.get("format")).startswith(BACKUP_FORMAT.partition("/")[0])


def parse_large_file(data: bytes) -> Any:
    """JSON that may be over the limit of a file only because of the packs that it carries."""
    if len(data) > MAX_BYTES_WITH_PACKS:
        raise TooLargeError
    if len(_PACK_FILES.sub(b"", data, count=MOST_PACK_VERSIONS)) > MAX_FILE_BYTES:
        raise TooLargeError
    try:
        return parse_json(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UnreadableError("the text is cut off or damaged; download the file again") from None


def read_backup(fields: dict[str, Any]) -> Backup:
    if fields["format"] != BACKUP_FORMAT:
        raise UnreadableError(
            f"'format' should be '{BACKUP_FORMAT}'; a later Firestep may have written this backup"
        )
    if not isinstance(warbands := fields.get("warbands"), list):
        raise UnreadableError("'warbands' should be a list of roster files")
    if len(warbands) > MOST_WARBANDS:
        raise UnreadableError(f"the backup has {len(warbands)} warbands, over the limit of {MOST_WARBANDS}")
    if not isinstance(packs := fields.get("added_packs") or [], list) or len(packs) > MOST_PACK_VERSIONS:
        raise UnreadableError(f"'added_packs' should be a list of {MOST_PACK_VERSIONS} packs at most")
    backup = Backup(rosters=warbands)
    for number, line in enumerate(packs, start=1):
        try:
            backup.packs.append(PackLine.model_validate(line))
        except ValidationError:
            backup.faults.append(f"Pack {number} of the backup is damaged, and was left out.")
    return backup
