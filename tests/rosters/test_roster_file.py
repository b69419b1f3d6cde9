import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from importers.loading import read_warband
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.formats.report import check_report
from rosters.formats.roster_export import roster_fields
from rosters.formats.text_export import roster_markdown, roster_text
from tests.helpers import CASES, REGISTRY, examples, imported, messages_of, model, roster, sample, sheet_of
from warbands.rules import evaluate

ROSTER = roster(model("Lieutenant", "Pistol", name="Éloïse"), model("Yeoman", "Bolt-Action Rifle", count=2))
TEXT = json.dumps(ROSTER, ensure_ascii=False, indent=2)
ENVY = {"faction": "The Court", "options": ["Sin: Envy"], "budget": {"glory": 2}}


def report(fields):
    warband = imported(fields)
    return check_report(warband, evaluate(warband.catalogue, warband.document))


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("  ", "\u00a0\u00a0").encode(),
        TEXT.replace(' "', " “").replace('"', "”").encode(),
        TEXT.replace('"Pistol"', '"Pistol",').encode(),
        f"My list:\n```json\n{TEXT}\n```\n".encode(),
        TEXT.replace("Bolt-Action Rifle", " bolt action  RIFLE ").replace('"faction"', '"Faction"').encode(),
        TEXT.replace('"count": 2', '"count": "2", "name": null').encode(),
    ],
    ids=[
        "bom",
        "utf-16",
        "utf-16-bare",
        "cp1252",
        "crlf",
        "nbsp",
        "curly",
        "comma",
        "fence",
        "case",
        "loose",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    assert read_warband(data, REGISTRY).document == imported(ROSTER).document


@pytest.mark.parametrize(
    ("change", "error"),
    [
        (
            {"models": [model("Lieutenant"), model("Yeoman", "Pistle")]},
            "model 2: no item named 'Pistle' in Trench Crusade 1.0.2; did you mean 'Pistol'?",
        ),
        ({"models": [model("Leftenant")]}, "model 1: no entry named 'Leftenant'"),
        ({"faction": "New Antiok"}, "did you mean 'New Antioch'?"),
        ({"variant": "Trench Ghosts"}, "Trench Ghosts is a list of Heretic Legions, not of New Antioch"),
        ({"ruleset": "trench-crusade-9"}, "no ruleset named 'trench-crusade-9'; choose from"),
        ({"layers": ["may-2026"]}, "has no layer named 'may-2026'"),
        ({"format": "firestep/2"}, "'format' should be 'firestep/1'"),
        ({"budget": {"gold": 5}}, "no currency named 'gold'"),
        ({"budget": {"ducats": -1}}, "'budget': 'ducats' should be greater than or equal to 0"),
        ({"options": ["Wrath"]}, 'should read "Kind: Choice"'),
        ({"options": ["Sin: Rath"]}, "did you mean 'Wrath'?"),
        ({"models": None}, "'models' is missing"),
        ({"models": ["Yeoman"]}, "model 1 should be an object"),
        (
            {"models": [{"entry": "Yeoman", "kits": ["Pistol"]}]},
            "model 1: unknown field 'kits'; did you mean 'kit'?",
        ),
        ({"models": [model("Yeoman", count=0)]}, "model 1: 'count' should be greater than or equal to 1"),
        ({"models": [model("Yeoman", count=True)]}, "model 1: 'count' should be a whole number"),
        ({"models": [model("Yeoman", count=10**9)]}, "model 1: 'count' is over the limit of 250"),
        ({"models": [model("Yeoman", count=200)] * 2}, "400 models, over the limit of 250"),
        ({"models": [model("Yeoman", *["Pistol"] * 41)]}, "'kit' has 41 items; the limit is 40"),
        ({"models": [model("Yeoman", {"name": "Pistol", "from": "Mars"})]}, "Pistol is not sold by 'Mars'"),
        ({"name": "x" * 81}, "'name' is over the limit of 80 characters"),
        ({"campaign": {"game": 0}}, "'campaign': 'game' should be greater than or equal to 1"),
    ],
)
def test_an_error_names_its_cause(change, error):
    with pytest.raises(UnreadableError) as refusal:
        imported(ROSTER | change)
    assert error in str(refusal.value)


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (b"", "the file is empty"),
        (b"[1, 2]", "no model was found"),
        (b'{"format": "firestep/1",\n "x" 1}', "line 2, column 6"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08\x00mimetype", "zip is damaged"),
        (b"\x7fELF\x02\x01\x01\x00\x00\x00\x00\x03", "not a text file"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"a": ' + b"9" * 5000 + b"}", "number that is too long"),
        (b'{"models": [], "models": [1]}', "'models' is given twice"),
        (b" " * (MAX_FILE_BYTES + 1), "larger than the limit of 5 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_roster_file_is_refused(data, error):
    with pytest.raises(UnreadableError, match=error):
        read_warband(data, REGISTRY)


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(st.characters())
    | st.sampled_from(["Pistol", "Sin: Envy"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "from", "entry", "ducats", "models", "options"]), inner)
    ),
    max_leaves=6,
)
FIELDS = [
    "ruleset",
    "layers",
    "faction",
    "variant",
    "name",
    "notes",
    "budget",
    "options",
    "models",
    "unresolved",
]


@given(st.sampled_from([*FIELDS, "entry", "count", "kit", "fireteam"]), JSON, st.booleans())
@settings(max_examples=examples(500))
def test_any_value_anywhere_gives_a_verdict_or_a_clear_error(field, value, on_model):
    fields = ROSTER | ({"models": [model("Yeoman") | {field: value}]} if on_model else {field: value})
    try:
        outcome = report(fields)
    except UnreadableError as error:
        outcome = {"error": str(error)}
    assert json.dumps(outcome, ensure_ascii=False).encode()


def test_a_problem_names_its_line_of_the_file_once():
    found = report(
        roster(model("Yeoman", count=3), model("Lieutenant"), model("Yeoman", "Binoculars", count=2))
    )
    assert found["problems"] == [
        {
            "code": "only-for",
            "model": 2,
            "message": "Binoculars is for ELITE only, not for a Yeoman",
            "source": "Warbands 1.0.2, p. 25",
        }
    ]


def test_advice_and_unread_fields_are_notes():
    found = report(roster(model("Yüzbaşı", "Alchemical Ammunition"), faction="Iron Sultanate", painted=True))
    assert (found["legal"], [note["code"] for note in found["notes"]]) == (True, ["requires", "unread"])


def test_what_the_ruleset_knows_and_this_list_lacks_is_a_problem():
    sheet = sheet_of(roster(model("Lieutenant", "Jezzail"), model("Azeb"), options=["Sin: Wrath"]))
    assert messages_of(sheet) == [
        "New Antioch cannot choose Sin: Wrath",
        "Jezzail is not in the armoury of New Antioch",
        "New Antioch cannot recruit an Azeb",
    ]


def test_from_picks_the_armoury_and_survives_export():
    bare = sheet_of(roster(model("Praetor", "Envious Eyes", "Sniper Rifle"), **ENVY))
    named = sheet_of(
        roster(model("Praetor", "Envious Eyes", {"name": "Sniper Rifle", "from": "Trench Pilgrims"}), **ENVY)
    )
    assert (bare.cost, named.cost) == ({"ducats": 155, "glory": 0}, {"ducats": 120, "glory": 2})
    assert roster_fields(bare)["models"][0]["kit"] == ["Envious Eyes", "Sniper Rifle"]
    assert sheet_of(roster_fields(named)).cost == named.cost


def test_unresolved_keys_import_and_export_again():
    lost = {"models": [{"entry": "war-goose", "kit": ["Pistol"]}], "options": [["oath", "silence"]]}
    fields = roster_fields(sheet_of(roster(model("Lieutenant", unresolved=["ray-gun"]), unresolved=lost)))
    assert (fields["unresolved"], fields["models"]) == (
        lost,
        [{"entry": "Lieutenant", "unresolved": ["ray-gun"]}],
    )
    assert not sheet_of(fields).legal


def test_every_conformance_case_survives_export():
    for case in sample(CASES):
        sheet = sheet_of(case["roster"])
        again = sheet_of(roster_fields(sheet))
        assert (again.cost, sorted(messages_of(again))) == (sheet.cost, sorted(messages_of(sheet))), case[
            "id"
        ]


def test_text_and_markdown():
    sheet = sheet_of(ROSTER | {"name": "*The* <Ninth>"})
    assert roster_text(sheet).splitlines() == [
        "*The* <Ninth>",
        "New Antioch · Trench Crusade 1.0.2",
        "146 of 700 ducats · 3 models · Legal",
        "",
        "Elites",
        "- Éloïse (Lieutenant, 76 ducats): Pistol",
        "",
        "Troops",
        "- 2 × Yeoman (70 ducats): Bolt-Action Rifle",
    ]
    assert roster_markdown(sheet).startswith(r"**\*The\* \<Ninth\>**")
