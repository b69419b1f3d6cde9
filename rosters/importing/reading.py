"""A file in any format, read as well as it can be with nobody to ask."""

from typing import Any

from armoury.shelf import Shelf
from rosters.formats.backup import is_backup
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_import import Imported, import_roster
from rosters.importing.draft import Draft
from rosters.importing.inference import best_fit
from rosters.importing.recognise import recognise


def read_warband(data: bytes, shelf: Shelf) -> Imported:
    content = recognise(data, shelf)
    if isinstance(content, Draft):
        return best_fit(content, shelf).imported
    return import_own(content, shelf)


def import_own(fields: dict[str, Any], shelf: Shelf) -> Imported:
    if is_backup(fields):
        raise UnreadableError("this is a backup of several warbands; restore it under Import, in the browser")
    return import_roster(fields, shelf)
