from typing import Any

from django import forms

from campaigns.forms.fields import AmountsForm, CountField
from campaigns.starting import start_campaign
from warbands.builder.roster import balances
from warbands.document import MAX_GAMES
from warbands.edits import Change
from warbands.rules import Sheet, costs
from warbands.rules.campaign_checks import patrons_open_to
from warbands.stat_blocks import reminder_of


class StartForm(AmountsForm):
    way = forms.ChoiceField(choices=[(way, way) for way in ("new", "latecomer", "under way")], initial="new")
    played = CountField("Games played", 0, MAX_GAMES - 1)

    def __init__(self, sheet: Sheet, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sheet, self.patrons = sheet, patrons_open_to(sheet)
        self.fields["patron"] = forms.ChoiceField(
            choices=[(patron.key, patron.name) for patron in self.patrons],
            required=bool(self.patrons),
            initial=self.patrons[0].key if len(self.patrons) == 1 else None,
            error_messages={"required": "Choose one."},
        )
        self.add_amounts(sheet.catalogue.edition)

    def clean(self) -> None:
        if "way" in self.errors:  # the page shows its errors at the top, with the Patron's
            self.add_error("patron", "Choose one, and say where the warband stands.")
        if self.cleaned_data.get("way") == "latecomer" and self.cleaned_data.get("played") == 0:
            self.add_error("played", "A latecomer joins after at least one game.")

    def page_context(self) -> dict[str, Any]:
        edition = self.sheet.catalogue.edition
        rules = edition.campaign
        assert rules
        patrons = [
            (patron, [reminder_of(edition, skill) for skill in rules.skills_of(patron.name)])
            for patron in self.patrons
        ]
        return {
            "form": self,
            "patrons": patrons,
            "balances": balances(self.sheet),
            "figures": rules.figures,
            "bench_price": edition.price_text(costs.total(model.cost for model in self.sheet.bench)),
        }

    def start(self, sheet: Sheet) -> Change:
        data = self.cleaned_data
        return start_campaign(sheet, data["patron"], data["way"], data["played"], self.amounts)
