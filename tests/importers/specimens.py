"""Warbands that are awkward to print. `python -m tests.importers.specimens FOLDER` writes their files."""

import json
import sys
from pathlib import Path

from tests.helpers import model, roster

NAMES = [
    "Żółć Gęślą Jaźń",
    "İğneli Şövalye Çağrı",
    "Всеволод Щербаков",
    "W" * 80,
    "Sir Reginald Featherstonehaugh-Cholmondeley of the Seventh Lamentation, OBE",
]
FORMULAS = [
    "Human Hands",
    "Inhuman Strength",
    "Massive Size",
    "Gargantuan Size",
    "Additional Arm",
    "Two Heads",
    "Hawk Eyes",
    "Hypnotic Eyes",
    "Elemental Resistance",
    "Seal of Solomon",
    "Regenerative Tissue",
    "Startling Speed",
]
GEAR = ["Gas Mask", "Combat Helmet", "Medi-kit", "Shovel", "Mountaineer Kit"]

SPECIMENS = {
    "horde": roster(
        model("Lieutenant", "Submachine Gun", "Bayonet", "Machine Armour", name=NAMES[0]),
        *(
            model("Yeoman", "Bolt-Action Rifle", "Bayonet", "Frag Grenades", name=f"{NAMES[n % 5][:76]} {n}")
            for n in range(21)
        ),
        name="Przeświętna Chorągiew Ściętego Słońca — Священная дружина İstanbul’un",
        budget={"ducats": 1100},
    ),
    "wordy": roster(
        model(
            "Jabirean Alchemist",
            "Halberd-Gun",
            "Incendiary Grenades",
            "Alchemist Armour",
            "Chemistry & Alchemy",
            *GEAR,
        ),
        model(
            "Takwin Homunculus",
            *FORMULAS,
            "M.U.R.A.D. Bombard",
            "Siege Jezzail",
            "Sword/Axe",
            "Great Sword/Axe",
            *GEAR,
        ),
        model(
            "Sultanate Sapper",
            "Alaybozan",
            "Frag Grenades",
            "Alchemical Ammunition",
            notes="Paint the base. " * 30,
        ),
        model("Brazen Bull", "Flame Cannon", "Titan Zulfiqar", "Marid Shovel", name=NAMES[4]),
        model("Mamluk Faris", "Loadout (Pistol and Sword/Axe)"),
        model("Combat Biologist"),
        model("Sin Eater"),
        model("Anchorite Shrine"),
        model("Artillery Witch"),
        model("Amalgam", "Machine Gun", "Flamethrower", "Pistol", "Sword/Axe", "Trench Club"),
        faction="House of Wisdom",
        notes="Ten of the wordiest entries, from any list.",
    ),
    "empty": roster(),
}

if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for name, fields in SPECIMENS.items():
        Path(sys.argv[1], f"{name}.json").write_text(json.dumps(fields))
