"""The text of a printed sheet, pasted from a viewer or taken out of a PDF."""

import re

from armoury.registry import PackRegistry
from importers.draft import Draft
from importers.printout.companion import is_printout, read_printout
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


def read_sheet(text: str, registry: PackRegistry) -> Draft | None:
    """None if the text is not that of a sheet."""
    if is_printout(text):
        return read_printout(text, registry)
    if _SMALL_PRINT.search(text) or _CARD.search(text) or (_TOTALS.search(text) and _TABLE_HEAD.search(text)):
        raise UnreadableError(NO_ROSTER_FILE)
    return None
