"""The result of a game, which begins the steps after it."""

from collections.abc import Mapping
from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from armoury.schema.campaign import MultiplayerScenario
from campaigns.forms.fields import LineField, scenario_field
from campaigns.leagues.outcomes import outcome_choices
from events.merging import MergingForm
from warbands.document import Opponent, Result
from warbands.event_rules import points_by_outcome
from warbands.quartermaster.ledger_editor import today


class ResultForm(MergingForm):
    points = forms.IntegerField(min_value=-999, max_value=999, required=False)

    def __init__(
        self,
        rules: CampaignRules,
        seats: Mapping[str, Opponent],
        data: Any,
        *,
        game: int = 0,
        length: int = 0,
        earlier: Result | None = None,
        asks_points: bool = True,
        points: Mapping[str, int] | None = None,
    ) -> None:
        """`seats` are the other warbands of a league, by the words that offer them.

        `points` are for each outcome, if they are not the book's.
        """
        self.usual_points = points or points_by_outcome(rules.figures, None)
        super().__init__(data, initial=_initial(self.usual_points, earlier))
        self.rules, self.earlier = rules, earlier
        # The number of each opponent's fields.
        self.places = range(rules.figures.most_sides - 1)
        self.fields["outcome"] = forms.ChoiceField(
            choices=outcome_choices(rules.figures),
            widget=forms.RadioSelect,
            error_messages={"required": "Say how the game ended."},
        )
        if not asks_points:
            del self.fields["points"]
        # An opponent stays on offer, under the name that it had, even if it has since left the league.
        given = [each for each in earlier.opponents if each.seat] if earlier else []
        self.seats = {each.seat: each for each in (*seats.values(), *given)}
        labels = {each.seat: each.name for each in given} | {
            each.seat: label for label, each in seats.items()
        }
        self.fields["scenario"] = scenario_field(rules, game, length, earlier.scenario if earlier else "")
        choices = [("", "Choose…"), *labels.items()]
        for number in self.places:
            if labels:
                self.fields[f"seat{number}"] = forms.ChoiceField(
                    label="Opponent", choices=choices, required=False
                )
            label = "Or an outsider’s name" if labels else "Opponent"
            self.fields[f"name{number}"] = LineField(label=label, required=False)
        self.track_changes()

    @property
    def sides(self) -> list[list[forms.BoundField]]:
        names = [[f"seat{number}", f"name{number}"] for number in self.places]
        return [[self[name] for name in pair if name in self.fields] for pair in names]

    @property
    def team_scenarios(self) -> list[MultiplayerScenario]:
        return [each for each in self.rules.figures.multiplayer_scenarios if each.winners > 1]

    @property
    def has_scenarios(self) -> bool:
        return bool(self.rules.scenarios or self.initial.get("scenario"))

    @property
    def has_more_sides(self) -> bool:
        return any(field.value() for side in self.sides[1:] for field in side)

    @property
    def opponents(self) -> tuple[Opponent, ...]:
        found = []
        for number in self.places:
            seat, name = self.cleaned_data.get(f"seat{number}"), self.cleaned_data.get(f"name{number}")
            found += [self.seats[seat]] if seat else [Opponent(name=name)] if name else []
        return tuple(dict.fromkeys(found))

    def clean(self) -> None:
        for number in self.places:
            if self.cleaned_data.get(f"seat{number}") and self.cleaned_data.get(f"name{number}"):
                self.add_error(f"name{number}", "Choose a warband of the league or type a name, not both.")
        if not self.opponents and not self.errors.keys() & {"seat0", "name0"}:
            self.add_error("name0", "Say who the game was against.")

    @property
    def result(self) -> Result:
        """A correction keeps whatever the form does not ask, such as the day."""
        data, earlier = self.cleaned_data, self.earlier
        told = {"opponents": self.opponents, "scenario": data["scenario"], "outcome": data["outcome"]}
        points = self.usual_points[data["outcome"]] if data.get("points") is None else data["points"]
        if earlier is None:
            return Result(**told, points=points, day=today())
        if data["outcome"] != earlier.outcome or ("points" in data and points != earlier.points):
            told |= {"points": points, "status": None}
        return earlier.model_copy(update=told)


def _initial(usual_points: Mapping[str, int], result: Result | None) -> dict[str, Any]:
    if result is None:
        return {}
    initial: dict[str, Any] = {"scenario": result.scenario, "outcome": result.outcome}
    if result.points != usual_points.get(result.outcome):
        initial["points"] = result.points
    for number, each in enumerate(result.opponents):
        initial |= {f"seat{number}": each.seat} if each.seat else {f"name{number}": each.name}
    return initial
