"""An army book as a pack: its list, names and prices, and how it sits beside other packs."""

from armoury.packs.army_forge import army_book_pack, is_army_book
from importers.loading import read_warband
from rosters.formats.text_export import roster_text
from tests.armoury.army_forge.books import (
    AXE,
    CAPE,
    CART,
    CORE_REGISTRY,
    HORN,
    LAMP,
    RULESET,
    SLING,
    army,
    book,
    buying,
    edition_of,
    kit_of,
    option,
    registry_with,
    replace,
    rule,
    unit,
    upgrade,
    weapon,
)
from tests.helpers import messages_of, model, roster, sheet_of
from warbands.moving import move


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


def test_a_disabled_section_is_hidden_and_the_others_keep_their_names():
    own = unit("Rangers", 3, disabledUpgradeSections=["a"], disabledSections=["b"])
    fields = book(upgrade(LAMP, uid="a"), upgrade(CAPE, uid="b"), upgrade(HORN), units=[own])
    lines = edition_of(fields).factions["Moss Wardens"].upgrades
    assert [(line.section, line.item) for line in lines] == [("Upgrade (2)", HORN["label"])]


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
