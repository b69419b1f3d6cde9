"""A backup: the roster files of several warbands, and the added packs that they use, in one JSON file."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from armoury.packs.content import AddedPack
from armoury.packs.limits import MOST_FILES
from rosters.formats.decode import MAX_FILE_BYTES, TooLargeError, UnreadableError, parse_json
from rosters.formats.roster_export import added_packs, carried_line, roster_fields
from rosters.formats.roster_schema import PackLine
from warbands.pictures.store import picture_sizes
from warbands.rules import Sheet

BACKUP_FORMAT = "firestep-backup/1"
MOST_WARBANDS = 200
MOST_PACK_VERSIONS = 100
MOST_PICTURES = 500
# This has room for one warband on as many of the largest packs as a roster file can name.
MAX_BYTES_WITH_PACKS = 10 * MAX_FILE_BYTES
# For what surrounds the warbands and the packs' files.
_MARGIN = 100_000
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


@dataclass
class BackupPart:
    """As much of a backup as one import takes. It has the packs and the pictures of its own warbands."""

    # The JSON of each warband, and of each pack by its ref.
    warbands: list[str] = field(default_factory=list)
    packs: dict[str, str] = field(default_factory=dict)
    # The size of each picture, by its key.
    pictures: dict[str, int] = field(default_factory=dict)

    def __or__(self, other: "BackupPart") -> "BackupPart":
        return BackupPart(
            self.warbands + other.warbands, self.packs | other.packs, self.pictures | other.pictures
        )

    @property
    def is_too_large(self) -> bool:
        size = _size(self.warbands)
        whole_size = size + _size(self.packs.values()) + sum(self.pictures.values())
        return (
            len(self.warbands) > MOST_WARBANDS
            or len(self.packs) > MOST_PACK_VERSIONS
            or len(self.pictures) > MOST_PICTURES
            or size > MAX_FILE_BYTES - _MARGIN
            or whole_size > MAX_BYTES_WITH_PACKS - _MARGIN
        )

    @property
    def text(self) -> str:
        warbands, packs = ",\n".join(self.warbands), ",\n".join(self.packs.values())
        carried = f', "added_packs": [\n{packs}\n]' if packs else ""
        return f'{{"format": "{BACKUP_FORMAT}", "warbands": [\n{warbands}\n]{carried}}}\n'


def backup_parts(
    sheets: Iterable[Sheet], own_packs: Iterable[Sequence[AddedPack]] = ()
) -> Iterator[BackupPart]:
    """One part, unless that would be more than an import takes."""
    part, lines = BackupPart(), dict[str, str]()

    def carried(packs: Sequence[AddedPack]) -> dict[str, str]:
        """Many warbands may be on one large pack, which is written out only once."""
        lines.update({pack.ref: _line(carried_line(pack)) for pack in packs if pack.ref not in lines})
        return {pack.ref: lines[pack.ref] for pack in packs}

    warbands = (
        BackupPart([_line(roster_fields(sheet))], carried(added_packs(sheet)), picture_sizes(sheet.document))
        for sheet in sheets
    )
    for addition in chain(warbands, (BackupPart(packs=carried(each)) for each in own_packs)):
        if (part.warbands or part.packs) and (part | addition).is_too_large:
            yield part
            part = BackupPart()
        part |= addition
    yield part


def _line(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False)


def _size(lines: Iterable[str]) -> int:
    # An ASCII line need not be encoded to be measured, and a pack's line can be megabytes long.
    return sum((len(line) if line.isascii() else len(line.encode())) + 2 for line in lines)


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
