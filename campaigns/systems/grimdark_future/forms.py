"""What this system adds to the forms that start a campaign, prepare a mission and adjust an army."""

from typing import Any
from urllib.parse import urlencode

from django import forms

from armoury.campaign_rules import CampaignRules
from armoury.schema.campaign import Skill
from campaigns import adjustments
from campaigns.forms import adjusting, adjusting_models, starting
from campaigns.forms.fields import CountField
from campaigns.starting import begin_campaign
from campaigns.systems.grimdark_future.records import is_hero
from campaigns.systems.grimdark_future.state import State, main_currency
from campaigns.systems.grimdark_future.tables import tables_of
from warbands.document import MAX_BUDGET, Campaign
from warbands.edits import Change
from warbands.rules import Sheet


class StartForm(starting.StartForm):
    no_permadeath = forms.BooleanField(label="No Permadeath", required=False)
    funds = forms.IntegerField(label="Starting points", min_value=1, max_value=MAX_BUDGET, required=False)

    def __init__(self, sheet: Sheet, *args: Any, **kwargs: Any) -> None:
        super().__init__(sheet, *args, **kwargs)
        self.figures = tables_of(sheet.catalogue.edition).figures
        self.fields["funds"].help_text = "Change it only if your group has agreed on another size."
        if (event := sheet.document.event) and (stated := event.rules.budget.get(main_currency(sheet))):
            self.figures = self.figures.model_copy(update={"funds": stated})
            self.fields["funds"].disabled, self.fields["funds"].help_text = True, f"{event.name} sets it."
        self.fields["funds"].initial = self.figures.funds
        self.fields[main_currency(sheet)].label = "Unspent points"

    def clean(self) -> None:
        if self.cleaned_data.get("way") == "under way" and self.cleaned_data.get("played") == 0:
            self.add_error("played", "An army that is under way has played at least one.")

    def page_context(self) -> dict[str, Any]:
        sheet, figures = self.sheet, self.figures
        spent = sum(model.purchase_cost.get(main_currency(sheet), 0) for model in sheet.all_models)
        edition = sheet.catalogue.edition
        new_army = {"ruleset": edition.key, "layer": edition.layers, main_currency(sheet): figures.funds}
        return super().page_context() | {
            "new_army_query": urlencode(new_army, doseq=True),
            "figures": figures,
            "spent": spent,
            "over": max(0, spent - figures.funds),
            "saved": max(0, figures.funds - spent),
            "heroes": sum(is_hero(model.loadout) for model in sheet.all_models),
        }

    def start(self, sheet: Sheet) -> Change:
        data, usual = self.cleaned_data, tables_of(sheet.catalogue.edition).figures.funds
        funds = data["funds"] or usual
        state = State(no_permadeath=data["no_permadeath"], extra_funds=funds - usual)
        if data["way"] == "under way":
            return begin_campaign(sheet, state, "under way", data["played"], self.amounts)
        # An army that joins late starts like any other.
        return begin_campaign(sheet, state, funds={main_currency(sheet): funds})


class OpponentForm(forms.Form):
    against = forms.IntegerField(label="Points that the opponent brings", min_value=1, max_value=MAX_BUDGET)


class MoneyForm(adjusting.MoneyForm):
    """The game's money is called points too, so the Victory Points need a field of another name."""

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        super().add_fields(sheet, rules, campaign)
        del self.fields["points"]
        self.add_amounts(sheet.catalogue.edition)
        self.fields["victory"] = CountField("Victory Points", 0, 999)

    def edit(self, sheet: Sheet) -> Change:
        sign = int(self.cleaned_data["sign"])
        amounts = {currency: sign * amount for currency, amount in self.amounts.items()}
        return adjustments.post_amounts(sheet, amounts, sign * self.cleaned_data["victory"], self.reason)


class FiguresForm(adjusting.FiguresForm):
    title = "The next mission, and options"
    wordings = {"game": "next mission", "extra_funds": "extra starting points"}

    def state_fields(self, sheet: Sheet) -> dict[str, forms.Field]:
        hint = "It changes what the starting army may have. Add the points to the strongbox separately."
        return {
            "extra_funds": CountField(
                "Added to the starting points", -MAX_BUDGET, MAX_BUDGET, help_text=hint
            ),
            "no_permadeath": forms.BooleanField(label="No Permadeath", required=False),
        }


class RecordForm(adjusting_models.RecordForm):
    title = "Experience, traits and injuries"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        super().add_fields(sheet, rules, campaign)
        self.fields["misses"].label = "Missions to miss"
        self.fields["note"].help_text = "What was chosen with the trait, if anything."
        if not is_hero(self.model.loadout):
            del self.fields["injury"]

    def skills(self, sheet: Sheet, rules: CampaignRules) -> list[Skill]:
        tables = tables_of(sheet.catalogue.edition)
        return list(tables.skills.values() if is_hero(self.model.loadout) else tables.of_kind("trait"))
