"""The form for a game's casualties, deeds and used kit."""

from collections.abc import Mapping
from typing import Any

from django import forms

from armoury.names import joined
from armoury.schema.battle import Deed
from campaigns.sequence.events import GONE_DOER, OTHER_DEED
from campaigns.sequence.play import about, fielded
from campaigns.sequence.result import deeds_of, stray_deeds, ways_off_the_roster
from warbands.careers import call_names
from warbands.document import DoneDeed, Events, Result
from warbands.rules import Sheet
from warbands.rules.perks import companions

_BY_WARBAND = "0"


class EventsForm(forms.Form):
    """Lists those who took part, and those who have been fielded since, in case one was left out."""

    def __init__(self, sheet: Sheet, result: Result, earlier: Events | None, data: Any) -> None:
        super().__init__(data)
        self.sheet, self.names = sheet, call_names(sheet)
        self.force = tuple(model.id for model in fielded(sheet, earlier))
        self.todays_force = tuple(model.id for model in sheet.force)
        self.models = [model for model in sheet.models if model.id in (*self.force, *self.todays_force)]
        self._add_ticks(earlier)
        self._add_deeds(result, earlier or Events())
        if set(self.force) != set(self.todays_force):
            self.fields["new_force"] = forms.BooleanField(label=self._force_label(), required=False)

    def _force_label(self) -> str:
        added = [self.names[each] for each in self.todays_force if each not in self.force]
        benched = [self.names[each] for each in self.force if each not in self.todays_force]
        parts = [f"{joined(added)} took part too"] if added else []
        return ", and ".join(parts + ([f"{joined(benched)} did not take part"] if benched else []))

    def _add_ticks(self, earlier: Events | None) -> None:
        rules, names, models = self.sheet.catalogue.edition.campaign, self.names, self.models
        assert rules
        carried = [(model, copy, piece) for model in models for copy, piece in model.copies]
        consumables = [each for each in carried if rules.figures.consumable.matches(each[2].traits)]
        # Each list is of an id, a name and a remark.
        self.ticks = {
            "out_of_action": [
                *((model.id, names[model.id], about(model)) for model in models),
                *((m.copy_id(p) or 0, p.name, f"of {names[m.id]}") for m in models for p, _ in companions(m)),
            ],
            "used_up": [(copy.id, piece.name, names[model.id]) for model, copy, piece in consumables],
            "struck_off": [
                (model.id, names[model.id], way.rule)
                for model, way in ways_off_the_roster(self.sheet, models)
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
                initial=[row[0] for row in rows if row[0] in getattr(earlier, field)],
            )

    def _add_deeds(self, result: Result, earlier: Events) -> None:
        rules, known = self.sheet.catalogue.edition.campaign, deeds_of(self.sheet, result.scenario)
        assert rules
        self.is_scenario_known = result.scenario in rules.scenarios_by_name
        for_winning = [deed.name for deed in known if deed.for_winning]
        self.earned = for_winning if result.outcome == "won" else []
        stray = stray_deeds(self.sheet, result, earlier)
        done = [each for each in earlier.deeds if each not in stray and each.name not in for_winning]

        def take(name: str) -> DoneDeed | None:
            if given := next((each for each in done if each.name == name), None):
                done.remove(given)
            return given

        rows = [(deed, take(deed.name)) for deed in known if not deed.for_winning]
        spare_rows = (2 if self.is_scenario_known else 6) if rules.figures.renown else 0
        spare = [(Deed(name=OTHER_DEED), take(OTHER_DEED)) for _ in range(spare_rows)]
        # The tracker may have reported the deeds of a scenario that the campaign does not know.
        rows += [*((Deed(name=each.name), each) for each in done), *spare]
        self.deeds = [deed for deed, _ in rows]
        doers = {str(model.id): self.names[model.id] for model in self.models}
        for number, (deed, given) in enumerate(rows):
            choices = {"": "Not done"} | (doers if deed.by == "model" else {})
            if deed.by != "model" or deed not in known or (given and not given.model):
                choices[_BY_WARBAND] = "The warband"
            if given and given.model:
                choices.setdefault(str(given.model), self.names.get(given.model, GONE_DOER))
            self.fields[f"deed{number}"] = forms.ChoiceField(
                label=deed.name,
                required=False,
                choices=choices,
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
        return [f for f in fields if f.label != OTHER_DEED], [f for f in fields if f.label == OTHER_DEED]

    @property
    def shows_spare_deeds(self) -> bool:
        listed, spare = self.deed_fields
        return not (self.is_scenario_known or listed) or any(field.value() for field in spare)

    @property
    def shown_events(self) -> Events:
        """What the form says before the player touches it."""
        return self._events({name: field.initial for name, field in self.fields.items()})

    @property
    def events(self) -> Events:
        events = self._events(self.cleaned_data)
        force = self.todays_force if self.cleaned_data.get("new_force") else self.force
        # Whoever is newly said to have fallen or done a deed must have been there.
        named = _named_in(events) - _named_in(self.shown_events)
        ids = tuple(model.id for model in self.models if model.id in force or model.id in named)
        return events.model_copy(update={"force": ids})

    def _events(self, data: Mapping[str, Any]) -> Events:
        doers = [(deed, data[f"deed{number}"]) for number, deed in enumerate(self.deeds)]
        deeds = tuple(DoneDeed(name=deed.name, model=int(doer) or None) for deed, doer in doers if doer)
        return Events(force=self.force, deeds=deeds, **{field: tuple(data[field]) for field in self.ticks})


def _named_in(events: Events) -> set[int | None]:
    return {*events.out_of_action, *events.struck_off, *(deed.model for deed in events.deeds)}
