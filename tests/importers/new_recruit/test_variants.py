"""Exports of the lists whose figures come from New Recruit's catalogue, made by hand from its names."""

from importers.formats.new_recruit import read_json
from importers.matching.search import best_match
from tests.helpers import REGISTRY, messages_of
from tests.importers.new_recruit.trees import model, pick, setting, tree, variant


def sheet_of_export(*selections, faction):
    fit = best_match(read_json(tree(*selections, faction=faction)), REGISTRY)
    assert not fit.unmatched
    assert messages_of(fit.sheet) == []
    return fit.sheet


def test_an_export_of_the_great_hunger_is_legal_at_its_own_prices():
    strains = (pick("Unending Starvation", ducats=10, menu="Strains"), pick("Hellfly Host", menu="Strains"))
    rifle = pick("Black Spot Rifle", pick("Butcher Bayonet", ducats=15), ducats=25)
    sheet = sheet_of_export(
        variant("The Great Hunger"),
        setting("Noble Hierarchy", pick("Led by a Matagot Hag")),
        model("Matagot Hag", ducats=135),
        model("Butcher Knight", pick("Standard Armour", ducats=15), ducats=60),
        model("Desiccated Husks", rifle, ducats=55),
        model("Prowler", pick("Infected", ducats=5), ducats=55),
        model("Gregori Gula", pick("Vomitus", ducats=40), ducats=140),
        model("Ravenous", pick("Grounded", menu="Thrall Type"), *strains, ducats=35),
        faction="Black Grail",
    )
    assert (sheet.catalogue.list.name, sheet.cost["ducats"]) == ("The Great Hunger", 590)
    assert sheet.models[-1].loadout.profile["movement"] == '7"/Flying'


def test_an_export_of_the_red_brigade_keeps_its_dogs_as_models():
    friend = pick("Dog's Friend", menu="Fireteams")
    guard = (pick("Guard Dog", ducats=5, menu="Specialization"), pick("Man's Best Friend", ducats=5), friend)
    sheet = sheet_of_export(
        variant("The Red Brigade"),
        model("Lieutenant", pick("Gunslinger", ducats=5), ducats=70),
        model("Crimson Communicant", pick("Atonement Bell"), friend, ducats=75),
        model("Guard Dog", *guard, ducats=35),
        model("Trench Dogs of the Red Brigade", pick("Molotov Carrier", ducats=5), ducats=35),
        faction="New Antioch",
    )
    assert (sheet.catalogue.list.name, sheet.cost["ducats"]) == ("The Red Brigade", 235)
    assert [(each.entry.name, each.model.fireteam) for each in sheet.models] == [
        ("Lieutenant", None),
        ("Crimson Communicant", 1),
        ("Guard Dog", 1),
        ("Trench Dog", None),
    ]
