"""The form that takes a warband into a campaign. A system's subclass adds what its own rules ask."""

from typing import Any

from django import forms

from campaigns.forms.fields import AmountsForm, CountField
from campaigns.starting import begin_campaign
from warbands.builder.roster import balances
from warbands.document import MAX_GAMES
from warbands.edits import Change
from warbands.rules import Sheet, costs


class StartForm(AmountsForm):
    way = forms.ChoiceField(choices=[(way, way) for way in ("new", "latecomer", "under way")], initial="new")
    played = CountField("Games played", 0, MAX_GAMES - 1)

    def __init__(self, sheet: Sheet, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sheet = sheet
        self.fields["played"].label = f"{sheet.words.game.capitalize()}s played"
        self.add_amounts(sheet.catalogue.edition)

    def page_context(self) -> dict[str, Any]:
        edition = self.sheet.catalogue.edition
        assert edition.campaign
        return {
            "form": self,
            "balances": balances(self.sheet),
            "figures": edition.campaign.figures,
            "bench_price": edition.price_text(costs.total(model.cost for model in self.sheet.bench)),
        }

    def start(self, sheet: Sheet) -> Change:
        data = self.cleaned_data
        return begin_campaign(sheet, sheet.system.state(), data["way"], data["played"], self.amounts)
