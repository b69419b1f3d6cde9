"""The fields that say how a campaign ends, for a league and for a warband that plays outside one."""

from datetime import date
from typing import Any

from django import forms

from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from campaigns.dice import roll_dice
from campaigns.endings import set_ending
from campaigns.forms.adjusting import Adjustment
from warbands.document import MAX_TARGET, Campaign, Ending
from warbands.edits import Change
from warbands.models import new_slug
from warbands.quartermaster.ledger_editor import today
from warbands.rules import Sheet


class EndingFields:
    """Adds to a form whatever a game leaves its players to decide, and reads their answer."""

    def __init__(
        self, form: forms.Form, edition: Edition, prefix: str = "", *, may_wait: bool = False
    ) -> None:
        """With `may_wait`, the kind of campaign can be left undecided."""
        assert edition.campaign
        self.form, self.prefix, self.rules = form, prefix, edition.campaign.figures.ending
        self.words, self.source = (
            edition.ruleset.words,
            edition.short_source(edition.campaign.cite("victory")),
        )
        fields = {"ends": self._kind_field(may_wait)} if len(self.rules.kinds) > 1 else {}
        fields["target"] = self._target_field()
        if "weeks" in self.rules.kinds:
            fields["began"] = _DayField()
        if self.rules.has_parallel_play:
            label = f"Parallel play: divide each side’s Victory Points by its {self.words.game}s"
            fields["is_averaged"] = forms.BooleanField(label=label, required=False)
        self.names = list(fields)
        form.fields |= {prefix + name: field for name, field in fields.items()}

    def _kind_field(self, may_wait: bool) -> forms.Field:
        labels = {
            "games": f"After a number of {self.words.game}s",
            "points": "When someone has a number of Victory Points",
            "weeks": "After a number of weeks",
            "endless": "Never: it is a running leaderboard",
            "elimination": f"When one {self.words.warband} is left",
        }
        choices = [("", "Not decided yet")] * may_wait + [(kind, labels[kind]) for kind in self.rules.kinds]
        return forms.ChoiceField(label="The campaign ends", choices=choices, required=False)

    def _target_field(self) -> forms.Field:
        rules = self.rules
        if rules.dice:
            dice = f"{rules.dice if rules.dice > 1 else ''}D6{f'+{rules.target}' if rules.target else ''}"
            hint, placeholder = f"Left empty, Firestep rolls {dice} ({self.source}).", dice
        else:
            hint, placeholder = f"The book has {rules.target} ({self.source}).", str(rules.target)
        label = "That number"
        if rules.kinds == ("elimination",):
            label, hint = "Most Victory Points", f"Whoever loses to a side with this many is out. {hint}"
        widget = forms.NumberInput(attrs={"placeholder": placeholder, "inputmode": "numeric"})
        return forms.IntegerField(
            label=label, min_value=1, max_value=MAX_TARGET, required=False, help_text=hint, widget=widget
        )

    @property
    def bound(self) -> list[forms.BoundField]:
        return [self.form[self.prefix + name] for name in self.names]

    def show(self, ending: Ending | None) -> None:
        values: dict[str, Any] = {}
        if ending:
            values = dict(ending) | {"ends": ending.kind, "target": ending.target or None}
        self.form.initial.update({self.prefix + name: values.get(name) for name in self.names})

    def _given(self, name: str) -> Any:
        return self.form.cleaned_data.get(self.prefix + name)

    @property
    def is_rolled(self) -> bool:
        return bool(self.rules.dice) and not self._given("target") and self._given("ends") != "endless"

    def read(self) -> Ending | None:
        """Each call rolls afresh for a number that was left empty."""
        kind = self._given("ends") if "ends" in self.names else self.rules.kinds[0]
        if not kind:
            return None
        # Whoever asks for this roll could as well type any number, so it need not be the same twice.
        usual = self.rules.target + sum(roll_dice(new_slug(), "ending", self.rules.dice))
        return Ending(
            kind=kind,
            target=0 if kind == "endless" else self._given("target") or usual,
            began=(self._given("began") or today()) if kind == "weeks" else None,
            is_averaged=bool(self._given("is_averaged")),
        )


class _DayField(forms.DateField):
    def __init__(self) -> None:
        super().__init__(
            label="First day",
            required=False,
            help_text="Weeks are counted from it. Left empty, it is today.",
            widget=forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"}),
        )

    def validate(self, value: date | None) -> None:
        if value and not 2000 <= value.year < 3000:
            raise forms.ValidationError("Give a year from 2000 to 2999.")


class StartingEndingForm(forms.Form):
    """It goes with the form that starts a campaign, and has fields only where the book leaves a choice."""

    def __init__(self, edition: Edition, data: Any) -> None:
        super().__init__(data)
        assert edition.campaign
        has_choice = edition.campaign.figures.ending.has_choice
        self.group = EndingFields(self, edition, may_wait=True) if has_choice else None

    def read(self) -> Ending | None:
        return self.group.read() if self.group else None


class EndingForm(Adjustment):
    title = "How the campaign ends"

    def add_fields(self, sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> None:
        self.group = EndingFields(self, sheet.catalogue.edition, may_wait=True)
        self.group.show(campaign.ending)
        if "elimination" in rules.figures.ending.kinds:
            label = "Eliminated: it lost to a side that had that many"
            self.fields["is_eliminated"] = forms.BooleanField(label=label, required=False)
            self.initial["is_eliminated"] = bool(campaign.ending and campaign.ending.is_eliminated)
        self.track_changes()

    def edit(self, sheet: Sheet) -> Change:
        ending = self.group.read()
        if ending and ending.kind == "elimination":
            ending = ending.model_copy(update={"is_eliminated": self.cleaned_data["is_eliminated"]})
        return set_ending(sheet, ending, self.reason, was_rolled=self.group.is_rolled)
