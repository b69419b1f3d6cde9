"""Lists typed by hand: titles, models, counts, kit and short forms."""

import codecs

import pytest

from tests.helpers import CURRENT, model
from tests.importers.texts import HEAD, PLAIN, read

MODELS = [
    model("Lieutenant", "Pistol", "Sword/Axe"),
    {"entry": "Yeoman", "count": 3, "kit": ["Bolt-Action Rifle", "Bayonet"]},
]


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


def test_what_only_a_campaign_gives_implies_its_source():
    fields, sheet, _ = read("Trench Pilgrims\nWar Prophet: Saintly Relic\nGolem\nMartyr Penitent")
    found = [discovery.partition(":")[0] for discovery in fields["campaign"]["discoveries"]]
    assert (found, fields["campaign"]["game"]) == (["Book of Golems", "Saint’s Reliquary"], 2)
    assert [problem.code for problem in sheet.problems if not problem.unfinished] == []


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


def test_a_title_above_its_list_may_name_an_entry_and_an_item():
    sheet = read("Sword of the Lieutenant\nNew Antioch\nLieutenant: pistol")[1]
    assert (sheet.legal, sheet.name) == (True, "Sword of the Lieutenant")


def test_an_item_of_the_named_list_is_not_taken_for_a_variants_entry():
    fields, sheet, _ = read(f"{HEAD}Trench Dog")
    assert sheet.catalogue.list.name == "New Antioch"
    assert fields["models"][-1] == model("Yeoman", "Bolt-Action Rifle", "Trench Dog")


@pytest.mark.parametrize("line", ["Yeoman Shotgun Bayonet Gas Mask", "yeoman: shotgun bayonet gas mask"])
def test_kit_needs_no_punctuation_where_only_one_reading_fits(line):
    assert read(f"New Antioch\n{line}")[0]["models"] == [model("Yeoman", "Shotgun", "Bayonet", "Gas Mask")]
