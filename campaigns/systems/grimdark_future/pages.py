"""What this system adds to the campaign's pages."""

from typing import Any

from campaigns.forms.adjusting import WARBAND_FORMS
from campaigns.forms.adjusting_models import MODEL_FORMS
from campaigns.pages import CampaignPage
from campaigns.system_pages import SystemPages
from campaigns.systems.grimdark_future.forms import (
    FiguresForm,
    MoneyForm,
    OpponentForm,
    RecordForm,
    StartForm,
)
from campaigns.systems.grimdark_future.state import main_currency
from campaigns.systems.grimdark_future.tables import tables_of
from campaigns.systems.grimdark_future.underdogs import matchup


class Pages(SystemPages):
    start_form = StartForm
    # A free item would go to the Arsenal, which this game does not have.
    warband_forms = {
        **{name: form for name, form in WARBAND_FORMS.items() if name != "gain"},
        "money": MoneyForm,
        "figures": FiguresForm,
    }
    model_forms = {**MODEL_FORMS, "record": RecordForm}

    def next_game(self, page: CampaignPage) -> dict[str, Any]:
        edition, own = page.sheet.catalogue.edition, page.sheet.cost[main_currency(page.sheet)]
        figures = tables_of(edition).figures
        rivals = [(row.sheet.name, row.sheet.cost[main_currency(row.sheet)]) for row in page.rivals]
        form = OpponentForm(page.request.GET if "against" in page.request.GET else None)
        sides = [("Your opponent", [form.cleaned_data["against"]])] if form.is_valid() else []
        sides += [(name, [cost]) for name, cost in rivals]
        if len(rivals) > 1:
            sides.append(("All in one mission", [cost for _, cost in rivals]))
        return {
            "opponent_form": form,
            "matchups": [(name, costs, matchup(figures, own, costs)) for name, costs in sides],
            "mission_source": edition.short_source(page.rules.cite("forces")),
            "mission_tables": [edition.roll_tables[name] for name in figures.roll_tables],
        }
