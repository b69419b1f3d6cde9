"""Writing a player's backup, in as many parts as it needs."""

import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from armoury.packs.content import AddedPack
from rosters.formats.backup import (
    BACKUP_FORMAT,
    MAX_BYTES_WITH_PACKS,
    MOST_PACK_VERSIONS,
    MOST_PICTURES,
    MOST_WARBANDS,
)
from rosters.formats.backup_zip import JSON_FILE
from rosters.formats.decode import MAX_FILE_BYTES
from rosters.formats.roster_export import added_packs, carried_line, roster_fields
from warbands.pictures.store import picture_bytes, picture_sizes
from warbands.rules import Sheet

# For what surrounds the warbands and the packs' files.
_MARGIN = 100_000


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


def _line(fields: dict[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False)


def _size(lines: Iterable[str]) -> int:
    # An ASCII line need not be encoded to be measured, and a pack's line can be megabytes long.
    return sum((len(line) if line.isascii() else len(line.encode())) + 2 for line in lines)
