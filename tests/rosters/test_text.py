"""Lists as text: typed by hand, copied from other builders, and Firestep's own."""

import codecs
import contextlib
import json

import pytest
from django.http import QueryDict
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields, roster_file
from rosters.formats.text_export import roster_markdown, roster_text
from rosters.importing.reading import read_warband
from rosters.importing.review import review
from rosters.importing.text import read_text
from tests.helpers import CASES, CURRENT, SHELF, examples, model, roster, sample, sheet_of
from warbands.blocks import verdict
from warbands.rules import evaluate
from warbands.rules.unread import verdict_word
from warbands.text import clean_line, clean_notes

PLAIN = "Lieutenant: pistol, sword\n3x Yeoman: bolt action rifle, bayonet\n"
MODELS = [
    model("Lieutenant", "Pistol", "Sword/Axe"),
    {"entry": "Yeoman", "count": 3, "kit": ["Bolt-Action Rifle", "Bayonet"]},
]


def read(text):
    imported = read_warband(text if isinstance(text, bytes) else text.encode(), SHELF)
    sheet = evaluate(imported.catalogue, imported.document)
    return roster_fields(sheet), sheet, [(note.code, note.message) for note in imported.notes]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.upper(),
        PLAIN.replace("\n", "\r\n\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace(" ", "\u00a0"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-16-be"),
        codecs.BOM_UTF8 + PLAIN.encode(),
        "• Lieutenant – pistol, sword\n• 3 × Yeoman – bolt action rifle, bayonet".encode("cp1252"),
        f"```\n{PLAIN}```",
        f"```text\n{PLAIN}\n```",
        f"```{PLAIN.strip()}```",
        "> Lieutenant: pistol, sword\n> 3x Yeoman: bolt action rifle, bayonet",
        "1. Lieutenant: Pistol; Sword/Axe\n2) Yeoman x3: Bolt-Action Rifle; Bayonet",
        "- **Lieutenant** (80): Pistol (6), Sword (4)\n- **3 Yeomen** (37 each): Bolt-Action Rifle, Bayonet",
        "Lieutenant with a pistol and a sword\nThree Yeomen with bolt-action rifles and bayonets.",
        "Lieutenant (pistol, sword)\nYeoman (x3) w/ bolt action rifle + bayonet",
        "Lieutenant, pistol, sword\n3 Yeoman, bolt action rifle, bayonet",
        "Lieutenant\tPistol\tSword\n3xYeoman\tBolt Action Rifle\tBayonet",
        "Lieutenant\n  - Pistol\n  - Sword\n\n3x Yeoman\n  - Bolt-Action Rifle\n  - Bayonet",
        "Lieutenant\nPistol\nSword\nYeoman ×3\nBolt-Action Rifle, Bayonet",
        "ELITES\n------\nLieutenant - 80 ducats: pistol, sword\n"
        "Troops:\n3x Yeoman [111]: bolt action rifle, bayonet",
        "Lieutenant\nWeapons: pistol, sword\n"
        "3x Yeoman\nRanged: bolt action rifle\nMelee: bayonet\nTotal: 191 ducats",
        "Leader: Lieutenant - pistol, sword\n3x Yeoman - bolt action rifle, bayonet - 111 ducats\n191/700",
        "Lieutenant: pistol, sword (80)\n3x Yeoman: bolt action rifle, bayonet = 111",
        "Lieutenant (70): pistol / sword\n(3) Yeoman - 30ea - bolt action rifle, bayonet each",
        "Lieutenant -> pistol. sword.\nYeoman x 3 (37 each) -bolt action rifle, bayonet",
        "Leader - Lieutenant - weapons: pistol, sword\nTroop - 3x Yeoman- bolt action rifle (bayonet)",
        "Dave — Today at 7:42 PM\n:skull: Lieutenant: pistol, sword (edited)\n[7:43 PM]\n"
        "3x Yeoman bolt action rifle, bayonet",
        "| Unit | Kit | Cost |\n|---|---|---|\n| Lieutenant | Pistol, Sword | 80 |\n"
        "| Yeoman x3 | Bolt Action Rifle, Bayonet | 111 |\n| **Total** | | 191 |",
        'Unit,Qty,Equipment,Cost\nLieutenant,1,"Pistol, Sword",80\nYeoman,3,"Bolt Action Rifle, Bayonet",111',
        "Count\tName\tRanged\tMelee\n1\tLieutenant\tPistol\tSword\n"
        "3\tYeoman\tBolt Action Rifle\n\t\t\tBayonet",
        "+ Configuration +\n+ Elite [80 Ducats] +\nLieutenant [80 Ducats]: Pistol, Sword/Axe\n"
        "+ Troop [111 Ducats] +\n3x Yeoman\n. Bolt-Action Rifle [5 Ducats]\n. Bayonet\n"
        "++ Total: [191 Ducats] ++\nCreated with newrecruit.eu v32.11",
    ],
)
def test_a_typed_list_reads_the_same_however_it_is_written(text):
    fields, sheet, notes = read(text)
    assert (fields["ruleset"], fields["faction"], fields["models"]) == (CURRENT, "New Antioch", MODELS)
    assert (sheet.legal, sheet.cost["ducats"]) == (True, 191)
    assert [code for code, _ in notes] == ["inferred"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("The Lantern’s Last Watch", {"name": "The Lantern’s Last Watch"}),
        ("# My list: version 2", {"name": "My list: version 2"}),
        ("Lantern - New Antioch - 800 ducats", {"name": "Lantern", "budget": {"ducats": 800, "glory": 0}}),
        ("Eire Rangers", {"variant": "Éire Rangers"}),
        (
            "Lantern\nFaction: New Antioch\nVariant: Eire Rangers",
            {"name": "Lantern", "variant": "Éire Rangers"},
        ),
        ("New Antioch (1.6.3)", {"ruleset": "trench-crusade-1.6.3"}),
        ("Rules: Trench Crusade 1.0.2 + april-2026", {"layers": ["april-2026"]}),
        ("Budget: 900 ducats, 6 glory", {"budget": {"ducats": 900, "glory": 6}}),
    ],
)
def test_the_lines_above_the_models_say_what_the_list_is(title, expected):
    fields = read(f"{title}\n\n{PLAIN}")[0]
    assert {key: fields.get(key) for key in expected} == expected
    assert len(fields["models"]) == 2


@pytest.mark.parametrize(
    "line",
    [
        "Anselm (Lieutenant): Pistol",
        "Lieutenant (Anselm): Pistol",
        "Anselm - Lieutenant: Pistol",
        "Lieutenant - Anselm: Pistol",
        "Lieutenant “Anselm” with Pistol",
        "Anselm, Lieutenant, Pistol",
        "Anselm: Lieutenant (Pistol)",
        "Lieutenant Anselm: Pistol",
        "Anselm the Lieutenant - Pistol",
    ],
)
def test_a_models_own_name_can_stand_on_either_side(line):
    assert read(line)[0]["models"] == [{"entry": "Lieutenant", "name": "Anselm", "kit": ["Pistol"]}]


def test_what_is_not_understood_is_kept_with_suggestions_and_is_not_legal():
    fields, sheet, notes = read("Lieutenant: pistle, sword\n2x Yoeman: shotgun\nthoughts anyone?")
    assert not sheet.legal
    assert fields["models"][0]["notes"] == "Not understood: pistle"
    assert fields["notes"] == "thoughts anyone?"
    told = " ".join(message for _, message in notes)
    assert all(
        part in told for part in ("'pistle'; did you mean 'Pistol'", "'Yoeman'; did you mean 'Yeoman'")
    )


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Yeoman - lasgun", "lasgun"),
        ("Yeoman - Rusty old shotgun", "Rusty old shotgun"),
        ("Yeoman: sword (poisoned)", "poisoned"),
        ("Yeoman\nShotgun\nLasgun", "Lasgun"),
        ("Yeoman\nshotgun, baynet", "baynet"),
        ("Yeoman\nAll yeomen have gas masks", "All yeomen have gas masks"),
        ("and then a Yeoman to finish", "a Yeoman to finish"),
    ],
)
def test_a_purchase_becomes_neither_a_name_nor_a_note(line, name):
    _, sheet, notes = read(f"Lieutenant: pistol\n{line}")
    assert not sheet.legal
    assert any(code == "unmatched" and f"{name}'" in message for code, message in notes)


def test_a_patron_without_a_campaign_is_left_out_and_said():
    assert any(
        "Patron 'Temporal Lord'" in message for _, message in read(f"Patron: Temporal Lord\n{PLAIN}")[2]
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Yeoman: pistol (x2)", [model("Yeoman", "Pistol", "Pistol")]),
        ("Yeoman: grenades (frag)", [model("Yeoman", "Frag Grenades")]),
        ("Yeoman - Dual Pistols", [model("Yeoman", "Pistol", "Pistol")]),
        ("Yeoman 2: pistol", [model("Yeoman", "Pistol", name="Yeoman 2")]),
        ("Two Fingers - Yeoman: pistol", [model("Yeoman", "Pistol", name="Two Fingers")]),
        ("Yeoman (Shotgun Joe): pistol", [model("Yeoman", "Pistol", name="Shotgun Joe")]),
        ("MHI: machine armor", [model("Mechanized Heavy Infantry", "Machine Armour")]),
        ("~~Yeoman: shotgun~~\nYeoman: pistol, ~~sword~~", [model("Yeoman", "Pistol")]),
        ("3x Yeoman: 3x shotgun", [model("Yeoman", "Shotgun", count=3)]),
        ("2x Yeoman: 2x pistol", [model("Yeoman", "Pistol", "Pistol", count=2)]),
        (
            "3x Yeoman (2 with pistols, 1 with shotgun)",
            [model("Yeoman", "Pistol", count=2), model("Yeoman", "Shotgun")],
        ),
        (
            "3x Yeoman: club\n  one with shotgun",
            [model("Yeoman", "Trench Club", "Shotgun"), model("Yeoman", "Trench Club", count=2)],
        ),
    ],
)
def test_counts_and_names_are_read_as_the_player_meant(line, expected):
    assert read(line)[0]["models"] == expected


@pytest.mark.parametrize("line", ["Legionnaire", "Heretic Legionnaire", "Heretic Trooper: legionnaire"])
def test_an_upgrade_that_comes_in_kinds_is_priced_and_its_kind_is_asked(line):
    _, sheet, notes = read(f"Heretic Priest\nHeretic Trooper\n{line}")
    assert [piece.name for piece in sheet.models[-1].bought] == ["Legionnaire (Melee)"]
    assert any("may be 'Legionnaire (Melee)' or 'Legionnaire (Ranged)'" in message for _, message in notes)
    for settled in ("Melee Legionnaire", "Legionnaire (melee)"):
        assert read(f"{settled}: club")[0]["models"] == [
            model("Heretic Trooper", "Legionnaire (Melee)", "Trench Club")
        ]


def test_a_title_may_make_its_lists_choice():
    assert read("Court of the Seven-Headed Serpent (Wrath)\nPraetor")[0]["options"] == ["Sin: Wrath"]
    assert read(f"Wrath - New Antioch\n{PLAIN}")[0]["name"] == "Wrath"


@pytest.mark.parametrize("name", ["Death, the Patient", "Bob with the Gun", "Shovel", "Leader"])
def test_a_builder_puts_any_name_before_the_entry(name):
    fields = read(f"Rating: 30 Ducats | 0 Glory\n## Troops ##\n{name} - Heretic Trooper")[0]
    assert fields["models"] == [{"entry": "Heretic Trooper", "name": name}]


def test_part_of_a_name_is_read_and_said():
    fields, _, notes = read("Trench Pilgrims\nProphet: knife\n2 Nuns")
    assert [line["entry"] for line in fields["models"]] == ["War Prophet", "Stigmatic Nun"]
    assert ("guess", "'Prophet' was read as War Prophet") in notes


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Silahdar\n2x Azeb: jezzail", "Defenders of the Iron Wall"),
        ("Jabirean Alchemist\nHomunculus: wings\n2 Kavasses", "House of Wisdom"),
        ("Heretic Priest\n4x Heretic Trooper", "Heretic Legions"),
    ],
)
def test_the_list_is_inferred_from_the_entries(text, name):
    assert read(text)[1].catalogue.list.name == name


def test_fixed_kit_is_not_bought_again_and_borrowed_kit_makes_its_choice():
    fields, sheet, _ = read("Knights of Avarice\nHeretic Priest: Sniper Rifle\nAnointed: Reinforced Armour")
    assert (fields["options"], sheet.legal) == (["Corrupt Merchants: Sniper Rifle"], True)
    assert "kit" not in fields["models"][1]


def test_new_recruits_text():
    fields, sheet, notes = read(
        """Iron Sultanate - Wall Watch - [177 Ducats, 4 Glory Points]

# ++ Warband ++ [177 Ducats, 4 Glory Points]
## Configuration
Campaign Rules: Disabled

## Elite [81 Ducats]
Yüzbaşı Captain [81 Ducats]: Jezzail [7 Ducats], Sword/Axe [4 Ducats]

## Troop [96 Ducats]
Azebs [96 Ducats]:
• 3x Azeb: Jezzail [7 Ducats]

## Mercenary [4 Glory Points]
Mamluk Faris [4 Glory Points]: Polearm, Trench Shield
"""
    )
    assert (fields["name"], sheet.cost, sheet.model_count) == ("Wall Watch", {"ducats": 177, "glory": 4}, 5)
    assert [code for code, _ in notes] == ["inferred"]


def test_trench_companions_text_brings_the_campaign():
    fields, sheet, _ = read(
        """## Grey Company ##
\x20
Faction: New Antioch
Rating: 156 Ducats | 0 Glory
Patron: Temporal Lord
## Elites ##
Anselm - Lieutenant
• Cost: 76 Ducats | 0 Glory
• Equipment: Pistol
• Skills: Parry
• Injuries: Leg Wound
Yeoman
• Cost: 45 Ducats | 0 Glory
Upgrades & Choices:
Trench Mole
• Battlekit: Bolt-Action Rifle
## Troops ##
Yeoman - 35 D | 0 G
Battlekit: Bolt-Action Rifle
## Reserves ##
Shock Trooper
## Dead ##
Old Tom - Yeoman
## Locations ##
Trench Merchant
## Stash ##
Stashed Ducats: 12
Unspent Glory: 2
Shotgun, Gas Mask
## Fireteams ##
First Fireteam
• Anselm
• Shock Trooper
---
View online:
https://example.org/warband/1
"""
    )
    anselm, promoted, _, benched = fields["models"]
    assert (anselm["skills"], anselm["injuries"], anselm["scars"], anselm["xp"]) == (
        ["Parry"],
        ["Leg Wound"],
        1,
        2,
    )
    assert (promoted["promoted"], benched["benched"], benched["fireteam"], anselm["fireteam"]) == (
        True,
        True,
        1,
        1,
    )
    campaign = fields["campaign"]
    assert (campaign["patron"], campaign["strongbox"]) == ("Temporal Lord", {"ducats": 12, "glory": 2})
    assert (campaign["discoveries"], campaign["fallen"][0]["name"]) == (["Trench Merchant: Trade"], "Old Tom")
    assert (fields["arsenal"], sheet.cost["ducats"], sheet.legal) == (["Shotgun", "Gas Mask"], 156, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Dear all,\nsee you on Thursday.", "no model was found"),
        ("https://example.org/warband/1", "fetches nothing"),
        ("300x Yeoman", "limit of 250"),
        ("Yeoman\n" * 251, "limit of 250"),
        ("x\n" * 5001, "limit of 5000"),
        ("Yeoman: " + "pistol, " * 1000, "limit of 5000 characters"),
        ("Yeoman\n" + ("pistol, " * 130 + "\n") * 4900, "limit of 25000 names"),
        ("Yeoman\n" + "200x pistol\n" * 4000, "over the limit of 40"),
        ("Yeoman: 41x pistol", "the limit is 40"),
        ("3x Space Marine: bolter", "names no faction or model"),
        ("%PDF-1.7", "this is a PDF"),
    ],
    ids=lambda value: value[:20],
)
def test_text_that_is_no_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(text)


@pytest.mark.parametrize("write", [roster_text, roster_markdown])
@pytest.mark.parametrize("file", sorted({case["file"] for case in CASES}))
def test_export_then_import_is_the_identity_for_every_case(file, write):
    for case in sample(case for case in CASES if case["file"] == file):
        sheet = sheet_of(case["roster"])
        fields, _, notes = read(write(sheet))
        assert (fields, notes) == (roster_fields(sheet), []), case["id"]


SIGNS = st.lists(
    st.sampled_from([*"()[]:,·×*_`\\#-•3 aé", "Yeoman", "Problems", "5 ducats", "3 × "]), max_size=8
)
NAMES = SIGNS.map("".join).map(clean_line)


@settings(max_examples=examples(150))
@given(NAMES, NAMES, st.lists(NAMES, max_size=3).map("\n".join).map(clean_notes))
@example("Problems", "2 × Yeoman (Lieutenant, 5 ducats): Pistol", "a\n\n- b")
def test_any_name_or_note_survives_the_text(title, name, notes):
    sheet = sheet_of(roster(model("Lieutenant", "Pistol", name=name, notes=notes), name=title, notes=notes))
    for write in (roster_text, roster_markdown):
        assert read(write(sheet))[0] == roster_fields(sheet)


WORDS = [
    *(
        "Lieutenant",
        "Yeoman",
        "Azeb",
        "Praetor",
        "pistol",
        "Machine Gun",
        "Parry",
        "New Antioch",
        "Sin",
        "Wrath",
    ),
    *(
        "Elites",
        "Stash",
        "Dead",
        "Fireteams",
        "Patron",
        "Game",
        "Budget",
        "Skills",
        "Cost",
        "Rating",
        "1.6.3",
        "XP",
    ),
    *(
        "3x",
        "0",
        "-5",
        "999999999999",
        "²",
        "ducats",
        "glory",
        "with",
        "from",
        "found",
        "Fireteam",
        "•",
        "```",
        "\0",
    ),
    *'\n\n\n\n::,,()[]"- ·/|',
]


@settings(max_examples=examples(400))
@given(st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join), st.booleans())
def test_any_text_gives_a_warband_or_a_clear_error(noise, has_our_heading):
    heading = (
        roster_text(sheet_of(roster(model("Lieutenant")))).partition("Elites")[0]
        if has_our_heading
        else "Lieutenant\n"
    )
    with contextlib.suppress(UnreadableError):
        assert roster_text(read(heading + noise)[1])


def test_what_only_a_campaign_gives_implies_its_source():
    fields, sheet, _ = read("Trench Pilgrims\nWar Prophet: Saintly Relic\nGolem\nMartyr Penitent")
    found = [discovery.partition(":")[0] for discovery in fields["campaign"]["discoveries"]]
    assert (found, fields["campaign"]["game"]) == (["Book of Golems", "Saint’s Reliquary"], 2)
    assert [problem.code for problem in sheet.problems if not problem.unfinished] == []


HEAD = "New Antioch\nLieutenant: pistol\nYeoman: bolt action rifle\n"


@pytest.mark.parametrize(
    ("tail", "quoted"),
    [
        ("Sniper dude", ["Sniper dude"]),
        ("Zorblax", ["Zorblax"]),
        ("I also take two snipers", ["I also take two snipers"]),
        (
            "Reserves\nYeoman\n  shotgun\nShock Trooper",
            ["Reserves: Yeoman, shotgun", "Reserves: Shock Trooper"],
        ),
        ("Total: 111 plus a Shock Trooper", ["Total: 111 plus a Shock Trooper"]),
        ("Fireteams\nShock Trooper: shotgun", ["Shock Trooper: shotgun"]),
        ("Yeoman: shotgun,", ["Yeoman: shotgun,"]),
        ("2x", ["2x"]),
        ("Yeoman (12): shotgun", ["Yeoman (12): shotgun"]),
        ("Yeomen (120): shotgun", ["Yeomen (120): shotgun"]),
        ("Iron Sultanate", ["Iron Sultanate"]),
    ],
)
def test_a_line_that_could_hold_a_purchase_is_quoted_and_needs_a_look(tail, quoted):
    fields, sheet, _ = read(HEAD + tail)
    assert (fields["unread"], sheet.legal, verdict(sheet)) == (quoted, False, "Needs a look")
    assert all(line in problem.message for line, problem in zip(quoted, sheet.problems, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        f"Hi all,\nPlayer: Dave Smith\n{HEAD}Best regards,\nDave\nSent from my phone",
        f"{HEAD}Good luck, have fun\nSee you at the club on Saturday\nHave a great game!\nGG\n-- Dave",
        f"{HEAD}2 models, 111 ducats\nTotal 111 ducats\n589 ducats left\nModels: 2\nNew Antioch",
        HEAD.replace("Yeoman", "### The Lads\nYeoman").replace("Lieutenant", "HQ\nLieutenant"),
        f"{HEAD}0x Shock Trooper",
    ],
)
def test_chatter_and_sums_leave_a_list_legal(text):
    fields, sheet, _ = read(text)
    assert (sheet.legal, sheet.cost["ducats"], fields.get("name")) == (True, 111, None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("New Antioch\nYeoman\nZorblax", "Needs a look"),
        ("New Antioch\nLieutenant: lasgun", "Needs a look"),
        ("New Antioch\nYeoman: lasgun", "Illegal"),
        ("New Antioch\n2x Lieutenant\nZorblax", "Illegal"),
    ],
)
def test_a_list_is_illegal_only_for_what_no_unknown_could_mend(text, expected):
    assert verdict_word(read(text)[1]) == expected


@pytest.mark.parametrize(
    "head",
    [
        "Two Witches\nHeretic Legions",
        "Two Witches",
        "7 Witches\nFaction: Heretic Legions",
        "The Anointed",
        "The Fallen",
    ],
)
def test_a_title_is_not_read_as_a_model(head):
    fields = read(f"{head}\nHeretic Priest")[0]
    assert (fields["name"], fields["models"]) == (head.split("\n")[0], [{"entry": "Heretic Priest"}])


def test_a_list_that_shares_its_name_with_an_entry_is_not_a_model():
    fields, sheet, _ = read(
        "Pilgrims of the Ash Road\nTrench Pilgrims\nWar Prophet: pistol, sword, standard armour\n"
        "Castigator: great hammer\n14x Trench Pilgrim: musket\nTrench Pilgrim: musket, trench club"
    )
    assert (fields["name"], sheet.legal) == ("Pilgrims of the Ash Road", True)
    assert (sheet.cost["ducats"], sheet.model_count) == (693, 17)


def test_a_figure_beside_a_plural_is_its_count():
    _, sheet, notes = read("New Antioch\nLieutenant: sword\nYeomen (20): bolt action rifle")
    assert (sheet.cost["ducats"], sheet.model_count, sheet.legal) == (774, 21, False)
    assert ("unread", "the 20 beside 'Yeomen' was read as their number") in notes


@pytest.mark.parametrize(
    ("line", "expected", "short"),
    [
        ("MHI w/ HMG", model("Mechanized Heavy Infantry", "Machine Gun"), "HMG"),
        ("Lt w/SMG", model("Lieutenant", "Submachine Gun"), "Lt"),
        ("Yeoman (MG)", model("Yeoman", "Machine Gun"), "MG"),
        ("Mech Inf: shotgun", model("Mechanized Heavy Infantry", "Shotgun"), "Mech Inf"),
        ("Yeoman: std armour", model("Yeoman", "Standard Armour"), "std armour"),
    ],
)
def test_a_short_form_is_read_and_said(line, expected, short):
    fields, _, notes = read(f"New Antioch\n{line}")
    assert fields["models"] == [expected]
    assert any(code == "guess" and f"'{short}' was read as" in message for code, message in notes)


def test_a_short_form_that_fits_two_things_is_neither():
    notes = read("New Antioch\nLieutenant: SG, TK")[2]
    assert ("guess", "'TK' was read as Trench Knife") in notes
    assert any(code == "unmatched" and "'SG'" in message for code, message in notes)


def test_borrowed_kit_never_makes_a_choice_too_many():
    kit = "Jabirean Alchemist: Machine Armour\nAzeb: Submachine Gun\nAzeb: Punt Gun"
    fields, sheet, _ = read(f"House of Wisdom\nWeapon Collections: Submachine Gun, Punt Gun\n{kit}")
    assert fields["options"] == ["Weapon Collections: Submachine Gun", "Weapon Collections: Punt Gun"]
    assert [problem.code for problem in sheet.problems] == ["borrowed"]
    assert any(
        "Machine Armour was taken as a choice" in text for _, text in read(f"House of Wisdom\n{kit}")[2]
    )


def test_the_usual_size_of_game_gives_a_list_its_own_budget():
    assert read("Papal States - 700 ducats\nTrench Cleric")[0]["budget"] == {"ducats": 500, "glory": 11}


@pytest.mark.parametrize("write", [roster_text, roster_markdown, roster_file])
def test_an_unread_line_survives_an_export(write):
    sheet = read(f"{HEAD}Zorblax [the *big* one]")[1]
    assert read(write(sheet))[1].document.unread == sheet.document.unread != ()


def test_our_own_text_shows_a_cut_and_keeps_what_is_typed_below_it():
    text = roster_text(sheet_of(roster(model("Yeoman"), model("Shock Trooper"))))
    assert read(f"{text}Lieutenant: pistol")[1].legal
    assert read(text.partition("- Shock")[0])[0]["unread"] == ["1 of the 2 models that the heading counts"]


@pytest.mark.parametrize(
    ("fields", "unread"),
    [
        (roster(model("Lieutenant"), spares=["Yeoman"]), ['"spares": ["Yeoman"]']),
        (roster(model("Lieutenant", gear="lasgun")), ['model 1: "gear": "lasgun"']),
        (roster(model("Lieutenant", qty=2)), ['model 1: "qty": 2']),
        (roster(model("Lieutenant", painted=True), tags=["mine"]), None),
    ],
)
def test_a_skipped_field_is_unread_if_it_could_hold_a_purchase(fields, unread):
    assert read(json.dumps(fields))[0].get("unread") == unread


def test_part_of_an_entrys_name_below_the_list_is_not_taken_for_a_title():
    assert read("Great Hunger\nHag\nRavenous")[0]["unread"] == ["Hag"]


@pytest.mark.parametrize(
    ("faction", "entry", "ducats", "lines"),
    [
        (
            "Iron Sultanate",
            "Yüzbaşı Captain",
            84,
            "• Upgrades & Choices: Janisary Veteran\n• Equipment: Sword / Axe",
        ),
        (
            "Black Grail",
            "Plague Knight",
            80,
            "• Upgrades & Choices: Knight Companion of the Fly\n• Equipment: Standard Armour",
        ),
    ],
)
def test_trench_companions_own_names_for_upgrades(faction, entry, ducats, lines):
    fields, sheet, _ = read(f"## Band ##\nFaction: {faction}\n## Elites ##\n{entry}\n{lines}")
    assert (sheet.legal, sheet.cost["ducats"], "notes" in fields["models"][0]) == (True, ducats, False)


def test_the_choice_below_a_location_is_its_choice():
    text = "Faction: New Antioch\n## Elites ##\nLieutenant\n## Locations ##\nTrench Merchant\n• Report"
    assert read(text)[0]["campaign"]["discoveries"] == ["Trench Merchant: Report"]


@pytest.mark.parametrize(
    "line",
    [
        "Yeoman and Shock Trooper: shotgun",
        "A dozen Yeomen: shotgun",
        "HMG Yeoman: sword",
        "Rifle Yeomen x3",
        "Plus 3 more of the same",
        "Team: 2x Yeoman with shotguns",
    ],
)
def test_words_that_buy_something_are_never_dropped(line):
    assert not read(f"New Antioch\nLieutenant: pistol\n{line}")[1].legal


@pytest.mark.parametrize(
    ("line", "ducats"),
    [
        ("Shotgun Yeoman: shotgun", 40),
        ("Lucky Yeoman: shotgun", 40),
        ("Yeoman - Flamer", 60),
        ("Yeoman\nLoadout: shotgun", 40),
    ],
)
def test_kit_is_bought_once_wherever_it_is_named(line, ducats):
    sheet = read(f"New Antioch\nLieutenant\n{line}")[1]
    assert (sheet.legal, sheet.cost["ducats"]) == (True, 70 + ducats)


@pytest.mark.parametrize("line", ["Yeoman [30] Shotgun [10] Bayonet [2]", "Yeoman Shotgun Lasgun"])
@pytest.mark.parametrize("head", ["New Antioch", "Dawn Watch\nNew Antioch"])
def test_a_first_model_that_is_not_understood_is_no_preamble(head, line):
    assert not read(f"{head}\n{line}\nLieutenant: pistol")[1].legal


def test_a_title_above_its_list_may_name_an_entry_and_an_item():
    sheet = read("Sword of the Lieutenant\nNew Antioch\nLieutenant: pistol")[1]
    assert (sheet.legal, sheet.name) == (True, "Sword of the Lieutenant")


@pytest.mark.parametrize(
    "line",
    [
        "should I add a Sniper Priest?",
        "Should the Lieutenant have a shotgun?",
        "Is another Yeoman worth it?",
        "maybe a sniper?",
        "MHI or HMG?",
        "Notes: also has a shotgun",
        "Notes: pistol",
        "Notes: plus two snipers",
        "Yeoman - Sniper Priest",
        "Yeoman - Engineer",
        "Yeoman (Grenadier)",
        "Yeoman: shotgun, 3",
        "Total: 400 ducats",
    ],
)
def test_a_purchase_hidden_in_a_note_a_name_or_a_figure_needs_a_look(line):
    fields, sheet, _ = read(HEAD + line)
    assert (fields["unread"], verdict(sheet)) == ([line], "Needs a look")


@pytest.mark.parametrize("line", ["Notes: Sniper Priest too", "should I add a Sniper Priest?"])
def test_a_purchase_in_a_note_above_the_list_needs_a_look(line):
    assert read(f"{line}\n{HEAD}")[0]["unread"] == [line]


@pytest.mark.parametrize(
    "line",
    [
        "Is the pistol worth it?",
        "Any advice on dealing with Black Grail?",
        "Is this a heavy list?",
        "Notes: the Lieutenant's pistol is a conversion",
        "Notes: his bolt action rifle is unpainted",
        'Yeoman "Grenadier"',
        "Yeoman (Gunther): shotgun, 10",
        "Yeoman: shotgun, 40",
        "Yeoman (45): shotgun (15)\nTotal: 156",
    ],
)
def test_notes_names_and_figures_that_hide_nothing_leave_a_list_legal(line):
    assert read(HEAD + line)[1].legal


@pytest.mark.parametrize("head", ["New Antioch [700pts]", "Points: 700"])
def test_the_size_of_the_game_is_not_taken_for_a_total(head):
    assert read(f"{head}\n{PLAIN}")[1].legal


def test_a_high_total_needs_a_look_though_one_lines_price_agrees_with_it():
    assert read("Lieutenant (70)\nYeoman (300)\nTotal: 370")[0]["unread"] == ["Total: 370 ducats"]


@pytest.mark.parametrize(
    "tail", ["should I add a Sniper Priest?", "Total: 400", "Yeoman (Grenadier)", "Zorblax\nTotal: 400"]
)
def test_one_answer_in_the_review_makes_a_doubtful_line_a_note(tail):
    draft, answers = read_text(HEAD + tail, SHELF), QueryDict(mutable=True)
    [question] = review(draft, answers, SHELF).form.questions["unread"]
    answers[question.name] = "-"
    answered = review(draft, answers, SHELF)
    assert answered.fit.sheet.legal
    assert [each.name for each in answered.form.questions["unread"]] == [question.name]


def test_a_named_list_becomes_a_variant_only_when_the_player_agrees():
    draft, answers = read_text("Iron Sultanate\nSilahdar\n2x Azeb: jezzail", SHELF), QueryDict(mutable=True)
    sheet = review(draft, answers, SHELF).fit.sheet
    assert sheet.document.unread == ("Iron Sultanate (read as its variant Defenders of the Iron Wall)",)
    answers.update({"edition": CURRENT, "list": sheet.catalogue.list.key})
    assert review(draft, answers, SHELF).fit.sheet.legal


def test_an_item_of_the_named_list_is_not_taken_for_a_variants_entry():
    fields, sheet, _ = read(f"{HEAD}Trench Dog")
    assert sheet.catalogue.list.name == "New Antioch"
    assert fields["models"][-1] == model("Yeoman", "Bolt-Action Rifle", "Trench Dog")


@pytest.mark.parametrize("line", ["Yeoman Shotgun Bayonet Gas Mask", "yeoman: shotgun bayonet gas mask"])
def test_kit_needs_no_punctuation_where_only_one_reading_fits(line):
    assert read(f"New Antioch\n{line}")[0]["models"] == [model("Yeoman", "Shotgun", "Bayonet", "Gas Mask")]


def test_notes_past_their_limit_are_refused():
    with pytest.raises(UnreadableError, match="limit of 50000 characters"):
        read(HEAD + f"Notes: {'word ' * 900}\n" * 12)


@pytest.mark.parametrize("write", [roster_text, roster_markdown])
def test_our_own_notes_may_name_anything(write):
    sheet = sheet_of(roster(model("Lieutenant", notes="add a shotgun"), notes="Buy a Sniper Priest?"))
    assert read(write(sheet))[1].legal


@pytest.mark.parametrize("lost", [", Bayonet", ": Shotgun", "- Yeoman"])
def test_our_own_text_of_a_campaign_shows_a_cut(lost):
    typed = "New Antioch\nGame: 2\nPatron: Temporal Lord\nLieutenant\nShock Trooper (benched)\n"
    text = roster_text(read(f"{typed}Yeoman: shotgun, bayonet")[1])
    assert read(text)[1].legal
    assert verdict(read(text.partition(lost)[0])[1]) == "Needs a look"
