"""What the buttons of the campaign and league pages post."""

from django import forms

from warbands.commands import CommandForm


class SeatForm(CommandForm):
    words: tuple[str, ...] = ("seat",)
    seat = forms.SlugField()


class SideForm(SeatForm):
    words = ("game", "seat")
    game = forms.SlugField()
    # The fingerprint of the result that the page showed.
    seen = forms.CharField(required=False)


class PairForm(CommandForm):
    first = forms.CharField(required=False)
    second = forms.CharField(required=False)


class ConfirmStepsForm(CommandForm):
    # The digest of the summary that the page showed, and the number of its game.
    seal = forms.CharField(required=False)
    played = forms.CharField(required=False)


class DutyForm(CommandForm):
    errand = forms.CharField(required=False)


class QuestionForm(CommandForm):
    question = forms.CharField(required=False, strip=False)
