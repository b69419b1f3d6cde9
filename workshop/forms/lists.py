"""The forms that add a list and edit one."""

from django import forms

from armoury.names import fold
from armoury.schema.lists import FactionList
from workshop.draft import Draft, RowPath
from workshop.errors import ChangeError
from workshop.forms.base import ChangeForm
from workshop.forms.fields import name_field
from workshop.forms.lookups import form_url, list_in
from workshop.renaming import keep_key, references


def own_list_in(draft: Draft, key: str) -> FactionList:
    own = list_in(draft, key)
    if own is None or draft.base_has_list(own.name):
        raise ChangeError("only a list that the pack adds can be renamed or deleted")
    return own


class AddListForm(ChangeForm):
    heading = "Add a list"

    def add_fields(self) -> None:
        self.add_name(is_own=True)
        factions = [(name, f"A variant of {name}") for name in self.edition.factions]
        self.fields["faction"] = forms.ChoiceField(
            label="It is", choices=[("", "A faction of its own"), *factions], required=False
        )
        self.fields["summary"] = name_field("In a few words", required=False)

    def change(self, draft: Draft) -> str:
        name, faction = self.cleaned_data["name"], self.cleaned_data["faction"]
        if known := draft.edition.lists_by_any_name.get(fold(name)):
            if not draft.base_has_list(known.name):
                self.suggestions = [(f"Edit {known.name} instead", form_url(draft, "list", list=known.key))]
            raise ChangeError(f"there is already a list named {known.name}")
        draft.list_table(faction or name, name if faction else "")["summary"] = self.cleaned_data["summary"]
        return f"Added the list {name}"


class EditListForm(ChangeForm):
    is_editing = True

    def add_fields(self) -> None:
        own = own_list_in(self.shown, self.query["list"])
        self.heading = f"Change {own.name}"
        self.add_name(is_own=True)
        self.fields["summary"] = name_field("In a few words", required=False)
        self.initial |= {"name": own.name, "summary": own.summary}
        self.links = [(f"Delete {own.name}", form_url(self.shown, "remove-list", list=own.key))]

    def change(self, draft: Draft) -> str:
        own = own_list_in(draft, self.query["list"])
        table, name = (
            draft.list_table(own.faction, own.name * own.is_variant),
            self.edits.get("name", own.name),
        )
        if "summary" in self.edits:
            table["summary"] = self.edits["summary"]
        if name != own.name:
            if (known := draft.edition.lists_by_any_name.get(fold(name), own)) is not own:
                raise ChangeError(f"there is already a list named {known.name}")
            keep_key(table, own.name, name)
            for _, holder, position in list(references(draft, RowPath("lists", own.name))):
                holder[position] = name
            if starter := draft.row(RowPath("starters", own.name)):
                starter["name"] = name
        return f"Changed the list {name}"
