"""The forms that offer an item to a list, and edit the terms of one offer."""

from dataclasses import replace

from django import forms

from warbands.document import MAX_MODELS
from workshop.bans import set_limit
from workshop.drafting import LINE_ARRAYS, Draft, Place
from workshop.forms.base import (
    ChangeError,
    ChangeForm,
    address,
    item_place,
    list_in,
    list_key,
    number_field,
)


def array_for(draft: Draft, category: str) -> str:
    return "upgrades" if draft.edition.categories[category].is_upgrade else "armoury"


def offer_address(draft: Draft, place: Place) -> str:
    query = {
        "list": list_key(draft, place),
        "array": place.array,
        "section": place.section,
        "for": place.entry,
    }
    return address("offer", offer=draft.edition.items[place.name].key, **query)


def describe(place: Place) -> str:
    return ", ".join(filter(None, [place.scope, place.entry, place.section]))


def offer_links(draft: Draft, item: str) -> list[tuple[str, str]]:
    """To each offer of the item that the pack makes or changes."""
    places = [each for each in draft.places(*LINE_ARRAYS) if each.name == item and draft.resolved(each)]
    return [(f"Its price in {describe(each)}", offer_address(draft, each)) for each in places]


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
        item = draft.edition.items[item_place(draft, self.cleaned_data["item"]).name]
        place = Place.of(self.chosen_list(draft), array_for(draft, item.category), item.name)
        sold = [
            (each, draft.rows(each))
            for each in (replace(place, array=array) for array in ("armoury", "upgrades"))
        ]
        if existing := [each.at(row) for each, rows in sold for row in rows if not row.get("entry")]:
            self.ways_out = [("Change its price or limit there", offer_address(draft, existing[0]))]
            raise ChangeError(f"{item.name} is already in the armoury of {place.scope}")
        if draft.row(place):
            raise ChangeError(
                f"the pack removes {item.name} from {place.scope}. Undo that on the pack’s page"
            )
        # A list that inherits this offer and has one of its own must not gain a limit from it.
        heirs = [Place.of(each, place.array, item.name) for each in draft.edition.lists.values()]
        limits = {heir: line.get("limit") for heir in heirs if (line := draft.resolved(heir))}
        costs = {heir: draft.resolved(heir)["cost"] for heir in limits}
        self.write_cost(draft, place, self.edits_of("cost"))
        draft.set(place, "limit", self.cleaned_data["limit"])
        for heir in sorted(limits, key=lambda each: each.variant):
            if draft.resolved(heir).get("limit") != limits[heir]:
                draft.set(heir, "limit", limits[heir])
            if draft.resolved(heir)["cost"] != costs[heir]:
                draft.set(heir, "cost", costs[heir])
        return f"Offered {item.name} to {place.scope}"


class EditOfferForm(ChangeForm):
    is_editing = True

    def _place(self, draft: Draft) -> Place:
        query, item = self.query, item_place(draft, self.query["offer"]).name
        place = Place.of(list_in(draft, query.get("list", "")), query.get("array", "armoury"), item)
        place = replace(place, section=query.get("section", ""), entry=query.get("for", ""))
        if place.array not in LINE_ARRAYS or not draft.resolved(place):
            raise ChangeError(f"{item} is no longer offered there")
        return place

    def add_fields(self) -> None:
        place = self._place(self.shown)
        line = self.shown.resolved(place)
        self.heading, self.lead = f"The price of {place.name}", f"In {describe(place)}. A limit of 0 bans it."
        self.add_cost(line.get("cost"), may_be_negative=place.array == "upgrades")
        self.fields["limit"], self.initial["limit"] = number_field("Limit", MAX_MODELS), line.get("limit")
        self.links = [(f"Change {place.name} itself", address("item", item=self.query["offer"]))]
        if self.shown.row(place):
            words = "Withdraw this offer" if self.shown.defines(place) else "Undo the pack’s changes to it"
            self.links.append((words, address("remove", item=place.name, only=place.code)))

    def change(self, draft: Draft) -> str:
        place = self._place(draft)
        self.write_cost(draft, place, self.edits_of("cost"))
        if "limit" in self.edits:
            set_limit(draft, place, self.edits["limit"])
        return f"Changed the terms of {place.name} in {describe(place)}"
