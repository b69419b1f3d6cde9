"""Each way that people paste a table gives the same entries, and what is unclear is asked about."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rosters.formats.decode import UnreadableError
from tests.helpers import REGISTRY, examples
from workshop.pasting.review import Review
from workshop.pasting.target import find_target

EDITION = REGISTRY.edition("wyrdwars-2.2.1")
STATS = "M WS BS S T W I A Ld"
HEADER = ["Name", "Type", "Number", "Cost", *STATS.split()]
CAPTAIN = ["Captain", "Hero", "1", "60 gc", *["4", "4", "4", "3", "3", "3", "4", "1", "8"]]
HOUND = ["War Hound", "Henchman", "0-2", "15", *["6", "4", "-", "4", "3", "2", "4", "1", "5"]]
ROWS = [HEADER, CAPTAIN, HOUND]
LONG = "Movement,Weapon Skill,Ballistic Skill,Strength,Toughness,Wounds,Initiative,Attacks,Leadership"


def review_of(text):
    return Review.of_text(find_target(REGISTRY, EDITION, [], "Watch"), text)


def table(rows, separator="\t"):
    return "\n".join(separator.join(row) for row in rows)


def captain(**columns):
    rows = [[*HEADER, *(name.replace("_", " ") for name in columns)], [*CAPTAIN, *columns.values()]]
    return review_of(table(rows)).entries[0]


LAYOUTS = {
    "tabs": table(ROWS),
    "commas": table(ROWS, ","),
    "semicolons, from Windows": "\ufeffsep=;\r\n" + table(ROWS, ";").replace("\n", "\r\n"),
    "quoted": table([[f'"{cell}"' for cell in row] for row in ROWS], ","),
    "Markdown": table([["", *row, ""] for row in (HEADER, [":--"] * 13, CAPTAIN, HOUND)], " | "),
    "single spaces": table(ROWS, " "),
    "wide gaps": table(ROWS, "   "),
    "tabs for alignment": table([HEADER]) + "\n" + table(ROWS[1:], "\t\t"),
    "no header": table(ROWS[1:]),
    "no header, commas": table(ROWS[1:], ","),
    "columns reversed": table([row[::-1] for row in ROWS]),
    "an empty first column": table([["", *row] for row in ROWS]),
    "long headings": table([["Warrior", "Hero/Henchman", "Limit", "Cost (gc)", *LONG.split(",")], *ROWS[1:]]),
    "long headings, spaces": f"Warrior Type Role Qty Cost {LONG.replace(',', ' ')}\n{table(ROWS[1:], ' ')}",
    "transposed": table(zip(*ROWS, strict=True)),
    "transposed, no corner": table(zip(["", *HEADER[1:]], CAPTAIN, HOUND, strict=True)),
    "transposed, wide gaps": table(zip(["", *HEADER[1:]], CAPTAIN, HOUND, strict=True), "   "),
    "least and most": f"""Name,Type,Min,Max,Gold,{STATS.replace(" ", ",")}
Captain,Hero,1,1,60.00,4.0,4,4,3,3,3,4,1,8
War Hound,Henchmen,,2,15,6,4,–,4,3,2,4,1,5""",
    "subheadings": """HEROES
1 Captain 60gc 4 4 4 3 3 3 4 1 8
## Henchmen:
War Hound 0–2 15 gc 6 4 - 4 3 2 4 1 5""",
    "a header for each kind": f"""Heroes  Cost  {STATS}
Captain (1)  60  4 4 4 3 3 3 4 1 8
Henchmen  Cost  {STATS}
War Hound (0-2)  15  6 4 - 4 3 2 4 1 5""",
    "blocks": f"""Heroes
1 Captain
60 gold crowns to hire
Profile {STATS}
4 4 4 3 3 3 4 1 8

Henchmen
War Hound (0-2) - 15 gc
{STATS}
6 4 - 4 3 2 4 1 5""",
    "blocks with labels": f"""Captain
{table([STATS.split(), CAPTAIN[4:]])}
Type: Hero
Cost: 60
Number: 1
War Hound
{table([STATS.split(), HOUND[4:]])}
Type: Henchman
Cost: 15
Max: 2""",
    "a cell to a line": "\n".join(
        [
            "1 Captain (Hero) 60gc",
            *HEADER[4:],
            *CAPTAIN[4:],
            "0-2 War Hound (Henchman) 15gc",
            *HEADER[4:],
            *HOUND[4:],
        ]
    ),
    "labelled figures": """Captain (Hero, 1) 60gc M4 WS4 BS4 S3 T3 W3 I4 A1 Ld8
War Hound (Henchman, 0-2) 15gc: M 6, WS 4, BS -, S 4, T 3, W 2, I 4, A 1, Ld 5""",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_entries(layout):
    review = review_of(LAYOUTS[layout])
    found = [
        (form["name"].value(), form.meaning.keywords, form.terms, [figure for _, figure in form.figures])
        for form in review.entries
    ]
    assert found == [
        ("Captain", ["Hero"], ["60 gold", "exactly 1"], CAPTAIN[4:]),
        ("War Hound", ["Henchman"], ["15 gold", "0 to 2"], HOUND[4:]),
    ]
    assert review.is_ready


def test_the_rulesets_example_needs_no_correction():
    assert review_of(EDITION.ruleset.entry_table.example).is_ready


def test_equipment_goes_by_aliases_plurals_and_groups():
    form = captain(Equipment="hand weapons, Great Hammer; Pistols, Bow or Sling, and light armor.")
    assert form.meaning.kit == [
        *("Club / Hammer / Mace", "Axe", "Sword", "Great Club / Hammer / Mace"),
        *("Pistol", "Bow", "Sling", "Light Armour"),
    ]
    assert captain(Equipment="-").meaning.kit == []
    assert captain().meaning.kit is None


@pytest.mark.parametrize("name", ["Dagger", "Swrod", "Great Axe or Sword", "Sword (10 gc)"])
def test_unknown_equipment_is_asked_about(name):
    form = captain(Equipment=f"Spear, {name}")
    assert (form.meaning.kit, form.open_words) == (["Spear"], [name])


def test_known_rules_are_keywords_and_the_others_keep_their_words():
    rules = "leader, Causes Fear, hatred (Orcs, Goblins), Grim, Stubborn: Re-rolls panic, once. Sly: Hides."
    meaning = captain(Race="Dwarves", Skills="Combat / Strength", Special_Rules=rules).meaning
    assert meaning.keywords == [
        *("Hero", "Dwarf", "Combat skills", "Strength skills"),
        *("Leader", "Fear", "Hatred (Orcs, Goblins)"),
    ]
    assert meaning.abilities == {"Grim": "", "Stubborn": "Re-rolls panic, once.", "Sly": "Hides."}
    sentence = "If he falls, the whole warband must test at once or flee."
    assert captain(Notes=sentence).meaning.abilities == {"Special rule": sentence}


def test_a_second_table_of_ticks_gives_skill_lists():
    skills = "\tCombat\tShooting\tStrength\tSpeed\nCaptain\t✓\t\tx\t-"
    review = review_of(f"{table(ROWS)}\n{skills}")
    assert [form.meaning.keywords for form in review.entries] == [
        ["Hero", "Combat skills", "Strength skills"],
        ["Henchman"],
    ]


def test_a_block_keeps_the_lines_below_its_figures():
    review = review_of(f"""Heroes
1 Captain 60gc
He has seen many wars and lost most of them.
{STATS}
4 4 4 3 3 3 4 1 8
Weapons/Armour: Sword, Axe,
Light Armour
SPECIAL RULES
Stubborn: He may re-roll
any panic test.
0-2 Champion 35gc
{STATS}
4 4 3 3 3 3 3 1 7""")
    first, second = review.entries
    assert first.meaning.kit == ["Sword", "Axe", "Light Armour"]
    assert first.meaning.abilities == {"Stubborn": "He may re-roll any panic test."}
    assert first.open_words == ["He has seen many wars and lost most of them."]
    assert (second["name"].value(), second.needs_attention) == ("Champion", False)


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("Cost", "6o", "“6o” is not a price"),
        ("Cost", "-", "“-” is not a price"),
        ("Cost", "60 ducats", "“60 ducats” is not a price"),
        ("Number", "2", "Write 0-2 for up to 2, or 2-2 for exactly 2"),
        ("Number", "02-Jan", "“02-Jan” is not a number"),
        ("Number", "3-1", "from low to high"),
        ("WS", "four", "“four” is not a figure for WS"),
        ("WS", "", "WS is missing"),
        ("Type", "", "Choose Hero or Henchman"),
        ("Type", "Hero, Henchman", "cannot be both"),
    ],
)
def test_a_cell_that_is_not_understood_is_named(column, cell, message):
    row = [cell if heading == column else old for heading, old in zip(HEADER, CAPTAIN, strict=True)]
    review = review_of(table([HEADER, row, HOUND]))
    assert message in review.entries[0].errors.as_text()
    assert (review.unclear_rows, review.is_ready) == (1, False)


@pytest.mark.parametrize("figures", ["4 4 4 3 3 4 1 8", "1 4 4 4 3 3 3 4 1 8"])
@pytest.mark.parametrize("header", ["", f"Name Cost {STATS}\n"])
def test_too_few_or_too_many_figures_are_not_fitted(header, figures):
    assert "needs 9" in review_of(f"{header}Captain 60gc {figures}").entries[0].errors["profile"][0]


def test_a_gap_for_an_empty_cell_does_not_shift_the_columns():
    rows = [[*HEADER, "Special rules", "Equipment"], [*CAPTAIN, "", "Sword, Axe"]]
    meaning = review_of(table(rows, "   ")).entries[0].meaning
    assert (meaning.kit, meaning.abilities) == (["Sword", "Axe"], {})


def test_nothing_is_skipped():
    assert captain(Base="25 mm").open_words == ["Base: 25 mm"]
    assert captain(Race="Gnome").open_words == ["Gnome"]
    review = review_of(f"The Night Watch\n{table(ROWS)}\nOgre\tto come\nEquipment: Sword")
    assert review.unread == ["The Night Watch", "Ogre, to come", "Equipment: Sword"]
    assert not review.is_ready


def test_a_repeated_name_is_refused():
    assert "An earlier row" in review_of(table([*ROWS, CAPTAIN])).entries[2].errors["name"][0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dear Sir", "no row has a name and the figures for M WS"),
        (table([CAPTAIN] * 41), "40 warrior types at most"),
        ("a\n" * 601, "600 lines at most"),
        ("(" * 3001, "3,000 characters at most"),
        ("1\t" * 200, "100 columns at most"),
        (table(ROWS, ",").replace("Captain", '"Captain'), "is not closed"),
    ],
    ids=range(6),
)
def test_what_is_no_table_is_refused_with_the_cause(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        review_of(text)


PIECES = [*HEADER, *CAPTAIN, *'\t\n\n|,;":()²#-', "  ", " ", "Heroes", "Sword", STATS, " 4 4 4 3 3 3 4 1 8 "]


@settings(max_examples=examples(500), deadline=None, derandomize=True)
@given(st.sampled_from(list(LAYOUTS.values())), st.integers(0, 200), st.lists(st.sampled_from(PIECES)))
def test_a_damaged_table_is_reviewed_or_refused(text, at, pieces):
    try:
        review = review_of(text[:at] + "".join(pieces) + text[at + len(pieces) :])
    except UnreadableError:
        return
    assert all(form.needs_attention or len(form.figures) == 9 for form, _ in review.rows)
