"""The colour and emblem that a warband goes under."""

from armoury.heraldry import Heraldry, heraldry_of
from warbands.rules import Sheet


def heraldry_for(sheet: Sheet) -> Heraldry:
    faction = heraldry_of(sheet.catalogue.list.faction)
    return Heraldry(colour=sheet.document.colour or faction.colour, emblem=faction.emblem)
