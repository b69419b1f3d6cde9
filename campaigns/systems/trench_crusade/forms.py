"""What this system adds to the forms that start a campaign and adjust it."""

from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from armoury.schema.campaign import Skill
from campaigns.forms import adjusting, adjusting_models, starting
from campaigns.forms.adjusting_models import ModelAdjustment
from campaigns.forms.fields import CountField
from campaigns.systems.trench_crusade import records
from campaigns.systems.trench_crusade.checks import patrons_open_to
from campaigns.systems.trench_crusade.skill_sources import unearned_skills
from campaigns.systems.trench_crusade.starting import start_campaign
from campaigns.systems.trench_crusade.state import State
from campaigns.systems.trench_crusade.tables import tables_of
from warbands.document import MAX_BUDGET, MAX_MODELS, MAX_SCARS, MAX_XP, Campaign
from warbands.edits import Change
from warbands.rules import Sheet, SheetModel
from warbands.stat_blocks import reminder_of


class StartForm(starting.StartForm):
    def __init__(self, sheet: Sheet, *args: Any, **kwargs: Any) -> None:
        super().__init__(sheet, *args, **kwargs)
        self.patrons = patrons_open_to(sheet)
        self.fields["patron"] = forms.ChoiceField(
            choices=[(patron.key, patron.name) for patron in self.patrons],
            required=bool(self.patrons),
            initial=self.patrons[0].key if len(self.patrons) == 1 else None,
            error_messages={"required": "Choose one."},
        )

    def clean(self) -> None:
        if self.cleaned_data.get("way") == "latecomer" and self.cleaned_data.get("played") == 0:
            self.add_error("played", "A latecomer joins after at least one game.")

    def page_context(self) -> dict[str, Any]:
        edition = self.sheet.catalogue.edition
        patrons = [
            (patron, [reminder_of(edition, skill) for skill in tables_of(edition).skills_of(patron.name)])
            for patron in self.patrons
        ]
        return super().page_context() | {"patrons": patrons}

    def start(self, sheet: Sheet) -> Change:
        data = self.cleaned_data
        return start_campaign(sheet, data["patron"], data["way"], data["played"], self.amounts)


class MoneyForm(adjusting.MoneyForm):
    title = "Strongbox, glory and Victory Points"


class FiguresForm(adjusting.FiguresForm):
    title = "Game, Patron and the size of the Force"
    wordings = {
        **adjusting.FiguresForm.wordings,
        "extra_threshold": "extra Threshold Value",
        "extra_strength": "extra Field Strength",
        "failed_promotions": "failed Promotion Dice",
    }

    def state_fields(self, sheet: Sheet) -> dict[str, forms.Field]:
        tables = tables_of(sheet.catalogue.edition)
        patrons = [("", "None"), *((key, patron.name) for key, patron in tables.patrons.items())]
        return {
            "patron": forms.ChoiceField(label="Patron", choices=patrons, required=False),
            "extra_threshold": CountField("Added to the Threshold Value", -MAX_BUDGET, MAX_BUDGET),
            "extra_strength": CountField("Added to Field Strength", -MAX_MODELS, MAX_MODELS),
            "failed_promotions": CountField("Promotion Dice failed in a row", 0, tables.figures.sure_after),
        }


class RecordForm(adjusting_models.RecordForm):
    title = "Experience, scars, skills and injuries"
    set_record = staticmethod(records.set_record)

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        super().add_fields(sheet, rules, campaign)
        self.fields["skill"].help_text = "It takes an Advancement Roll that is due, or else is granted."
        self.fields["injury"].help_text = "Count its Battle Scar above."
        self.fields["note"].help_text = "Which hand, enemy or ACTION."

    def figure_fields(self) -> dict[str, forms.Field]:
        return {
            "xp": CountField("Experience Points", 0, MAX_XP),
            "scars": CountField("Battle Scars", 0, MAX_SCARS),
            "promoted": forms.BooleanField(label="Promoted", required=False),
        }

    def skills(self, sheet: Sheet, rules: CampaignRules) -> list[Skill]:
        """Those of other Patrons come last."""
        patron = State.of(sheet.document).patron
        others = {
            each.name for key, each in tables_of(sheet.catalogue.edition).patrons.items() if key != patron
        }
        return sorted(rules.skills.values(), key=lambda skill: skill.table in others)


class GrantForm(ModelAdjustment):
    title, button = "Accept the skills beyond its experience", "Record them as granted"

    @classmethod
    def suits(cls, sheet: Sheet, model: SheetModel) -> bool:
        return model.id in unearned_skills(sheet)

    def edit(self, sheet: Sheet) -> Change:
        return records.grant_skills(sheet, self.model.id, self.reason)
