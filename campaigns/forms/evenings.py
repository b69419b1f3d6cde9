"""The forms that pair an evening and change a fixture."""

from collections.abc import Sequence
from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from campaigns.forms.fields import scenario_field
from campaigns.leagues.board import Row
from campaigns.leagues.membership import MAX_SEATS
from campaigns.models import Fixture
from events.merging import MergingForm


def _seat_choices(rows: Sequence[Row]) -> list[tuple[str, str]]:
    return [(row.seat.key, f"{row.seat.player_name}: {row.name}") for row in rows]


_GONE = {"invalid_choice": "One of those players is no longer in the campaign."}


class AttendanceForm(forms.Form):
    def __init__(self, rows: Sequence[Row], data: Any) -> None:
        super().__init__(data)
        self.rows = rows
        self.fields["came"] = forms.MultipleChoiceField(
            choices=_seat_choices(rows), error_messages=_GONE | {"required": "Tick who came."}
        )

    @property
    def came(self) -> list[Row]:
        return [row for row in self.rows if row.seat.key in self.cleaned_data["came"]]


class SwapForm(forms.Form):
    def __init__(self, rows: Sequence[Row], data: Any) -> None:
        super().__init__(data)
        self.rows = {row.seat.key: row for row in rows}
        choices = [("", "Choose…"), *_seat_choices(rows)]
        for name, label in (("one", "Swap"), ("other", "with")):
            self.fields[name] = forms.ChoiceField(label=label, choices=choices, error_messages=_GONE)

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["one"] == self.cleaned_data["other"]:
            self.add_error(None, "Choose two different players.")

    @property
    def pair(self) -> tuple[Row, Row]:
        return self.rows[self.cleaned_data["one"]], self.rows[self.cleaned_data["other"]]


class FixtureForm(MergingForm):
    """An organiser sets any scenario, and the table. A player picks among those that the dice allow."""

    def __init__(
        self, rules: CampaignRules, fixture: Fixture, data: Any, *, is_organiser: bool, may_choose: bool
    ) -> None:
        super().__init__(data, initial={"scenario": fixture.scenario, "table": fixture.table})
        if is_organiser and rules.scenarios:
            self.fields["scenario"] = scenario_field(rules, also=fixture.scenario)
        elif may_choose:
            names = dict.fromkeys(filter(None, [*fixture.options, fixture.scenario]))
            choices = [("", "Choose…"), *((name, name) for name in names)]
            self.fields["scenario"] = forms.ChoiceField(label="Scenario", choices=choices)
        if is_organiser and fixture.table:
            self.fields["table"] = forms.IntegerField(label="Table", min_value=1, max_value=MAX_SEATS)
        self.track_changes()
