"""Each faction's colour and emblem.

They are no rules, so they stand outside the packs. A link that is frozen on an old pack then has them too.
"""

import tomllib
from functools import cache

from django.conf import settings
from pydantic import BaseModel

from armoury.schema.base import Colour


class Heraldry(BaseModel, frozen=True):
    colour: Colour
    # The name of a file in static/img/emblems/.
    emblem: str
    factions: tuple[str, ...] = ()


def heraldry_of(faction: str) -> Heraldry:
    default, *named = _read()
    return next((each for each in named if faction in each.factions), default)


@cache  # The file is part of the program, so it is read once.
def _read() -> tuple[Heraldry, ...]:
    file = tomllib.loads((settings.PACKS_DIR / "heraldry.toml").read_text(encoding="utf-8"))
    return tuple(Heraldry(**table) for table in [file["default"], *file["heraldry"]])
