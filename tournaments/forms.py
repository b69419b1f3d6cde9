from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from armoury.registry import PackRegistry
from rosters.links import SHARE_LINK
from tournaments.checking import MOST_LISTS, Terms
from warbands.document import MAX_BUDGET


class ListCheckForm(forms.Form):
    """Its fields are the rules and the budget. The page lays out the files and the links itself."""

    def __init__(self, registry: PackRegistry, data: QueryDict, files: "list[UploadedFile[bytes]]") -> None:
        super().__init__(data or None)
        self.uploads, self.pasted = files, data.get("links", "")
        self.links = _links(self.pasted)
        self.registry, usual = registry, registry.edition(registry.rulesets[0].key)
        self.fields["edition"] = forms.ChoiceField(
            label="Rules", choices=registry.editions(registry.rulesets_of()), initial=usual.path
        )
        self.currencies = [currency.key for currency in usual.ruleset.currencies]
        for key in self.currencies:
            initial, is_main = usual.ruleset.budget.get(key, 0), key == self.currencies[0]
            self.fields[key] = forms.IntegerField(
                min_value=0, max_value=MAX_BUDGET, initial=initial, required=is_main
            )

    def clean(self) -> None:
        if not self.errors and not 0 < len(self.uploads) + len(self.links) <= MOST_LISTS:
            raise forms.ValidationError(f"Give from 1 to {MOST_LISTS} lists, as files or as share links.")

    @property
    def terms(self) -> Terms:
        size = {key: self.cleaned_data[key] or 0 for key in self.currencies}
        return Terms(self.registry.edition_at(self.cleaned_data["edition"]), size)


def _links(text: str) -> list[str]:
    """Each share link wherever it stands, and each line that has none, so that it is reported."""
    lines = [
        [word for word in line.split() if SHARE_LINK.search(word)] or [line.strip()]
        for line in text.splitlines()
    ]
    return [link for found in lines for link in found if link]
