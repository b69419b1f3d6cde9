"""Edits that deal with a line that an import could not read."""

from warbands.document import (
    MAX_NOTES,
)
from warbands.edits.change import Change, EditError
from warbands.rules import Sheet
from warbands.rules.unread import line_key


def discard_unread(sheet: Sheet, key: str) -> Change:
    line = unread_line(sheet, key)
    rest = tuple(each for each in sheet.document.unread if each != line)
    document = sheet.document.model_copy(update={"unread": rest})
    return Change(document, f"Discarded the unread line '{line[:60]}'", is_noteworthy=True)


def keep_as_note(sheet: Sheet, key: str) -> Change:
    line = unread_line(sheet, key)
    if len(notes := f"{sheet.document.notes}\n{line}".strip()) > MAX_NOTES:
        raise EditError("The warband’s notes have no room for that line.")
    document = discard_unread(sheet, key).document.model_copy(update={"notes": notes})
    return Change(document, f"Moved '{line[:60]}' to the notes", is_noteworthy=True)


def unread_line(sheet: Sheet, key: str) -> str:
    for line in sheet.document.unread:
        if line_key(line) == key:
            return line
    raise EditError("That line has been dealt with already.")
