import csv
import io
import json
import zipfile
from contextlib import suppress
from copy import deepcopy
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, tostring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armoury.catalogue import catalogue_of
from armoury.edition import by_any_name
from armoury.names import fold
from importers.formats.archives import open_archive
from importers.formats.new_recruit import read_json, read_xml
from importers.formats.recognise import recognise
from importers.matching.resolver import DraftResolver
from importers.matching.search import best_match
from rosters.formats.decode import MAX_FILE_BYTES, TooLargeError, UnreadableError
from tests.helpers import CURRENT, REGISTRY, ROOT, examples, messages_of

PLAYTEST = "trench-crusade-1.6.3"
NAMESPACE = "http://www.battlescribe.net/schema/rosterSchema"
DOG = "52e5-2006-85e1-a7c7"


def costs(ducats=0, glory=0):
    amounts = {"Ducats": ducats, "Glory Points": glory}
    return [{"name": name, "value": value} for name, value in amounts.items() if value]


def pick(name, *children, ducats=0, glory=0, menu="", category="", **fields):
    return {
        "name": name,
        "type": "upgrade",
        "number": 1,
        "group": menu,
        "costs": costs(ducats, glory),
        "categories": [{"name": category, "primary": True}] if category else [],
        "selections": list(children),
    } | fields


def model(name, *children, **fields):
    return pick(name, *children, **{"type": "model", "category": "Troop"} | fields)


def setting(name, *children, **fields):
    return pick(name, *children, category="Configuration", **fields)


def variant(name, *children):
    return setting("Warband Variant", pick(name, *children, menu="Variant Selection"))


def campaign(*children):
    return setting("Campaign Rules", pick("Enabled", *children))


def tree(*selections, faction="New Antioch", **fields):
    force = {"name": "Warband", "catalogueName": faction, "selections": list(selections)}
    roster = {"name": "Mud", "gameSystemName": "Trench Crusade", "gameSystemRevision": 17, "forces": [force]}
    return {"roster": roster | fields}


def as_xml(document, **attributes):
    def fill(element, fields):
        for key, value in fields.items():
            if isinstance(value, list):
                holder = SubElement(element, key)
                for row in value:
                    fill(SubElement(holder, "category" if key == "categories" else key[:-1]), row)
            elif key == "customNotes":
                SubElement(element, key).text = value
            else:
                element.set(key, json.dumps(value) if isinstance(value, bool) else str(value))
        return element

    return tostring(fill(Element("roster", attributes), document["roster"]), encoding="unicode")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def fit_of(*selections, **fields):
    return best_match(read_json(tree(*selections, **fields)), REGISTRY)


def notes_of(fit):
    return [note.message for note in fit.imported.notes if note.code != "inferred"]


def names(items):
    return [item.names[0] for item in items]


SKIRMISH = tree(
    setting("Campaign Rules", pick("Disabled")),
    model(
        "Lieutenant",
        pick("Shotgun", pick("Bayonet", ducats=2), ducats=10),
        ducats=70,
        customName="Zoë & <Co>",
        customNotes="Limps.\nSings.",
    ),
    model("Yeoman", pick("Trench Club", ducats=9, number=3), ducats=90, number=3),
    costs=costs(181),
    costLimits=costs(800, -1),
)
VETERANS = tree(
    campaign(
        pick("Sublime Gate", menu="Patron Selection"),
        pick("Ransacked Alchemist Workshop", menu="Exploration Rewards"),
        pick("Reroll", menu="Exploration Skills"),
        pick("Unleveraged Glory", number=11),
        pick("Warchest of Ducats", number=35),
    ),
    setting(
        "Pile of Stuff",
        pick("I Understand 👍", menu="Disclaimer"),
        pick("Armour Storage"),
        pick("Equipment Storage", pick("Gas Mask", ducats=5)),
        pick("Trench Knife", ducats=2, number=2),
        type="model",
        ducats=-7,
    ),
    variant("The House of Wisdom", pick("Automatic Rifle", menu="Weapon Collections::New Antioch::Ranged")),
    model(
        "Jabirean Alchemist",
        pick("Experience", number=6, menu="Advancement"),
        pick("Point Blank [9]", menu="Advancement::Skills::Ranged Skills"),
        pick("Dark Memory [24]", pick("Haunted by the Court"), menu="Advancement::Injuries"),
        pick("Scar(s)", number=2, menu="Advancement::Injuries"),
        pick("Sample of Holy DNA", menu="Exploration Upgrades"),
        pick("Automatic Rifle", ducats=40),
        pick("Fireteam: Mamluk-Guarded", menu="Fireteam"),
        ducats=55,
    ),
    model(
        "Favoured\xa0Kavass",
        pick("Elite Promotion", menu="Advancement"),
        pick("Studied Blade", ducats=5),
        ducats=25,
    ),
    model("Kavass", pick("Jezzail", pick("Alchemical Ammuntion (Loaded)"), ducats=7), ducats=25),
    pick(
        "Mamluk Faris",
        model("Mamluk Faris", pick("Assigned Sword"), pick("Greatsword", menu="Loadout"), glory=4),
        type="unit",
        customName="Baibars",
    ),
    faction="Iron Sultanate",
    costs=costs(157, 4),
    costLimits=costs(1000, 4),
)


@pytest.mark.parametrize("document", [SKIRMISH, VETERANS], ids=["skirmish", "veterans"])
def test_every_wrapping_gives_the_same_draft(document):
    xml = as_xml(document, xmlns=NAMESPACE)
    files = [
        json.dumps(document["roster"]).encode(),
        as_xml(document).encode(),
        f'<?xml version="1.0" encoding="UTF-8"?>\r\n{xml}'.encode("utf-16"),
        f'<?xml version="1.0" encoding="UTF-16"?>{xml}'.encode(),
        zipped({"Mud.ROS": xml, "__MACOSX/._Mud.ros": "junk"}),
    ]
    expected = recognise(json.dumps(document).encode(), REGISTRY)
    assert [recognise(data, REGISTRY) for data in files] == [expected] * len(files)


def test_a_skirmish_list_comes_to_its_own_total():
    draft = read_json(SKIRMISH)
    lieutenant, yeomen = draft.models
    assert (lieutenant.name, lieutenant.notes, lieutenant.xp) == ("Zoë & <Co>", "Limps.\nSings.", 0)
    assert (yeomen.count, names(yeomen.kit)) == (3, ["Trench Club"])
    assert (draft.variant, draft.campaign, draft.budget) == ([], None, {"Ducats": 800})
    fit = best_match(draft, REGISTRY)
    assert (fit.sheet.cost["ducats"], fit.sheet.budget["ducats"], notes_of(fit)) == (181, 800, [])


def test_a_campaign_warband_keeps_its_state():
    draft = read_json(VETERANS)
    alchemist, promoted, _, mamluk = draft.models
    assert (draft.budget, draft.unspent) == ({}, {"Glory Points": 11, "Ducats": 35})
    assert (draft.patron, draft.options) == (["Sublime Gate"], ["Weapon Collections: Automatic Rifle"])
    assert names(draft.arsenal) == ["Gas Mask", "Trench Knife", "Trench Knife"]
    assert (alchemist.xp, alchemist.scars, names(alchemist.skills)) == (6, 2, ["Point Blank"])
    assert [(each.names, each.note) for each in alchemist.injuries] == [
        (["Dark Memory"], "Haunted by the Court")
    ]
    assert (promoted.entry, promoted.is_elite) == (["Kavass"], True)
    assert mamluk.name == "Baibars"
    assert mamluk.fireteam == alchemist.fireteam != ""
    fit = best_match(draft, REGISTRY)
    assert fit.sheet.catalogue.list.name == "House of Wisdom"
    assert (fit.sheet.cost, fit.unmatched, fit.mispriced) == ({"ducats": 157, "glory": 4}, [], [])
    assert not any("Holy DNA" in note for note in notes_of(fit))


def test_a_glory_item_needs_no_discovery_that_the_format_cannot_record():
    bull = model("Brazen Bull", pick("Sultanate Grand Cannon", glory=10), ducats=100)
    fit = fit_of(campaign(), bull, faction="Iron Sultanate")
    assert not any("Cannon" in message for message in messages_of(fit.sheet))
    assert fit.mispriced == []


def test_copies_with_different_kit_become_separate_models():
    draft = read_json(tree(model("Yeoman", pick("Shovel", number=2, ducats=10), number=3, ducats=90)))
    assert [names(each.kit) for each in draft.models] == [["Shovel"], ["Shovel"], []]


@pytest.mark.parametrize(
    ("faction", "selections"),
    [
        ("New Antioch", [model("Mechanized Heavy Infantry", pick("Machine  Armour", ducats=10), ducats=85)]),
        ("New Antioch", [variant("Eire Rangers"), model("Yeoman", pick("Carnyx ", ducats=15), ducats=30)]),
        (
            "New Antioch",
            [
                variant(
                    "Kingdom of Alba Assault Detachment",
                    pick("Sword/Axe", ducats=-2, menu="Cold Steel Discounts"),
                ),
                model("Yeoman", pick("Sword/Axe", ducats=4), ducats=30),
            ],
        ),
        ("Black Grail", [model("Grail Thrall", pick("Winged"), ducats=25)]),
        (
            "Heretic Legion",
            [
                model(
                    "Legionnaire",
                    pick("Legionnaire", pick("Melee", menu="Weapon Bonus"), ducats=10),
                    ducats=30,
                )
            ],
        ),
        (
            "Iron Sultanate",
            [
                variant("Defenders of the Iron Wall"),
                pick(
                    "Emplaced Grand Cannon", pick(" Sultanate Grand Cannon", ducats=60), category="Stationary"
                ),
            ],
        ),
    ],
)
def test_choices_that_the_catalogue_words_its_own_way_cost_the_same(faction, selections):
    fit = fit_of(*selections, faction=faction)
    assert (fit.sheet.catalogue.edition.path, notes_of(fit)) == (CURRENT, [])


def test_a_choice_can_turn_a_model_into_another_entry():
    fit = fit_of(model("Trench Pilgrim", pick("Martyred", ducats=15), ducats=30), faction="Trench Pilgrims")
    assert (fit.sheet.cost["ducats"], notes_of(fit)) == (45, [])


def test_an_instrument_that_is_also_listed_is_bought_once():
    piper = model("Yeoman", pick("Musical Instrument", ducats=15), pick("Bagpipes"), ducats=30)
    assert notes_of(fit_of(variant("Kingdom of Alba Assault Detachment"), piper)) == []


def test_the_sin_is_an_option():
    draft = read_json(tree(setting("Seven Deadly Sins", pick("Envy")), faction="Court"))
    assert DraftResolver(draft, catalogue_named(CURRENT, "Court")).roster()["options"] == ["Sin: Envy"]


def test_a_dog_joins_its_owners_kit():
    owner = model("Lieutenant", pick("Dog Food", glory=1), ducats=70)
    dog = model("Guard Dog", pick("Guard Dog", glory=1), entryId=f"1::{DOG}", customName="Rex")
    [line] = read_json(tree(campaign(), owner, dog)).models
    assert (names(line.kit), line.notes) == (["Dog Food", "Guard Dog"], "Guard Dog: Rex")
    assert fit_of(campaign(), owner, dog).unmatched == []


def test_fireteams_come_from_marks_and_from_wrappers():
    marked = model("Yeoman", pick("Fireteam Alpha", menu="Fireteams"))
    lone = model("Yeoman", pick("Fireteam Beta", menu="Fireteams"))
    draft = read_json(tree(marked, marked, pick("Fireteam", *[model("Yeoman")] * 2, type="unit"), lone))
    first, second, third, fourth, fifth = (each.fireteam for each in draft.models)
    assert first == second != third == fourth != fifth == ""
    assert "'Fireteam Beta' with no clear partner" in draft.remarks[0]


def test_a_setting_that_is_left_out_is_told():
    draft = read_json(tree(setting("Sultans Favour", pick("Sapper")), setting("Empty")))
    assert draft.remarks == ["the setting 'Sultans Favour: Sapper' was left out"]


@pytest.mark.parametrize(
    ("revision", "kind", "is_dated"),
    [(16, "Ability", True), (16, "Battlekit", False), (17, "Ability", False)],
)
def test_profile_types_date_a_file(revision, kind, is_dated):
    document = tree(model("Yeoman", profiles=[{"typeName": kind}]), gameSystemRevision=revision)
    assert read_json(document).is_dated is is_dated


def test_other_json_is_not_claimed():
    assert read_json({"warband-name": "Mud", "roster": ["Yeoman"]}) is None


def nested(depth):
    return pick("Box", nested(depth - 1)) if depth else pick("Box")


def with_password(data):
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


REFUSALS = {
    "DOCTYPE or entities": '<!DOCTYPE r [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><roster name="&b;"/>',
    "undefined entity": '<roster name="&b;"/>',
    "breaks at line 2": "<roster>\n<forces></roster>",
    "XML is nested deeper": "<roster>" + "<a>" * 100_000,
    "100000 elements": "<roster>" + "<a/>" * 100_001 + "</roster>",
    "game data": '<?xml version="1.0"?><catalogue name="Mud"/>',
    "not a roster": '<?xml version="1.0"?><html/>',
    "no warband": "<roster/>",
    "for 'Chess'": tree(gameSystemName="Chess"),
    "roster is nested deeper": tree(nested(30)),
    "20000 selections": tree(*[{}] * 20_001),
    "250 models": tree(model("Yeoman", number=10**30)),
    "80 items": tree(model("Yeoman", pick("Shovel", number=10**9))),
    "250 items": tree(setting("Pile of Stuff", pick("Shovel", number=251))),
    "over the limit of 99": tree(model("Yeoman", pick("Experience", number=100))),
    "no .ros file": zipped({"list.txt": "Yeoman"}),
    "2 .ros files": zipped({"a.ros": "", "b.ros": ""}),
    "word processor": zipped({"[Content_Types].xml": "", "word/document.xml": ""}),
    "builder's game data": zipped({"Mud.cat": ""}),
    "damaged": zipped({"a.ros": "<roster/>"})[:-30],
    "password": with_password(zipped({"a.ros": "<roster/>"})),
    "unusual way": zipped({"a.ros": "<roster/>"}, zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(cause):
    content = REFUSALS[cause]
    content = json.dumps(content) if isinstance(content, dict) else content
    with pytest.raises(UnreadableError, match=cause):
        recognise(content.encode() if isinstance(content, str) else content, REGISTRY)


def test_a_zip_bomb_is_refused_whatever_its_header_says():
    bomb = zipped({"a.ros": bytes(4 * MAX_FILE_BYTES)})
    with pytest.raises(TooLargeError):
        recognise(bomb, REGISTRY)
    with pytest.raises(UnreadableError, match="damaged"):
        recognise(
            bomb.replace((4 * MAX_FILE_BYTES).to_bytes(4, "little"), (9).to_bytes(4, "little")), REGISTRY
        )


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


WORDS = ["model", "unit", "Fireteam", "Pile of Stuff", "Enabled", "Experience", "Dog Food", DOG, "\ud800"]
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["$text", "name"]), inner),
    max_leaves=3,
)


@settings(max_examples=examples(150))
@given(st.lists(st.tuples(st.integers(0, 2000), JUNK | st.just(SKIRMISH["roster"]["forces"])), max_size=6))
def test_a_mangled_tree_is_a_warband_or_a_clear_error(changes):
    document = deepcopy(VETERANS)
    for position, junk in changes:
        places = list(places_in(document))
        holder, key = places[position % len(places)]
        holder[key] = deepcopy(junk)
    with suppress(UnreadableError):
        if draft := read_json(document):
            DraftResolver(draft, catalogue_named(CURRENT, "House of Wisdom")).roster()


@settings(max_examples=examples(150))
@given(
    st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=4), st.booleans()
)
def test_mangled_bytes_are_a_draft_or_a_clear_error(changes, is_zipped):
    xml = as_xml(SKIRMISH).encode()
    data = bytearray(zipped({zipfile.ZipInfo("a.ros"): xml}) if is_zipped else xml)
    for position, byte in changes:
        data[-1 - position % (130 if is_zipped else len(data))] = byte
    with suppress(UnreadableError):
        read_xml(
            (open_archive(bytes(data), REGISTRY) if is_zipped else data).decode(errors="surrogateescape")
        )


def catalogue_named(path, name):
    edition = REGISTRY.edition_at(path)
    return catalogue_of(edition, by_any_name(edition.lists.values())[fold(name)].key)


def misreadings(path, row):
    """Of one name, in the place where the catalogue has it."""
    catalogue, named = catalogue_named(path, row["list"]), pick(row["name"], menu=row["menu"])
    if row["model"] == "Campaign Rules":
        selections = [campaign(named)]
    else:
        bearer = model(row["model"], *[named] * bool(row["name"]))
        selections = [bearer, campaign()] if catalogue.edition.campaign else [bearer]
    resolver = DraftResolver(read_json(tree(*selections)), catalogue)
    resolver.roster()
    doubts = [
        note.message for note in resolver.log.notes if note.code == "guess" or "no item" in note.message
    ]
    # Where a thing came from is a guess about the campaign, and not about its name.
    doubts = [each for each in doubts if "Exploration Skill" not in each and "come from" not in each]
    return [each.name for each in resolver.log.unmatched] + doubts


def catalogue_names():
    """A row with no `name` is for the model's own. `playtest` marks what 1.6.3 has too."""
    with (ROOT / "tests" / "importers" / "new-recruit-names.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [pytest.param(list(group), id=name) for name, group in groupby(rows, lambda row: row["list"])]


@pytest.mark.parametrize("rows", catalogue_names())
def test_every_name_in_the_catalogue_resolves(rows):
    tried = [(path, row) for row in rows for path in [CURRENT, *[PLAYTEST] * bool(row["playtest"])]]
    assert [(path, row["model"], found) for path, row in tried if (found := misreadings(path, row))] == []


def fit_of_file(document):
    return best_match(read_json(document), REGISTRY)


def test_a_second_force_is_unread():
    document = tree(model("Lieutenant", ducats=70))
    document["roster"]["forces"] += tree(model("Yeoman", ducats=900, number=30))["roster"]["forces"]
    assert read_json(document).unread == ["Another force: 30 × Yeoman"]
    assert [problem.code for problem in fit_of_file(document).sheet.problems] == ["unread"]


def test_a_force_of_settings_alone_is_not_the_warband():
    document = tree(setting("Campaign Rules", pick("Disabled")))
    document["roster"]["forces"] += tree(model("Lieutenant", ducats=70))["roster"]["forces"]
    assert fit_of_file(document).sheet.legal


def test_a_setting_that_holds_a_purchase_is_unread():
    document = tree(model("Lieutenant"), setting("Reserves", model("Yeoman", ducats=60, number=2)))
    assert read_json(document).unread == ["Reserves: 2 × Yeoman"]


def test_another_game_is_refused_though_it_shares_the_id():
    document = tree(model("Captain"), gameSystemName="Another Game", gameSystemId="sys-4f3d-c5c9-7df1-ad01")
    with pytest.raises(UnreadableError, match="for 'Another Game'"):
        read_json(document)


@pytest.mark.parametrize(("ticks", "discoveries"), [(1, 0), (2, 1)])
def test_the_re_roll_that_everyone_has_is_no_discovery(ticks, discoveries):
    document = tree(campaign(pick("Reroll", menu="Exploration Skills", number=ticks)), model("Lieutenant"))
    assert len(fit_of_file(document).sheet.document.campaign.discoveries) == discoveries


def test_a_golem_is_told_from_a_homunculus_by_its_link():
    sheet = fit_of_file(
        tree(
            campaign(
                pick("Book of Golems", menu="Exploration Rewards"),
                pick("Sublime Gate", menu="Patron Selection"),
            ),
            variant("The House of Wisdom"),
            model("Jabirean Alchemist"),
            model("Takwin Homunculus", entryId="da5c-280f-9d08-42b4::2f82-e47f-c162-9152"),
            model(
                "Homunculus",
                pick("Human Hands", ducats=10),
                entryId="8891-b3fa-58ca-f1fc::2f82-e47f-c162-9152",
            ),
            faction="Iron Sultanate",
        )
    ).sheet
    assert (sheet.models[-1].entry.name, sheet.cost["ducats"], messages_of(sheet)) == ("Golem", 145, [])


def test_the_catalogues_older_spelling_of_the_sorcerer():
    fit = fit_of(model("Sorceror", ducats=75), faction="Court of the Seven-Headed Serpent")
    assert ([each.entry.name for each in fit.sheet.models], fit.unmatched) == (["Sorcerer"], [])
