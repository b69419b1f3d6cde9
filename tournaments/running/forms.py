"""The forms with which a tournament is set up and run."""

import zoneinfo
from datetime import UTC, datetime
from typing import Any

from django import forms

from events.merging import MergingForm
from events.time_zones import time_zone_field
from tournaments.models import Match, Tournament
from tournaments.running.scores import Scores
from tournaments.standings import MAX_ROUNDS, MAX_SCORE
from warbands.commands import CommandForm
from warbands.forms import NameField

# As a `datetime-local` input sends it.
_LOCAL_TIME = "%Y-%m-%dT%H:%M"
_YEARS = range(2000, 3000)
# In place of a scenario's name.
ROLL = "(roll)"


def _name_field(label: str, *, required: bool = True) -> NameField:
    field = NameField()
    field.label, field.required = label, required
    field.widget.attrs["autocomplete"] = "off"
    return field


class DetailsForm(MergingForm):
    """Once it is valid, `deadline` in its cleaned data is a moment, or None."""

    name = _name_field("Name of the tournament")
    planned_rounds = forms.IntegerField(
        label="Number of rounds",
        min_value=1,
        max_value=MAX_ROUNDS,
        required=False,
        widget=forms.NumberInput(attrs={"placeholder": "Open", "inputmode": "numeric"}),
    )
    # It is text until the time zone is known, since Django's own field would read it in the server's.
    deadline = forms.CharField(
        label="Deadline for lists", required=False, widget=forms.TextInput(attrs={"type": "datetime-local"})
    )

    def __init__(self, data: Any, tournament: Tournament | None = None) -> None:
        super().__init__(data)
        self.tournament, zone = tournament, tournament.time_zone if tournament else "UTC"
        self.fields["time_zone"] = time_zone_field(zone, is_guessed=not (tournament or self.is_bound))
        if tournament:
            self.initial.update(name=tournament.name, planned_rounds=tournament.planned_rounds)
            if local := tournament.local_deadline:
                self.initial["deadline"] = local.strftime(_LOCAL_TIME)
            self.track_changes()

    def clean(self) -> None:
        if self.errors:
            return
        text, zone = self.cleaned_data["deadline"], self.cleaned_data["time_zone"]
        if self.tournament and (text, zone) == (self.initial.get("deadline"), self.tournament.time_zone):
            self.cleaned_data["deadline"] = self.tournament.deadline
        else:
            self.cleaned_data["deadline"] = _moment(text, zoneinfo.ZoneInfo(zone)) if text else None


def _moment(text: str, zone: zoneinfo.ZoneInfo) -> datetime:
    try:
        given = datetime.strptime(text, _LOCAL_TIME).replace(tzinfo=zone)
    except ValueError:
        given = None
    if given is None or given.year not in _YEARS:
        raise forms.ValidationError({"deadline": "Give a date and a time, such as 2030-05-31T18:00."})
    moment = given.astimezone(UTC)
    if moment.astimezone(zone).time() != given.time():
        raise forms.ValidationError({"deadline": f"In {zone} the clocks go forward past that time."})
    return moment


class EchoedField(forms.CharField):
    """What the page showed, sent back. The command says when it no longer holds."""

    def __init__(self) -> None:
        super().__init__(required=False)


def _score_field() -> forms.IntegerField:
    cause = f"A score is a whole number from 0 to {MAX_SCORE:,}."
    messages = dict.fromkeys(("invalid", "min_value", "max_value"), cause)
    return forms.IntegerField(min_value=0, max_value=MAX_SCORE, required=False, error_messages=messages)


class ScoreForm(forms.Form):
    """A game's two scores, or neither. Several stand on one page, so the match's key is their prefix."""

    first = _score_field()
    second = _score_field()
    seen = EchoedField()
    # The scores that the page showed, by which a row that the organiser left alone is known.
    shown = EchoedField()

    def __init__(self, data: Any, match: Match) -> None:
        super().__init__(data, prefix=match.key)

    def clean(self) -> None:
        given = [self.cleaned_data.get(side) for side in ("first", "second")]
        if not self.errors and given.count(None) == 1:
            raise forms.ValidationError("Give both players’ scores.")

    @property
    def scores(self) -> Scores | None:
        first, second = self.cleaned_data["first"], self.cleaned_data["second"]
        return None if first is None else (first, second)

    @property
    def is_edited(self) -> bool:
        return bool(self.cleaned_data["shown"] != ("{}–{}".format(*self.scores) if self.scores else ""))


class KeyForm(CommandForm):
    """For a command about one match or one player."""

    words = ("key",)
    key = EchoedField()


class RenameForm(KeyForm):
    name = _name_field("Name")
    seen = EchoedField()


class NewPlayerForm(CommandForm):
    name = _name_field("Name")


class SwapForm(CommandForm):
    one = EchoedField()
    other = EchoedField()
    seen = EchoedField()


class UnseatForm(CommandForm):
    leaver = EchoedField()
    seen = EchoedField()


class ForfeitForm(CommandForm):
    # A player's key, a space, and the fingerprint of their game.
    absent = EchoedField()


class ScenarioForm(CommandForm):
    """A typed scenario goes before a chosen one."""

    chosen = _name_field("Scenario", required=False)
    typed = _name_field("Scenario", required=False)
    seen = EchoedField()


class PairForm(forms.Form):
    number = forms.IntegerField(min_value=1)
    chosen = _name_field("Scenario", required=False)
    typed = _name_field("Scenario", required=False)


def first_error(form: forms.BaseForm) -> str:
    """For a small form among many, whose page is not rendered again with its errors."""
    name, errors = next(iter(form.errors.items()))
    label = form.fields[name].label if name in form.fields else ""
    return f"{label}: {errors[0]}" if label else str(errors[0])
