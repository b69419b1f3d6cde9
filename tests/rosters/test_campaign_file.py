"""Roster files with campaign fields."""

import copy
import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.systems.trench_crusade.starting import start_campaign
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields, roster_file
from rosters.formats.text_export import roster_text
from tests.campaigns.table import PILGRIMS, Table, veterans
from tests.helpers import examples, imported, model, roster, sheet_of
from warbands.document import MAX_GAMES
from warbands.quartermaster.edits import revive

LIEUTENANT = model("Lieutenant")
HUGE = 10**30
RESULT = {
    "opponents": [{"name": "Foe"}],
    "scenario": "Relic Hunt",
    "outcome": "won",
    "points": 15,
    "day": "1914-08-04",
}


def with_campaign(**fields):
    return veterans(LIEUTENANT, campaign=fields)


def with_career(**fields):
    return veterans(model("Lieutenant", **fields))


def entry(amount):
    return {"game": 1, "text": "Loot", "amounts": {"ducats": amount}}


BAD_FILES = [
    (with_career(skills=["Pary"]), "model 1: no skill named 'Pary'.*Parry"),
    (with_career(injuries=["Leg Wond"]), "model 1: no injury named 'Leg Wond'.*Leg Wound"),
    (with_campaign(patron="Temporal Lard"), "campaign: no Patron named 'Temporal Lard'.*Temporal Lord"),
    (with_campaign(discoveries=["Black Markt"]), "campaign: no discovery named 'Black Markt'.*Black Market"),
    (with_campaign(discoveries=["Trench Merchant: Rob"]), "no choice at Trench Merchant named 'Rob'"),
    (with_campaign(strongbox={"florins": 3}), "campaign: no currency named 'florins'"),
    (with_campaign(fallen=[{"entry": "Yoman"}]), "campaign: fallen 1: no entry named 'Yoman'"),
    (with_campaign(patrons="Mammon", patron=None), "unknown field 'patrons'"),
    (veterans(LIEUTENANT, arsenal=["Shotgn"]), "arsenal: no item named 'Shotgn'"),
    (roster(LIEUTENANT, campaign="yes"), "'campaign' should be an object"),
    (with_campaign(game="third"), "'game' should be a valid integer"),
    (with_campaign(game=True), "'game' should be a whole number"),
    (with_campaign(game=0), "'game' should be greater than or equal to 1"),
    (with_campaign(patron=7), "'patron' should be text"),
    (with_campaign(strongbox=120), "'strongbox' should be a valid dictionary"),
    (with_campaign(ledger=[{"game": 1}]), "ledger 1: 'text' is missing"),
    (with_campaign(unfinished={"result": RESULT | {"outcome": "fled"}}), "'outcome' should be 'won'"),
    (with_career(skills="Parry"), "model 1: 'skills' should be a valid list"),
    (with_career(xp=-1), "model 1: 'xp' should be greater than or equal to 0"),
    (with_career(xp=HUGE), "model 1: 'xp' is over the limit of 99"),
    (with_career(scars=10), "model 1: 'scars' is over the limit of 9"),
    (with_campaign(game=HUGE), "'game' is over the limit of 99"),
    (with_campaign(strongbox={"ducats": HUGE}), "'ducats' has a number over the limit"),
    (with_campaign(strongbox={"ducats": str(HUGE)}), "'ducats' has a number over the limit"),
    (with_campaign(ledger=[entry(-HUGE)]), "ledger 1 has a number over the limit"),
    (with_campaign(ledger=[entry(str(HUGE))]), "ledger 1 has a number over the limit"),
    (with_campaign(ledger=[entry(999_999_999)] * 2, strongbox=None), "ledger adds up to more than"),
    (with_campaign(unfinished={"result": RESULT | {"points": str(HUGE)}}), "has a number over the limit"),
    (with_campaign(game=MAX_GAMES, unfinished={"result": RESULT}), f"{MAX_GAMES} games at most"),
    (veterans(LIEUTENANT, ruleset="trench-crusade-1.6.3"), "1.6.3 has no campaign rules"),
    (roster(model("Lieutenant", xp=2), ruleset="trench-crusade-1.6.3"), "1.6.3 has no campaign rules"),
]


@pytest.mark.parametrize(("fields", "message"), BAD_FILES, ids=[message for _, message in BAD_FILES])
def test_a_bad_file_is_refused_with_the_place_and_the_cause(fields, message):
    with pytest.raises(UnreadableError, match=message):
        imported(fields)


def test_a_file_cannot_tie_an_unfinished_game_to_a_league():
    result = RESULT | {"reference": "abc", "opponents": [{"name": "Foe", "seat": "def"}]}
    read = sheet_of(with_campaign(unfinished={"result": result})).document.campaign.unfinished.result
    assert (read.reference, read.opponents[0].seat) == (None, None)


def seasoned():
    """Two games old, with a death, a skill, an injury, a discount, a find, an Arsenal and new purchases."""
    models = (
        model("Lieutenant", "Shotgun", name="Éloïse"),
        model("Trench Cleric"),
        model("Shock Trooper", "Pistol"),
    )
    table = Table.of(roster(*models, model("Yeoman", "Bolt-Action Rifle", count=2)))
    table.do(start_campaign, "temporal-lord")
    table.play("won", out=["Shock Trooper", "Trench Cleric"], deeds=[("Sniper", "Éloïse")]).answer(1).trauma(
        24
    )
    table.advance("Ranged + Wildcard", 2, 3).choose("Ranged Weapon Procurement")
    table.find(11, "Common").choose("Trade").finish().buy("Trench Cleric", "Machine Gun")
    table.play().find(5, "Common").choose("Specialise").choose("Knighthood").finish()
    return table.drop("Éloïse", "Shotgun").buy("Éloïse", "Trench Dog").hire("Combat Medic")


def half_finished():
    table = seasoned().play(
        "won", out=["Yeoman", "Éloïse", "Trench Dog"], deeds=[("Sniper", "Trench Cleric")]
    )
    return table.answer(3).answer(1).trauma(14)


def assert_survives_export(table):
    again = Table.of(json.loads(roster_file(table.sheet)))
    assert roster_file(again.sheet) == roster_file(table.sheet)
    for part in ("cost", "worth", "purse", "budget"):
        assert getattr(again.sheet, part) == getattr(table.sheet, part)
    assert [each.career for each in again.sheet.models] == [each.career for each in table.sheet.models]
    assert (again.problems, again.duties) == (table.problems, table.duties)
    return again


def test_a_campaign_survives_export():
    table = seasoned()
    assert assert_survives_export(table).campaign.games == table.campaign.games


def test_what_was_new_can_still_be_taken_back_and_what_was_cheap_still_sells_cheap():
    table = assert_survives_export(seasoned())
    before = table.ducats
    assert table.remove("Combat Medic").sell("Machine Gun", "Trench Cleric").ducats == before + 65 + 23


def test_reinforcements_survive_export():
    table = assert_survives_export(Table(LIEUTENANT).play().reinforce().hire("Yeoman"))
    assert table.buy("Lieutenant", "Pistol").codes == ["reinforced"]


def test_a_dead_pilgrim_can_still_be_resurrected():
    table = Table(model("Trench Pilgrim", "Musket"), faction=PILGRIMS).play(out=["Trench Pilgrim"]).answer(1)
    table = assert_survives_export(table.finish())
    table.do(revive, table.campaign.fallen[0].model.id)
    assert table.kit("Martyr Penitent") == ["Musket"]


def test_a_half_finished_sequence_resumes_at_each_question_and_ends_the_same():
    table = half_finished()
    while question := table.question:
        again = assert_survives_export(table)
        assert (again.question, again.journal) == (question, table.journal)
        if question.kind == "roll":
            table.answer(*[2] * question.dice)
        else:
            table.answer(
                *(each.value for each in question.options[: None if question.kind == "spread" else 1])
            )
    assert roster_fields(assert_survives_export(table).finish().sheet) == roster_fields(table.finish().sheet)


def test_a_half_finished_errand_resumes():
    table = Table(LIEUTENANT, model("Trench Cleric"), campaign={"spare_xp": 4})
    table.begin("Share out 4 Experience Points").answer(0, 4).choose("Ranged + Wildcard").answer(2, 2)
    assert assert_survives_export(table).question == table.question


@cache
def exported():
    return json.loads(roster_file(half_finished().skip_to("exploration").sheet))


def paths_in(part, path=()):
    keys = part if isinstance(part, dict) else range(len(part)) if isinstance(part, list) else ()
    return [found for key in keys for found in [(*path, key), *paths_in(part[key], (*path, key))]]


def part_at(part, path):
    for key in path:
        part = part[key]
    return part


JUNK = [
    None,
    True,
    -1,
    0,
    1,
    2,
    7,
    99,
    1.5,
    999_999_999,
    HUGE,
    str(HUGE),
    "",
    " ",
    "x",
    "Parry",
    "Dead",
    [],
    {},
    [[]],
]


@settings(max_examples=examples(300))
@given(st.randoms(use_true_random=False))
def test_a_mangled_file_is_a_working_warband_or_is_refused(random):
    fields = copy.deepcopy(exported())
    for _ in range(random.randint(1, 2)):
        paths = paths_in(fields)
        *path, key = random.choice(paths)
        parent = part_at(fields, path)
        match random.choice(["remove", "junk", "lookalike", "repeat"]):
            case "remove":
                del parent[key]
            case "junk":
                parent[key] = copy.deepcopy(random.choice(JUNK))
            case "repeat" if isinstance(parent, list):
                parent.append(copy.deepcopy(parent[key]))
            case _:
                alike = [other for other in paths if type(part_at(fields, other)) is type(parent[key])]
                parent[key] = copy.deepcopy(part_at(fields, random.choice(alike)))
    try:
        table = Table.of(fields)
    except UnreadableError:
        return
    sheets = [table.sheet, table.now] if table.campaign else [table.sheet]
    for sheet in sheets:
        assert roster_text(sheet)
        assert sheet_of(json.loads(roster_file(sheet))).purse == sheet.purse
