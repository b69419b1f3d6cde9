"""The forms of the builder's commands. Each field is named after the parameter of the edit that it fills."""

from typing import Any, get_args

from django import forms

from armoury.schema.base import Colour
from warbands.commands import CommandForm
from warbands.document import MAX_MODELS, MAX_STORY, MAX_XP
from warbands.forms import NameField, NotesField
from warbands.text import whole_number

# What a button sends goes in hidden fields. A mistake in one is not the player's, so it is not explained.


class KeyField(forms.CharField):
    widget = forms.HiddenInput


class IdField(forms.Field):
    widget = forms.HiddenInput

    def to_python(self, value: Any) -> int | None:
        if value and whole_number(value) is None:
            raise forms.ValidationError("This is not an id.")
        return int(value) if value else None


class IdsField(forms.TypedMultipleChoiceField):
    widget = forms.MultipleHiddenInput

    def __init__(self) -> None:
        super().__init__(coerce=int, required=False)

    def valid_value(self, value: str) -> bool:
        return whole_number(value) is not None


class KitField(forms.MultipleChoiceField):
    """Some of a model's kit. Each piece is the key of its offer, or the id of a copy, written `#7`."""

    widget = forms.MultipleHiddenInput

    def valid_value(self, value: str) -> bool:
        return not value.startswith("#") or whole_number(value[1:]) is not None


class RecruitForm(CommandForm):
    words = ("entry_key",)
    entry_key = KeyField()


class KeysField(forms.MultipleChoiceField):
    widget = forms.MultipleHiddenInput

    def valid_value(self, value: str) -> bool:
        """The edit knows which keys there are."""
        return True


class BringForm(RecruitForm):
    name = NameField()
    photo = forms.RegexField(r"^[0-9a-f]{64}\Z", required=False, widget=forms.HiddenInput)
    offers = KeysField(required=False)
    xp = forms.IntegerField(min_value=0, max_value=MAX_XP, required=False, widget=forms.HiddenInput)


class OneModelForm(CommandForm):
    words: tuple[str, ...] = ("model_id",)
    model_id = IdField()


class RenameForm(OneModelForm):
    name = NameField()


class NotesForm(OneModelForm):
    notes = NotesField()


class FireteamForm(OneModelForm):
    fireteam = forms.IntegerField(min_value=1, max_value=MAX_MODELS, required=False)


class JoinUnitForm(OneModelForm):
    unit = forms.IntegerField(min_value=1, max_value=MAX_MODELS, required=False)


class ExperienceForm(OneModelForm):
    xp = forms.IntegerField(label="Experience", min_value=0, max_value=MAX_XP, required=False)

    def clean_xp(self) -> int:
        return self.cleaned_data["xp"] or 0


class HandOverForm(OneModelForm):
    copy = IdsField()
    target = forms.IntegerField(required=False)


class PickerForm(OneModelForm):
    """The picker's rows say `open` for the model, so models that are equipped alike can share them."""

    def __init__(self, data: Any) -> None:
        if data.get("model_id") == "open":
            data["model_id"] = data.get("open", "")
        super().__init__(data)


class BuyForm(PickerForm):
    words = ("model_id", "offer_key", "kit")
    offer_key = KeyField()
    kit = KitField(required=False)


class DropForm(PickerForm):
    words = ("model_id", "kit")
    kit = KitField()


class StockForm(CommandForm):
    words = ("offer_key",)
    offer_key = KeyField()


class CopyForm(CommandForm):
    """`MODEL COPY`, or `COPY` alone from the Arsenal's panel."""

    words = ("model_id", "copy_id")
    model_id = IdField(required=False)
    copy_id = IdField()

    def __init__(self, data: Any) -> None:
        if "copy_id" not in data:
            data.setlist("copy_id", data.pop("model_id", []))
        super().__init__(data)


class IssueForm(CopyForm):
    target = IdField(required=False)


class ChooseForm(CommandForm):
    words = ("option_key", "value")
    option_key = KeyField()
    value = KeyField(required=False)


class UnreadLineForm(CommandForm):
    words = ("key",)
    key = KeyField()


class DescribeForm(CommandForm):
    """The fields depend on the warband's currencies, so a WarbandForm checks them once those are known."""

    def clean(self) -> dict[str, Any]:
        return {"posted": self.data}


class LookForm(CommandForm):
    """A field that is not sent stays as it is."""

    player_name = NameField()
    colour = forms.TypedChoiceField(
        choices={each: each for each in get_args(Colour)}, required=False, empty_value=None
    )
    story = NotesField(MAX_STORY)

    def clean(self) -> dict[str, Any]:
        return {"changes": {name: value for name, value in self.cleaned_data.items() if name in self.data}}


class PictureField(forms.RegexField):
    """The key of a picture that has been uploaded, or nothing to remove one."""

    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(r"\A[0-9a-f]{64}\Z", required=False, empty_value=None)


class BannerForm(CommandForm):
    words = ("key",)
    key = PictureField()


class PhotoForm(OneModelForm):
    words = ("model_id", "key")
    key = PictureField()


class UndoForm(CommandForm):
    words = ("named",)
    named = IdField(required=False)

    def clean_named(self) -> int:
        return self.cleaned_data["named"] or 0


class RevisionForm(CommandForm):
    words = ("number",)
    number = IdField()


class UndoStepForm(RevisionForm):
    agreed = IdsField()

    def add_prefix(self, field_name: str) -> str:
        # The posted name is a keyword in Python.
        return "with" if field_name == "agreed" else field_name


class AnswerForm(CommandForm):
    words = ("key", "answer")
    key = IdField()
    answer = forms.ChoiceField(choices={"make": "", "drop": "", "both": ""}, widget=forms.HiddenInput)
