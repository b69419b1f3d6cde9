"""What each location gives, and what is done later with its finds (Rulebook, pp. 113-122)."""

import pytest

from tests.campaigns.exploring import WISDOM, at, respond, warband
from tests.campaigns.table import ANTIOCH, COURT, GRAIL, HERETICS, PILGRIMS, SULTANATE
from tests.helpers import CURRENT, REGISTRY, model
from warbands.careers import victory_points
from warbands.edits import EditError

# For each location, and each of its finds: who takes it, their answers, and what it gives beside the loot.
FINDS = {
    ("Common 4", "Moonshine Stash"): [
        (PILGRIMS, ["Distribute"], {}),
        (
            SULTANATE,
            ["Destroy", "Melee & Strength + Ranged", (2, 2), (2, 2), "Parry"],
            {"xp": 1, "skills": ["Parry"]},
        ),
        (GRAIL, [], {"ducats": 30}),
    ],
    ("Common 5", "Heavy Weapons Cache"): [
        (ANTIOCH, ["Surplus", "Heavy Flamethrower"], {"arsenal": ["Heavy Flamethrower"]}),
        (ANTIOCH, ["Specialise", "Smokescreen"], {"arsenal": ["Smokescreen"]}),
    ],
    ("Common 6", "Trench Shrine"): [
        (ANTIOCH, ["Standard"], {"arsenal": ["Troop Flag"]}),
        (ANTIOCH, ["Shrine"], {"arsenal": ["Field Shrine"]}),
        (COURT, ["Return"], {"glory": 2}),
    ],
    ("Common 8", "Ruined House"): [
        (
            ANTIOCH,
            ["Rummage", "Musical Instrument", "Binoculars", "Shovel"],
            {"arsenal": ["Musical Instrument", "Binoculars", "Shovel"]},
        ),
        (GRAIL, ["Relic", "Armour of the Fly"], {"arsenal": ["Armour of the Fly"]}),
    ],
    ("Common 9", "Survivor"): [
        (ANTIOCH, [], {"recruits": {"Yeoman": []}}),
        (PILGRIMS, [], {"recruits": {"Ecclesiastic Prisoner": []}}),
        (SULTANATE, [], {"recruits": {"Azeb": []}}),
        (HERETICS, [], {"recruits": {"Wretched": []}}),
        (GRAIL, [], {"recruits": {"Grail Thrall": []}}),
        (COURT, [], {"recruits": {"Wretched": []}}),
    ],
    ("Common 10", "Fallen Soldier"): [
        (ANTIOCH, ["Pistol", 3], {"arsenal": ["Pistol", "Combat Helmet", "Standard Armour"]}),
        (
            ANTIOCH,
            ["Automatic Shotgun", 4, "Shovel"],
            {"arsenal": ["Automatic Shotgun", "Combat Helmet", "Standard Armour", "Shovel"]},
        ),
    ],
    ("Common 11", "Trench Merchant"): [(ANTIOCH, ["Report"], {"glory": 2}), (ANTIOCH, ["Trade"], {})],
    ("Common 14", "Map & Document Bag"): [(ANTIOCH, [], {})],
    ("Common 16", "Sniper’s Lair"): [
        (PILGRIMS, ["Sniper Rifle"], {"arsenal": ["Sniper Rifle"]}),
        (ANTIOCH, ["Sniper Scope"], {"arsenal": ["Sniper Scope"]}),
        (SULTANATE, [], {"arsenal": ["Siege Jezzail", "Alchemical Ammunition", "Cloak of Alamut"]}),
        (HERETICS, [], {"arsenal": ["Automatic Rifle"]}),
        (GRAIL, [], {"arsenal": ["Corruption Belcher", "Field Shrine"]}),
        (COURT, [], {"arsenal": ["Ophidian Rifle"]}),
    ],
    ("Common 18", "Fallen Knight"): [
        (
            ANTIOCH,
            ["Loot", "Polearm"],
            {"arsenal": ["Reinforced Armour", "Trench Shield", "Combat Helmet", "Polearm"]},
        ),
        (ANTIOCH, ["Memorialise"], {"glory": 2}),
    ],
    ("Common 20", "Warband Strongbox"): [
        (
            ANTIOCH,
            ["Trove", "Machine Gun", "Machine Gun", "Automatic Pistol"],
            {"arsenal": ["Machine Gun", "Machine Gun", "Automatic Pistol"]},
        ),
        (
            SULTANATE,
            ["Panoply", "Damascus Armour", "Masterwork Jezzail", "Kilij"],
            {"arsenal": ["Damascus Armour", "Masterwork Jezzail", "Kilij"]},
        ),
    ],
    ("Rare 5", "Angelic Instrument"): [(ANTIOCH, [], {"arsenal": ["Angelic Instrument"]})],
    ("Rare 9", "Abandoned Prophetic Radio Post"): [(ANTIOCH, [], {})],
    ("Rare 11", "Pot of Manna"): [(ANTIOCH, [], {"ducats": 10})],
    ("Rare 12", "Ransacked Alchemist Workshop"): [(ANTIOCH, [], {"arsenal": ["Curative Fluids"]})],
    ("Rare 15", "Black Market"): [(ANTIOCH, [], {})],
    ("Rare 17", "Book of Golems"): [
        (
            ANTIOCH,
            ["Elemental Resistance", "Hawk Eyes"],
            {"recruits": {"Golem": ["Human Hands", "Elemental Resistance", "Hawk Eyes"]}},
        ),
    ],
    ("Rare 19", "Ruined Church/Masjid/Synagogue"): [
        (ANTIOCH, ["Report"], {"glory": 4}),
        (ANTIOCH, ["Keep", "Field Hospital"], {"arsenal": ["Field Hospital"]}),
    ],
    ("Rare 21", "Stash of Drugs & Erotica"): [
        (ANTIOCH, ["Indulge"], {}),
        (ANTIOCH, ["Sell"], {"ducats": 120}),
        (PILGRIMS, [], {"glory": 4}),
    ],
    ("Rare 23", "Saint’s Reliquary"): [(ANTIOCH, [], {"arsenal": ["Saintly Relic"]})],
    ("Rare 25", "High-Ranking Captive"): [
        (ANTIOCH, ["Ransom"], {"ducats": 100}),
        (ANTIOCH, ["Execute"], {"glory": 4}),
        (HERETICS, ["Imprison", "Armour of Cobar"], {"arsenal": ["Armour of Cobar"]}),
        (ANTIOCH, ["Indenture"], {}),
    ],
    ("Rare 32", "Abandoned Resurrection Machines"): [
        (ANTIOCH, [], {"arsenal": ["Salvaged Resurrection Machine"]})
    ],
    ("Legendary 6", "Battlefield of Corpses"): [
        (ANTIOCH, ["Machine Gun", "Pistol"], {"arsenal": ["Machine Gun", "Pistol"]}),
    ],
    ("Legendary 8", "Esoteric Library"): [
        (SULTANATE, ["Burn", 2], {"glory": 5}),
        (GRAIL, ["Release Plague"], {}),
        (ANTIOCH, ["Sell", (1, 2, 3, 4, 5, 6)], {"ducats": 210}),
        (COURT, ["Study"], {}),
    ],
    ("Legendary 10", "Hidden Passages"): [(ANTIOCH, [], {})],
    ("Legendary 12", "Jabirean Alchemical Book"): [
        (ANTIOCH, ["Keep"], {}),
        (ANTIOCH, ["Sell for ducats"], {"ducats": 150}),
        (ANTIOCH, ["Sell for glory"], {"glory": 5}),
        (WISDOM, ["Study"], {}),
    ],
    ("Legendary 14", "Black Network Contact"): [(ANTIOCH, [], {})],
    ("Legendary 16", "Treasure of the Holies"): [
        (ANTIOCH, [3], {"points": 3, "arsenal": ["Treasure Chest"]})
    ],
    ("Legendary 18", "Skull of a Saint"): [
        (SULTANATE, [], {"arsenal": ["Skull Relic"]}),
        (GRAIL, [], {"arsenal": ["Screaming Skull"]}),
    ],
    ("Legendary 20", "Lock of Samson’s Hair"): [(ANTIOCH, [], {"arsenal": ["Lock of Samson’s Hair"]})],
    ("Legendary 23", "Patron’s Visit"): [(ANTIOCH, [10], {"glory": -10, "points": 10})],
    ("Legendary 26", "Sample of Holy DNA"): [(ANTIOCH, [], {"skills": ["Holy DNA"]})],
    ("Legendary 30", "Golgotha Tektites"): [
        (HERETICS, [], {"arsenal": ["Golgotha Tektites", "Golgotha Tektites"]}),
        (ANTIOCH, ["Give to the Church"], {"glory": 15}),
    ],
    ("Legendary 36", "Fruit from the Tree of Good and Evil Knowledge"): [
        (ANTIOCH, ["Unsecured Loan"], {"skills": ["Fruit of the Tree", "Unsecured Loan"], "ducats": 100}),
    ],
}


@pytest.mark.parametrize(("place", "name"), FINDS)
def test_every_find_of_every_location(place, name):
    taken = set()
    for faction, answers, expected in FINDS[place, name]:
        table = respond(at(place, faction, glory=12), answers)
        assert table.question is None
        table.finish()
        gains = {
            "ducats": table.ducats - 10 * int(place.split()[1]),
            "glory": table.glory - 12,
            "points": victory_points(table.campaign) - 7,
            "xp": table["Ada"].career.xp - 1,
            "skills": table.skills("Ada"),
            "arsenal": table.arsenal,
            "recruits": {recruit: table.kit(recruit) for recruit in table.names[1:]},
        }
        assert {key: gain for key, gain in gains.items() if gain} == expected
        # A recruit may have yet to be armed.
        assert table.problems == [] or name == "Survivor"
        taken |= {(found.location, found.find) for found in table.campaign.discoveries}
    location = next(each for each in table.rules.locations.values() if each.name == name)
    assert taken == {(location.key, find.key) for find in location.finds}


def test_the_tables_hold_no_other_location():
    locations = REGISTRY.edition(CURRENT).campaign.locations.values()
    assert {(f"{each.table} {each.roll}", each.name) for each in locations} == set(FINDS)


@pytest.mark.parametrize(
    ("place", "faction", "options"),
    [
        ("Common 4", ANTIOCH, {"Distribute", "Destroy", "Sell"}),
        ("Common 4", SULTANATE, {"Destroy", "Sell"}),
        ("Legendary 8", PILGRIMS, {"Burn", "Sell"}),
        ("Legendary 8", GRAIL, {"Release Plague", "Sell"}),
        ("Legendary 8", HERETICS, {"Study", "Sell"}),
        ("Legendary 12", SULTANATE, {"Keep", "Sell for ducats", "Sell for glory"}),
    ],
)
def test_some_choices_are_for_some_factions(place, faction, options):
    assert set(at(place, faction).options) == options


@pytest.mark.parametrize(
    ("place", "answers", "offered", "withheld"),
    [
        ("Common 5", ["Surplus"], "Great Hammer/Maul", "Shotgun"),
        ("Common 5", ["Specialise"], "Battlefield Title", "Book of Battle Prayers"),
        ("Common 5", ["Specialise"], "Trench Dog", "Guard Dog"),
        ("Common 5", ["Specialise"], "Knighthood", "Kilij"),
        ("Common 8", ["Rummage"], "Gas Mask", "Troop Flag"),
        ("Common 8", ["Rummage"], "Shovel", "Pistol"),
        ("Common 8", ["Relic"], "Book of Battle Prayers", "Ducal Winged Armour"),
        ("Common 10", [], "Semi-Automatic Rifle", "Automatic Pistol"),
        ("Common 20", ["Trove", "Machine Gun", "Machine Gun"], "Heavy Shotgun", "Flamethrower"),
        ("Rare 19", ["Keep"], "Field Hospital", "Resurrection Engine"),
        ("Rare 25", ["Imprison"], "Ducal Winged Armour", "Field Hospital"),
        ("Legendary 6", ["Heavy Flamethrower"], "Engineer Body Armour", "Machine Gun"),
    ],
    ids=str,
)
def test_a_pick_keeps_to_its_kind_its_worth_and_its_currency(place, answers, offered, withheld):
    options = respond(at(place), answers).options
    assert offered in options
    assert withheld not in options


def test_destroying_the_moonshine_teaches_two_of_three_elites():
    table = at("Common 4", ANTIOCH, model("Trench Cleric"), model("Sniper Priest")).choose("Destroy")
    table.choose("Sniper Priest").choose("Ada").finish()
    assert [each.career.xp for each in table.sheet.models] == [2, 1, 2]


def test_the_snipers_lair_pays_for_what_the_warband_may_not_have():
    table = at("Common 16", arsenal=["Sniper Rifle"] * 3).choose("Sniper Rifle")
    assert (table.ducats, len(table.arsenal)) == (160 + 35, 3)


@pytest.mark.parametrize(
    ("choice", "kept"),
    [("Throw away the Musical Instrument", "Angelic Instrument"), ("Keep the old one", "Musical Instrument")],
)
def test_the_angelic_instrument_may_replace_a_musical_one_with_no_refund(choice, kept):
    table = at("Rare 5", arsenal=["Musical Instrument"]).choose(choice)
    assert (table.arsenal, table.ducats) == ([kept], 50)


def test_the_angelic_instrument_may_replace_one_that_is_carried():
    table = at("Rare 5", ANTIOCH, model("Trench Cleric", "Musical Instrument"))
    table.choose("Throw away the Musical Instrument").finish().issue("Trench Cleric", "Angelic Instrument")
    assert (table.kit("Trench Cleric"), table.problems) == (["Angelic Instrument"], [])


def test_the_golem_has_its_warbands_keyword_and_armoury_and_no_future():
    table = at("Rare 17").choose("Take nothing").finish().buy("Golem", "Shotgun")
    assert {"GOLEM", "NEW ANTIOCH"} <= set(table["Golem"].loadout.keywords)
    assert table.problems == []
    assert table.buy("Golem", "Hawk Eyes").codes == ["too-late"]
    assert "Nobody can be promoted" in table.play().journal


@pytest.mark.parametrize(("glory", "most"), [(4, 4), (12, 10)])
def test_the_patron_takes_up_to_10_of_the_glory_that_there_is(glory, most):
    with pytest.raises(EditError, match=f"0 to {most}"):
        at("Legendary 23", glory=glory).answer(most + 1)


def test_the_fruit_makes_even_a_troop_demonic():
    table = at("Legendary 36", ANTIOCH, model("Yeoman", "Pistol")).choose("Yeoman").choose("Seek").finish()
    assert "DEMONIC" in table["Yeoman"].loadout.keywords
    assert table.problems == []


@pytest.mark.parametrize(
    ("place", "item", "keyword"),
    [
        ("Rare 23", "Saintly Relic", "TOUGH"),
        ("Legendary 18", "Skull Relic", "INFILTRATOR"),
        ("Legendary 20", "Lock of Samson’s Hair", "STRONG"),
    ],
)
def test_relics_give_their_bearer_a_keyword(place, item, keyword):
    table = at(place, ANTIOCH, model("Trench Cleric")).finish().issue("Trench Cleric", item)
    assert keyword in table["Trench Cleric"].loadout.keywords
    assert table.problems == []


def test_the_jabirean_book_puts_fire_shields_on_sale():
    assert at("Legendary 12").choose("Keep").finish().buy("Ada", "Fire Shield").problems == []


def test_a_found_item_can_be_sold():
    table = at("Common 5").choose("Surplus").choose("Heavy Flamethrower").finish()
    assert table.sell("Heavy Flamethrower").ducats == 50 + 28


SCARRED = model("Trench Cleric", scars=2, injuries=["Leg Wound", "Chest Wound"])


def test_curative_fluids_remove_one_scar_and_no_injury():
    table = at("Rare 12", ANTIOCH, SCARRED).finish().begin("Use the Curative Fluids").finish()
    assert (table["Trench Cleric"].career.scars, len(table.injuries("Trench Cleric"))) == (1, 2)
    assert (table.arsenal, table.duties) == ([], [])


def test_curative_fluids_wait_for_a_scar():
    table = at("Rare 12").finish()
    assert table.duties == []
    assert table.play(out=["Ada"]).trauma(16).finish().duties == ["Use the Curative Fluids"]


def test_the_resurrection_machine_removes_one_scar_with_its_injury():
    table = at("Rare 32", ANTIOCH, SCARRED).finish().begin("Use the Resurrection Machine")
    table.choose("Leg Wound").finish()
    assert (table["Trench Cleric"].career.scars, table.injuries("Trench Cleric")) == (1, ["Chest Wound"])
    assert table.arsenal == []


def test_the_treasure_chest_gives_any_glory_item_in_any_later_step():
    table = at("Legendary 16").answer(1).finish().play().find(7, "Legendary").finish()
    table.begin("Open the Treasure Chest").choose("Great Banner of New Antioch").finish()
    assert (table.arsenal, table.glory, table.problems) == (["Great Banner of New Antioch"], 0, [])


def test_a_treasure_chest_from_which_nothing_is_taken_is_kept():
    table = at("Legendary 16").answer(1).finish().begin("Open the Treasure Chest")
    assert table.choose("Take nothing").finish().arsenal == ["Treasure Chest"]


CURSE = "Strike off 6 Grail Thralls for a free Amalgam"


def horde(thralls, hounds):
    models = (
        model("Amalgam"),
        model("Grail Thrall", count=thralls),
        model("Hound of the Black Grail", count=hounds),
    )
    return warband(GRAIL, *models, game=12, layers=["april-2026"], campaign={"extra_strength": 30})


@pytest.mark.parametrize(
    ("thralls", "hounds", "duties"), [(6, 14, [CURSE]), (6, 13, []), (5, 20, [])], ids=str
)
def test_the_curse_on_creation_needs_six_thralls_and_1000_ducats_of_other_models(thralls, hounds, duties):
    assert horde(thralls, hounds).duties == duties


def test_the_curse_on_creation_gives_a_second_amalgam_once():
    table = horde(40, 3).begin(CURSE).finish()
    assert (table.names.count("Grail Thrall"), table.names.count("Amalgam")) == (34, 2)
    assert (table.ducats, table.duties, table.problems) == (0, [], [])
