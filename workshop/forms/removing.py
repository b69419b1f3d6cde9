"""The forms that delete what a pack added, and undo what it changed."""

from django import forms

from armoury.names import joined
from armoury.packs.source import PACK_ARRAYS
from workshop.drafting import LINE_ARRAYS, Draft, Place
from workshop.forms.base import ChangeError, ChangeForm, list_key
from workshop.forms.lists import own_list_in
from workshop.forms.offers import describe
from workshop.naming import references


def _refuse_if_used(draft: Draft, place: Place) -> None:
    if users := sorted({user for user, _, _ in references(draft, place)}):
        named = joined([*users[:5], *["others"] * (len(users) > 5)])
        raise ChangeError(f"{place.name} is still needed by {named}. Change or delete that first")


class RemoveForm(ChangeForm):
    """For all that the pack says of one entry or item."""

    lead = "Warbands stay on their version of the pack, and you can go back to this one."

    def add_fields(self) -> None:
        self.subject = self.query.get("entry") or self.query.get("item", "")
        arrays = ("entries",) if self.query.get("entry") else ("items", *LINE_ARRAYS)
        self.places = {each.code: each for each in self.shown.places(*arrays) if each.name == self.subject}
        if not self.places:
            raise ChangeError("the pack no longer says anything of that")
        choices = [(code, self._words(place)) for code, place in self.places.items()]
        self.fields["places"] = forms.MultipleChoiceField(
            label="What to take out of the pack", choices=choices, widget=forms.CheckboxSelectMultiple
        )
        self.initial["places"] = [
            code
            for code, place in self.places.items()
            if self.query.get("only", code) == code
            and self.query.get("list", "") in ("", list_key(self.shown, place))
        ]
        is_deletion = any(self.shown.defines(self.places[code]) for code in self.initial["places"])
        self.heading = f"Delete {self.subject}" if is_deletion else f"Undo the changes to {self.subject}"
        self.button = "Delete" if is_deletion else "Undo them"

    def _words(self, place: Place) -> str:
        is_new = self.shown.defines(place)
        if place.array == "items":
            return "The item, with all its offers" if is_new else "The changes to the item’s rules"
        what = "The changes" if not is_new else "The entry" if place.array == "entries" else "Its offer"
        return f"{what} in {describe(place)}"

    def change(self, draft: Draft) -> str:
        chosen = [self.places[code] for code in self.cleaned_data["places"]]
        deleted = [place for place in chosen if draft.defines(place)]
        for place in (*chosen, *(each for origin in deleted for each in self._dependents(draft, origin))):
            draft.drop(place)
        for place in deleted:
            if place.array not in LINE_ARRAYS:
                _refuse_if_used(draft, place)
        widest = [place for place in chosen if not place.faction][:1] or chosen
        scopes = (
            joined(dict.fromkeys(place.scope for place in widest)) if len(widest) < 4 else "several lists"
        )
        return f"{'Deleted' if deleted else 'Undid the changes to'} {self.subject} in {scopes}"

    def _dependents(self, draft: Draft, origin: Place) -> list[Place]:
        """The rows that mean nothing without it: changes to it, an item's offers, and an entry's upgrades."""
        return [
            place
            for place in draft.places(*{origin.array, *LINE_ARRAYS})
            if origin.reaches(place.faction, place.variant)
            and (
                (origin.array == "items" and place.name == origin.name)
                or (origin.array == "entries" and place.entry == origin.name)
                or (
                    place.name == origin.name
                    and draft.origin(place) == origin
                    and not draft.in_ruleset(place)
                )
            )
        ]


class RemoveListForm(ChangeForm):
    button = "Delete"
    lead = "Its entries and offers go with it. Warbands stay on their version of the pack."

    def add_fields(self) -> None:
        self.heading = f"Delete {own_list_in(self.shown, self.query.get('list', '')).name}"

    def change(self, draft: Draft) -> str:
        own = own_list_in(draft, self.query["list"])
        draft.drop(Place("starters", own.name))
        for table in draft.list_tables(own.faction, own.name * own.is_variant):
            # A list's file may also hold what belongs to the whole pack.
            for field in table.keys() - {
                *PACK_ARRAYS,
                "pack",
                "ruleset",
                "campaign",
                "battle",
                "lists",
                "book",
            }:
                del table[field]
            if shared := table.keys() & set(PACK_ARRAYS):
                for array in sorted(shared):
                    rows = table.pop(array)
                    draft.list_table("").setdefault(array, []).extend(rows)
            draft.drop_table(table)
        _refuse_if_used(draft, Place("lists", own.name))
        return f"Deleted the list {own.name}"
