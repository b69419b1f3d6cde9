"""The form for prices, limits and bans, in one list or in all."""

from django import forms

from armoury.packs.source import OFFER_ARRAYS
from warbands.document import MAX_MODELS
from workshop.bans import allow, ban, is_banned, set_limit
from workshop.draft import Draft, RowPath
from workshop.errors import ChangeError
from workshop.forms.base import ChangeForm
from workshop.forms.fields import number_field

_STATUSES = {"ban": "banned", "allow": "allowed again", "free": "no limit"}


class PriceForm(ChangeForm):
    heading = "Change a price or a limit, or ban something"
    lead = "Whatever you leave empty stays as it is."

    def add_fields(self) -> None:
        lists = self.edition.lists.values()
        entries = sorted({entry.name for each in lists for entry in each.entries})
        items = sorted(
            {line.item for each in lists for array in OFFER_ARRAYS for line in getattr(each, array)}
        )
        groups = [
            (label, [(f"{kind}:{name}", name) for name in names])
            for label, kind, names in (
                ("Entries", "entry", entries),
                (self.edition.ruleset.words.kit, "item", items),
            )
        ]
        self.fields["thing"] = forms.ChoiceField(label="What", choices=[("", "Choose…"), *groups])
        self.initial["thing"] = self.query.get("thing", "")
        self.add_list()
        self.add_cost(may_be_negative=True)
        self.fields["limit"] = number_field("Limit", MAX_MODELS, 1)
        statuses = [
            ("", "As it is"),
            ("ban", "Banned"),
            ("allow", "Allowed again"),
            ("free", "Allowed, with no limit"),
        ]
        self.fields["fate"] = forms.ChoiceField(label="Or else", choices=statuses, required=False)

    def _paths(self, draft: Draft) -> list[RowPath]:
        """In each list that has the thing. Factions come first, so that their variants can inherit."""
        kind, _, name = self.cleaned_data["thing"].partition(":")
        lists = [each for key, each in draft.edition.lists.items() if self.cleaned_data["list"] in ("", key)]
        lists.sort(key=lambda each: each.is_variant)
        if kind == "entry":
            return [
                RowPath.of(each, "entries", name)
                for each in lists
                if any(e.name == name for e in each.entries)
            ]
        return [
            RowPath.of_line(each, array, line)
            for each in lists
            for array in OFFER_ARRAYS
            for line in getattr(each, array)
            if line.item == name
        ]

    @property
    def _amounts(self) -> dict[str, int]:
        return {key: amount for key, amount in self.edits_of("cost").items() if amount is not None}

    def check(self) -> None:
        data = self.cleaned_data
        if not self._paths(self.shown):
            self.add_error("list", "That list does not have it.")
        elif not (self._amounts or data["limit"] or data["fate"]):
            self.add_error("fate", "Give a price or a limit, or ban it.")
        elif data["limit"] and data["fate"] in ("ban", "free"):
            self.add_error("fate", "Choose this or a limit, not both.")

    def change(self, draft: Draft) -> str:
        data, name = self.cleaned_data, self.cleaned_data["thing"].partition(":")[2]
        if not (paths := self._paths(draft)):
            raise ChangeError(f"{name} is no longer in the pack")
        for path in paths:
            self.write_cost(draft, path, self._amounts)
        # A rule for every list leaves alone the few that the ruleset itself denies the thing to.
        for path in [each for each in paths if not is_banned(draft, each, by_ruleset=True)] or paths:
            if data["fate"] == "allow":
                allow(draft, path)
            if data["fate"] == "free" or data["limit"]:
                set_limit(draft, path, data["limit"])
        for path in paths if data["fate"] == "ban" else ():
            ban(draft, path)
        currencies = self.edition.ruleset.currencies
        terms = [each.amount(self._amounts[each.key]) for each in currencies if each.key in self._amounts]
        terms += filter(None, [_STATUSES.get(data["fate"]), data["limit"] and f"limit {data['limit']}"])
        return f"{name} in {RowPath.of(self.chosen_list(draft), '').scope}: {', '.join(terms)}"
