"""The forms that delete what a pack added, and undo what it changed."""

from django import forms

from armoury.names import joined
from armoury.packs.source import OFFER_ARRAYS, PACK_ARRAYS
from workshop.draft import Draft, RowPath
from workshop.errors import ChangeError
from workshop.forms.base import ChangeForm
from workshop.forms.lists import own_list_in
from workshop.forms.lookups import list_key
from workshop.forms.offers import describe
from workshop.renaming import references

# A list's file may also hold these, which must outlast the list.
_OF_THE_WHOLE_PACK = {*PACK_ARRAYS, "pack", "ruleset", "campaign", "battle", "lists", "book"}


def refuse_if_used(draft: Draft, path: RowPath) -> None:
    if users := sorted({user for user, _, _ in references(draft, path)}):
        named = joined([*users[:5], *["others"] * (len(users) > 5)])
        raise ChangeError(f"{path.name} is still needed by {named}. Change or delete that first")


class RemoveForm(ChangeForm):
    """For all that the pack says of one entry or item."""

    lead = "Warbands stay on their version of the pack, and you can go back to this one."

    def add_fields(self) -> None:
        self.subject = self.query.get("entry") or self.query.get("item", "")
        arrays = ("entries",) if self.query.get("entry") else ("items", *OFFER_ARRAYS)
        self.paths = {each.code: each for each in self.shown.paths(*arrays) if each.name == self.subject}
        if not self.paths:
            raise ChangeError("the pack no longer says anything of that")
        choices = [(code, self._label(path)) for code, path in self.paths.items()]
        self.fields["places"] = forms.MultipleChoiceField(
            label="What to take out of the pack", choices=choices, widget=forms.CheckboxSelectMultiple
        )
        self.initial["places"] = [
            code
            for code, path in self.paths.items()
            if self.query.get("only", code) == code
            and self.query.get("list", "") in ("", list_key(self.shown, path))
        ]
        is_deletion = any(self.shown.defines(self.paths[code]) for code in self.initial["places"])
        self.heading = f"Delete {self.subject}" if is_deletion else f"Undo the changes to {self.subject}"
        self.button = "Delete" if is_deletion else "Undo them"

    def _label(self, path: RowPath) -> str:
        is_new = self.shown.defines(path)
        if path.array == "items":
            return "The item, with all its offers" if is_new else "The changes to the item’s rules"
        what = "The changes" if not is_new else "The entry" if path.array == "entries" else "Its offer"
        return f"{what} in {describe(path)}"

    def change(self, draft: Draft) -> str:
        chosen = [self.paths[code] for code in self.cleaned_data["places"]]
        deleted = [path for path in chosen if draft.defines(path)]
        for path in (*chosen, *(each for origin in deleted for each in self._dependents(draft, origin))):
            draft.drop(path)
        for path in deleted:
            if path.array not in OFFER_ARRAYS:
                refuse_if_used(draft, path)
        widest = [path for path in chosen if not path.faction][:1] or chosen
        scopes = joined(dict.fromkeys(path.scope for path in widest)) if len(widest) < 4 else "several lists"
        return f"{'Deleted' if deleted else 'Undid the changes to'} {self.subject} in {scopes}"

    def _dependents(self, draft: Draft, origin: RowPath) -> list[RowPath]:
        """The rows that mean nothing without it: changes to it, an item's offers, and an entry's upgrades."""
        return [
            path
            for path in draft.paths(*{origin.array, *OFFER_ARRAYS})
            if origin.reaches(path.faction, path.variant)
            and (
                (origin.array == "items" and path.name == origin.name)
                or (origin.array == "entries" and path.entry == origin.name)
                or (path.name == origin.name and draft.origin(path) == origin and not draft.in_ruleset(path))
            )
        ]


class RemoveListForm(ChangeForm):
    button = "Delete"
    lead = "Its entries and offers go with it. Warbands stay on their version of the pack."

    def add_fields(self) -> None:
        self.heading = f"Delete {own_list_in(self.shown, self.query.get('list', '')).name}"

    def change(self, draft: Draft) -> str:
        own = own_list_in(draft, self.query["list"])
        draft.drop(RowPath("starters", own.name))
        for table in draft.list_tables(own.faction, own.name * own.is_variant):
            for field in table.keys() - _OF_THE_WHOLE_PACK:
                del table[field]
            for array in sorted(table.keys() & PACK_ARRAYS):
                rows = table.pop(array)
                draft.list_table("").setdefault(array, []).extend(rows)
            draft.drop_table(table)
        refuse_if_used(draft, RowPath("lists", own.name))
        return f"Deleted the list {own.name}"
