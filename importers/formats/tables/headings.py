"""What the headings of a table's columns stand for."""

import re
from enum import Enum, auto
from itertools import islice

from armoury.names import fold
from importers.formats.tables.cells import Row
from importers.parsing.labels import OF_WARBAND
from importers.parsing.name_index import NameIndex


class Role(Enum):
    ENTRY = auto()
    NAME = auto()
    COUNT = auto()
    ROW_NUMBER = auto()
    # "#" and its like head both counts and row numbers.
    NUMBER = auto()
    KIT = auto()
    # The heading is an item's name, and a cell says how many.
    ITEM = auto()
    SKILLS = auto()
    INJURIES = auto()
    XP = auto()
    SCARS = auto()
    FIRETEAM = auto()
    STATUS = auto()
    COST = auto()
    GLORY = auto()
    NOTES = auto()
    # The same on every row, such as the faction.
    WARBAND = auto()
    OTHER = auto()


_ROLES = {
    fold(heading): role
    for role, headings in {
        Role.ENTRY: "Unit,Units,Model,Models,Entry,Type,Unit Type,Model Type,Troop Type,Profile,Class,"
        "Fighter,Fighter Type,Warrior,Figure,Miniature,Mini,Character",
        Role.NAME: "Name,Names,Nickname,Model Name,Unit Name,Fighter Name,Character Name,Custom Name",
        Role.COUNT: "Qty,Quantity,Count,Amount,Copies,How Many,Model Count,Unit Size,Number of Models,"
        "Squad Size,Group Size,Bodies,Number Taken,# of Models,No Models,Qt,"
        "No of Models,Num Models,Qnty,Quant,Anzahl,Menge,Cantidad,Quantité,Qté,Quantità,Ilość,Aantal",
        Role.ROW_NUMBER: "Row,Line,ID,Index",
        Role.NUMBER: "Number,No,Nr,Num,N",
        Role.KIT: "Equipment,Kit,Battlekit,Gear,Wargear,Loadout,Item,Items,Weapon,Weapons,Ranged,Melee,"
        "Armour,Armor,Ranged Weapon,Ranged Weapons,Melee Weapon,Melee Weapons,Upgrade,Upgrades,"
        "Options,Powers,Goetic Powers,Spells,Formulas,Formulae,Weapons & Equipment,"
        "Weapons & Armour,Other Equipment",
        Role.SKILLS: "Skill,Skills,Advancements",
        Role.INJURIES: "Injury,Injuries",
        Role.XP: "XP,Exp,Experience",
        Role.SCARS: "Scars,Battle Scars",
        Role.FIRETEAM: "Fireteam",
        Role.STATUS: "Status,State",
        Role.COST: "Cost,Costs,Ducats,Points,Pts,Price,Total,Total Cost,Total Ducats,Total Points,Subtotal,"
        "Unit Cost,Cost Each,Ducat Cost",
        Role.GLORY: "Glory,Glory Points,Glory Cost,Total Glory",
        Role.NOTES: "Note,Notes,Comment,Comments,Remarks",
        Role.WARBAND: "Faction,Variant,Warband,Warband Name,Patron,Budget,Rules,Edition",
    }.items()
    for heading in headings.split(",")
}
_LONGEST_HEADING = 60
# As in "Weapon 2" and "Cost (ducats)".
_QUALIFIER = re.compile(r"\s*(?:[(\[][^()\[\]]*[)\]]|#?\d+)$")


def role_of(heading: str) -> Role:
    if heading in ("#", "№"):
        return Role.NUMBER
    if len(heading) > _LONGEST_HEADING:
        return Role.OTHER
    role = _ROLES.get(fold(_QUALIFIER.sub("", heading)), Role.OTHER)
    return Role.GLORY if role is Role.COST and "glory" in fold(heading) else role


def header_rows(rows: list[Row], known: NameIndex) -> list[int]:
    """Their places. A row with one heading that we know will do if none has two."""
    sure = [at for at, row in enumerate(rows) if _has_two_headings(row) and not _names_a_model(row, known)]
    likely = (at for at, row in enumerate(rows) if _has_one_heading(row) and not _names_a_model(row, known))
    return sure or list(islice(likely, 1))


def _has_two_headings(row: Row) -> bool:
    cells = list(filter(None, row))
    roles = [role_of(cell) for cell in cells]
    # "Name, Lantern, Points, 700" is labels with their values.
    if any(cell[0].isdigit() for cell in cells[1::2]) and all(map(is_label, cells[::2])):
        return False
    kinds = set(roles) - {Role.OTHER, Role.WARBAND}
    says_who = kinds & {Role.ENTRY, Role.NAME} or kinds >= {Role.KIT, Role.COUNT}
    return bool(says_who) and (len(kinds) > 1 or roles.count(Role.ENTRY) > 1)


def _has_one_heading(row: Row) -> bool:
    headings = [fold(cell) for cell in row if cell and len(cell) <= _LONGEST_HEADING]
    is_worded = len(headings) > 1 and not any(heading[:1].isdigit() for heading in headings)
    return is_worded and not {"model", "unit", "entry"}.isdisjoint(headings)


def _names_a_model(row: Row, known: NameIndex) -> bool:
    return any(known.is_entry(cell) for cell in row if role_of(cell) is Role.OTHER)


def is_label(cell: str) -> bool:
    """Of something about the warband, as in "Budget" or "Budget: 700"."""
    return fold(cell.partition(":")[0]) in OF_WARBAND
