"""The form for a game's casualties, deeds and used kit."""

from typing import Any

from django import forms

from armoury.schema.battle import Deed
from campaigns.forms.result import ResultForm as ResultForm
from campaigns.sequence.play import about
from campaigns.sequence.result import deeds_of, ways_off_the_roster
from warbands.careers import call_names
from warbands.document import DoneDeed, Events, Result
from warbands.rules import Sheet
from warbands.rules.perks import companions

_OTHER_DEED = "Another Glorious Deed"
_BY_WARBAND = "0"


class EventsForm(forms.Form):
    def __init__(self, sheet: Sheet, result: Result, earlier: Events | None, data: Any) -> None:
        super().__init__(data)
        rules, names = sheet.catalogue.edition.campaign, call_names(sheet)
        assert rules
        self.force = tuple(model.id for model in sheet.force)
        carried = [(model, copy, piece) for model in sheet.force for copy, piece in model.copies]
        consumables = [each for each in carried if rules.figures.consumable.matches(each[2].traits)]
        # Each list is of an id, a name and a remark.
        self.ticks = {
            "out_of_action": [
                *((model.id, names[model.id], about(model)) for model in sheet.force),
                *(
                    (m.copy_id(p) or 0, p.name, f"of {names[m.id]}")
                    for m in sheet.force
                    for p, _ in companions(m)
                ),
            ],
            "used_up": [(copy.id, piece.name, names[model.id]) for model, copy, piece in consumables],
            "struck_off": [
                (model.id, names[model.id], way.rule) for model, way in ways_off_the_roster(sheet)
            ],
        }
        always = [
            copy.id for _, copy, piece in consumables if rules.figures.always_consumed.matches(piece.traits)
        ]
        earlier = earlier or Events(used_up=tuple(always))
        for field, rows in self.ticks.items():
            self.fields[field] = forms.TypedMultipleChoiceField(
                coerce=int,
                required=False,
                choices=[row[:2] for row in rows],
                initial=list(getattr(earlier, field)),
            )

        known = deeds_of(sheet, result.scenario)
        self.earned = [deed.name for deed in known if deed.for_winning and result.outcome == "won"]
        listed = [deed for deed in known if not deed.for_winning]
        # The tracker may have reported the deeds of a scenario that the campaign does not know.
        named = {_OTHER_DEED, *(deed.name for deed in known)}
        brought = [Deed(name=each.name) for each in earlier.deeds if each.name not in named]
        listed += brought
        self.is_scenario_known = result.scenario in rules.scenarios_by_name
        self.deeds = [*listed, *[Deed(name=_OTHER_DEED)] * (2 if self.is_scenario_known else 6)]
        done, doers = list(earlier.deeds), [(str(model.id), names[model.id]) for model in sheet.force]
        for number, deed in enumerate(self.deeds):
            choices = doers if deed.by == "model" else []
            if deed.by != "model" or deed.name == _OTHER_DEED or deed in brought:
                choices = [*choices, (_BY_WARBAND, "The warband")]
            if given := next((each for each in done if each.name == deed.name), None):
                done.remove(given)
            self.fields[f"deed{number}"] = forms.ChoiceField(
                label=deed.name,
                required=False,
                choices=[("", "Not done"), *choices],
                initial=str(given.model or _BY_WARBAND) if given else "",
            )

    def ticked(self) -> dict[str, list[tuple[int, str, str, bool]]]:
        return {
            field: [(*row, str(row[0]) in map(str, self[field].value() or ())) for row in rows]
            for field, rows in self.ticks.items()
        }

    @property
    def deed_fields(self) -> tuple[list[forms.BoundField], list[forms.BoundField]]:
        """The scenario's own, and the spare ones."""
        fields = [self[f"deed{number}"] for number in range(len(self.deeds))]
        return [f for f in fields if f.label != _OTHER_DEED], [f for f in fields if f.label == _OTHER_DEED]

    @property
    def shows_spare_deeds(self) -> bool:
        listed, spare = self.deed_fields
        return not (self.is_scenario_known or listed) or any(field.value() for field in spare)

    @property
    def events(self) -> Events:
        doers = [(deed, self.cleaned_data[f"deed{number}"]) for number, deed in enumerate(self.deeds)]
        deeds = tuple(DoneDeed(name=deed.name, model=int(doer) or None) for deed, doer in doers if doer)
        return Events(
            force=self.force, deeds=deeds, **{field: tuple(self.cleaned_data[field]) for field in self.ticks}
        )
