"""Release 0.1.0 left unsent commands in players' browsers. Each shape that it could send still works."""

from dataclasses import replace

import pytest

from armoury.installed import current_registry
from campaigns.systems.trench_crusade.starting import start_campaign
from rosters.formats.roster_export import roster_fields
from tests.helpers import REGISTRY, roster
from warbands.revisions import save_edit
from warbands.rules import evaluate
from warbands.starting import starter_warband

# The Lieutenant is model 1 and its Pistol is copy 2. The Yeoman is model 3.
PLAIN = [
    ([], "recruit yeoman", {}, "Recruited a Yeoman"),
    ([], "remove 3", {}, "Removed Yeoman"),
    ([], "duplicate 3", {}, "Duplicated Yeoman"),
    ([], "grow 3", {}, "Added another Yeoman"),
    (["grow 3"], "shrink 3", {}, "Removed one Yeoman"),
    (["grow 3"], "split 3", {}, "Split one off 2 × Yeoman"),
    (["duplicate 3"], "up 4", {}, "Moved Yeoman up"),
    (["duplicate 3"], "down 3", {}, "Moved Yeoman down"),
    ([], "buy 3 shovel", {}, "Bought Shovel for Yeoman"),
    ([], "buy open shovel", {"open": 3}, "Bought Shovel for Yeoman"),
    ([], "buy open shotgun pistol", {"open": 1}, "Swapped Pistol for Shotgun on Lieutenant"),
    (["buy 1 shovel"], "buy 1 shotgun pistol shovel", {}, "Swapped Pistol and Shovel for Shotgun"),
    ([], "drop 1 pistol", {}, "Removed Pistol from Lieutenant"),
    ([], "drop open pistol", {"open": 1}, "Removed Pistol from Lieutenant"),
    ([], "describe", {"name": "Ninth", "notes": "", "ducats": 700, "glory": ""}, "Named the warband Ninth"),
    ([], "rename 3", {"name": "Piet"}, "Named a Yeoman Piet"),
    ([], "annotate 3", {"notes": "Limps"}, "Changed the notes on Yeoman"),
    ([], "fireteam 3", {"fireteam": 1}, "Put Yeoman in Fireteam 1"),
    ([], "move-kit 1", {"copy": [2], "target": 3}, "Moved Pistol from Lieutenant to Yeoman"),
    ([], "copy-kit 1", {"copy": [2], "target": 3}, "Copied Pistol from Lieutenant to Yeoman"),
    (["remove 3"], "undo", {}, "Undid: Removed Yeoman"),
    (["remove 3", "undo"], "redo", {}, "Redid: Removed Yeoman"),
    (["remove 3"], "restore 1", {}, "Restored revision 1"),
]
IN_A_CAMPAIGN = [
    ([], "bench 3", {}, "Benched Yeoman"),
    (["bench 3"], "field 3", {}, "Put Yeoman in the Force"),
    ([], "stock shovel", {}, "Bought Shovel for the Arsenal"),
    (["stock shovel"], "issue 3 4", {}, "Gave Yeoman Shovel from the Arsenal"),
    (["stock shovel"], "issue 4", {"target": 3}, "Gave Yeoman Shovel from the Arsenal"),
    (["stock shovel"], "sell 4", {}, "Took back Shovel"),
    ([], "sell 1 2", {}, "Sold Pistol of Lieutenant"),
]


def begin_campaign(tab, **fields):
    def edit(sheet):
        change = start_campaign(sheet, "", "under way", 2, {"ducats": 200})
        campaign = change.document.campaign.model_copy(update=fields)
        return replace(change, document=change.document.model_copy(update={"campaign": campaign}))

    save_edit(tab.warband, current_registry(), edit, None)
    tab.open()


def summary_after(tab, command, **fields):
    assert tab.do(command, **fields).status_code == 200
    return tab.warband.latest.summary


@pytest.mark.parametrize("row", [*PLAIN, *IN_A_CAMPAIGN], ids=lambda row: row[1])
def test_a_command_does_what_it_did(tab, row):
    earlier, command, fields, summary = row
    if row in IN_A_CAMPAIGN:
        begin_campaign(tab)
    for each in earlier:
        tab.do(each)
    assert summary_after(tab, command, **fields).startswith(summary)


def test_a_step_is_closed(tab):
    begin_campaign(tab, open_step="quartermaster")
    assert summary_after(tab, "close-step") == "Left the Quartermaster"


def test_a_revival_reaches_its_edit(tab):
    begin_campaign(tab)
    assert "That model cannot be brought back." in tab.do("revive 3").text


def test_an_option_takes_its_value_as_a_word_or_a_field(own):
    tab = own(roster(ruleset="grimdark-future-3.5.0", faction="Hulkbreakers"))
    assert summary_after(tab, "choose force-organisation on") == "Chose Force Organisation: On"
    assert summary_after(tab, "choose force-organisation", value="") == "Cleared a choice"
    assert summary_after(tab, "choose force-organisation", value="on") == "Chose Force Organisation: On"


def test_experience_is_set(own):
    tab = own(roster_fields(evaluate(*starter("wyrdwars-2.2.1"))))
    assert summary_after(tab, f"experience {tab.sheet.models[0].id}", xp=30).endswith(" to 30")


def starter(ruleset):
    catalogue = REGISTRY.catalogue(ruleset, [], next(iter(REGISTRY.edition(ruleset).lists)))
    return catalogue, starter_warband(catalogue, catalogue.budget)


@pytest.mark.parametrize(
    "command",
    [
        "",
        "sing",
        "remove",
        "remove x",
        "remove 3 4",
        "buy open shovel",
        "drop 1 #x",
        "drop 1 a b",
        "issue 4",
        "sell",
    ],
)
def test_anything_else_is_refused_in_the_builder(tab, command):
    response = tab.do(command)
    assert (response.status_code, "not understood" in response.text, tab.warband.latest.number) == (
        422,
        True,
        1,
    )
