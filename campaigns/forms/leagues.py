"""The forms by which an organiser reports a game, and corrects one."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from armoury.names import with_article
from armoury.schema.ruleset import Words
from campaigns.forms.fields import ScoreField, check_score, scenario_field, score_from
from campaigns.forms.result import ResultForm
from campaigns.leagues.outcomes import impossibility, outcome_choices
from campaigns.leagues.settings import words_of
from campaigns.models import Game
from events.merging import MergingForm
from warbands.document import Opponent
from warbands.event_rules import points_by_outcome
from warbands.models import new_slug
from warbands.rules.tally import score_text


class AbsentResultForm(ResultForm):
    """The organiser's report, from the side of one warband."""

    key = forms.RegexField(r"^[0-9a-f]{12}\Z", widget=forms.HiddenInput, initial=new_slug)

    def __init__(self, rules: CampaignRules, words: Words, seats: Mapping[str, Opponent], data: Any) -> None:
        super().__init__(rules, seats, data, asks_points=False)
        choices = [(each.seat, label) for label, each in seats.items()]
        self.fields["own"] = forms.ChoiceField(label=words.warband.capitalize(), choices=choices)
        self.fields["score"].label, self.fields["score0"].label = "Its score", "The opponent’s"
        self.words = words

    def clean(self) -> None:
        super().clean()
        if any(each.seat == self.cleaned_data.get("own") for each in self.opponents if each.seat):
            self.add_error("own", f"{with_article(self.words.warband).capitalize()} cannot play itself.")

    @property
    def parties(self) -> list[Opponent]:
        return [self.seats[self.cleaned_data["own"]], *self.opponents]


class CorrectionForm(MergingForm):
    def __init__(self, rules: CampaignRules, game: Game, data: Any) -> None:
        super().__init__(data, initial={"scenario": game.scenario, "is_void": game.is_void})
        self.rules, self.game, self.sides = rules, game, list(game.sides.all())
        self.usual_points = points_by_outcome(rules.figures, game.league.rules)
        for side in self.sides:
            self.fields[f"outcome{side.pk}"] = forms.ChoiceField(
                label=side.label, choices=outcome_choices(rules.figures), initial=side.outcome
            )
            self.fields[f"points{side.pk}"] = forms.IntegerField(
                label="Points",
                min_value=-999,
                max_value=999,
                required=False,
                initial=None if side.points == self.usual_points.get(side.outcome) else side.points,
                widget=forms.NumberInput(attrs={"placeholder": "As usual"}),
            )
        self.score_fields = [f"score{side.pk}" for side in self.sides]
        for name, number in zip_longest(self.score_fields, game.score or ()):
            self.fields[name] = ScoreField("Score", initial=number)
        self.fields["scenario"] = scenario_field(rules, also=game.scenario)
        self.fields["is_void"] = forms.BooleanField(
            label=f"Void: the {words_of(game.league).game} scores nothing", required=False
        )
        self.track_changes()

    @property
    def disputes(self) -> str:
        """The page sends this back, since saving it settles every dispute."""
        return " ".join(
            f"{side.pk}{side.claim}{score_text(side.claimed_score)}" for side in self.game.disputes
        )

    def clean(self) -> None:
        check_score(self, self.score_fields)
        if set(self.disputes.split()) - set(self.data.get("disputes", self.disputes).split()):
            self.add_error(None, "The game was disputed while this page was open. Save again to settle that.")
        elif not self.errors and not self.cleaned_data["is_void"]:
            outcomes = [outcome for outcome, _points in self.results.values()]
            if cause := impossibility(self.rules.figures, self.cleaned_data["scenario"], outcomes):
                self.add_error(None, cause)

    @property
    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"{name}{side.pk}"] for name in ("outcome", "score", "points")] for side in self.sides]

    @property
    def score(self) -> list[int] | None:
        return list(score_from(self, self.score_fields) or ()) or None

    @property
    def results(self) -> dict[int, tuple[str, int]]:
        given = {
            side.pk: (self.cleaned_data[f"outcome{side.pk}"], self.cleaned_data[f"points{side.pk}"])
            for side in self.sides
        }
        return {
            pk: (outcome, self.usual_points[outcome] if points is None else points)
            for pk, (outcome, points) in given.items()
        }
