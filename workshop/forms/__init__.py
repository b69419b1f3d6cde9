"""The forms that make a pack. Each changes a draft of it, and says what it did."""

from collections.abc import Mapping

from workshop.forms.base import ChangeForm
from workshop.forms.entries import AddEntryForm, EditEntryForm
from workshop.forms.items import AddItemForm, EditItemForm
from workshop.forms.lists import AddListForm, EditListForm
from workshop.forms.offers import AddOfferForm, EditOfferForm
from workshop.forms.prices import PriceForm
from workshop.forms.removing import RemoveForm, RemoveListForm

# By the last part of their URL: the form that adds, and the one that edits.
_FORMS: dict[str, tuple[type[ChangeForm], type[ChangeForm]]] = {
    "terms": (PriceForm, PriceForm),
    "entry": (AddEntryForm, EditEntryForm),
    "item": (AddItemForm, EditItemForm),
    "offer": (AddOfferForm, EditOfferForm),
    "list": (AddListForm, EditListForm),
    "remove": (RemoveForm, RemoveForm),
    "remove-list": (RemoveListForm, RemoveListForm),
}


def form_for(kind: str, query: Mapping[str, str]) -> type[ChangeForm] | None:
    """A query that names the subject, as in "entry?list=…&entry=…", opens it for editing."""
    return _FORMS[kind][bool(query.get(kind))] if kind in _FORMS else None
