"""The forms that offer an item to a list, and edit the price and limit of one offer."""

from dataclasses import replace

from django import forms

from armoury.packs.source import OFFER_ARRAYS
from warbands.document import MAX_MODELS
from workshop.bans import set_limit
from workshop.draft import Draft, RowPath
from workshop.errors import ChangeError
from workshop.forms.base import ChangeForm
from workshop.forms.fields import number_field
from workshop.forms.lookups import form_url, item_path, list_in, list_key


def array_for(draft: Draft, category: str) -> str:
    return "upgrades" if draft.edition.categories[category].is_upgrade else "armoury"


def offer_url(draft: Draft, path: RowPath) -> str:
    query = {
        "list": list_key(draft, path),
        "array": path.array,
        "section": path.section,
        "for": path.entry,
    }
    return form_url(draft, "offer", offer=draft.edition.items[path.name].key, **query)


def describe(path: RowPath) -> str:
    return ", ".join(filter(None, [path.scope, path.entry, path.section]))


def offer_links(draft: Draft, item: str) -> list[tuple[str, str]]:
    """To each offer of the item that the pack makes or changes."""
    paths = [each for each in draft.paths(*OFFER_ARRAYS) if each.name == item and draft.resolved(each)]
    return [(f"Its price in {describe(each)}", offer_url(draft, each)) for each in paths]


class AddOfferForm(ChangeForm):
    heading = "Offer an item to a list"
    lead = "The item keeps its rules, and the list gets a price and a limit of its own."

    def add_fields(self) -> None:
        items = sorted(self.edition.items.values(), key=lambda each: each.name)
        groups = [
            (category.name, choices)
            for category in self.edition.ruleset.categories
            if (choices := [(each.key, each.name) for each in items if each.category == category.key])
        ]
        self.fields["item"] = forms.ChoiceField(label="What", choices=[("", "Choose…"), *groups])
        self.add_list()
        self.add_cost(may_be_negative=True)
        self.fields["limit"] = number_field("Limit", MAX_MODELS, 1)
        self.initial |= {name: self.query[name] for name in self.fields if name in self.query}

    def check(self) -> None:
        if all(amount is None for amount in self.edits_of("cost").values()):
            self.add_error(
                f"cost-{self.edition.ruleset.currencies[0].key}", "Give a price, or 0 if it is free."
            )

    def change(self, draft: Draft) -> str:
        item = draft.edition.items[item_path(draft, self.cleaned_data["item"]).name]
        path = RowPath.of(self.chosen_list(draft), array_for(draft, item.category), item.name)
        sold = [
            (each, draft.rows(each))
            for each in (replace(path, array=array) for array in ("armoury", "upgrades"))
        ]
        if existing := [each.at(row) for each, rows in sold for row in rows if not row.get("entry")]:
            self.suggestions = [("Change its price or limit there", offer_url(draft, existing[0]))]
            raise ChangeError(f"{item.name} is already in the armoury of {path.scope}")
        if draft.row(path):
            raise ChangeError(f"the pack removes {item.name} from {path.scope}. Undo that on the pack’s page")
        # A list that inherits this offer and has one of its own must not gain a limit from it.
        heirs = [RowPath.of(each, path.array, item.name) for each in draft.edition.lists.values()]
        limits = {heir: line.get("limit") for heir in heirs if (line := draft.resolved(heir))}
        costs = {heir: draft.resolved(heir)["cost"] for heir in limits}
        self.write_cost(draft, path, self.edits_of("cost"))
        draft.set(path, "limit", self.cleaned_data["limit"])
        for heir in sorted(limits, key=lambda each: each.variant):
            if draft.resolved(heir).get("limit") != limits[heir]:
                draft.set(heir, "limit", limits[heir])
            if draft.resolved(heir)["cost"] != costs[heir]:
                draft.set(heir, "cost", costs[heir])
        return f"Offered {item.name} to {path.scope}"


class EditOfferForm(ChangeForm):
    is_editing = True

    def _path(self, draft: Draft) -> RowPath:
        query, item = self.query, item_path(draft, self.query["offer"]).name
        path = RowPath.of(list_in(draft, query.get("list", "")), query.get("array", "armoury"), item)
        path = replace(path, section=query.get("section", ""), entry=query.get("for", ""))
        if path.array not in OFFER_ARRAYS or not draft.resolved(path):
            raise ChangeError(f"{item} is no longer offered there")
        return path

    def add_fields(self) -> None:
        path = self._path(self.shown)
        line = self.shown.resolved(path)
        self.heading, self.lead = f"The price of {path.name}", f"In {describe(path)}. A limit of 0 bans it."
        self.add_cost(line.get("cost"), may_be_negative=path.array == "upgrades")
        self.fields["limit"], self.initial["limit"] = number_field("Limit", MAX_MODELS), line.get("limit")
        self.links = [(f"Change {path.name} itself", form_url(self.shown, "item", item=self.query["offer"]))]
        self.add_removal_link(path, "Withdraw this offer", item=path.name, only=path.code)

    def change(self, draft: Draft) -> str:
        path = self._path(draft)
        self.write_cost(draft, path, self.edits_of("cost"))
        if "limit" in self.edits:
            set_limit(draft, path, self.edits["limit"])
        return f"Changed the terms of {path.name} in {describe(path)}"
