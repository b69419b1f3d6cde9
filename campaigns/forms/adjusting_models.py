"""The forms for changes by hand to one model."""

from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from campaigns import adjustments, records
from campaigns.forms.adjusting import Adjustment, grouped_choices
from campaigns.forms.fields import CountField, LineField
from warbands.careers import mark_name
from warbands.document import MAX_SCARS, MAX_XP, NO_CAREER, Campaign, Career, Document, Mark
from warbands.edits import Change
from warbands.rules import Sheet, SheetModel
from warbands.rules.skill_sources import unearned_skills


class ModelAdjustment(Adjustment):
    def __init__(self, sheet: Sheet, data: Any, prefix: str, model: SheetModel) -> None:
        self.model = model
        super().__init__(sheet, data, prefix)

    @classmethod
    def suits(cls, sheet: Sheet, model: SheetModel) -> bool:
        return True


class _MarksField(forms.MultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        """A mark that another device has removed is no reason to refuse the rest."""
        return True


class RecordForm(ModelAdjustment):
    title, button = "Experience, scars, skills and injuries", "Save"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        career, none = self.model.career, [("", "None")]
        skills = [(skill.table or "Gifts", key, skill.name) for key, skill in rules.skills.items()]
        patron = rules.patrons.get(campaign.patron)
        others = rules.patrons_by_name.keys() - {patron.name if patron else ""}
        skills.sort(key=lambda option: option[0] in others)
        injuries = [(key, injury.name) for key, injury in rules.injuries.items() if injury.is_recorded]
        held = [(key, mark_name(rules, mark)) for key, mark in records.marks_by_key(career).items()]
        self.fields |= {
            "xp": CountField("Experience Points", 0, MAX_XP),
            "scars": CountField("Battle Scars", 0, MAX_SCARS),
            "promoted": forms.BooleanField(label="Promoted", required=False),
            "skill": forms.ChoiceField(
                label="Add a skill",
                required=False,
                choices=grouped_choices(skills, none),
                help_text="It takes an Advancement Roll that is due, or else is granted.",
            ),
            "injury": forms.ChoiceField(
                label="Add an injury",
                required=False,
                choices=[*none, *injuries],
                help_text="Count its Battle Scar above.",
            ),
            "note": LineField(label="Note on it", required=False, help_text="Which hand, enemy or ACTION."),
        }
        self.show_values(sheet.document, ("xp", "scars", "promoted"))
        if held:
            self.fields["dropped"] = _MarksField(
                label="Remove", required=False, choices=held, widget=forms.CheckboxSelectMultiple
            )

    def stored_in(self, document: Document) -> Career | None:
        return next((each.career or NO_CAREER for each in document.models if each.id == self.model.id), None)

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("note") and not (data.get("skill") or data.get("injury")):
            self.add_error("note", "Choose the skill or the injury that it is about.")

    def edit(self, sheet: Sheet) -> Change:
        data = self.cleaned_data
        added = [Mark(key=data[field], note=data["note"]) for field in ("skill", "injury") if data[field]]
        return records.set_record(
            sheet, self.model.id, self.changes, data.get("dropped", ()), added, self.reason, self.earlier()
        )


class GrantForm(ModelAdjustment):
    title, button = "Accept the skills beyond its experience", "Record them as granted"

    @classmethod
    def suits(cls, sheet: Sheet, model: SheetModel) -> bool:
        return model.id in unearned_skills(sheet)

    def edit(self, sheet: Sheet) -> Change:
        return records.grant_skills(sheet, self.model.id, self.reason)


class StrikeOffForm(ModelAdjustment):
    title, button = "Count it among the fallen", "Strike it off, with its kit"

    def edit(self, sheet: Sheet) -> Change:
        return adjustments.strike_off(sheet, self.model.id, self.reason)


MODEL_FORMS: dict[str, type[ModelAdjustment]] = {
    "record": RecordForm,
    "grant": GrantForm,
    "strike": StrikeOffForm,
}
