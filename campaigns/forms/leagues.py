from collections.abc import Mapping
from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from armoury.registry import PackRegistry
from campaigns.forms.fields import LineField, scenario_field
from campaigns.forms.merging import MergingForm
from campaigns.forms.result import ResultForm
from campaigns.leagues.outcomes import impossibility
from campaigns.models import OUTCOMES, Game, League
from warbands.document import MAX_GAMES, Opponent
from warbands.models import new_slug


class LeagueForm(MergingForm):
    name = LineField(label="Name of the league")
    length = forms.IntegerField(label="Number of games", min_value=1, max_value=MAX_GAMES - 2)

    def __init__(self, registry: PackRegistry, data: Any, league: League | None = None) -> None:
        super().__init__(data)
        editions = [
            (path, name, rules)
            for path, name in registry.editions(
                [each for each in registry.rulesets if registry.edition(each.key).campaign]
            )
            if (rules := registry.edition_at(path).campaign)
        ]
        self.fields["edition"] = forms.ChoiceField(
            label="Rules", widget=forms.RadioSelect, choices=[(path, name) for path, name, _ in editions]
        )
        if league:
            self.initial.update(name=league.name, edition=league.edition, length=league.length)
            self.track_changes()
        elif editions:
            self.initial.update(edition=editions[0][0], length=editions[0][2].games)


class JoinForm(forms.Form):
    player = LineField(label="Your name")


class AbsentResultForm(ResultForm):
    """The organiser's report, from the side of one warband."""

    key = forms.RegexField(r"^[0-9a-f]{12}\Z", widget=forms.HiddenInput, initial=new_slug)

    def __init__(self, rules: CampaignRules, seats: Mapping[str, Opponent], data: Any) -> None:
        super().__init__(rules, seats, data, asks_points=False)
        choices = [(each.seat, label) for label, each in seats.items()]
        self.fields["own"] = forms.ChoiceField(label="Warband", choices=choices)

    def clean(self) -> None:
        super().clean()
        if any(each.seat == self.cleaned_data.get("own") for each in self.opponents if each.seat):
            self.add_error("own", "A warband cannot play itself.")

    @property
    def parties(self) -> list[Opponent]:
        return [self.seats[self.cleaned_data["own"]], *self.opponents]


class CorrectionForm(MergingForm):
    def __init__(self, rules: CampaignRules, game: Game, data: Any) -> None:
        super().__init__(data, initial={"scenario": game.scenario, "is_void": game.is_void})
        self.rules, self.game, self.sides = rules, game, list(game.sides.all())
        usual = {str(outcome): points for outcome, points in rules.figures.points.items()}
        for side in self.sides:
            self.fields[f"outcome{side.pk}"] = forms.ChoiceField(
                label=side.name, choices=OUTCOMES.items(), initial=side.outcome
            )
            self.fields[f"points{side.pk}"] = forms.IntegerField(
                label="Points",
                min_value=-999,
                max_value=999,
                required=False,
                initial=None if side.points == usual[side.outcome] else side.points,
                widget=forms.NumberInput(attrs={"placeholder": "As usual"}),
            )
        self.fields["scenario"] = scenario_field(rules, also=game.scenario)
        self.fields["is_void"] = forms.BooleanField(label="Void: the game scores nothing", required=False)
        self.track_changes()

    @property
    def disputes(self) -> str:
        """The page sends this back, since saving it settles every dispute."""
        return " ".join(f"{side.pk}{side.claim}" for side in self.game.disputes)

    def clean(self) -> None:
        if set(self.disputes.split()) - set(self.data.get("disputes", self.disputes).split()):
            self.add_error(None, "The game was disputed while this page was open. Save again to settle that.")
        elif not self.errors and not self.cleaned_data["is_void"]:
            outcomes = [outcome for outcome, _points in self.results.values()]
            if cause := impossibility(self.rules.figures, self.cleaned_data["scenario"], outcomes):
                self.add_error(None, cause)

    @property
    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"outcome{side.pk}"], self[f"points{side.pk}"]] for side in self.sides]

    @property
    def results(self) -> dict[int, tuple[str, int]]:
        given = {
            side.pk: (self.cleaned_data[f"outcome{side.pk}"], self.cleaned_data[f"points{side.pk}"])
            for side in self.sides
        }
        usual = self.rules.figures.points
        return {
            pk: (outcome, usual[outcome] if points is None else points)
            for pk, (outcome, points) in given.items()
        }
