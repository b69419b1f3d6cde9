"""Army Forge's army books as packs. The book here is our own invention."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st

from armoury.packs.army_forge import army_book_pack, is_army_book
from armoury.packs.army_forge.naming import pieces_meant
from armoury.packs.limits import check_sizes
from armoury.packs.read import read_pack
from armoury.packs.source import PackError
from armoury.registry import PackRegistry
from importers.loading import read_warband
from rosters.formats.text_export import roster_text
from rosters.printing.glossary import glossary_of
from tests.helpers import PACKS, examples, messages_of, model, roster, sheet_of
from warbands.moving import move
from warbands.stat_blocks import stat_block_of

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


def refusal(fields, registry=CORE_REGISTRY):
    with pytest.raises(PackError) as caught:
        army_book_pack(fields, registry)
    return str(caught.value)


def test_a_book_is_a_layer_with_one_list():
    edition = edition_of(book(replace(["Bow"], SLING)))
    header, own = edition.packs[1], edition.factions["Moss Wardens"]
    assert (header.key, header.extends) == ("moss-wardens", RULESET)
    assert "version 1.2" in header.summary
    assert edition.source(own.entries[0]) == "Moss Wardens 1.2"
    assert own.entries[0].profile == {"size": "3", "quality": "4+", "defense": "5+"}
    assert [(each.name, each.text) for each in own.rules] == [
        ("Bramble (2)", "Spell, threshold 2. One enemy trips.")
    ]
    sold, sling = edition.items[SLING["label"]], edition.items[own.upgrades[0].gives[0]]
    assert (sold.category, sold.title) == ("upgrade", "Sling")
    assert (sling.category, sling.title, sling.range) == ("weapon", "Sling", '18"')
    assert sling.keywords == ("A2", "AP(1)")


def test_an_army_book_is_told_from_other_files():
    assert is_army_book(book())
    assert not any(map(is_army_book, [roster(), {"units": []}, [], "units", None]))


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


@pytest.mark.parametrize(("section", "most", "extra", "kit"), SECTIONS.values(), ids=SECTIONS)
def test_a_section_at_its_cap_and_one_over(section, most, extra, kit):
    sheet = army(book(section), buying(*most))
    assert messages_of(sheet) == []
    assert sheet.cost == {"points": 100 + 5 * len(most)}
    assert kit_of(sheet) == Counter({"Bow": 3, "Knife": 6} | kit)
    assert len(messages_of(army(book(section), buying(*most, extra)))) == 1


def test_an_upgrade_may_replace_what_another_gives():
    fields = book(replace(["Sling"], AXE, label="Then"), replace(["Bows"], SLING, affects=ALL))
    assert "needs Sling" in messages_of(army(fields, buying(AXE)))[0]
    for order in ([AXE, SLING], [SLING, AXE]):
        sheet = army(fields, buying(*order))
        assert sheet.legal
        assert kit_of(sheet) == {"Sling": 2, "Axe": 1, "Knife": 6}


def test_a_swap_that_returns_a_piece_comes_first_unless_it_starves_another():
    both = option("Sling, Knife", weapon("Sling"), weapon("Knife"))
    swap_all = replace(["Bows", "Knives"], both, affects=ALL, label="All")
    sheet = army(book(replace(["Knife"], AXE, affects=ANY), swap_all), buying(AXE, AXE, both, entry="Elder"))
    assert sheet.legal
    assert kit_of(sheet) == {"Sling": 1, "Axe": 2}
    sheet = army(book(replace(["Bow"], AXE), swap_all), buying(AXE, both))
    assert sheet.legal
    assert kit_of(sheet) == {"Sling": 2, "Axe": 1, "Knife": 6}


def test_replaced_gear_takes_its_weapons_with_it():
    sheet = army(book(upgrade(CART), replace(["Cart"], CAPE)), buying(CART, CAPE))
    assert kit_of(sheet) == {"Bow": 3, "Knife": 6, "Cape": 1}


def test_a_swap_for_any_piece_also_takes_one_that_a_later_section_gives():
    giant = unit("Giant", 1, weapons=[weapon("Club", attacks=2)], items=[gear("Door", rule("Stealth"))])
    club = option("Club (A4)", weapon("Club", attacks=4))
    fields = book(replace(["Club"], AXE, affects=ANY), replace(["Door"], club), units=[giant])
    sheet = army(fields, buying(AXE, AXE, club, entry="Giant"))
    assert (messages_of(sheet), kit_of(sheet)) == ([], {"Axe": 2})
    assert len(messages_of(army(fields, buying(AXE, AXE, entry="Giant")))) == 1


def test_a_target_is_not_met_by_a_longer_name_that_ends_with_it():
    long = option("Long Bow (A2)", weapon("Long Bow", attacks=2))
    fields = book(replace(["Bow", "Knife"], long), replace(["Bow"], AXE), replace(["Long Bow"], SLING))
    sheet = army(fields, buying(long, SLING, entry="Elder"))
    assert (messages_of(sheet), kit_of(sheet)) == ([], {"Knife": 1, "Sling": 1})
    assert len(messages_of(army(fields, buying(long, AXE, entry="Elder")))) == 1


def test_all_of_a_units_gear_may_be_replaced():
    pack = unit("Rangers", 3, items=[gear("Keen Nose", rule("Scout"))])
    sheet = army(book(replace(["Keen Noses"], CAPE, affects=ALL), units=[pack]), buying(CAPE))
    assert (messages_of(sheet), kit_of(sheet)) == ([], {"Bow": 3, "Knife": 6, "Cape": 3})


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


def test_swaps_of_pairs_and_of_single_pieces_share_the_same_weapons():
    fields = book(replace(["Knife"], SLING, affects=ANY), replace(["2x Knife"], AXE, model=True, select=ANY))
    sheet = army(fields, buying(SLING, SLING, AXE, AXE))
    assert (messages_of(sheet), kit_of(sheet)) == ([], {"Bow": 3, "Sling": 2, "Axe": 2})
    assert len(messages_of(army(fields, buying(SLING, AXE, AXE, AXE)))) == 1


def test_a_swap_for_all_gives_each_model_a_piece_for_another_swap():
    kit = option("Pike (A2), Club (A1)", weapon("Pike", attacks=2), weapon("Club"))
    mob = unit("Rangers", 3, weapons=[weapon("Bow", count=3, reach=24), weapon("Club", count=3, attacks=2)])
    sections = replace(["Bows", "CLUBS"], kit, affects=ALL), replace(["CLUBS"], AXE, affects=up_to(2))
    sheet = army(book(*sections, units=[mob]), buying(AXE, AXE, kit))
    assert (messages_of(sheet), kit_of(sheet)) == ([], {"Pike": 3, "Club": 1, "Axe": 2})


def test_an_attachment_needs_a_piece_that_stays():
    fields = book(upgrade(LAMP, variant="attachment", targets=["Bow"]), replace(["Bows"], SLING, affects=ALL))
    assert "needs Bow" in messages_of(army(fields, buying(LAMP, SLING)))[0]


def test_a_target_that_the_unit_can_never_have_is_a_problem_of_the_army():
    assert "needs Anvil" in messages_of(army(book(replace(["Anvil"], AXE)), buying(AXE)))[0]


def test_kit_that_multiplies_itself_is_bounded():
    steps = [option(f"Step {n}", weapon(f"Part {n}", count=100)) for n in range(1, 6)]
    targets = ["Bow", *(f"Part {n}" for n in range(1, 5))]
    sections = [replace([target], step, affects=ALL) for target, step in zip(targets, steps, strict=True)]
    assert kit_of(army(book(*sections), buying(*steps))).total() <= 2000


PLURALS = {
    "Knife": "Knives",
    "Glaive": "Glaives",
    "Battery": "Batteries",
    "Torch": "Torches",
    "Axe": "Axes",
    "Cutlass": "Cutlasses",
    "Bowman": "Bowmen",
    "Big CCW": "Big CCWS",
    "Claw of Ash": "Claws of Ash",
}


@pytest.mark.parametrize(("title", "plural"), PLURALS.items())
def test_a_target_may_be_plural(title, plural):
    assert pieces_meant(f"2x {plural}", PLURALS) == [title] * 2


def test_a_unit_pays_its_own_price():
    fields = book(upgrade(CAPE | {"costs": [{"unitId": "elder", "cost": 20}]}))
    sheet = army(fields, buying(CAPE), buying(CAPE, entry="Elder"))
    assert [each.cost["points"] for each in sheet.models] == [105, 120]


def test_a_repeated_section_label_is_numbered():
    fields = book(upgrade(CAPE), upgrade(CAPE | {"cost": 9}))
    assert (
        army(fields, model("Rangers", {"name": CAPE["label"], "from": "Upgrade (2)"})).cost["points"] == 109
    )
    assert army(fields, buying(CAPE, CAPE)).legal


def test_a_move_leaves_an_upgrade_in_its_section():
    fields = book(replace(["Bow"], AXE, label="A"), replace(["Knife"], AXE, label="B"))
    sheet = army(fields, model("Elder", {"name": AXE["label"], "from": "B"}))
    assert move(sheet, sheet.catalogue).document.models == sheet.document.models


def test_options_with_one_label_keep_their_own_gains():
    first, second = option("Kit", weapon("Axe"), rule("Fast")), option("KIT", rule("Fast"), rule("Scout"))
    fields = book(upgrade(first, label="A"), upgrade(second, label="B"))
    one, other = (army(fields, model("Elder", {"name": "Kit", "from": label})) for label in "AB")
    assert one.models[0].loadout.keywords == ("Hero", "Tough(3)", "Fast")
    assert kit_of(one).keys() ^ kit_of(other).keys() == {"Axe", "Scout"}


def test_a_price_may_be_below_zero():
    fields = book(replace(["Bow"], AXE | {"costs": [{"unitId": "rangers", "cost": -15}]}))
    sheet = army(fields, buying(AXE))
    assert (sheet.legal, sheet.cost) == (True, {"points": 85})
    copy = read_warband(roster_text(sheet).encode(), registry_with(fields))
    assert copy.document.models == sheet.document.models


def test_only_a_model_that_has_a_piece_may_replace_one():
    fangs = option("2x Fang", weapon("Fang", count=2))
    by_model = {"model": True, "select": ANY}
    fields = book(
        replace(["Bow"], fangs, label="First", **by_model),
        replace(["Fang"], SLING, affects=exactly(1), **by_model),
    )
    assert "needs Fang on another model" in messages_of(army(fields, buying(fangs, SLING, SLING)))[0]
    sheet = army(fields, buying(SLING, fangs, SLING, fangs))
    assert sheet.legal
    assert kit_of(sheet) == {"Bow": 1, "Knife": 6, "Fang": 2, "Sling": 2}


def test_other_swaps_leave_each_model_a_piece_to_replace():
    fields = book(
        replace(["Knife"], AXE, affects=ANY, label="First"),
        replace(["Knife"], SLING, affects=exactly(1), model=True, select=ANY),
    )
    assert army(fields, buying(*[AXE, SLING] * 3)).legal
    assert not army(fields, buying(AXE, *[AXE, SLING] * 3)).legal


def test_each_weapon_that_is_left_takes_one_upgrade():
    fields = book(
        upgrade(AXE, LAMP, targets=["Knife"], affects=ANY, select=exactly(1)), replace(["Knife"], SLING)
    )
    assert army(fields, buying(AXE, AXE, entry="Elder")).legal
    assert "needs another Knife" in messages_of(army(fields, buying(AXE, LAMP, SLING, entry="Elder")))[0]


def test_a_disabled_section_is_hidden_and_the_others_keep_their_names():
    own = unit("Rangers", 3, disabledUpgradeSections=["a"], disabledSections=["b"])
    fields = book(upgrade(LAMP, uid="a"), upgrade(CAPE, uid="b"), upgrade(HORN), units=[own])
    lines = edition_of(fields).factions["Moss Wardens"].upgrades
    assert [(line.section, line.item) for line in lines] == [("Upgrade (2)", HORN["label"])]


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


def test_a_unique_unit_is_taken_once():
    fields = book(units=[unit("Oak", 1, rule("Unique")), unit("Ash", 1, rule("Unique"))])
    assert army(fields, model("Oak"), model("Ash")).legal
    assert "Unique" in messages_of(army(fields, model("Oak", count=2)))[0]


def test_a_book_and_the_example_army_leave_each_other_alone():
    clashes = [option("Hull Saw Refit", rule("Fast")), option("rivet-gun", weapon("Rivet Gun", attacks=9))]
    fields = book(upgrade(*clashes), units=[unit("Riveter Gang", 3)])
    edition, core = edition_of(fields), CORE_REGISTRY.edition(RULESET)
    assert all(edition.items[name] == item for name, item in core.items.items())
    assert edition.lists["hulkbreakers"] == core.lists["hulkbreakers"]
    assert army(fields, model("Riveter Gang", "Hull Saw Refit [Moss Wardens]")).legal


def test_two_books_may_spell_one_label_differently():
    other = book(upgrade(option("AXE [A1]", weapon("Axe", attacks=3))), name="Fen Wardens")
    registry = registry_with(book(upgrade(AXE)), other)
    fields = {"ruleset": RULESET, "layers": ["fen-wardens", "moss-wardens"]}
    for faction, attacks in (("Moss Wardens", "A1"), ("Fen Wardens", "A3")):
        sheet = sheet_of(roster(buying(AXE), faction=faction, **fields), registry)
        assert sheet.legal
        assert [piece.keywords for piece in sheet.models[0].pieces if piece.is_fixed][-1] == (attacks,)


def test_a_book_converts_alike_when_it_is_already_installed():
    fields = book(upgrade(AXE, CART))
    assert army_book_pack(fields, registry_with(fields)) == army_book_pack(fields, CORE_REGISTRY)


@pytest.mark.parametrize(
    ("gain", "label"), [(gear("Cart", rule("Tough", 3)), "Cart"), (rule("Tough", 3), "T")]
)
def test_tough_from_upgrades_adds_up_for_joining(gain, label):
    extra = option(label, gain)
    fields, rangers = book(upgrade(extra), upgrade(extra)), model("Rangers", joined=1)
    assert army(fields, rangers, buying(extra, entry="Elder", joined=1)).legal
    assert "Tough 9" in messages_of(army(fields, rangers, buying(extra, extra, entry="Elder", joined=1)))[0]


def test_combined_units_share_what_is_for_all_models():
    fields = book(upgrade(CAPE, affects=ALL), replace(["Bow"], AXE))
    assert army(fields, buying(CAPE, AXE, joined=1), buying(CAPE, joined=1)).legal
    assert "each copy" in messages_of(army(fields, buying(CAPE, joined=1), buying(joined=1)))[0]


MANY = upgrade(*(option(f"Charm {number}") for number in range(50)))
REFUSED = [
    (
        book(gameSystemSlug="age-of-moss"),
        "gameSystemSlug: no installed ruleset is for the game 'age-of-moss'",
    ),
    (book(name="Hulk-Breakers"), "name: 'Hulk-Breakers' already names a list"),
    (book(name="Grimdark Future 3.5.0"), "already names the pack"),
    (book(name="Стражи"), "name: must make a pack's key"),
    (book(name="?"), "name: needs a letter"),
    (book(units=None), "units: Field required"),
    (book(units=[unit("Oak", 1)] * 301), "units: List should have at most 300"),
    (
        book(units=[unit("Oak", 1) | {"size": 101}]),
        "units[Oak].size: Input should be less than or equal to 100",
    ),
    (book(units=[unit("Oak", 1, cost=True)]), "units[Oak].cost: should be a number"),
    (book(units=[unit("Oak", 1, cost=-1)]), "units[Oak].cost: Input should be greater"),
    (book(units=[unit("Oak", 1, weapons=[weapon("Twig", count=100)] * 6)]), "units[Oak]: it has 600 pieces"),
    (book(MANY, units=[unit("Oak", 1)] * 101), "5050 options in all, over the limit of 5000"),
]


@pytest.mark.parametrize(("fields", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_bad_book_is_refused_with_the_key_and_the_cause(fields, message):
    assert message in refusal(fields)


def beside_a_sling(*sections, units=(), **fields):
    return book(
        *sections, replace(["Bow"], SLING, label="Swap"), units=[*units, unit("Rangers", 3)], **fields
    )


PARTLY_READ = [
    (
        beside_a_sling(upgrade(option("Axe", weapon("Axe", count=101)))),
        "upgrade “Axe” under “Upgrade” is left out: Firestep cannot read its weapons or rules.",
    ),
    (
        beside_a_sling(upgrade(option("Axe", cost=None))),
        "upgrade “Axe” for Rangers is left out: the book does not give its price.",
    ),
    (
        beside_a_sling(replace([], AXE)),
        "“Replace” for Rangers is left out: the book does not say what it replaces.",
    ),
    (
        beside_a_sling(upgrade(AXE, variant="steal")),
        "section “Upgrade” is left out: Firestep cannot read its kind of upgrade.",
    ),
    (beside_a_sling(upgrade(AXE, affects={"type": "half"})), "Firestep cannot read its number of picks."),
    (beside_a_sling(upgrade(AXE, select=up_to(999))), "its number of picks."),
    (
        beside_a_sling(units=[unit("Oak", 1, cost=None)]),
        "The unit “Oak” is left out: the book does not give its price.",
    ),
    (beside_a_sling(units=[unit("Oak", 1, weapons=[weapon("Twig", count=100)] * 6)]), "has 600 pieces"),
    (
        beside_a_sling(spells=[{"name": "Bramble"}]),
        "spell “Bramble” is left out: the book does not give its casting value.",
    ),
    (beside_a_sling(spells=[7]), "The spell number 1 is left out: Firestep cannot read its details."),
]


@pytest.mark.parametrize(("fields", "message"), PARTLY_READ, ids=[message for _, message in PARTLY_READ])
def test_a_part_that_cannot_be_read_is_left_out_with_a_warning(fields, message):
    pack = army_book_pack(fields, CORE_REGISTRY)
    [warning], [own] = pack["pack"]["warnings"], pack["lists"]
    assert message in warning
    assert [section["name"] for entry in own["entries"] for section in entry["sections"]] == ["Swap"]
    assert [line["item"] for line in own["upgrades"]] == [SLING["label"]]


def test_empty_sections_and_long_labels_and_texts_are_no_fault():
    long = option("Howdah " * 40, gear("Howdah", *(weapon(f"Long Spear {n}") for n in range(20))))
    spells = [{"name": "Bramble", "threshold": 2, "effect": "Thorns. " * 600}]
    pack = army_book_pack(book(upgrade(options=None), upgrade(long, long), spells=spells), CORE_REGISTRY)
    check_sizes({"pack.toml": pack})
    PackRegistry.of([*CORE, as_pack(pack)]).check()
    assert (pack["pack"]["warnings"], len(pack["lists"][0]["upgrades"])) == ([], 4)


def test_a_book_at_the_limits_is_taken():
    pack = army_book_pack(book(MANY, units=[unit("Oak", 50)] * 100), CORE_REGISTRY)
    assert len(pack["lists"][0]["upgrades"]) == 5000


def places_in(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places_in(node[key])


AWKWARD = [
    "Tough",
    "AP(1)",
    "A2",
    "a*b#",
    "Pry Bar",
    "2x ",
    "0x Bow",
    "Bow",
    "Elder",
    "™",
    "\ud800",
    "(",
    "all",
]
WORDS = st.sampled_from(AWKWARD) | st.text(max_size=8)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=examples(300), derandomize=True)
@given(st.data())
def test_any_damage_gives_a_sound_pack_or_a_pack_error(data):
    kinds = data.draw(st.lists(st.sampled_from(sorted(SECTIONS)), min_size=1, max_size=3))
    fields = book(*(SECTIONS[kind][0] for kind in kinds))
    for _ in range(data.draw(st.integers(1, 4))):
        places = list(places_in(fields))
        node, key = places[data.draw(st.integers(0, len(places) - 1))]
        # Mostly of the right type, to get past validation.
        alike = {str: WORDS, int: st.integers(-1, 101)}.get(type(node[key]), st.just(node[key]))
        match data.draw(st.sampled_from(["alike"] * 4 + ["junk", "drop", "repeat"])):
            case "drop":
                del node[key]
            case "repeat" if isinstance(node, list):
                node.append(node[key])
            case change:
                node[key] = data.draw(JUNK if change == "junk" else alike)
    try:
        document = army_book_pack(fields, CORE_REGISTRY)
    except PackError:
        return
    PackRegistry.of([*CORE, as_pack(document)]).check()
