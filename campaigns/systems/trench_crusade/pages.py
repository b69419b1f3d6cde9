"""What this system adds to the campaign's pages."""

from typing import Any

from campaigns.forms.adjusting import WARBAND_FORMS, DiscoveryForm
from campaigns.forms.adjusting_models import StrikeOffForm
from campaigns.leagues.board import rolled_scenario
from campaigns.pages import CampaignPage
from campaigns.system_pages import SystemPages
from campaigns.systems.trench_crusade.forms import FiguresForm, GrantForm, MoneyForm, RecordForm, StartForm
from campaigns.systems.trench_crusade.tables import tables_of


class Pages(SystemPages):
    start_form = StartForm
    warband_forms = {**WARBAND_FORMS, "money": MoneyForm, "figures": FiguresForm, "discovery": DiscoveryForm}
    model_forms = {"record": RecordForm, "grant": GrantForm, "strike": StrikeOffForm}
    reasons = ("Ransom from an outsider",)

    def next_game(self, page: CampaignPage) -> dict[str, Any]:
        edition, game, scenario = page.sheet.catalogue.edition, page.campaign.game, ""
        if "roll" in page.request.GET and not page.seat:
            chooser = "whoever has played fewer games"
            scenario = rolled_scenario(page.rules, game, page.length, page.dice_owner, chooser)
        return {
            "band": tables_of(edition).scenario_band(game, page.length),
            "band_source": edition.short_source(page.rules.cite("scenarios")),
            "scenario": scenario,
        }
