"""The forms for changes by hand to one model."""

from collections.abc import Callable
from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from armoury.schema.campaign import Skill
from campaigns import adjustments, records
from campaigns.forms.adjusting import Adjustment, grouped_choices
from campaigns.forms.fields import CountField, LineField
from warbands.careers import mark_name
from warbands.document import MAX_GAMES, MAX_XP, NO_CAREER, Campaign, Mark
from warbands.edits import Change
from warbands.rules import Sheet, SheetModel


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
    title, button = "Experience, skills and injuries", "Save"
    set_record: Callable[..., Change] = staticmethod(records.set_record)

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        none = [("", "None")]
        self.fields |= (figures := self.figure_fields())
        self.show_values(self.model.model.career or NO_CAREER, figures)
        if skills := self.skills(sheet, rules):
            choices = grouped_choices([(each.table or "Gifts", each.key, each.name) for each in skills], none)
            label = f"Add a {sheet.system.skill_name.lower()}"
            self.fields["skill"] = forms.ChoiceField(label=label, required=False, choices=choices)
        injuries = [(key, injury.name) for key, injury in rules.injuries.items() if injury.is_recorded]
        self.fields |= {
            "injury": forms.ChoiceField(label="Add an injury", required=False, choices=[*none, *injuries]),
            "note": LineField(label="Note on it", required=False),
        }
        if held := records.marks_by_key(self.model.career):
            self.fields["dropped"] = _MarksField(
                label="Remove",
                required=False,
                choices=[(key, mark_name(rules, mark)) for key, mark in held.items()],
                widget=forms.CheckboxSelectMultiple,
            )

    def figure_fields(self) -> dict[str, forms.Field]:
        """Each is named after a field of a Career."""
        return {
            "xp": CountField("Experience Points", 0, MAX_XP),
            "misses": CountField("Games to miss", 0, MAX_GAMES),
        }

    def skills(self, sheet: Sheet, rules: CampaignRules) -> list[Skill]:
        return list(rules.skills.values())

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("note") and not (data.get("skill") or data.get("injury")):
            self.add_error("note", "Choose the skill or the injury that it is about.")

    def edit(self, sheet: Sheet) -> Change:
        data = self.cleaned_data
        added = [Mark(key=data[field], note=data["note"]) for field in ("skill", "injury") if data.get(field)]
        return self.set_record(
            sheet, self.model.id, self.changes, data.get("dropped", ()), added, self.reason, self.earlier()
        )


class StrikeOffForm(ModelAdjustment):
    title, button = "Count it among the fallen", "Strike it off, with its kit"

    def edit(self, sheet: Sheet) -> Change:
        return adjustments.strike_off(sheet, self.model.id, self.reason)


MODEL_FORMS: dict[str, type[ModelAdjustment]] = {
    "record": RecordForm,
    "strike": StrikeOffForm,
}
