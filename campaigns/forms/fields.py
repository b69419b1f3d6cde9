"""Fields that several of the campaign's forms have."""

from collections.abc import Sequence
from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from armoury.schema.base import Cost
from warbands.document import MAX_BUDGET, MAX_NAME, MAX_SCORE
from warbands.text import clean_line


class LineField(forms.CharField):
    def __init__(self, max_length: int = MAX_NAME, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)
        self.widget.attrs["autocomplete"] = "off"

    def to_python(self, value: Any) -> str:
        return clean_line(value or "")


class CountField(forms.IntegerField):
    """Left empty, it is 0."""

    def __init__(self, label: str, least: int, most: int, **options: Any) -> None:
        super().__init__(label=label, min_value=least, max_value=most, required=False, **options)
        if least >= 0:  # a phone's number pad has no minus sign
            self.widget.attrs["inputmode"] = "numeric"

    def clean(self, value: Any) -> int:
        return super().clean(str(value or "").replace("−", "-")) or 0


class ScoreField(forms.IntegerField):
    def __init__(self, label: str, **options: Any) -> None:
        super().__init__(label=label, min_value=0, max_value=MAX_SCORE, required=False, **options)
        self.widget.attrs["inputmode"] = "numeric"


def check_score(form: forms.Form, names: Sequence[str]) -> None:
    """A score has a number for every side, or for none. `names` are its fields."""
    empty = [name for name in names if form.cleaned_data.get(name) is None]
    if empty and len(empty) < len(names) and not form.errors.keys() & set(names):
        form.add_error(empty[0], "Give every side’s score, or leave them all empty.")


def score_from(form: forms.Form, names: Sequence[str]) -> tuple[int, ...] | None:
    numbers = tuple(form.cleaned_data[name] for name in names)
    return None if None in numbers else numbers


class AmountsForm(forms.Form):
    """Has a field for each currency."""

    def add_amounts(self, edition: Edition) -> None:
        self.currencies = [currency.key for currency in edition.ruleset.currencies]
        for key in self.currencies:
            self.fields[key] = CountField(key.capitalize(), 0, MAX_BUDGET)

    @property
    def amount_fields(self) -> list[forms.BoundField]:
        return [self[key] for key in self.currencies]

    @property
    def amounts(self) -> Cost:
        return {key: self.cleaned_data[key] for key in self.currencies}


def scenario_field(rules: CampaignRules, game: int = 0, length: int = 0, also: str = "") -> forms.ChoiceField:
    """With a game, the scenarios of its table come first."""
    heading, usual = rules.usual_scenarios(game, length) if game else ("", ())
    several = [each.name for each in rules.figures.multiplayer_scenarios]
    listed = {"", *usual, *several}
    others = [name for name in dict.fromkeys([*rules.scenarios_by_name, also]) if name not in listed]
    groups = [
        (heading, usual),
        ("Others" if usual else "Scenarios", others),
        ("More than two sides", several),
    ]
    choices: list[Any] = [(label, [(name, name) for name in names]) for label, names in groups if names]
    return forms.ChoiceField(label="Scenario", required=False, choices=[("", "Not given"), *choices])
