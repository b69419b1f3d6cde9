"""Edits to how a warband looks: its player's name, colour, story, banner and photos."""

from collections.abc import Collection

from armoury.names import joined
from warbands.edits import Change
from warbands.edits.lookups import member_with
from warbands.pictures.keys import without_pictures
from warbands.rules import Sheet


def set_look(sheet: Sheet, changes: dict[str, str | None]) -> Change:
    """`changes` has any of the document's `player_name`, `colour` and `story`."""
    document = sheet.document.model_copy(update=changes)
    name, colour = document.player_name, document.colour
    lines = {
        "player_name": f"set the player’s name to {name}" if name else "took the player’s name off",
        "colour": f"set the colour to {colour or 'the faction’s'}",
        "story": "changed the story",
    }
    summary = joined(lines[field] for field in changes)
    return Change(document, summary[:1].upper() + summary[1:])


def set_banner(sheet: Sheet, key: str | None) -> Change:
    summary = f"{_verb(sheet.document.banner, key)} the banner"
    return Change(sheet.document.model_copy(update={"banner": key}), summary)


def set_photo(sheet: Sheet, model_id: int, key: str | None) -> Change:
    """Unlike most edits, it leaves the rest of the model's stack alone."""
    member = member_with(sheet, model_id)
    changed = member.model.model_copy(update={"photo": key})
    models = tuple(changed if model.id == model_id else model for model in sheet.document.models)
    summary = f"{_verb(member.model.photo, key)} the photo of {member.name}"
    return Change(sheet.document.model_copy(update={"models": models}), summary)


def take_off_cleared(sheet: Sheet, keys: Collection[str]) -> Change:
    """For a deleted warband that comes back after these pictures were cleared out."""
    summary = "Took off the pictures that were cleared out while it was deleted"
    return Change(without_pictures(sheet.document, keys), summary)


def _verb(old: str | None, new: str | None) -> str:
    if not new:
        return "Removed"
    return "Changed" if old else "Added"
