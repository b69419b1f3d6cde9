"""The form that every change to a pack builds on."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django import forms

from armoury.schema.base import Cost
from armoury.schema.lists import FactionList
from warbands.document import MAX_BUDGET
from workshop.draft import Draft, RowPath
from workshop.errors import ChangeError
from workshop.forms.fields import number_field, title_field
from workshop.forms.lookups import form_url, list_in, namesake
from workshop.renaming import rename


class ChangeForm(forms.Form):
    heading: str
    lead = ""
    button = "Save"
    # An editing form shows present values, and writes only those that differ from what its page showed.
    is_editing = False
    initial: dict[str, Any]

    def __init__(self, shown: Draft, data: Any, query: Mapping[str, str]) -> None:
        """`shown` is the version of the pack that the page was rendered from."""
        super().__init__(data, initial={"list": query.get("list", "")})
        self.shown, self.edition, self.query = shown, shown.edition, query
        # Other forms, as a label and a URL: about the same subject, and suggested by a refusal.
        self.links: list[tuple[str, str]] = []
        self.suggestions: list[tuple[str, str]] = []
        self.add_fields()
        if self.is_editing:
            for name, field in self.fields.items():
                self._allow_initial(name, field)

    def add_fields(self) -> None:
        raise NotImplementedError

    def change(self, draft: Draft) -> str:
        """`draft` is the newest version, which another tab may have changed since this page was rendered."""
        raise NotImplementedError

    def check(self) -> None:
        """Add the errors that concern several fields. Each field is valid in itself."""

    @cached_property
    def parts(self) -> dict[str, list[forms.BoundField]]:
        """The fields by the part of the page that shows them."""
        parts: dict[str, list[forms.BoundField]] = {}
        for field in self:
            parts.setdefault(self.part_of(field.name), []).append(field)
        return parts

    def part_of(self, name: str) -> str:
        return "last" if name == "text" else "main"

    def _allow_initial(self, name: str, field: forms.Field) -> None:
        """A value from a file may be one that could not be typed here. It must come back as unchanged."""
        value = self.initial.get(name)
        if isinstance(field, forms.CharField):
            self.initial[name] = field.to_python(value)
            field.required = field.required and bool(value)
        elif isinstance(field, forms.IntegerField) and value is not None:
            limits = field.widget.attrs
            limits |= {"min": min(limits["min"], value), "max": max(limits["max"], value)}

    def clean(self) -> None:
        for name in self.errors.keys() - self.changed_data if self.is_editing else ():
            del self.errors[name]
            self.cleaned_data[name] = self.initial.get(name)
        if not self.errors:
            self.check()

    @cached_property
    def edits(self) -> dict[str, Any]:
        names = self.changed_data if self.is_editing else self.fields
        return {name: self.cleaned_data[name] for name in names}

    def edits_of(self, group: str) -> dict[str, Any]:
        """Those of the fields named "group-key", by key."""
        prefix = f"{group}-"
        return {
            name.removeprefix(prefix): value for name, value in self.edits.items() if name.startswith(prefix)
        }

    def edited_names(self, field: str, present: list[str]) -> list[str]:
        return merged_names(self.initial[field], self.edits[field], present)

    def add_list(self, *, has_every_list: bool = True) -> None:
        lists = [
            (key, f"{each.faction}: {each.name}" if each.is_variant else each.name)
            for key, each in self.edition.lists.items()
        ]
        choices = [("", "Every list")] * has_every_list + sorted(lists, key=lambda pair: pair[1])
        self.fields["list"] = forms.ChoiceField(label="For", choices=choices, required=not has_every_list)

    def chosen_list(self, draft: Draft) -> FactionList | None:
        return list_in(draft, self.cleaned_data["list"])

    def add_cost(self, cost: Cost | None = None, *, may_be_negative: bool = False) -> None:
        # A price below zero would fill a campaign's strongbox.
        campaign = self.edition.campaign
        least = -MAX_BUDGET if may_be_negative and (not campaign or campaign.has_negative_prices) else 0
        for currency in self.edition.ruleset.currencies:
            self.fields[f"cost-{currency.key}"] = number_field(currency.key.capitalize(), MAX_BUDGET, least)
        self.initial |= {f"cost-{key}": amount for key, amount in (cost or {}).items()}

    def write_cost(self, draft: Draft, path: RowPath, amounts: Mapping[str, int | None]) -> None:
        """The currencies that are not among `amounts` stay as they are."""
        if not amounts:
            return
        if path.array != "upgrades" and any((amount or 0) < 0 for amount in amounts.values()):
            raise ChangeError("only an upgrade can cost less than nothing")
        cost = draft.resolved(path).get("cost", {}) | amounts
        cost = {key: amount for key, amount in cost.items() if amount or key not in amounts}
        draft.set(path, "cost", cost or {self.edition.ruleset.currencies[0].key: 0})

    def add_removal_link(self, path: RowPath, delete_label: str, **query: str) -> None:
        """To the form that takes the pack's row out again, if it has one there."""
        if self.shown.row(path):
            label = delete_label if self.shown.defines(path) else "Undo the pack’s changes to it"
            self.links.append((label, form_url(self.shown, "remove", **query)))

    def add_name(self, is_own: bool) -> None:
        self.fields["name"] = field = title_field("Name")
        if not is_own:
            field.widget.attrs["readonly"] = True
            field.help_text = "The ruleset’s names cannot be changed."

    def write_name(self, draft: Draft, path: RowPath) -> str:
        """Call this last, since the path goes by the old name. Returns the name that it now has."""
        name: str = self.edits.get("name", path.name)
        if name == path.name:
            return name
        if not (origin := draft.origin(path)):
            raise ChangeError(f"{path.name} is the ruleset’s, and keeps its name")
        if found := namesake(draft, origin, name, besides=path.name):
            raise ChangeError(f"“{name}” already names {found[1]['name']} in {found[0].scope}")
        rename(draft, origin, name)
        return name


def merged_names(before: list[str], after: list[str], present: list[str]) -> list[str]:
    """The present names, less those that the player took away and with those that they added."""
    kept = [name for name in present if name in after or name not in before]
    return kept + [name for name in after if name not in before and name not in kept]
