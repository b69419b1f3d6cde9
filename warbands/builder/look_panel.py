"""What the Look panel shows."""

from typing import Any, get_args

from armoury.heraldry import heraldry_of
from armoury.schema.base import Colour
from warbands.document import MAX_STORY
from warbands.rules import Sheet


def look_panel(sheet: Sheet) -> dict[str, Any]:
    return {
        "colours": get_args(Colour),
        "faction_heraldry": heraldry_of(sheet.catalogue.list.faction),
        "max_story": MAX_STORY,
    }
