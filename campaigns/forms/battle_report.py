"""The form for a battle report."""

from typing import Any

from django import forms

from warbands.document import MAX_REPORT
from warbands.text import clean_story


class _StoryField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return clean_story(value or "")


class BattleReportForm(forms.Form):
    text = _StoryField(
        label="What happened",
        max_length=MAX_REPORT,
        required=False,
        widget=forms.Textarea(attrs={"rows": 14}),
        help_text=f"Markdown, up to {MAX_REPORT:,} characters. Save it empty to remove it.",
    )
