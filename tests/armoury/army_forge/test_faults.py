"""A faulty army book is refused, or read in part with a warning."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armoury.packs.army_forge import army_book_pack
from armoury.packs.limits import check_sizes
from armoury.packs.source import PackError
from armoury.registry import PackRegistry
from tests.armoury.army_forge.books import (
    AXE,
    CORE,
    CORE_REGISTRY,
    SECTIONS,
    SLING,
    as_pack,
    book,
    gear,
    option,
    replace,
    unit,
    up_to,
    upgrade,
    weapon,
)
from tests.helpers import examples


def refusal(fields, registry=CORE_REGISTRY):
    with pytest.raises(PackError) as caught:
        army_book_pack(fields, registry)
    return str(caught.value)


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
