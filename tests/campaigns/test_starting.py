"""Taking a warband into a campaign (Rulebook, pp. 87-98; Warbands, pp. 10 and 35)."""

import pytest

from campaigns.starting import begin_campaign
from campaigns.systems.trench_crusade.checks import patrons_open_to
from campaigns.systems.trench_crusade.starting import start_campaign
from tests.campaigns.table import ANTIOCH, COURT, GRAIL, HERETICS, PILGRIMS, SULTANATE, Table
from tests.helpers import model, roster, sheet_of
from warbands.document import SystemState
from warbands.edits import EditError

LIEUTENANT, CLERIC = model("Lieutenant", "Shotgun"), model("Trench Cleric")
PAPAL = "Papal States Intervention Force"


def started(*models, way="new", played=0, strongbox=None, **fields):
    table = Table.of(roster(*models, **fields))
    table.do(start_campaign, "temporal-lord", way, played, strongbox)
    return table


def test_unspent_ducats_go_into_the_strongbox():
    table = started(LIEUTENANT, model("Yeoman", "Bolt-Action Rifle", count=2))
    assert (table.campaign.game, table.ducats, table.glory, table.problems) == (1, 550, 0, [])


def test_a_warband_over_its_budget_starts_in_debt():
    table = started(LIEUTENANT, model("Yeoman", "Shotgun", count=16))
    assert table.ducats == -20
    assert "over-budget" in table.codes


def test_until_the_first_game_everything_can_be_taken_back_at_full_price():
    table = started(LIEUTENANT, CLERIC).drop("Lieutenant", "Shotgun").remove("Trench Cleric")
    assert (table.ducats, table.arsenal, table.campaign.fallen) == (630, [], ())


def test_starting_twice_changes_nothing():
    table = started(LIEUTENANT)
    assert start_campaign(table.sheet, "warrior-saint", "latecomer", 3).document == table.sheet.document


def test_an_edition_without_campaign_rules_is_refused():
    with pytest.raises(EditError, match="has no campaign rules"):
        begin_campaign(sheet_of(roster(model("Lieutenant"), ruleset="trench-crusade-1.6.3")), SystemState())


@pytest.mark.parametrize(
    ("game", "threshold", "strength"),
    [(1, 700, 10), (2, 800, 11), (7, 1300, 16), (11, 1700, 20), (12, 1800, 22)],
)
def test_the_warband_threshold_table(game, threshold, strength):
    sheet = Table(LIEUTENANT, game=game).sheet
    assert (sheet.budget["ducats"], sheet.force_limit) == (threshold, strength)


@pytest.mark.parametrize(
    ("faction", "fields", "patrons"),
    [
        (ANTIOCH, {}, {"Temporal Lord", "Warrior Saint", "Learned Saint"}),
        (ANTIOCH, {"variant": "Éire Rangers"}, {"Learned Saint"}),
        (PILGRIMS, {}, {"Warrior Saint", "Learned Saint"}),
        (PILGRIMS, {"variant": "War Pilgrimage of Saint Methodius"}, {"Learned Saint"}),
        (SULTANATE, {}, {"Sublime Gate"}),
        (HERETICS, {}, {"Infernal Noble", "Mammon"}),
        (HERETICS, {"variant": "Knights of Avarice"}, {"Mammon"}),
        (GRAIL, {}, {"Order of the Fly", "Antipope of Avignon"}),
        (COURT, {"options": ["Sin: Wrath"]}, {"Infernal Noble"}),
        (COURT, {"options": ["Sin: Greed"]}, {"Infernal Noble", "Mammon"}),
    ],
)
def test_the_patrons_of_each_list(faction, fields, patrons):
    assert {each.name for each in patrons_open_to(sheet_of(roster(faction=faction, **fields)))} == patrons


def test_the_papal_states_start_with_500_ducats_and_11_glory():
    table = started(CLERIC, model("Observer"), variant=PAPAL)
    assert (table.ducats, table.glory, table.sheet.budget["ducats"]) == (440, 8, 500)


def test_a_latecomer_recruits_to_the_leaders_threshold_and_has_4_experience_a_game():
    table = started(LIEUTENANT, way="latecomer", played=3)
    assert (table.campaign.game, table.ducats, table.duties) == (4, 920, ["Share out 12 Experience Points"])


def test_a_papal_latecomer_has_200_ducats_less_and_11_glory():
    table = started(CLERIC, variant=PAPAL, way="latecomer", played=3)
    assert (table.ducats, table.glory) == (740, 11)


def latecomer():
    table = started(LIEUTENANT, CLERIC, model("Yeoman"), way="latecomer", played=1)
    return table.begin("Share out 4 Experience Points")


def test_a_latecomer_divides_its_experience_among_elites_and_rolls_for_skills():
    table = latecomer()
    assert table.options == ["Lieutenant", "Trench Cleric"]
    table.answer(3, 1).advance("Melee & Strength + Ranged", 4, 4).choose("Parry").finish()
    assert [each.career.xp for each in table.sheet.models] == [3, 1, 0]
    assert (table.skills("Lieutenant"), table.duties) == (["Parry"], [])


def test_a_latecomer_shares_out_no_more_than_it_has():
    with pytest.raises(EditError, match="There are 4 to share"):
        latecomer().answer(3, 2)


def test_what_a_latecomer_does_not_share_out_is_kept():
    assert latecomer().answer(1, 1).finish().duties == ["Share out 2 Experience Points"]


def test_a_campaign_under_way_brings_its_own_strongbox_and_its_kit_is_used():
    table = started(LIEUTENANT, way="under way", played=4, strongbox={"ducats": 35, "glory": 2})
    assert (table.campaign.game, table.ducats, table.glory, table.duties) == (5, 35, 2, [])
    assert table.sell("Shotgun", "Lieutenant").ducats == 40
