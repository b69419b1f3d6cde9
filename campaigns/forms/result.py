"""The result of a game, which begins the steps after it."""

from collections.abc import Mapping
from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from armoury.schema.campaign import MultiplayerScenario
from campaigns.forms.fields import LineField, ScoreField, check_score, scenario_field, score_from
from campaigns.leagues.outcomes import outcome_choices
from events.merging import MergingForm
from warbands.document import Opponent, Result
from warbands.event_rules import points_by_outcome
from warbands.quartermaster.ledger_editor import today


class ResultForm(MergingForm):
    points = forms.IntegerField(min_value=-999, max_value=999, required=False)
    score = ScoreField("Your score")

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
            self.fields[f"score{number}"] = ScoreField("Their score")
        self.suggested: list[str] = []
        self.track_changes()

    def suggest(self, **values: str) -> None:
        """Fill in fields of a new report. The page says that they were empty, so they count as changed."""
        for name, value in values.items():
            if name in self.fields and not self.is_bound:
                self.initial[name], self.fields[name].show_hidden_initial = value, False
                self.suggested.append(self.add_initial_prefix(name))

    @property
    def sides(self) -> list[list[forms.BoundField]]:
        """The first opponent's score is not among these, since it stands beside the player's own."""
        rows = [[f"seat{number}", f"name{number}", f"score{number}"] for number in self.places]
        rows[0].pop()
        return [[self[name] for name in row if name in self.fields] for row in rows]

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
        return tuple(self._places_taken())

    @property
    def final_score(self) -> tuple[int, ...] | None:
        return score_from(self, self._score_fields())

    def _score_fields(self) -> list[str]:
        return ["score", *(f"score{number}" for number in self._places_taken().values())]

    def _places_taken(self) -> dict[Opponent, int]:
        found: dict[Opponent, int] = {}
        for number in self.places:
            seat, name = self.cleaned_data.get(f"seat{number}"), self.cleaned_data.get(f"name{number}")
            if seat or name:
                found.setdefault(self.seats[seat] if seat else Opponent(name=name), number)
        return found

    def clean(self) -> None:
        for number in self.places:
            if self.cleaned_data.get(f"seat{number}") and self.cleaned_data.get(f"name{number}"):
                self.add_error(f"name{number}", "Choose a warband of the league or type a name, not both.")
        if not self.opponents and not self.errors.keys() & {"seat0", "name0"}:
            self.add_error("name0", "Say who the game was against.")
        check_score(self, self._score_fields())

    @property
    def result(self) -> Result:
        """A correction keeps whatever the form does not ask, such as the day."""
        data, earlier = self.cleaned_data, self.earlier
        told = {
            "opponents": self.opponents,
            "scenario": data["scenario"],
            "outcome": data["outcome"],
            "score": self.final_score,
        }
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
    names = ["score", *(f"score{number}" for number in range(len(result.opponents)))]
    return initial | dict(zip(names, result.score or (), strict=False))
