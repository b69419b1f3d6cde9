"""A form that saves only what its user changed, so that two devices never overwrite each other unawares."""

from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS
from django.utils.choices import flatten_choices


class MergingForm(forms.Form):
    """`initial` must be the values as they are now. The page sends back those that it showed."""

    def track_changes(self) -> None:
        """Call once the form has all its fields."""
        for field in self.fields.values():
            field.show_hidden_initial = not field.widget.is_hidden

    def full_clean(self) -> None:
        clashes = self._merge() if self.is_bound else {}
        super().full_clean()
        if clashes:
            # The form as a whole cannot be judged until its user has chosen.
            self.errors.pop(NON_FIELD_ERRORS, None)
        for name, text in clashes.items():
            self.add_error(name, text)

    def _merge(self) -> dict[str, str]:
        """Put today's value in each field that the user left alone, and describe each true clash."""
        sent, clashes = self.data, {}
        merged = dict(sent.items())
        for field in (field for field in self if field.field.show_hidden_initial):
            now, has_changed = field.initial, field.field.has_changed
            # A request that does not say what it showed is taken at its word.
            if field.html_initial_name in sent:
                if field.name not in self.changed_data:
                    merged[field.html_name] = _as_text(now)
                elif has_changed(now, sent[field.html_initial_name]) and has_changed(now, field.data):
                    clashes[field.name] = (
                        f"While this page was open, it was changed to {_shown(field, now)}. "
                        f"You gave {_shown(field, field.data)}. Send the form again to use yours."
                    )
            # If the form comes back, its user has seen today's values.
            merged[field.html_initial_name] = _as_text(now)
        self.data = merged
        return clashes


def _as_text(value: Any) -> str:
    return "" if value is None else str(value)


def _shown(field: forms.BoundField, value: Any) -> str:
    labels = dict(flatten_choices(getattr(field.field, "choices", ())))
    return f"“{labels.get(value, value)}”" if _as_text(value) else "nothing"
