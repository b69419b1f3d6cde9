"""An army book's special rules, as keywords and in a unit's profile."""

import pytest

from rosters.printing.glossary import glossary_of
from tests.armoury.army_forge.books import (
    ANY,
    CART,
    CORE_REGISTRY,
    RULESET,
    army,
    book,
    buying,
    edition_of,
    gear,
    option,
    rule,
    unit,
    upgrade,
)
from tests.helpers import messages_of, model
from warbands.stat_blocks import stat_block_of


def test_a_rating_that_names_a_unit_is_printed_whole_and_never_summed():
    nests = [
        option(f"{name} Nest", gear(f"{name} Nest", rule("Hatch", f"{name} Grubs [3]")))
        for name in ("Red", "Pale")
    ]
    rules = [{"name": "Hatch", "description": "Place X nearby.", "hasRating": True}]
    fields = book(upgrade(*nests), specialRules=rules, units=[unit("Oak", 1, rule("Hatch", "Moths [5]"))])
    sheet = army(fields, buying(*nests, entry="Oak"))
    assert messages_of(sheet) == []
    block = stat_block_of(sheet.catalogue.edition, list(sheet.models))
    printed = {*block.keywords, *(each for line in block.gear for each in line.keywords)}
    assert sorted(printed) == ["Hatch(Moths [5])", "Hatch(Pale Grubs [3])", "Hatch(Red Grubs [3])"]
    assert edition_of(fields).keyword("Hatch(Red Grubs [3])").text == "Place X nearby."


def test_tough_is_printed_once_as_its_sum():
    sheet = army(book(upgrade(CART)), buying(CART, entry="Elder"))
    block = stat_block_of(sheet.catalogue.edition, list(sheet.models))
    assert block.keywords == ("Hero", "Tough(6)")
    assert [(line.item, line.keywords) for line in block.gear] == [("Cart", ())]


def test_only_what_every_model_has_changes_the_unit():
    plate = option("Plate", gear("Plate", rule("Armor", 4), rule("Tough", 3)))
    fields = book(upgrade(plate, affects=ANY, model=True), units=[unit("Rangers", 3, rule("Tough", 3))])
    some, every = (each.loadout for each in army(fields, buying(plate), buying(*[plate] * 3)).models)
    assert (some.profile["defense"], some.keywords) == ("5+", ("Tough(3)",))
    assert (every.profile["defense"], every.keywords) == ("4+", ("Tough(6)",))


def test_the_rule_that_an_aura_grants_is_in_the_glossary():
    aura = {"name": "Stealth Aura", "description": "Its whole unit gets Stealth."}
    sheet = army(book(units=[unit("Oak", 1, rule("Stealth Aura"))], specialRules=[aura]), model("Oak"))
    edition = sheet.catalogue.edition
    glossary = glossary_of(edition, [stat_block_of(edition, list(sheet.models))], [])
    assert {"Stealth", "Stealth Aura"} <= {each.name for each in glossary}


def test_the_best_armor_sets_defense():
    mail, plate = option("Mail", rule("Armor", 4)), option("Plate", gear("Plate", rule("Armor", "3")))
    sheet = army(book(upgrade(mail, plate)), buying(mail, entry="Elder"), buying(mail, plate, entry="Elder"))
    assert [each.loadout.profile["defense"] for each in sheet.models] == ["4+", "3+"]


def test_every_rule_gets_a_keyword_and_the_core_ones_stay():
    rules = [rule("Glow", 2), rule("Mossy"), rule("fast"), rule("Slow", 2), rule("Tough")]
    described = [*book()["specialRules"], {"name": "Fast", "description": "Something else."}]
    edition = edition_of(book(units=[unit("Rangers", 3, *rules)], specialRules=described))
    printed = edition.factions["Moss Wardens"].entries[0].keywords
    assert printed == ("Glow(2)", "Mossy", "Fast", "Slow(2)", "Tough")
    assert edition.keyword("Glow(2)").text == "Lights X inches."
    assert all(keyword in edition.keywords for keyword in CORE_REGISTRY.edition(RULESET).keywords)


@pytest.mark.parametrize(
    ("gain", "label"), [(gear("Cart", rule("Tough", 3)), "Cart"), (rule("Tough", 3), "T")]
)
def test_tough_from_upgrades_adds_up_for_joining(gain, label):
    extra = option(label, gain)
    fields, rangers = book(upgrade(extra), upgrade(extra)), model("Rangers", joined=1)
    assert army(fields, rangers, buying(extra, entry="Elder", joined=1)).legal
    assert "Tough 9" in messages_of(army(fields, rangers, buying(extra, extra, entry="Elder", joined=1)))[0]
