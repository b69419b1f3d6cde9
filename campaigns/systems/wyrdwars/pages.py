"""What this system adds to the campaign's pages."""

from typing import Any

from armoury.links import compendium_url
from campaigns.forms.adjusting import WARBAND_FORMS
from campaigns.forms.adjusting_models import StrikeOffForm
from campaigns.leagues.board import rolled_scenario
from campaigns.pages import CampaignPage
from campaigns.system_pages import SystemPages
from campaigns.systems.wyrdwars.forms import FiguresForm, RecordForm, StartForm, UpgradeForm
from campaigns.systems.wyrdwars.tables import tables_of
from warbands.careers import victory_points


class Pages(SystemPages):
    start_form = StartForm
    warband_forms = {**WARBAND_FORMS, "figures": FiguresForm}
    model_forms = {"record": RecordForm, "upgrade": UpgradeForm, "strike": StrikeOffForm}
    reasons = ("Robbed from an enemy Hero", "A rival’s location", "A Random Happening")

    def next_game(self, page: CampaignPage) -> dict[str, Any]:
        edition = page.sheet.catalogue.edition
        tables, points = tables_of(edition), victory_points(page.campaign)
        bonuses, scenario = tables.figures.underdog_bonuses, ""
        if "roll" in page.request.GET and not page.seat:
            scenario = rolled_scenario(tables, page.campaign.game, page.length, page.dice_owner, "")
        rows = tables.roll_tables[tables.figures.scenario_table].rows
        cards = tables.scenarios_by_name
        least = min((bonus.behind for bonus in bonuses), default=None)
        gaps = [(rival.sheet.name, rival.points - points) for rival in page.rivals]
        return {
            "scenario_rows": [
                (row, compendium_url("scenario", edition, cards[row.name].key)) for row in rows
            ],
            "scenario_source": edition.short_source(tables.cite("scenarios")),
            "scenario": scenario,
            "roller_url": compendium_url("roll-tables", edition),
            "underdog_bonuses": bonuses,
            "underdog_against": [(name, gap) for name, gap in gaps if least is not None and gap >= least],
        }
