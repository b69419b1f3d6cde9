"""The fields that several forms of a pack have."""

from typing import Any

from django import forms

from armoury.names import slug
from warbands.forms import NameField, NotesField


def _has_a_letter(name: str) -> None:
    if not slug(name):
        raise forms.ValidationError("It needs a letter or a digit.")


def name_field(label: str, *, required: bool = True) -> forms.CharField:
    field = NameField()
    field.label, field.required = label, required
    return field


def title_field(label: str, *, required: bool = True) -> forms.CharField:
    """For a name that a key is made from."""
    field = name_field(label, required=required)
    field.validators.append(_has_a_letter)
    return field


def number_field(label: str, most: int, least: int = 0, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, required=False, **options)


def checkboxes_field(label: str, names: list[str]) -> forms.MultipleChoiceField:
    choices = [(name, name) for name in dict.fromkeys(names)]
    return forms.MultipleChoiceField(
        label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple
    )


def text_field(label: str) -> forms.CharField:
    field = NotesField()
    field.label, field.widget = label, forms.Textarea({"rows": 3})
    return field
