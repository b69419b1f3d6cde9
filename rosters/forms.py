from django import forms
from django.http import HttpRequest

from rosters.printing.page import LAYOUTS, MAX_BLANKS, PAPERS, PrintOptions
from warbands.commands import CommandForm
from warbands.edits.titles import title_of
from warbands.rules import Sheet

# The languages of browsers whose printers are most likely loaded with Letter.
_LETTER_LOCALES = ("en-us", "en-ca", "fr-ca", "es-mx", "es-us")


class PrintForm(forms.Form):
    layout = forms.ChoiceField(choices=LAYOUTS.items(), required=False)
    paper = forms.ChoiceField(choices=PAPERS.items(), required=False)
    glossary = forms.ChoiceField(choices=[("yes", "With glossary"), ("no", "Without")], required=False)
    reference = forms.ChoiceField(
        choices=[("yes", "With the rules reference"), ("no", "Without")], required=False
    )
    photos = forms.ChoiceField(choices=[("yes", "With photos"), ("no", "Without")], required=False)
    story = forms.ChoiceField(choices=[("yes", "With the story"), ("no", "Without")], required=False)
    blanks = forms.IntegerField(min_value=0, max_value=MAX_BLANKS, required=False)
    # A URL that names no model prints them all. The Print page sends this too, so that it can choose none.
    choosing = forms.BooleanField(required=False)
    model = forms.TypedMultipleChoiceField(coerce=int, required=False)

    def __init__(self, request: HttpRequest, sheet: Sheet) -> None:
        super().__init__(request.GET)
        self.stacks = [(stack[0].id, title_of(stack)) for stack in sheet.stacks]
        self.fields["model"].choices = self.stacks  # type: ignore[attr-defined]

    def options(self, usual_paper: str = "a4") -> PrintOptions:
        fields = self.cleaned_data
        chosen = frozenset(fields.get("model", ()))
        return PrintOptions(
            layout=fields.get("layout") or "sheet",
            paper=fields.get("paper") or usual_paper,
            glossary=fields.get("glossary") != "no",
            reference=fields.get("reference") == "yes",
            models=chosen if chosen or (fields.get("choosing") and "model" in fields) else None,
            story=fields.get("story") == "yes",
            blanks=fields.get("blanks") or 0,
            photos=fields.get("photos") != "no",
        )


def usual_paper(request: HttpRequest) -> str:
    language = request.headers.get("Accept-Language", "").lower()
    return "letter" if language.startswith(_LETTER_LOCALES) else "a4"


class RevokeForm(CommandForm):
    """Without a token, it is the live link that is revoked."""

    words = ("token",)
    token = forms.CharField(required=False)


class FreezeForm(CommandForm):
    words = ("number",)
    number = forms.IntegerField(min_value=1, max_value=999_999_999)
