"""Which skills are recorded as granted, and what that does to Advancement Rolls."""

from campaigns.systems.trench_crusade import records
from rosters.formats.roster_export import roster_fields
from tests.campaigns.exploring import at
from tests.campaigns.table import Table
from tests.campaigns.test_experience import FIGHTING, pupil
from tests.helpers import model
from warbands.document import Mark


def ada(*skills, **career):
    return Table(model("Lieutenant", name="Ada", skills=list(skills), **career))


def adjust(table, *added, dropped=(), **figures):
    marks = [Mark(key=key) for key in added]
    table.do(records.set_record, table["Ada"].id, figures, dropped, marks, "House rule")
    return table


def granted(table):
    return [mark.key for mark in table["Ada"].career.skills if mark.granted]


def test_a_skill_that_another_gives_is_granted():
    table = pupil(campaign={"patron": "Learned Saint"}).advance(FIGHTING, 2, 3).choose("Walk with God")
    assert (granted(table.choose("Dodge").finish()), table.problems) == (["dodge"], [])


def test_the_skills_that_a_discovery_gives_are_granted():
    table = at("Legendary 36").choose("Parry").finish()
    assert (granted(table), table.problems) == (["fruit-of-the-tree", "parry"], [])


def test_a_skill_added_by_hand_takes_a_roll_that_is_due_or_else_is_granted():
    table = adjust(adjust(ada(xp=2), "parry"), "dodge")
    assert (granted(table), table.duties, table.problems) == (["dodge"], [], [])


def test_a_gift_added_by_hand_takes_no_roll():
    table = adjust(ada(xp=2), "holy-dna")
    assert (granted(table), table.duties) == (["holy-dna"], ["Make 1 Advancement Roll"])


def test_a_skill_in_place_of_a_granted_one_is_granted_too():
    table = adjust(ada({"name": "Parry", "granted": True}, xp=2), "dodge", dropped=["parry"])
    assert (granted(table), table.duties) == (["dodge"], ["Make 1 Advancement Roll"])


def test_a_roster_file_keeps_the_grant_and_the_roll_that_is_still_due():
    table = adjust(adjust(ada(), "parry"), xp=2)
    fields = roster_fields(table.sheet)
    assert fields["models"][0]["skills"] == [{"name": "Parry", "granted": True}]
    assert Table.of(fields)["Ada"].career == table["Ada"].career
    assert Table.of(fields).duties == ["Make 1 Advancement Roll"]


def test_experience_that_is_entered_late_pays_for_the_skills_that_the_model_has():
    table = adjust(ada("Parry", "Dodge"), xp=4)
    assert (table.duties, table.problems) == ([], [])
