"""What the buttons of the campaign and league pages post."""

from django import forms

from warbands.commands import CommandForm


class EchoedField(forms.Field):
    """A key that the page sends back. Any text is valid, since the command says when it matches nothing."""

    def clean(self, value: str | None) -> str:
        return value or ""


class SeatForm(CommandForm):
    words: tuple[str, ...] = ("seat",)
    seat = forms.SlugField()


class SideForm(SeatForm):
    words = ("game", "seat")
    game = forms.SlugField()
    # The fingerprint of the result that the page showed.
    seen = EchoedField()


class PairForm(CommandForm):
    first = EchoedField()
    second = EchoedField()


class ConfirmStepsForm(CommandForm):
    # The digest of the summary that the page showed, and the number of its game.
    seal = EchoedField()
    played = EchoedField()


class DutyForm(CommandForm):
    errand = EchoedField()


class QuestionForm(CommandForm):
    question = EchoedField()
