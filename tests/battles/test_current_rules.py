"""The current edition's rules as the odds count them. Expected rolls follow the books, not the packs."""

import pytest

from armoury.odds import DOWN as TAKEN_DOWN
from armoury.odds import MINOR, OUT
from armoury.schema.combat import Morale
from armoury.schema.constraints import TakesOnly
from tests.battles.attacks import aim, fighter
from tests.helpers import CURRENT, REGISTRY, every_catalogue, model
from warbands.combat.fighters import fighter_of
from warbands.rules.loadout import loadout_of

APRIL = {"layers": ["april-2026"]}
PILGRIMS, SULTANATE, HERETICS = "Trench Pilgrims", "Iron Sultanate", "Heretic Legions"
GRAIL, COURT = "Cult of the Black Grail", "Court of the Seven-Headed Serpent"
RIFLE, CLUB, DOWN, FAR = "Bolt-Action Rifle", "Trench Club", "Target Down", "Long Range"
PLAIN = {"dice": 0, "injury": 0, "modifier": 0, "kept": 2, "attacks": 1}
PLAIN |= {"risky": False, "survives": None, "uncounted": set()}


def one(entry, *kit, of="New Antioch", skills=(), **fields):
    if skills:
        fields["campaign"] = {"game": 6, "patron": "Temporal Lord"}
    return model(entry, *kit, skills=list(skills)), of, fields


def case(name, attacker, weapon, target, *circumstances, kind=None, **expected):
    """`expected` differs from a plain attack. `critical` is the INJURY DICE and modifier after one."""
    return pytest.param(attacker, weapon, target, circumstances, kind, expected, id=name)


def yeoman(*kit, **fields):
    return one("Yeoman", *kit, **fields)


def trooper(*kit):
    return one("Heretic Trooper", *kit, of=HERETICS)


def azeb(*kit, **fields):
    return one("Azeb", *kit, of=SULTANATE, **fields)


def pilgrim(*kit, **fields):
    return one("Trench Pilgrim", *kit, of=PILGRIMS, **fields)


BARE, ARMOURED = yeoman(), yeoman("Standard Armour", "Trench Shield")
THRALL, FEARED = one("Grail Thrall", of=GRAIL), trooper("Unholy Relic")
ICON = pilgrim("Standard Armour", "Holy Icon Shield")
COVERED = one("Mechanized Heavy Infantry", "Heavy Ballistic Shield")
CLOAKED = one("Jabirean Alchemist", "Cloak of Alamut", of=SULTANATE)
ENGINEER, CHORISTER = one("Combat Engineer"), one("Chorister", of=HERETICS)
ALBA = {"variant": "Kingdom of Alba Assault Detachment"}
EIRE, ABYSSINIA = {"variant": "Éire Rangers"}, {"variant": "Expeditionary Forces of Abyssinia"}
WISDOM = {"variant": "House of Wisdom"}
TWO_LOADS = ("Musket", "Alchemical Ammunition", "Incendiary Ammunition")
HUNTER, BULL = one("Lieutenant", "Pistol", skills=["Hunter"]), one("Brazen Bull", of=SULTANATE)
LORD = one("Lord of Tumours", CLUB, of=GRAIL)
SAMSON = one("Lord of Tumours", CLUB, of=GRAIL, skills=["Strength of Samson"])
CHAMPION = one("Lieutenant", "Pistol", "Shovel", skills=["Champion"])
POINT_BLANK = one("Lieutenant", RIFLE, CLUB, skills=["Point Blank"])

# fmt: off
CASES = [
    # Keywords: Rulebook pp. 52-57.
    case("-DICE", yeoman("Trench Knife"), "Trench Knife", BARE, dice=-1),
    case("INJURY DICE, CRITICAL", yeoman("Great Sword/Axe"), "Great Sword/Axe", BARE,
         injury=1, critical=(3, 0)),
    case("INJURY MODIFIER", yeoman("Great Hammer/Maul"), "Great Hammer/Maul", ARMOURED, modifier=-1),
    case("AMMUNITION", azeb("Jezzail", "Alchemical Ammunition"), "Jezzail", BARE, dice=1),
    case("Guiding Path, SHRAPNEL", azeb("Alaybozan", "Alchemical Ammunition"), "Alaybozan", BARE, dice=1),
    case("Guiding Path, other gun", azeb("Musket", "Alchemical Ammunition"), "Musket", BARE, injury=-1),
    case("Corrosive Ammunition", azeb("Alaybozan", "Corrosive Ammunition", **APRIL), "Alaybozan", ARMOURED,
         modifier=-1),
    case("AMMUNITION in melee", yeoman("Pistol", "Armour-Piercing Bullets", **EIRE), "Pistol", ARMOURED,
         kind="Melee", modifier=-1),
    case("ARMOUR PIERCING", one("Corpse Guard", "Infested Rifle", of=GRAIL), "Infested Rifle", ARMOURED,
         modifier=-1),
    case("AUTOMATIC", yeoman("Machine Gun"), "Machine Gun", BARE, attacks=3),
    case("BLOCK", yeoman(CLUB), CLUB, yeoman("Polearm"), "Charge", dice=-1),
    case("BLOCK, diving", yeoman(CLUB), CLUB, yeoman("Polearm"), "Diving Charge"),
    case("BLOCK, no charge", yeoman(CLUB), CLUB, yeoman("Polearm")),
    case("CLEAVE", one("Observer"), "Polearm", BARE, dice=2, attacks=2, uncounted={"Eye of God"}),
    case("COVER", yeoman(RIFLE), RIFLE, COVERED, dice=-1, modifier=-2),
    case("COVER in Cover", yeoman(RIFLE), RIFLE, COVERED, "Cover", dice=-1, modifier=-2),
    case("COVER in melee", yeoman(CLUB), CLUB, COVERED, dice=-1, modifier=-2),
    case("COVER, ignored", yeoman(CLUB, **ALBA), CLUB, COVERED, modifier=-2),
    case("DEADLY, RISKY", one("Anchorite Shrine", of=PILGRIMS), "Catherine Wheel", BARE,
         dice=3, kept=3, risky=True),
    case("FEAR", yeoman(CLUB), CLUB, FEARED, dice=-1),
    case("FEAR on both", trooper(CLUB, "Unholy Relic"), CLUB, FEARED),
    case("NEGATE", pilgrim(CLUB, "Iron Capirote"), CLUB, FEARED),
    case("FLAMETHROWER, IGNORE ARMOUR", yeoman("Flamethrower"), "Flamethrower", ARMOURED,
         dice=None, injury=-1),
    case("GOLEM", yeoman(RIFLE), RIFLE, one("Scripture Guardian"),
         modifier=-2, survives="all but a Bloodbath"),
    case("IGNORE", yeoman("Frag Grenades"), "Frag Grenades", COVERED, "Cover", FAR, modifier=-2),
    case("IMPERVIOUS", yeoman("Flamethrower"), "Flamethrower", ICON, dice=None, injury=-1, modifier=-1),
    case("PISTOL", one("Sniper Priest", "Pistol"), "Pistol", BARE, kind="Melee", dice=2),
    case("SCATTER", one("Artillery Witch", of=HERETICS), "Infernal Bomb", BARE, "Elevated Position",
         kept=3, uncounted={"SCATTER", "Duck"}),
    case("SHOTGUN", yeoman("Heavy Shotgun"), "Heavy Shotgun", BARE, FAR, dice=1),
    case("TOUGH, Mubarizun", one("Yüzbaşı", "Jezzail", of=SULTANATE), "Jezzail", one("Lieutenant"),
         dice=2, injury=1, survives="once"),
    # Battlekit.
    case("Alloy Shot", yeoman("Heavy Shotgun"), "Heavy Shotgun", BARE, dice=1, injury=2),
    case("Bull’s Eye", yeoman("Sniper Rifle"), "Sniper Rifle", ARMOURED,
         dice=1, modifier=-2, critical=(2, 0), risky=True),
    case("Unwieldy", pilgrim("Flail/Scourge"), "Flail/Scourge", BARE, "Off-Hand Weapon", dice=-1),
    case("Despatch, Finish the Fallen", one("Combat Medic"), "Misericordia", ARMOURED, DOWN, injury=2),
    case("Ballistic Box Armour", yeoman("Frag Grenades"), "Frag Grenades", ENGINEER, injury=-1, modifier=-2),
    case("Blend In", yeoman(RIFLE), RIFLE, CLOAKED, "Cover", dice=-2),
    case("Blend In, ignored", yeoman("Frag Grenades"), "Frag Grenades", CLOAKED, "Cover"),
    case("Unnatural Inversion", one("Hell Knight", "Ophidian Rifle", of=COURT), "Ophidian Rifle", BARE,
         "Cover", FAR, dice=2, uncounted={"Blood Magic"}),
    case("Bypass Shield", one("Shock Trooper", "Chewa", "Shotel", **ABYSSINIA), "Shotel", ICON,
         dice=1, modifier=-1, critical=(2, -1), uncounted={"Chewa"}),
    case("Standfast", yeoman(RIFLE), RIFLE, one("Trench Cleric", "Machine Armour"),
         modifier=-3),
    case("Agonising Injuries", one("Yoke Fiend", "Torture Instrument", of=COURT), "Torture Instrument", BARE,
         dice=1, kept=1),
    case("Dragged Forwards", trooper("Tormentor Chain"), "Tormentor Chain", BARE, kept=0),
    case("Other ammunition, other gun", azeb(*TWO_LOADS, **WISDOM), "Musket", THRALL, injury=-1),
    case("One ammunition to a gun", azeb("Jezzail", "Alchemical Ammunition", "Corrosive Ammunition", **APRIL),
         "Jezzail", ARMOURED, dice=1, modifier=-2),
    case("IGNORE COVER in melee", HUNTER, "Pistol", COVERED, kind="Melee", dice=1, modifier=-2),
    case("IGNORE COVER at range", HUNTER, "Pistol", COVERED, kind="Ranged", dice=2, modifier=-2),
    # Attacks with no weapon profile.
    case("Overwhelming Horde", THRALL, "Overwhelming Horde", BARE, dice=-1, uncounted={"Overwhelming Horde"}),
    case("Crushing Blows", LORD, "Crushing Blows", BARE, dice=4, attacks=2),
    case("Crushing Blows, weapon", LORD, CLUB, BARE, dice=4),
    case("Trample", BULL, "Trample ACTION", ARMOURED, DOWN, dice=2, injury=1),
    case("Trample, standing", BULL, "Trample ACTION", ARMOURED, dice=2, uncounted={"Trample ACTION"}),
    case("Feeble Flailing", one("Ecclesiastic Prisoner", of=PILGRIMS), "Feeble Flailing", BARE, dice=-2),
    case("Poison Stingers", one("Pit Locust", of=COURT), "Poison Stingers", ENGINEER,
         dice=2, attacks=2, injury=-1, modifier=-2, uncounted={"Dug In", "Fortify ACTION"}),
    case("Iron-Clawed Hands", one("Goetic Warlock", of=HERETICS), "Iron-Clawed Hands", BARE,
         dice=1, attacks=2, critical=(2, 0), uncounted={"Iron-Clawed Hands"}),
    case("Additional Arm", one("Takwin Homunculus", "Additional Arm", of=SULTANATE, **WISDOM),
         "Pummelling Blows", BARE, attacks=2),
    case("Shovel", ENGINEER, "Shovel", BARE, dice=1),
    case("Batter", one("Yoke Fiend", "Arquebus", "Incendiary Ammunition", of=COURT), "Arquebus", THRALL,
         kind="Melee", injury=-1),
    case("Burning Inferno", one("Sorcerer", "Burning Inferno", of=COURT, skills=["Hunter"]),
         "Burning Inferno", ARMOURED, "Cover", dice=1, uncounted={"SCATTER"}),
    case("Necrotic Gaze", one("Goetic Warlock", of=HERETICS, **APRIL), "Necrotic Gaze", BARE, dice=1, kept=0),
    case("Burst", one("Grail Thrall", "Bolgias Gut", of=GRAIL, **APRIL), "Burst ACTION", BARE,
         dice=None, injury=-1),
    case("Strength of Samson", SAMSON, CLUB, BARE, dice=4, injury=1),
    case("Strength of Samson, unarmed", SAMSON, "Crushing Blows", BARE, dice=4, attacks=2),
    # Abilities, list rules and skills.
    case("Undead Fortitude", yeoman(RIFLE), RIFLE, THRALL, injury=-1),
    case("Undead Fortitude, FIRE", trooper(RIFLE, "Incendiary Ammunition"), RIFLE, THRALL),
    case("Unholy Hymns, melee", yeoman(CLUB), CLUB, CHORISTER, dice=-2),
    case("Unholy Hymns, ranged", yeoman(RIFLE), RIFLE, CHORISTER, uncounted={"Unholy Hymns"}),
    case("Counter-Charge", one("Janissary", CLUB, of=SULTANATE), CLUB, BARE, "Charge",
         dice=1, uncounted={"Counter-Charge"}),
    case("Punishing Millstones", pilgrim(CLUB, variant="Procession of the Sacred Affliction"), CLUB, BARE,
         DOWN, injury=2),
    case("Short-Range Marksmanship", yeoman(RIFLE, **ABYSSINIA), RIFLE, BARE, dice=1),
    case("Sniper’s Nest, Headshot", one("Lieutenant", RIFLE, skills=["Sniper’s Nest", "Headshot"]), RIFLE,
         ARMOURED, "Elevated Position", dice=4, modifier=-2, critical=(1, 0)),
    case("Shadow Walker", yeoman(RIFLE), RIFLE, one("Trench Cleric", skills=["Shadow Walker"]), FAR, dice=-2),
    case("Champion", one("Lieutenant", CLUB, skills=["Champion"]), CLUB, BARE,
         dice=2, attacks=2, uncounted={"Champion"}),
    case("Champion, PISTOL in melee", CHAMPION, "Pistol", BARE, kind="Melee",
         dice=2, attacks=2, uncounted={"Champion"}),
    case("Champion, PISTOL at range", CHAMPION, "Pistol", BARE, kind="Ranged", dice=2),
    case("Champion, Shovel", CHAMPION, "Shovel", BARE, dice=2, attacks=2, uncounted={"Champion"}),
    case("Point Blank", POINT_BLANK, CLUB, BARE, dice=2, uncounted={"Point Blank"}),
    case("Point Blank, shooting", POINT_BLANK, RIFLE, BARE, dice=2),
    case("Skill & Expertise, Trample", one("Brazen Bull", of=SULTANATE, skills=["Skill & Expertise"]),
         "Trample ACTION", BARE, DOWN, dice=2, injury=1, uncounted={"Skill & Expertise"}),
]
# fmt: on


@pytest.mark.parametrize(("attacker", "weapon", "target", "circumstances", "kind", "expected"), CASES)
def test_the_rolls_of_an_attack(attacker, weapon, target, circumstances, kind, expected):
    first, second = (fighter(line, faction, **fields) for line, faction, fields in (attacker, target))
    engagement = aim(first, weapon, second, *circumstances, kind=kind)
    attack, wanted = engagement.first_attack, PLAIN | expected
    wanted.setdefault("critical", (wanted["injury"] + 1, wanted["modifier"]))
    assert wanted == {
        "dice": attack.dice,
        "injury": attack.injury.dice,
        "modifier": attack.injury.modifier,
        "kept": attack.injury.kept,
        "critical": attack.critical_injury[:2],
        "attacks": engagement.count,
        "risky": any(each.clause.risky for each in engagement.clauses),
        "survives": engagement.survives,
        "uncounted": {source.name for source, _ in engagement.uncounted},
    }


@pytest.mark.parametrize(
    ("bearer", "name", "expected"),
    [
        (yeoman("Troop Flag"), "LEADER", {"dice": 1, "needs": "standing"}),
        (yeoman("Field Shrine"), "Site of Worship", {"extra_models": 3, "copies": 3, "needs": "nothing"}),
        (yeoman(**ALBA), "Brave", {"dice": 1, "needs": "nothing"}),
    ],
)
def test_a_model_brings_its_morale_rules(bearer, name, expected):
    line, faction, fields = bearer
    sources = fighter(line, faction, **fields).sources
    assert {each.name: each.holder.morale for each in sources if each.holder.morale} == {
        name: Morale(**expected)
    }


def test_hip_shot_reaches_a_rocket_since_it_is_fired_as_a_ranged_weapon():
    line, faction, fields = one("Lieutenant", "Rocket-Propelled Grenade", skills=["Hip Shot"])
    (rocket,) = (each for each in fighter(line, faction, **fields).weapons if each.kind.name == "Ranged")
    assert "ASSAULT" in rocket.traits


def test_every_rule_of_a_weapon_says_what_it_does_to_an_attack():
    items = REGISTRY.edition_at(f"{CURRENT}+april-2026+carcass-front").items.values()
    rules = [rule for item in items if item.range for rule in item.rules if not rule.building]
    assert [rule.name for rule in rules if rule.combat is None] == []


def odds_against(target, weapon=RIFLE, **situation):
    line, faction, fields = target
    return aim(fighter(model("Yeoman", weapon)), weapon, fighter(line, faction, **fields), **situation).odds


@pytest.mark.parametrize("entry", ["Trench Cleric", "Lieutenant"])
@pytest.mark.parametrize("weapon", [RIFLE, "Machine Gun"])
def test_machine_armour_never_goes_down(entry, weapon):
    assert odds_against(one(entry, "Machine Armour"), weapon)[TAKEN_DOWN] == 0


def test_tough_in_machine_armour_takes_a_minor_hit_for_its_first_out_of_action():
    """Rules Commentaries, Keywords Q5."""
    lieutenant = one("Lieutenant", "Machine Armour")
    fresh, spent = odds_against(lieutenant), odds_against(lieutenant, has_survived=True)
    assert spent[OUT] > 0 == fresh[OUT]
    assert fresh[MINOR] == spent[MINOR] + spent[OUT]


def test_every_entry_with_only_its_fixed_kit_has_an_attack():
    """Of the entries that are Mercenaries or can buy no Melee Weapon."""
    unarmed = set()
    for catalogue in every_catalogue(REGISTRY.rulesets_of()):
        for entry in catalogue.list.entries:
            lists = [each.takes_only for each in entry.constraints if isinstance(each, TakesOnly)]
            is_barred = any({"Weapon", "Melee Weapon"}.isdisjoint(kit.terms) for kit in lists)
            is_fixed = entry.is_model and (is_barred or "Mercenary" in entry.tags)
            if is_fixed and not fighter_of(loadout_of(catalogue, entry.key)).weapons:
                unarmed.add(entry.name)
    # The Monk cannot attack (p. 180), and the Guardian must buy its weapons (p. 182).
    assert unarmed == {"Mendelist Ammo Monk", "Scripture Guardian"}
