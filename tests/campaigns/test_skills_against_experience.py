"""A model has no more skills than Advancement Rolls, apart from those granted (Rulebook, p. 105)."""

import json
from pathlib import Path

import pytest

from campaigns.systems.trench_crusade import records
from importers.loading import read_warband
from rosters.formats.roster_export import roster_fields
from rosters.formats.text_export import roster_text
from rosters.printing.embedded import printed_roster
from tests.campaigns.table import Table
from tests.campaigns.test_granted_skills import ada, adjust, granted
from tests.helpers import REGISTRY, messages_of, model, sheet_of
from warbands.edits import EditError
from warbands.rules import evaluate
from warbands.storing import load_document

FRUIT = "Fruit from the Tree of Good and Evil Knowledge"
# Played through the code of version 0.1.0: each warband as it stored it, and as it exported it.
RELEASED = [
    json.loads(line)
    for line in Path(__file__).with_name("skills-in-0.1.0.jsonl").read_text("utf-8").splitlines()
]


def test_five_skills_at_one_experience_point_are_illegal():
    assert ada("Parry", "Dodge", "Champion", "Hunter", "Nimble", xp=1).problems == [
        "Lieutenant has 5 skills too many for 1 Experience Point and no Advancement Rolls: "
        "Parry, Dodge, Champion, Hunter and Nimble"
    ]


@pytest.mark.parametrize(
    ("xp", "skills", "discoveries", "is_legal"),
    [
        (3, ["Parry", "Dodge"], [], False),
        (4, ["Parry", "Dodge"], [], True),
        (2, ["Parry", {"name": "Dodge", "granted": True}], [], True),
        (2, ["Walk with God", "Lucky"], [], True),
        (2, ["Walk with God", "Lucky", "Dodge"], [], False),
        (0, ["Walk with God"], [], False),
        (0, ["Holy DNA"], ["Sample of Holy DNA"], True),
        (0, ["Fruit of the Tree", "Walk with God", "Dodge"], [FRUIT], True),
        (0, ["Dodge"], [FRUIT], True),
        (0, ["Fruit of the Tree", "Parry", "Dodge"], [FRUIT], False),
        (0, ["Re-roll"], ["Map & Document Bag"], True),
        (0, ["Lucky"], ["Map & Document Bag"], False),
    ],
    ids=str,
)
def test_each_skill_needs_a_roll_or_something_that_gives_it(xp, skills, discoveries, is_legal):
    campaign = {"patron": "Learned Saint", "discoveries": discoveries}
    table = Table(model("Lieutenant", xp=xp, skills=skills), campaign=campaign)
    assert table.codes == ([] if is_legal else ["skill"])


def test_one_discovery_gives_one_model_a_skill():
    models = [model(entry, skills=["Dodge"]) for entry in ("Lieutenant", "Trench Cleric")]
    assert Table(*models, campaign={"discoveries": [FRUIT]}).codes == ["skill"]


def test_lowering_experience_leaves_the_skills_legal_in_the_export_too():
    table = adjust(ada("Parry", "Dodge", xp=4), xp=0)
    assert table.problems == messages_of(sheet_of(roster_fields(table.sheet))) == []


def test_a_granted_skill_comes_back_from_the_text_export():
    table = adjust(ada("Parry", xp=2), "dodge")
    assert (
        read_warband(roster_text(table.sheet).encode(), REGISTRY).document.models[0].career
        == table["Ada"].career
    )


def test_another_adjustment_excuses_no_skill():
    assert adjust(adjust(ada("Parry"), scars=1), "dodge").codes == ["skill"]


def test_skills_from_a_file_can_be_accepted_as_granted_once():
    table = ada("Parry", "Dodge", "Nimble", xp=2)
    table.do(records.grant_skills, table["Ada"].id, "House rule")
    assert (granted(table), table.problems) == (["dodge", "nimble"], [])
    with pytest.raises(EditError, match="accounted for already"):
        table.do(records.grant_skills, table["Ada"].id, "House rule")


@pytest.mark.parametrize("warband", RELEASED, ids=lambda warband: warband["how"])
def test_skills_that_version_0_1_0_recorded_stay_legal_and_no_others(warband):
    exported = sheet_of(warband["exported"])
    stored = evaluate(exported.catalogue, load_document(json.dumps(warband["stored"]), []))
    assert messages_of(stored) == messages_of(exported) == []
    printed = printed_roster(stored, [stored.models[0].id])
    assert messages_of(sheet_of(printed)) == []
    line = warband["exported"]["models"][0]
    padded = warband["exported"] | {"models": [line | {"skills": [*line["skills"], "Hunter"]}]}
    assert [problem.code for problem in sheet_of(padded).problems] == ["skill"]
