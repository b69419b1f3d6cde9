"""The playtest edition's clauses, against figures worked out from its book."""

import pytest

from armoury.catalogue import catalogue_of
from armoury.odds import DOWN as TAKEN_DOWN
from armoury.odds import InjuryRoll
from tests.battles.attacks import aim, fighter
from tests.helpers import REGISTRY, model
from warbands.combat.fighters import fighter_of
from warbands.rules.loadout import loadout_of

PLAYTEST = "trench-crusade-1.6.3"

# A list, an entry and its kit.
YEOMAN = ("New Antioch", "Yeoman")
LIEUTENANT = ("New Antioch", "Lieutenant")
MEDIC = ("New Antioch", "Combat Medic")
BALLISTIC = (*LIEUTENANT, "Machine Armour", "Heavy Ballistic Shield")
PRIEST = ("New Antioch", "Sniper Priest")
CHORISTER = ("Heretic Legion", "Heretic Chorister")
WOLF = ("Heretic Legion", "War Wolf Assault Beast")
WITCH = ("Heretic Legion", "Artillery Witch")
PILGRIM = ("Trench Pilgrims", "Trench Pilgrim")
PRISONER = ("Trench Pilgrims", "Ecclesiastic Prisoner")
ICON = ("Trench Pilgrims", "Castigator", "Reinforced Armour", "Holy Icon Shield")
CAPTAIN = ("Iron Sultanate", "Yüzbaşı Captain")
THRALL = ("Black Grail", "Grail Thrall")
PRAETOR = ("The Court", "Praetor")
CENSER = ("Saint Methodius", "Shrine Anchorite", "Gas Censer")
CHARGE, DIVE, DOWN, FAR = "Charge", "Diving Charge", "Target Down", "Long Range"

# Page, attacker, weapon, target and circumstances; then DICE to hit (None for no roll) and the injury roll.
CASES = [
    (7, YEOMAN, "Trench Club", YEOMAN, [DIVE, "Defended Obstacle"], 1, InjuryRoll(1)),
    (9, YEOMAN, "Bolt Action Rifle", YEOMAN, [DOWN], 0, InjuryRoll(1)),
    (10, YEOMAN, "Trench Club", YEOMAN, [DOWN, "Defended Obstacle"], 0, InjuryRoll(1)),
    (23, YEOMAN, "Trench Club", CHORISTER, [], -2, InjuryRoll()),
    (25, WOLF, "Shredding Claws", YEOMAN, [], 1, InjuryRoll(1)),
    (25, WOLF, "Shredding Claws", YEOMAN, ["Off-Hand Weapon"], 1, InjuryRoll(1)),
    (26, WITCH, "Infernal Bomb", YEOMAN, ["Cover", "Elevated Position"], 0, InjuryRoll(kept=3)),
    (28, YEOMAN, "Bolt Action Rifle", ("Trench Ghosts", "Heretic Trooper"), [], 0, InjuryRoll(-1)),
    (39, PRISONER, "Manacled", YEOMAN, [], -1, InjuryRoll(-1)),
    (45, CENSER, "Gas Censer", MEDIC, [], None, InjuryRoll(-1)),
    (45, CENSER, "Gas Censer", MEDIC, ["Cover"], None, InjuryRoll(-1, -1)),
    (52, YEOMAN, "Bolt Action Rifle", (*CAPTAIN, "Cloak of Alamut"), ["Cover"], -2, InjuryRoll()),
    (52, YEOMAN, "Grenades", (*CAPTAIN, "Cloak of Alamut"), ["Cover"], 0, InjuryRoll()),
    (54, CAPTAIN, "Trench Club", WOLF, [], 2, InjuryRoll(1, -3)),
    (72, MEDIC, "Misericordia", WOLF, [DOWN], 0, InjuryRoll(2)),
    (76, ("Alba", "Yeoman"), "Trench Club", BALLISTIC, [CHARGE], 0, InjuryRoll(0, -3)),
    (80, ("Abyssinia", "Lieutenant"), "Shotel", (*YEOMAN, "Trench Shield"), [], 2, InjuryRoll()),
    (89, YEOMAN, "Bolt Action Rifle", THRALL, [], 0, InjuryRoll(-1)),
    (89, YEOMAN, "Incendiary Grenades", THRALL, [], 0, InjuryRoll()),
    (89, THRALL, "Natural weapons", YEOMAN, [], -1, InjuryRoll()),
    (99, PRAETOR, "Ophidian Rifle", YEOMAN, ["Cover", FAR], 5, InjuryRoll()),
    (100, PRAETOR, "Torture Instrument", YEOMAN, [], 3, InjuryRoll(kept=1)),
    (120, YEOMAN, "Shotgun", YEOMAN, [FAR], 1, InjuryRoll(-1)),
    (120, YEOMAN, "Heavy Shotgun", YEOMAN, [], 1, InjuryRoll(2)),
    (124, YEOMAN, "Unarmed", YEOMAN, [], -1, InjuryRoll(-1)),
    (126, PILGRIM, "Flail/Scourge", YEOMAN, ["Off-Hand Weapon"], -1, InjuryRoll()),
    (126, YEOMAN, "Trench Club", (*YEOMAN, "Polearm"), [CHARGE], -1, InjuryRoll()),
    (127, YEOMAN, "Trench Club", BALLISTIC, [CHARGE], -1, InjuryRoll(0, -3)),
    (127, YEOMAN, "Bolt Action Rifle", BALLISTIC, [], -1, InjuryRoll(0, -3)),
    (127, YEOMAN, "Bolt Action Rifle", BALLISTIC, ["Cover"], -1, InjuryRoll(0, -3)),
    (128, YEOMAN, "Flamethrower", ICON, [], None, InjuryRoll(-1, -1)),
    (130, YEOMAN, "Shovel", YEOMAN, [], 0, InjuryRoll()),
]


def built(faction, *line):
    return fighter(model(*line), faction, PLAYTEST)


def attack(attacker, weapon, target, *circumstances, kind=None):
    """The attacker buys the weapon if it does not have it."""
    is_armed = weapon in [each.name for each in built(*attacker).weapons]
    armed = built(*attacker) if is_armed else built(*attacker, weapon)
    return aim(armed, weapon, built(*target), *circumstances, kind=kind)


@pytest.mark.parametrize(
    ("page", "attacker", "weapon", "target", "circumstances", "dice", "injury"),
    CASES,
    ids=[f"p{case[0]} {case[2]}" for case in CASES],
)
def test_an_attack_rolls_what_the_book_says(page, attacker, weapon, target, circumstances, dice, injury):
    found = attack(attacker, weapon, target, *circumstances).first_attack
    assert (found.dice, found.injury) == (dice, injury)


@pytest.mark.parametrize(("kind", "count"), [("Ranged", 2), ("Melee", 1)])
def test_an_automatic_pistol_always_uses_ranged_and_fires_twice_only_at_range(kind, count):
    found = attack(PRIEST, "Automatic Pistol", YEOMAN, kind=kind)
    assert (found.first_attack.dice, found.count) == (2, count)


def test_a_sniper_rifle_ignores_armour_only_on_a_critical():
    found = attack(YEOMAN, "Sniper Rifle", WOLF).first_attack
    assert (found.injury, found.critical_injury) == (InjuryRoll(0, -3), InjuryRoll(2))


@pytest.mark.parametrize(("kind", "named"), [("Ranged", ["Aim", "Unholy Hymns"]), ("Melee", [])])
def test_a_rule_is_named_as_uncounted_only_where_it_may_matter(kind, named):
    found = attack(PRIEST, "Pistol", CHORISTER, kind=kind)
    assert [source.name for source, _ in found.uncounted] == named


def test_no_rule_of_an_unequipped_model_is_left_without_clauses():
    edition = REGISTRY.edition_at(PLAYTEST)
    words = [word.casefold() for word in edition.ruleset.battle.telling_words]
    unsaid = {
        source.name
        for key, faction_list in edition.lists.items()
        for entry in faction_list.entries
        for source in fighter_of(loadout_of(catalogue_of(edition, key), entry.key)).every_source
        if source.holder.combat is None and any(word in source.text.casefold() for word in words)
    }
    assert not unsaid


@pytest.mark.parametrize(
    ("bearer", "names"),
    [
        ((*YEOMAN, "Trench Club"), ["Trench Club"]),
        ((*YEOMAN, "Shovel", "Trench Shield"), ["Unarmed"]),
        (PRISONER, ["Manacled"]),
        (THRALL, ["Natural weapons"]),
    ],
)
def test_only_a_model_with_no_other_melee_attack_fights_unarmed(bearer, names):
    assert [weapon.name for weapon in built(*bearer).weapons] == names


@pytest.mark.parametrize(("entry", "goes_down"), [("Trench Cleric", False), ("Lieutenant", True)])
def test_only_tough_takes_machine_armour_down(entry, goes_down):
    found = attack(YEOMAN, "Bolt Action Rifle", ("New Antioch", entry, "Machine Armour"))
    assert bool(found.odds[TAKEN_DOWN]) is goes_down


def test_every_entry_has_a_melee_attack():
    edition = REGISTRY.edition_at(PLAYTEST)
    for key, faction_list in edition.lists.items():
        for entry in faction_list.entries:
            weapons = fighter_of(loadout_of(catalogue_of(edition, key), entry.key)).weapons
            assert "Melee" in [weapon.kind.name for weapon in weapons], entry.name
