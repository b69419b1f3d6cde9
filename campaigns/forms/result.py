"""The result of a game, which begins the steps after it."""

from collections.abc import Mapping
from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from campaigns.forms.fields import LineField, scenario_field
from campaigns.models import OUTCOMES
from warbands.document import Opponent, Result
from warbands.quartermaster.books import today

_MOST_OPPONENTS = 5


class ResultForm(forms.Form):
    outcome = forms.ChoiceField(
        choices=OUTCOMES.items(),
        widget=forms.RadioSelect,
        error_messages={"required": "Say how the game ended."},
    )
    points = forms.IntegerField(
        label="Campaign Victory Points", min_value=-999, max_value=999, required=False
    )

    def __init__(
        self,
        rules: CampaignRules,
        seats: Mapping[str, Opponent],
        data: Any,
        *,
        game: int = 0,
        length: int = 0,
        earlier: Result | None = None,
    ) -> None:
        """`seats` are the other warbands of a league, by the words that offer them."""
        super().__init__(data, initial=_initial(rules, earlier))
        self.rules, self.seats = rules, {each.seat: each for each in seats.values()}
        self.fields["scenario"] = scenario_field(rules, game, length, earlier.scenario if earlier else "")
        choices = [("", "Choose…"), *((each.seat, label) for label, each in seats.items())]
        for number in range(_MOST_OPPONENTS):
            if seats:
                self.fields[f"seat{number}"] = forms.ChoiceField(
                    label="Opponent", choices=choices, required=False
                )
            label = "Or an outsider’s name" if seats else "Opponent"
            self.fields[f"name{number}"] = LineField(label=label, required=False)

    @property
    def sides(self) -> list[list[forms.BoundField]]:
        names = [[f"seat{number}", f"name{number}"] for number in range(_MOST_OPPONENTS)]
        return [[self[name] for name in pair if name in self.fields] for pair in names]

    @property
    def has_more_sides(self) -> bool:
        return any(field.value() for side in self.sides[1:] for field in side)

    @property
    def opponents(self) -> tuple[Opponent, ...]:
        found = []
        for number in range(_MOST_OPPONENTS):
            seat, name = self.cleaned_data.get(f"seat{number}"), self.cleaned_data.get(f"name{number}")
            found += [self.seats[seat]] if seat else [Opponent(name=name)] if name else []
        return tuple(dict.fromkeys(found))

    def clean(self) -> None:
        if not self.opponents and not self.errors.get("name0"):
            self.add_error("name0", "Say who the game was against.")

    @property
    def result(self) -> Result:
        data = self.cleaned_data
        points = self.rules.figures.points[data["outcome"]] if data["points"] is None else data["points"]
        return Result(
            opponents=self.opponents,
            scenario=data["scenario"],
            outcome=data["outcome"],
            points=points,
            day=today(),
        )


def _initial(rules: CampaignRules, result: Result | None) -> dict[str, Any]:
    if result is None:
        return {}
    initial: dict[str, Any] = {"scenario": result.scenario, "outcome": result.outcome}
    if result.points != rules.figures.points[result.outcome]:
        initial["points"] = result.points
    for number, each in enumerate(result.opponents):
        initial |= {f"seat{number}": each.seat} if each.seat else {f"name{number}": each.name}
    return initial
