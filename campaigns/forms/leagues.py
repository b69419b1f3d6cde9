from collections.abc import Mapping
from itertools import groupby
from typing import Any

from django import forms
from django.forms.boundfield import BoundWidget
from django.utils.text import slugify

from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from armoury.names import with_article
from armoury.registry import PackRegistry
from armoury.schema.ruleset import Words
from campaigns.forms.ending import EndingFields
from campaigns.forms.fields import LineField, scenario_field
from campaigns.forms.result import ResultForm
from campaigns.leagues.outcomes import impossibility, outcome_choices
from campaigns.leagues.settings import edition_of, words_of
from campaigns.models import Game, League
from events.merging import MergingForm
from warbands.document import MAX_TARGET, Ending, Opponent
from warbands.models import new_slug


class LeagueForm(MergingForm):
    """A game with a number of games has `length`. Any other has its own fields for how the campaign ends."""

    name = LineField(label="Name of the league")
    length = forms.IntegerField(label="Number of games", min_value=1, max_value=MAX_TARGET, required=False)

    def __init__(self, registry: PackRegistry, data: Any, league: League | None = None) -> None:
        super().__init__(data)
        self.editions = _editions_for(registry, league)
        self.fields["edition"] = forms.ChoiceField(
            label="Rules",
            widget=forms.RadioSelect,
            choices=[(path, name) for path, (name, _) in self.editions.items()],
        )
        # By the key of the ruleset.
        self.endings: dict[str, EndingFields] = {}
        lengths = []
        for _, edition in self.editions.values():
            assert edition.campaign
            if not edition.campaign.figures.ending.is_stated:
                lengths.append(edition.campaign.games)
            elif edition.key not in self.endings:
                self.endings[edition.key] = EndingFields(self, edition, f"{slugify(edition.key)}-")
        if not lengths:
            del self.fields["length"]
        if league:
            self.initial.update(name=league.name, edition=league.edition, length=league.length)
            for group in self.endings.values():
                group.show(league.ending)
            self.track_changes()
        else:
            self.initial.update(edition=next(iter(self.editions), None), length=next(iter(lengths), None))

    @property
    def rulesets(self) -> list[tuple[list[BoundWidget], EndingFields | None]]:
        """The options of `edition`, ruleset by ruleset, each with any fields for its ending."""
        options = groupby(self["edition"], lambda option: self.editions[option.data["value"]][1].key)
        return [(list(group), self.endings.get(key)) for key, group in options]

    def clean(self) -> None:
        if "edition" not in self.cleaned_data:
            return
        chosen = self.endings.get(self.editions[self.cleaned_data["edition"]][1].key)
        # The fields for other games are hidden, so what they hold must not stop the form.
        unused = [
            field.name for group in self.endings.values() if group is not chosen for field in group.bound
        ]
        for name in [*unused, "length"] if chosen else unused:
            self.errors.pop(name, None)
        self.was_rolled = bool(chosen and chosen.is_rolled)
        if chosen and (ending := chosen.read()):
            self.ending = ending
        elif chosen:
            self.add_error(f"{chosen.prefix}ends", "Choose one.")
        elif length := self.cleaned_data.get("length"):
            self.ending = Ending(kind="games", target=length)
        elif "length" not in self.errors:
            self.add_error("length", self.fields["length"].error_messages["required"])


def _editions_for(registry: PackRegistry, league: League | None) -> dict[str, tuple[str, Edition]]:
    """Each name and edition by its path. A league stays with its campaign system, which scored its games."""
    rulesets = [each for each in registry.rulesets if registry.edition(each.key).campaign]
    found = {path: (name, registry.edition_at(path)) for path, name in registry.editions(rulesets)}
    present = edition_of(league) if league else None
    return {
        path: (name, edition)
        for path, (name, edition) in found.items()
        if edition.campaign and (present is None or edition.ruleset.system == present.ruleset.system)
        # Each player brings their own army book.
        if not any(pack.is_army for pack in edition.packs) or (league and path == league.edition)
    }


class JoinForm(forms.Form):
    player = LineField(label="Your name")


class AbsentResultForm(ResultForm):
    """The organiser's report, from the side of one warband."""

    key = forms.RegexField(r"^[0-9a-f]{12}\Z", widget=forms.HiddenInput, initial=new_slug)

    def __init__(self, rules: CampaignRules, words: Words, seats: Mapping[str, Opponent], data: Any) -> None:
        super().__init__(rules, seats, data, asks_points=False)
        choices = [(each.seat, label) for label, each in seats.items()]
        self.fields["own"] = forms.ChoiceField(label=words.warband.capitalize(), choices=choices)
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
        usual = {str(outcome): points for outcome, points in rules.figures.points.items()}
        for side in self.sides:
            self.fields[f"outcome{side.pk}"] = forms.ChoiceField(
                label=side.name, choices=outcome_choices(rules.figures), initial=side.outcome
            )
            self.fields[f"points{side.pk}"] = forms.IntegerField(
                label="Points",
                min_value=-999,
                max_value=999,
                required=False,
                initial=None if side.points == usual.get(side.outcome) else side.points,
                widget=forms.NumberInput(attrs={"placeholder": "As usual"}),
            )
        self.fields["scenario"] = scenario_field(rules, also=game.scenario)
        self.fields["is_void"] = forms.BooleanField(
            label=f"Void: the {words_of(game.league).game} scores nothing", required=False
        )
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
