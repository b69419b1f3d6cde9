"""What a unit may buy from each kind of upgrade section, and the kit that it is left with."""

from collections import Counter

import pytest

from armoury.packs.army_forge.naming import pieces_meant
from tests.armoury.army_forge.books import (
    ALL,
    ANY,
    AXE,
    CAPE,
    CART,
    LAMP,
    SECTIONS,
    SLING,
    army,
    book,
    buying,
    exactly,
    gear,
    kit_of,
    option,
    replace,
    rule,
    unit,
    up_to,
    upgrade,
    weapon,
)
from tests.helpers import messages_of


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


def test_combined_units_share_what_is_for_all_models():
    fields = book(upgrade(CAPE, affects=ALL), replace(["Bow"], AXE))
    assert army(fields, buying(CAPE, AXE, joined=1), buying(CAPE, joined=1)).legal
    assert "each copy" in messages_of(army(fields, buying(CAPE, joined=1), buying(joined=1)))[0]
