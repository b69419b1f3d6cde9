"""Rosters as New Recruit exports them."""

import io
import json
import zipfile
from xml.etree.ElementTree import Element, SubElement, tostring

from armoury.catalogue import catalogue_of
from armoury.edition import by_any_name
from armoury.names import fold
from importers.formats.new_recruit import read_json
from importers.matching.search import best_match
from tests.helpers import REGISTRY

PLAYTEST = "trench-crusade-1.6.3"
NAMESPACE = "http://www.battlescribe.net/schema/rosterSchema"
DOG = "52e5-2006-85e1-a7c7"


def costs(ducats=0, glory=0):
    amounts = {"Ducats": ducats, "Glory Points": glory}
    return [{"name": name, "value": value} for name, value in amounts.items() if value]


def pick(name, *children, ducats=0, glory=0, menu="", category="", **fields):
    return {
        "name": name,
        "type": "upgrade",
        "number": 1,
        "group": menu,
        "costs": costs(ducats, glory),
        "categories": [{"name": category, "primary": True}] if category else [],
        "selections": list(children),
    } | fields


def model(name, *children, **fields):
    return pick(name, *children, **{"type": "model", "category": "Troop"} | fields)


def setting(name, *children, **fields):
    return pick(name, *children, category="Configuration", **fields)


def variant(name, *children):
    return setting("Warband Variant", pick(name, *children, menu="Variant Selection"))


def campaign(*children):
    return setting("Campaign Rules", pick("Enabled", *children))


def tree(*selections, faction="New Antioch", **fields):
    force = {"name": "Warband", "catalogueName": faction, "selections": list(selections)}
    roster = {"name": "Mud", "gameSystemName": "Trench Crusade", "gameSystemRevision": 17, "forces": [force]}
    return {"roster": roster | fields}


def as_xml(document, **attributes):
    def fill(element, fields):
        for key, value in fields.items():
            if isinstance(value, list):
                holder = SubElement(element, key)
                for row in value:
                    fill(SubElement(holder, "category" if key == "categories" else key[:-1]), row)
            elif key == "customNotes":
                SubElement(element, key).text = value
            else:
                element.set(key, json.dumps(value) if isinstance(value, bool) else str(value))
        return element

    return tostring(fill(Element("roster", attributes), document["roster"]), encoding="unicode")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def fit_of(*selections, **fields):
    return best_match(read_json(tree(*selections, **fields)), REGISTRY)


def notes_of(fit):
    return [note.message for note in fit.imported.notes if note.code != "inferred"]


def catalogue_named(path, name):
    edition = REGISTRY.edition_at(path)
    return catalogue_of(edition, by_any_name(edition.lists.values())[fold(name)].key)


def names(items):
    return [item.names[0] for item in items]


SKIRMISH = tree(
    setting("Campaign Rules", pick("Disabled")),
    model(
        "Lieutenant",
        pick("Shotgun", pick("Bayonet", ducats=2), ducats=10),
        ducats=70,
        customName="Zoë & <Co>",
        customNotes="Limps.\nSings.",
    ),
    model("Yeoman", pick("Trench Club", ducats=9, number=3), ducats=90, number=3),
    costs=costs(181),
    costLimits=costs(800, -1),
)
VETERANS = tree(
    campaign(
        pick("Sublime Gate", menu="Patron Selection"),
        pick("Ransacked Alchemist Workshop", menu="Exploration Rewards"),
        pick("Reroll", menu="Exploration Skills"),
        pick("Unleveraged Glory", number=11),
        pick("Warchest of Ducats", number=35),
    ),
    setting(
        "Pile of Stuff",
        pick("I Understand 👍", menu="Disclaimer"),
        pick("Armour Storage"),
        pick("Equipment Storage", pick("Gas Mask", ducats=5)),
        pick("Trench Knife", ducats=2, number=2),
        type="model",
        ducats=-7,
    ),
    variant("The House of Wisdom", pick("Automatic Rifle", menu="Weapon Collections::New Antioch::Ranged")),
    model(
        "Jabirean Alchemist",
        pick("Experience", number=6, menu="Advancement"),
        pick("Point Blank [9]", menu="Advancement::Skills::Ranged Skills"),
        pick("Dark Memory [24]", pick("Haunted by the Court"), menu="Advancement::Injuries"),
        pick("Scar(s)", number=2, menu="Advancement::Injuries"),
        pick("Sample of Holy DNA", menu="Exploration Upgrades"),
        pick("Automatic Rifle", ducats=40),
        pick("Fireteam: Mamluk-Guarded", menu="Fireteam"),
        ducats=55,
    ),
    model(
        "Favoured\xa0Kavass",
        pick("Elite Promotion", menu="Advancement"),
        pick("Studied Blade", ducats=5),
        ducats=25,
    ),
    model("Kavass", pick("Jezzail", pick("Alchemical Ammuntion (Loaded)"), ducats=7), ducats=25),
    pick(
        "Mamluk Faris",
        model("Mamluk Faris", pick("Assigned Sword"), pick("Greatsword", menu="Loadout"), glory=4),
        type="unit",
        customName="Baibars",
    ),
    faction="Iron Sultanate",
    costs=costs(157, 4),
    costLimits=costs(1000, 4),
)
