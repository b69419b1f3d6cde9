"""The text of one of Firestep's printed sheets. It lacks too much to be read, so it is only recognised."""

import re

from importers.formats.source import Text
from rosters.formats.decode import UnreadableError

# Firestep's sheets have small print, or a table under their totals. Cards from 0.1.0 may have only profiles.
_SMALL_PRINT = re.compile(r"Made\s+with\s+Firestep,\s+an\s+unofficial")
_TOTALS = re.compile(r"·\s+(?:Legal|Needs a look|\d+\s+problems?)\b")
_TABLE_HEAD = re.compile(r"(?i)Weapons,\s+kit\s+and\s+abilities|\sand\s+upgrades\s+Cost\b")
_CARD = re.compile(
    r"\bMOVE[ \r\n](?>[^\t]{0,80}?RANGED)(?>[^\t]{0,80}?MELEE)(?>[^\t]{0,80}?ARMOUR)[^\t]{0,80}?BASE\b"
)
NO_ROSTER_FILE = (
    "this is a Firestep sheet without its roster file, as when it is pasted, printed by a browser or made by "
    "version 0.1.0; download the warband's PDF or roster file again, and choose that file"
)


def refuse_firestep_sheet(text: Text) -> None:
    has_table = _TOTALS.search(text.raw) and _TABLE_HEAD.search(text.raw)
    if has_table or _SMALL_PRINT.search(text.raw) or _CARD.search(text.raw):
        raise UnreadableError(NO_ROSTER_FILE)
