"""What this system adds to the forms that start a campaign and adjust it."""

from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from campaigns.forms import adjusting, adjusting_models, starting
from campaigns.forms.adjusting import grouped_choices
from campaigns.forms.fields import CountField
from campaigns.sequence.questions import MOST_DICE
from campaigns.systems.wyrdwars.hiring import discount_text, discounts_of
from campaigns.systems.wyrdwars.provenance import earliest_game
from campaigns.systems.wyrdwars.records import add_by_hand
from campaigns.systems.wyrdwars.starting import with_past_settled
from campaigns.systems.wyrdwars.tables import tables_of
from warbands.document import Campaign
from warbands.edits import Change
from warbands.rules import Sheet


class StartForm(starting.StartForm):
    def __init__(self, sheet: Sheet, *args: Any, **kwargs: Any) -> None:
        super().__init__(sheet, *args, **kwargs)
        self.least_played = earliest_game(sheet) - 1
        if self.least_played:
            self.initial.update(way="under way", played=self.least_played)

    def start(self, sheet: Sheet) -> Change:
        change = super().start(sheet)
        return change if sheet.document.campaign else with_past_settled(sheet, change)


class FiguresForm(adjusting.FiguresForm):
    title = "Next game, extra dice and discount"
    wordings = {
        **adjusting.FiguresForm.wordings,
        "extra_dice": "extra Exploration Dice",
        "hire_discount": "the discount",
    }

    def state_fields(self, sheet: Sheet) -> dict[str, forms.Field]:
        edition = sheet.catalogue.edition
        discounts = [(name, discount_text(edition, each)) for name, each in discounts_of(edition).items()]
        return {
            "extra_dice": CountField("Extra Exploration Dice after it", 0, MOST_DICE),
            "hire_discount": forms.ChoiceField(
                label="Discount", choices=[("", "None"), *discounts], required=False
            ),
        }


class RecordForm(adjusting_models.RecordForm):
    title = "Experience and injuries"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        super().add_fields(sheet, rules, campaign)
        self.fields["note"].help_text = "Which warband it hates."
        if starting_xp := self.model.entry.xp:
            self.fields["xp"].help_text = f"In all, with the {starting_xp} that it starts with."

    def clean_xp(self) -> int:
        xp: int = self.cleaned_data["xp"]
        if 0 < xp < self.model.entry.xp:
            raise forms.ValidationError(f"It starts with {self.model.entry.xp} XP, and never has less.")
        return xp


class UpgradeForm(adjusting_models.ModelAdjustment):
    title, button = "Add a skill, advance or promotion", "Add it"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        edition = sheet.catalogue.edition
        offers = [offer for offer in sheet.catalogue.offers.values() if offer.category.is_upgrade]
        taught = {outcome.learns for root in tables_of(edition).outcomes() for outcome in root.walk()}
        unlisted = sorted(taught - {"", *(offer.item.name for offer in offers)})
        offers += [sheet.catalogue.offer(edition.items[name].key) for name in unlisted]
        options = [(offer.category.name, offer.key, offer.item.name) for offer in offers]
        self.fields["upgrade"] = forms.ChoiceField(
            label="It gains",
            choices=grouped_choices(options),
            help_text="To take one away, use “Lose an item”.",
        )
        self.fields["is_gift"] = forms.BooleanField(
            label="A gift, as from a location: it needs no Level Up or skill list", required=False
        )

    def edit(self, sheet: Sheet) -> Change:
        data = self.cleaned_data
        return add_by_hand(sheet, self.model.id, data["upgrade"], self.reason, is_gift=data["is_gift"])
