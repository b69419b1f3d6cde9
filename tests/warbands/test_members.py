"""Each member of a stack has its own name and photo."""

import pytest

from battles.sides import Side
from tests.campaigns.table import Table
from tests.helpers import model, roster, sheet_of
from tests.warbands.shoppers import after, state
from warbands import edits
from warbands.edits import EditError
from warbands.merging import merge
from warbands.quartermaster import edits as quartermaster
from warbands.stat_blocks import stat_block_of

PHOTO = "a" * 64


def squad(*names):
    return sheet_of(roster(*(model("Yeoman", "Pistol", name=name, stacked=True) for name in names)))


def names_of(sheet):
    return [[member.model.name for member in stack] for stack in sheet.stacks]


@pytest.mark.parametrize(
    ("names", "title", "members"),
    [
        (["Hans"], "Hans", ()),
        (["", ""], "2 × Yeoman", ()),
        (["Rifles", "Rifles"], "2 × Rifles", ()),
        (["Hans", "", "Otto"], "3 × Yeoman", ("Hans", "Otto")),
    ],
)
def test_a_title_shows_only_a_name_that_all_share(names, title, members):
    sheet = squad(*names)
    block = stat_block_of(sheet.catalogue.edition, sheet.stacks[0])
    assert (block.title, block.members) == (title, members)


def test_naming_one_member_keeps_the_stack_and_names_its_unit_in_the_tracker():
    sheet = squad("", "", "")
    sheet = after(sheet, edits.rename_member, sheet.models[1].id, "Hans")
    assert names_of(sheet) == [["", "Hans", ""]]
    assert [unit.name for unit in Side("us", "", sheet).units] == ["Yeoman 1", "Hans", "Yeoman 2"]


def test_renaming_a_stack_never_wipes_its_members_names():
    assert names_of(after(squad("Rifles", "Rifles"), edits.rename, 1, "Guns")) == [["Guns", "Guns"]]
    with pytest.raises(EditError, match="have their own names"):
        edits.rename(squad("Hans", ""), 1, "Guns")


def test_a_new_model_gets_no_personal_name_or_photo():
    sheet = sheet_of(roster(model("Yeoman", name="Hans", photo=PHOTO)))
    for edit in (edits.grow, edits.duplicate):
        found = [(each.model.name, each.model.photo) for each in after(sheet, edit, 1).models]
        assert found == [("Hans", PHOTO), ("", None)]
    assert names_of(after(squad("Rifles", "Rifles"), edits.grow, 1)) == [["Rifles"] * 3]


def test_one_fewer_takes_the_member_with_least_of_its_own():
    lines = [{}, {"photo": PHOTO}, {"name": "Hans"}]
    sheet = sheet_of(roster(*(model("Yeoman", stacked=True, **line) for line in lines)))
    change = edits.shrink(sheet, 1)
    assert [each.id for each in change.document.models] == [2, 3]
    assert change.opens == 2
    assert names_of(after(after(sheet, edits.shrink, 1), edits.shrink, 2)) == [["Hans"]]


def test_any_member_can_be_removed_or_split_off_and_joined_again():
    sheet = squad("Hans", "Otto", "Karl")
    otto = sheet.models[1].id
    assert names_of(after(sheet, edits.remove_member, otto)) == [["Hans", "Karl"]]
    apart = after(sheet, edits.split_member, otto)
    assert names_of(apart) == [["Hans", "Karl"], ["Otto"]]
    assert state(after(apart, edits.join, otto)) == state(sheet)


def test_two_members_named_on_two_devices_stay_one_stack():
    sheet = squad("", "")
    ours, theirs = (edits.rename_member(sheet, each.id, f"No. {each.id}") for each in sheet.models)
    first, second = merge(sheet.document, ours.document, theirs.document).models
    assert (first.name, second.name) == (f"No. {first.id}", f"No. {second.id}")
    assert first.stack == second.stack


def test_in_a_campaign_a_member_keeps_its_name_on_the_bench_and_among_the_fallen():
    sheet = Table(model("Yeoman", count=3)).sheet
    hans = sheet.models[-2].id
    sheet = after(sheet, edits.rename_member, hans, "Hans")
    benched = after(sheet, quartermaster.bench, hans, benched=True)
    assert state(after(benched, quartermaster.bench, hans, benched=False)) == state(sheet)
    (fallen,) = after(sheet, edits.remove_member, hans).document.campaign.fallen
    assert fallen.model.name == "Hans"


def test_a_late_rename_of_a_lone_model_spares_one_that_joined_it(tab, tab_of):
    tab.do("rename 3", name="Hans")
    tab_of(tab.client, tab.url, "second").do("grow 3")
    assert tab.do("rename 3", name="Otto").status_code == 200
    assert names_of(tab.sheet)[-1] == ["Otto", ""]


def test_details_has_a_row_for_each_member_and_undo_takes_one_name_back(tab):
    tab.do("grow 3")
    second = tab.sheet.models[-1].id
    tab.do("rename-member 3", name="Hans")
    tab.do(f"rename-member {second}", name="Otto")
    page = tab.open("model=3&tab=Details").text
    assert all(f'value="{do} {second}"' in page for do in ("rename-member", "split-member", "remove-member"))
    assert 'value="rename 3"' not in page
    tab.press("undo")
    assert names_of(tab.sheet)[-1] == ["Hans", ""]
