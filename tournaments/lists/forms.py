"""The forms that take lists as files and share links."""

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from armoury.names import slug
from armoury.registry import PackRegistry
from events.forms import number_field
from rosters.links import SHARE_LINK
from tournaments.lists.reading import MOST_LISTS
from warbands.bans import UnknownBanError, read_bans
from warbands.document import MAX_BANS, MAX_BUDGET, MAX_MODELS, EventRules
from warbands.forms import NameField, NotesField


class ListsForm(forms.Form):
    """The files and the links are no fields of it. tournaments/parts/drop_box.html lays them out."""

    def __init__(self, data: QueryDict, files: "list[UploadedFile[bytes]]") -> None:
        super().__init__(data or None)
        self.uploads, self.pasted = files, data.get("links", "")
        self.links = _links(self.pasted)
        self.count = len(self.uploads) + len(self.links)

    def clean(self) -> None:
        if not self.errors and not 0 < self.count <= MOST_LISTS:
            raise forms.ValidationError(f"Give from 1 to {MOST_LISTS} lists, as files or as share links.")


class AddListsForm(ListsForm):
    name = NameField()
    replace = forms.BooleanField(label="Replace the lists of players who have one", required=False)

    def __init__(self, data: QueryDict, files: "list[UploadedFile[bytes]]") -> None:
        super().__init__(data, files)
        name = self.fields["name"]
        name.label = "Player"
        name.help_text = "For one list. Otherwise each player is named by their list, or else after its file."
        name.widget.attrs |= {"list": "players", "autocomplete": "off"}

    def clean(self) -> None:
        super().clean()
        if self.count > 1 and self.cleaned_data.get("name"):
            raise forms.ValidationError({"name": "A name goes with one list. Leave it empty to add several."})


class ReplaceListForm(ListsForm):
    def clean(self) -> None:
        if self.count != 1:
            raise forms.ValidationError("Give one list, as a file or as a share link.")


class ListCheckForm(ListsForm):
    """A short form of an event's rules. Once it is valid, `rules` and `edition` hold what it states."""

    def __init__(self, registry: PackRegistry, data: QueryDict, files: "list[UploadedFile[bytes]]") -> None:
        super().__init__(data, files)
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
        self.fields["most_models"] = number_field("Most models", 1, MAX_MODELS, "No limit")
        banned = self.fields["banned"] = NotesField()
        banned.label, banned.help_text = "Banned by name", "Models, kit or keywords, between commas."
        self.ticks = {f"ban-{slug(trait)}": trait for trait in usual.ruleset.often_banned}
        for name, label in zip(self.ticks, usual.ruleset.often_banned.values(), strict=True):
            self.fields[name] = forms.BooleanField(label=f"No {label}", required=False)

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        self.edition = self.registry.edition_at(self.cleaned_data["edition"])
        self.rules = EventRules(
            edition=tuple(pack.ref for pack in self.edition.packs),
            budget={key: self.cleaned_data[key] or 0 for key in self.currencies},
            most_models=self.cleaned_data["most_models"],
            banned=self._read_bans(),
        )

    def _read_bans(self) -> tuple[str, ...]:
        ticked = [trait for name, trait in self.ticks.items() if self.cleaned_data[name]]
        try:
            banned = tuple(dict.fromkeys([*ticked, *read_bans(self.cleaned_data["banned"], self.edition)]))
        except UnknownBanError as error:
            raise forms.ValidationError({"banned": str(error)}) from None
        if len(banned) > MAX_BANS:
            raise forms.ValidationError({"banned": f"An event can ban {MAX_BANS} things at most."})
        return banned


def _links(text: str) -> list[str]:
    """Each share link wherever it stands, and each line that has none, so that it is reported."""
    lines = [
        [word for word in line.split() if SHARE_LINK.search(word)] or [line.strip()]
        for line in text.splitlines()
    ]
    return [link for found in lines for link in found if link]
