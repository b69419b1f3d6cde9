from typing import Any

from django import forms

from armoury.edition import Edition
from armoury.schema.base import Cost
from warbands.document import MAX_BUDGET, MAX_NAME, MAX_NOTES
from warbands.text import clean_line, clean_notes

_BAD_BUDGET = f"A budget is a whole number from 0 to {MAX_BUDGET:,}."


class NameField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(max_length=MAX_NAME, required=False)

    def to_python(self, value: Any) -> str:
        return clean_line(value or "")


class NotesField(forms.CharField):
    def __init__(self, max_length: int = MAX_NOTES) -> None:
        super().__init__(max_length=max_length, required=False)

    def to_python(self, value: Any) -> str:
        return clean_notes(value or "")


class WarbandForm(forms.Form):
    """A warband's name and notes, and an amount for each currency of the edition, if one is given."""

    name = NameField()
    notes = NotesField()

    def __init__(self, edition: Edition | None, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.currencies = [currency.key for currency in edition.ruleset.currencies] if edition else []
        for key in self.currencies:
            self.fields[key] = forms.IntegerField(
                min_value=0,
                max_value=MAX_BUDGET,
                required=key == self.currencies[0],
                error_messages=dict.fromkeys(["required", "invalid", "min_value", "max_value"], _BAD_BUDGET),
            )

    @property
    def amounts(self) -> Cost:
        return {key: self.cleaned_data[key] or 0 for key in self.currencies}


def first_error(form: forms.Form) -> str:
    field, errors = next(iter(form.errors.items()))
    return f"{form[field].label}: {errors[0]}"
