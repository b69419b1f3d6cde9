"""The words that head a section or label a line, folded, with what each stands for."""

from armoury.names import fold


def _table(**spellings: str) -> dict[str, str]:
    return {fold(name): meaning for meaning, names in spellings.items() for name in names.split(",")}


SECTIONS = _table(
    elites="Elites,Elite,Leaders,Leader",
    active="Troops,Troop,Mercenaries,Mercenary,Mercs,Merc,Models,Units,Roster,Force,Warband,"
    "HQ,Core,Command,Characters,Heroes,Henchmen,Specialists,Support,Grunts,Rank and File",
    benched="Reserves,Reserve,In Reserve,Sideboard,Benched,Bench,Lost & Captured",
    dead="Dead,Fallen,The fallen",
    arsenal="Stash,Arsenal",
    fireteams="Fireteams",
    settings="Configuration,Modifiers",
    discoveries="Locations,Discoveries",
)
OF_MODEL = _table(
    kit="Equipment,Battlekit,Kit,Gear,Wargear,Weapons,Weapon,Armour,Armor,Ranged,Melee,Upgrades,Upgrade,Powers,"
    "Upgrades & Choices,Ranged Weapons,Melee Weapons,Goetic Powers,Spells,Formulas,Formulae,Loadout,Items,"
    "Extras",
    skills="Skills,Skill,Advancements",
    injuries="Injuries,Injury",
    notes="Note,Notes",
    remark="Cost,XP,Experience,Scars,Battle Scars,Fireteam",
)
OF_WARBAND = _table(
    name="Name,Warband,Warband Name,List,Title",
    faction="Faction,Army",
    variant="Variant,Warband Variant,Subfaction",
    edition="Edition,Rules,Ruleset,Version",
    patron="Patron,Patron Selection",
    budget="Budget,Limit,Size,Ducats,Glory",
    total="Total,Total Cost,Rating,Points,Cost,Spent",
    unspent="Strongbox,Unspent,Remaining,Left,Left Over,Stashed Ducats,Unspent Ducats,Unspent Glory",
    arsenal="Arsenal,Stash,Pile of Stuff",
    game="Game,Next Game,Round",
    campaign="Campaign Rules",
    discoveries="Discoveries,Locations",
    option="Seven Deadly Sins",
    notes="Note,Notes",
    nothing="View Online",
)


def is_kit_label(text: str) -> bool:
    return OF_MODEL.get(fold(text)) == "kit"
