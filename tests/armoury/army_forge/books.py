"""Army books in Army Forge's format, and the packs that they become. The books are our own invention."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import tomli_w

from armoury.packs.army_forge import army_book_pack
from armoury.packs.read import read_pack
from armoury.registry import PackRegistry
from tests.helpers import PACKS, model, roster, sheet_of

RULESET = "grimdark-future-3.5.0"
CORE = [pack for pack in PACKS if pack.header.key == RULESET]
CORE_REGISTRY = PackRegistry.of(CORE)
ANY, ALL = {"type": "any"}, {"type": "all"}


def exactly(number):
    return {"type": "exactly", "value": number}


def up_to(number):
    return {"type": "up to", "value": number}


def rule(name, rating=None):
    return {"type": "ArmyBookRule", "name": name, "rating": rating}


def weapon(name, *rules, count=1, reach=0, attacks=1):
    fields = {"name": name, "count": count, "range": reach, "attacks": attacks, "specialRules": list(rules)}
    return {"type": "ArmyBookWeapon", **fields}


def gear(name, *content):
    return {"type": "ArmyBookItem", "name": name, "content": list(content)}


def option(label, *gains, cost=5, **fields):
    return {"label": label, "cost": cost, "gains": list(gains), **fields}


SLING = option('Sling (18", A2, AP(1))', weapon("Sling", rule("AP", 1), reach=18, attacks=2))
AXE = option("Axe (A1)", weapon("Axe"))
LAMP = option("Lamp (Glow(2))", gear("Lamp", rule("Glow", "2")))
CAPE = option("Cape (Stealth)", gear("Cape", rule("Stealth")))
HORN = option("Horn (Fear(1))", gear("Horn", rule("Fear", 1)))
CART = option("Cart (Ram (A1), Tough(3))", gear("Cart", weapon("Ram"), rule("Tough", 3)))


def replace(targets, *options, label="Replace", **fields):
    return {"label": label, "variant": "replace", "targets": targets, "options": list(options), **fields}


def upgrade(*options, label="Upgrade", **fields):
    return {"label": label, "variant": "upgrade", "options": list(options), **fields}


def unit(name, size, *rules, **fields):
    weapons = [weapon("Bow", count=size, reach=24), weapon("Knife", count=2 * size)]
    profile = {"size": size, "quality": 4, "defense": 5, "rules": list(rules), "weapons": weapons}
    return {"id": name.lower(), "name": name, "cost": 100, "upgrades": ["p"], **profile, **fields}


def book(*sections, **fields):
    whole = {
        "name": "Moss Wardens",
        "gameSystemSlug": "grimdark-future",
        "versionString": "1.2",
        "units": [unit("Rangers", 3), unit("Elder", 1, rule("Hero"), rule("Tough", 3))],
        "upgradePackages": [{"uid": "p", "sections": list(sections)}],
        "specialRules": [{"name": "Glow", "description": "Lights X inches.", "hasRating": True}],
        "spells": [{"name": "Bramble", "threshold": 2, "effect": "One enemy trips."}],
    }
    return json.loads(json.dumps(whole | fields))


def as_pack(document):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "pack.toml").write_text(tomli_w.dumps(document), encoding="utf-8")
        return read_pack(Path(folder))


def registry_with(*books):
    packs = list(CORE)
    for fields in books:
        packs.append(as_pack(army_book_pack(fields, PackRegistry.of(packs))))
    registry = PackRegistry.of(packs)
    registry.check()
    return registry


def edition_of(fields):
    return registry_with(fields).edition(RULESET, ["moss-wardens"])


def army(fields, *models):
    own = roster(*models, ruleset=RULESET, layers=["moss-wardens"], faction="Moss Wardens")
    return sheet_of(own, registry_with(fields))


def buying(*options, entry="Rangers", **fields):
    return model(entry, *(each["label"] for each in options), **fields)


def kit_of(sheet):
    return Counter(piece.offer.item.title for piece in sheet.models[0].pieces if piece.is_fixed)


# Each section, the most that Rangers may buy from it, one more, and their kit beyond 3 Bows and 6 Knives.
SECTIONS = {
    "replace": (replace(["Bow"], SLING, AXE), [SLING], AXE, {"Bow": 2, "Sling": 1}),
    "replace one": (
        replace(["Bow", "2x Knives"], AXE, affects=exactly(1)),
        [AXE],
        AXE,
        {"Bow": 2, "Knife": 4, "Axe": 1},
    ),
    "replace two": (replace(["Bows"], SLING, affects=exactly(2)), [SLING], SLING, {"Bow": 1, "Sling": 2}),
    "replace any": (replace(["Knife"], AXE, affects=ANY), [AXE] * 6, AXE, {"Knife": 0, "Axe": 6}),
    "replace up to": (
        replace(["Bows"], SLING, AXE, affects=up_to(2)),
        [SLING, AXE],
        SLING,
        {"Bow": 1, "Sling": 1, "Axe": 1},
    ),
    "replace all": (replace(["Knives"], AXE, SLING, affects=ALL), [AXE], SLING, {"Knife": 0, "Axe": 6}),
    "any model may replace": (
        replace(["Knife"], AXE, model=True, select=ANY),
        [AXE] * 3,
        AXE,
        {"Knife": 3, "Axe": 3},
    ),
    "any model may replace one": (
        replace(["Knife"], AXE, model=True, select=ANY, affects=exactly(1)),
        [AXE] * 3,
        AXE,
        {"Knife": 3, "Axe": 3},
    ),
    "any model may replace a pair": (
        replace(["2x Knife"], AXE, model=True, select=ANY),
        [AXE] * 3,
        AXE,
        {"Knife": 0, "Axe": 3},
    ),
    "replace up to two of two things": (
        replace(["Bows", "KNIVES"], AXE, affects=up_to(2)),
        [AXE] * 2,
        AXE,
        {"Bow": 1, "Knife": 4, "Axe": 2},
    ),
    "all models with one": (
        upgrade(LAMP, CAPE, affects=ALL, select=exactly(1), model=True),
        [LAMP],
        CAPE,
        {"Lamp": 3},
    ),
    "replace any with more of the same": (
        replace(["Bow"], option("2x Bow", weapon("Bow", count=2, reach=24)), affects=ANY),
        [{"label": "2x Bow"}] * 3,
        {"label": "2x Bow"},
        {"Bow": 6},
    ),
    "with": (upgrade(CART), [CART], CART, {"Cart": 1, "Ram": 1}),
    "with one": (upgrade(LAMP, CAPE, select=exactly(1)), [LAMP], CAPE, {"Lamp": 1}),
    "with any": (upgrade(LAMP, CAPE, select=ANY), [LAMP, CAPE], CAPE, {"Lamp": 1, "Cape": 1}),
    "with up to": (upgrade(LAMP, CAPE, HORN, select=up_to(2)), [LAMP, CAPE], HORN, {"Lamp": 1, "Cape": 1}),
    "with up to, gear twice": (upgrade(LAMP, CAPE, select=up_to(2)), [LAMP], LAMP, {"Lamp": 1}),
    "with up to, a weapon twice": (upgrade(AXE, LAMP, select=up_to(2)), [AXE, AXE], LAMP, {"Axe": 2}),
    "with up to, gear beside weapons": (upgrade(AXE, LAMP, select=up_to(2)), [LAMP], LAMP, {"Lamp": 1}),
    "one model": (upgrade(LAMP, affects=exactly(1), model=True), [LAMP], LAMP, {"Lamp": 1}),
    "any model": (upgrade(LAMP, affects=ANY, model=True), [LAMP] * 3, LAMP, {"Lamp": 3}),
    "up to two models with one": (
        upgrade(LAMP, CAPE, affects=up_to(2), select=exactly(1), model=True),
        [LAMP, LAMP],
        CAPE,
        {"Lamp": 2},
    ),
    "all models": (upgrade(CAPE, affects=ALL, model=True), [CAPE], CAPE, {"Cape": 3}),
    "all models with up to": (
        upgrade(LAMP, CAPE, HORN, affects=ALL, select=up_to(2), model=True),
        [LAMP, CAPE],
        HORN,
        {"Lamp": 3, "Cape": 3},
    ),
    "any model may replace up to two": (
        replace(["Knives"], AXE, model=True, select=ANY, affects=up_to(2)),
        [AXE] * 6,
        AXE,
        {"Knife": 0, "Axe": 6},
    ),
    "any model may take one attachment": (
        upgrade(
            AXE, LAMP, variant="attachment", targets=["Knife"], model=True, select=ANY, affects=exactly(1)
        ),
        [AXE] * 3,
        LAMP,
        {"Axe": 3},
    ),
    "any weapon with one": (
        upgrade(AXE, LAMP, targets=["Knife"], affects=ANY, select=exactly(1)),
        [AXE] * 6,
        LAMP,
        {"Axe": 6},
    ),
    "all weapons": (upgrade(LAMP, targets=["Knives"], affects=ALL), [LAMP], LAMP, {"Lamp": 6}),
    "attachment": (upgrade(AXE, LAMP, variant="attachment", targets=["Bow"]), [AXE], LAMP, {"Axe": 1}),
}
