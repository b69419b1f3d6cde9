"""The warband that the benchmarks edit."""

import json
from itertools import cycle, islice

TEN_MODELS = [
    ("Lieutenant", "Submachine Gun", "Sword/Axe", "Standard Armour", "Combat Helmet"),
    ("Sniper Priest", "Sniper Rifle", "Trench Knife", "Gas Mask", "Mountaineer Kit"),
    ("Trench Cleric", "Pistol", "Trench Club", "Trench Shield", "Medi-kit"),
    ("Shock Trooper", "Shotgun", "Bayonet", "Frag Grenades", "Gas Mask"),
    ("Shock Trooper", "Pistol", "Great Sword/Axe", "Frag Grenades", "Combat Helmet"),
    ("Mechanized Heavy Infantry", "Machine Gun", "Great Hammer/Maul", "Gas Mask", "Combat Helmet"),
    ("Yeoman", "Bolt-Action Rifle", "Bayonet", "Gas Mask", "Shovel"),
    ("Yeoman", "Semi-Automatic Rifle", "Trench Club", "Combat Helmet", "Shovel"),
    ("Yeoman", "Shotgun", "Trench Knife", "Frag Grenades", "Medi-kit"),
    ("Yeoman", "Flamethrower", "Sword/Axe", "Standard Armour", "Gas Mask"),
]


def roster(size: int) -> str:
    """Past the first ten, Yeomen. Every model is named, so that none stack."""
    lines = [*TEN_MODELS, *islice(cycle(TEN_MODELS[6:9]), size - 10)]
    models = [{"entry": entry, "name": f"Soldier {n}", "kit": kit} for n, (entry, *kit) in enumerate(lines)]
    fields = {"format": "firestep/1", "ruleset": "trench-crusade-1.0.2", "faction": "New Antioch"}
    return json.dumps(fields | {"budget": {"ducats": 100 * size}, "models": models})
