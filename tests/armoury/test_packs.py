import re

import pytest

from armoury.packs.read import digest_of, read_pack
from armoury.packs.source import PackError
from armoury.registry import PackRegistry
from tests.helpers import CURRENT, ROOT, messages_of, model, roster, sheet_of

ANTIOCH = "factions/new-antioch.toml"
RIFLE = '{ item = "Sniper Rifle", cost = { ducats = 35 }, limit = 3'


def checked(packs):
    registry = PackRegistry.of([read_pack(packs.folder)])
    registry.check()
    return registry


@pytest.mark.parametrize(
    ("old", "new", "refusal"),
    [
        (RIFLE, '{ item = "Sniper Rifle", limit = 3', "armoury[Sniper Rifle].cost: Field required"),
        (RIFLE, '{ item = "Sniper Rifle", cost = {}, limit = 3', "armoury[Sniper Rifle].cost"),
        ("ducats = 35 }", "ducats = -35 }", "armoury[Sniper Rifle].cost.ducats: Input should be greater"),
        ("ducats = 35 }", "ducts = 35 }", "there is no currency 'ducts'; did you mean 'ducats'?"),
        (RIFLE, RIFLE.replace("limit", "limt"), "armoury[Sniper Rifle].limt: unknown key"),
        (
            'item = "Trench Club"',
            'item = "Trench Clob"',
            "no item 'Trench Clob'; did you mean 'Trench Club'?",
        ),
        (RIFLE, RIFLE.replace("Sniper Rifle", "Pistol"), "armoury[Pistol]: is given twice"),
        ('only = "ELITE"', 'only = "ELTIE"', "armoury[Automatic Pistol].only.any: there is no name 'ELTIE'"),
        (
            '"LEADER", "TOUGH"]',
            '"LEADER", "TUFF"]',
            "entries[Lieutenant].keywords: there is no keyword 'TUFF'",
        ),
        (', base = "32mm" }', " }", "entries[Lieutenant].profile: lacks 'base'"),
        ('{ forbids = "Trench Shield"', '{ bans = "Trench Shield"', "a constraint needs one of these keys"),
        ("add = { armour = -2 }", "add = { armor = -2 }", "there is no characteristic 'armor'"),
        ('name = "Lieutenant"', "", "entries[1]: needs a name"),
        ("armoury = [", "armoury = [3,", "armoury: must be an array of tables"),
        ("armoury = [", "armoury = [[", "not valid TOML"),
    ],
)
def test_a_bad_pack_is_refused_with_file_key_and_cause(packs, old, new, refusal):
    packs.replace(ANTIOCH, old, new)
    with pytest.raises(PackError) as error:
        checked(packs)
    assert str(error.value).startswith(f"{CURRENT}/{ANTIOCH}: ")
    assert refusal in str(error.value)


def test_a_variant_of_an_unknown_faction_is_refused(packs):
    packs.replace("variants/alba.toml", '"New Antioch"', '"New Antiok"')
    with pytest.raises(PackError, match=r"alba\.toml: faction: .* did you mean 'New Antioch'"):
        checked(packs)


def test_a_pack_has_one_digest_whatever_its_line_ends(packs):
    before, path = digest_of(packs.folder), packs.folder / ANTIOCH
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert digest_of(packs.folder) == before


def test_the_worked_example_in_the_docs_works(packs):
    example = re.findall(
        r"```toml\n(faction.*?)```", (ROOT / "docs/packs.md").read_text(encoding="utf-8"), re.S
    )
    (packs.folder / "variants/harbour-watch.toml").write_text(example[0])
    models = [
        model("Lieutenant"),
        model("Watch Sergeant"),
        model("Yeoman", "Shotgun"),
        model("Sniper Priest"),
    ]
    sheet = sheet_of(roster(*models, variant="Harbour Watch"), checked(packs))
    assert sheet.cost["ducats"] == 70 + 50 + 38 + 50
    assert messages_of(sheet) == ["Harbour Watch cannot recruit a Sniper Priest"]
    assert (sheet.models[1].loadout.profile["ranged"], sheet.models[1].loadout.profile["melee"]) == (
        "+1",
        "+1",
    )
    assert "SKIRMISHER" in sheet.models[2].loadout.keywords


def test_a_problem_cites_the_page_that_changed_the_rule():
    guns = [model("Lieutenant"), model("Yeoman", "Machine Gun", count=3)]
    pages = [sheet_of(roster(*guns, variant=variant)).problems[0].cited.page for variant in ("", "Alba")]
    assert pages == [24, 40]
