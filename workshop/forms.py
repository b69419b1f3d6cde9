"""The forms that make a pack. Each changes a draft of it, and says what it did."""

from functools import cached_property
from typing import Any

from django import forms

from armoury.edition import Edition
from armoury.names import fold, slug
from armoury.schema.base import Cost
from armoury.schema.constraints import TakesOnly
from armoury.schema.effects import ChangeKit
from armoury.schema.lists import Entry, FactionList
from warbands.document import MAX_BUDGET, MAX_MODELS, MAX_NAME, MAX_XP
from warbands.forms import NameField, NotesField
from workshop.drafting import Draft, row_in, set_or_unset

_LINE_ARRAYS = ("armoury", "upgrades", "glory_items")
_EQUIPMENT_LIST = "it is not on its equipment list"


def name_field(label: str, *, required: bool = True) -> forms.CharField:
    field = NameField()
    field.label, field.required = label, required
    return field


def _number(label: str, most: int, least: int = 0, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, required=False, **options)


def _ticks(label: str, names: list[str]) -> forms.MultipleChoiceField:
    choices = [(name, name) for name in dict.fromkeys(names)]
    return forms.MultipleChoiceField(
        label=label, choices=choices, required=False, widget=forms.CheckboxSelectMultiple
    )


def _text(label: str) -> forms.CharField:
    field = NotesField()
    field.label, field.widget = label, forms.Textarea({"rows": 2})
    return field


class ChangeForm(forms.Form):
    heading: str
    # Whether it can be for all lists at once.
    has_every_list = True

    def __init__(self, edition: Edition, data: Any, query: Any) -> None:
        """`edition` has the pack in it. `query` may name a list and an entry to start from."""
        super().__init__(data, initial={"list": query.get("list", "")})
        self.edition, self.query = edition, query
        self.add_fields()

    def add_fields(self) -> None:
        raise NotImplementedError

    def change(self, draft: Draft) -> str:
        raise NotImplementedError

    def clean_name(self) -> str:
        if not slug(self.cleaned_data["name"]):
            raise forms.ValidationError("It needs a letter or a digit.")
        return str(self.cleaned_data["name"])

    def add_list(self) -> None:
        lists = [
            (key, f"{each.faction}: {each.name}" if each.is_variant else each.name)
            for key, each in self.edition.lists.items()
        ]
        choices = [("", "Every list")] * self.has_every_list + sorted(lists, key=lambda pair: pair[1])
        self.fields["list"] = forms.ChoiceField(
            label="For", choices=choices, required=not self.has_every_list
        )

    def add_cost(self) -> None:
        for currency in self.edition.ruleset.currencies:
            self.fields[f"cost-{currency.key}"] = _number(currency.key.capitalize(), MAX_BUDGET)

    @property
    def stated_cost(self) -> Cost:
        amounts = {
            each.key: self.cleaned_data.get(f"cost-{each.key}") for each in self.edition.ruleset.currencies
        }
        return {key: amount for key, amount in amounts.items() if amount is not None}

    @property
    def cost(self) -> Cost:
        return {key: n for key, n in self.stated_cost.items() if n} or {
            self.edition.ruleset.currencies[0].key: 0
        }

    @property
    def own_list(self) -> FactionList | None:
        return self.edition.lists.get(self.cleaned_data.get("list", ""))

    @property
    def scope(self) -> str:
        return self.own_list.name if self.own_list else "every list"


class ListForm(ChangeForm):
    heading = "Add a list"

    def add_fields(self) -> None:
        self.fields["name"] = name_field("Name")
        factions = [(name, f"A variant of {name}") for name in self.edition.factions]
        self.fields["faction"] = forms.ChoiceField(
            label="It is", choices=[("", "A faction of its own"), *factions], required=False
        )
        self.fields["summary"] = name_field("In a few words", required=False)

    def clean_name(self) -> str:
        if fold(name := super().clean_name()) in self.edition.lists_by_any_name:
            raise forms.ValidationError("There is a list of that name already.")
        return name

    def change(self, draft: Draft) -> str:
        name, faction = self.cleaned_data["name"], self.cleaned_data["faction"]
        draft.list_table(faction or name, name if faction else "")["summary"] = self.cleaned_data["summary"]
        return f"Added the list {name}"


class EntryForm(ChangeForm):
    heading = "Add an entry"
    has_every_list = False

    def add_fields(self) -> None:
        edition, ruleset = self.edition, self.edition.ruleset
        self.add_list()
        self.fields["name"] = name_field("Name")
        self.add_cost()
        self.fields["min"], self.fields["max"] = (
            _number("At least", MAX_MODELS),
            _number("At most", MAX_MODELS),
        )
        if ruleset.levels:
            self.fields["xp"] = _number("Starting XP", MAX_XP)
        example = next(iter(edition.entries.values()), None)
        for column in ruleset.characteristics:
            field = forms.CharField(label=column.name, max_length=20)
            field.widget.attrs["placeholder"] = example.profile[column.key] if example else ""
            self.fields[f"profile-{column.key}"] = field
        self.fields["keywords"] = _ticks("Keywords", self._model_keywords)
        self.fields["equipment"] = _ticks("Equipment list", self._listable_kit)
        self.fields["equipment"].help_text = "With none ticked, it may take anything."
        self.fields["ability"], self.fields["text"] = (
            name_field("An ability", required=False),
            _text("What it does"),
        )
        own = edition.lists.get(self.query.get("list", ""))
        if entry := own and next((each for each in own.entries if each.key == self.query.get("entry")), None):
            self.heading, self.initial = f"Change {entry.name}", {**self.initial, **_fields_of(entry)}

    @cached_property
    def _model_keywords(self) -> list[str]:
        """Those that some entry has, and those that nothing shows to be for kit."""
        edition = self.edition
        used = [
            keyword for each in edition.lists.values() for entry in each.entries for keyword in entry.keywords
        ]
        on_kit = {name for item in edition.items.values() for name in (*item.keywords, *item.stipulations)}
        effects = [effect for item in edition.items.values() for effect in item.every_effect]
        on_kit.update(name for effect in effects if type(effect) is ChangeKit for name in effect.gain)
        others = [each.name for each in edition.keywords if not each.matches and each.name not in on_kit]
        return sorted({*used, *others})

    @cached_property
    def _listable_kit(self) -> list[str]:
        sold = {line.item for each in self.edition.lists.values() for line in each.armoury}
        return [
            item.name
            for category in self.edition.ruleset.categories
            for item in self.edition.items.values()
            if item.category == category.key
            and item.name in sold
            and category.name not in self.edition.ruleset.open_to_all
        ]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("max") is not None and (data.get("min") or 0) > data["max"]:
            self.add_error("min", "It is more than the most.")
        if data.get("text") and not data.get("ability"):
            self.add_error("ability", "Give it a name.")

    def change(self, draft: Draft) -> str:
        data, own, ruleset = self.cleaned_data, self.own_list, self.edition.ruleset
        assert own
        known = next((each for each in own.entries if fold(each.name) == fold(data["name"])), None)
        row = row_in(draft.table_for(own), "entries", name=known.name if known else data["name"])
        row |= {"cost": self.cost, "min": data["min"] or 0, "keywords": data["keywords"]}
        row["profile"] = {column.key: data[f"profile-{column.key}"] for column in ruleset.characteristics}
        row |= {"xp": data["xp"] or 0} if "xp" in data else {}
        set_or_unset(row, "max", data["max"])
        allowed = [{"takes_only": [*data["equipment"], *ruleset.open_to_all], "why": _EQUIPMENT_LIST}] * bool(
            data["equipment"]
        )
        if allowed or "constraints" in row:
            row["constraints"] = [
                each for each in row.get("constraints", ()) if "takes_only" not in each
            ] + allowed
        if data["ability"]:
            row_in(row, "abilities", name=data["ability"])["text"] = data["text"]
        return f"{'Changed' if known else 'Added'} the entry {row['name']} in {own.name}"


def _fields_of(entry: Entry) -> dict[str, Any]:
    allowed = [
        name for each in entry.constraints if type(each) is TakesOnly for name in each.takes_only.terms
    ]
    fields = {"name": entry.name, "min": entry.min, "max": entry.max, "xp": entry.xp, "equipment": allowed}
    fields |= {f"cost-{key}": amount for key, amount in entry.cost.items()}
    return (
        fields
        | {f"profile-{key}": value for key, value in entry.profile.items()}
        | {"keywords": list(entry.keywords)}
    )


class ItemForm(ChangeForm):
    heading = "Add an item"

    def add_fields(self) -> None:
        ruleset = self.edition.ruleset
        self.add_list()
        self.fields["name"] = name_field("Name")
        self.fields["category"] = forms.ChoiceField(
            label="Kind", choices=[(each.key, each.name) for each in ruleset.categories]
        )
        self.add_cost()
        self.fields["limit"] = _number("Limit", MAX_MODELS, 1)
        if ruleset.hands:
            self.fields["hands"] = _number("Hands", 2, 1)
        self.fields["range"] = forms.CharField(
            max_length=20, required=False, help_text='For a weapon: 24", or Melee.'
        )
        self.fields["keywords"] = forms.CharField(
            max_length=400, required=False, help_text="As the book prints them, with commas between."
        )
        columns = [(each.key, each.name) for each in ruleset.characteristics]
        self.fields["changes"] = forms.ChoiceField(
            label="It changes", choices=[("", "No characteristic"), *columns], required=False
        )
        self.fields["by"] = _number("By", 20, -20)
        self.fields["text"] = _text("Its rule")

    def clean_keywords(self) -> list[str]:
        found = []
        for typed in filter(None, map(str.strip, self.cleaned_data["keywords"].replace("”", '"').split(","))):
            spelling = next(
                (each for each in (typed, typed.upper(), typed.title()) if self.edition.keyword(each)), None
            )
            if spelling is None:
                raise forms.ValidationError(
                    f"These rules have no keyword “{typed[:MAX_NAME]}”. Put it in the item’s rule."
                )
            found.append(spelling)
        return found

    def change(self, draft: Draft) -> str:
        data, own = self.cleaned_data, self.own_list
        known = self.edition.items_by_any_name.get(fold(data["name"]))
        item = row_in(draft.document, "items", name=known.name if known else data["name"])
        item |= {field: data[field] for field in ("category", "range", "keywords", "text")}
        item["effects"] = [{"add": {data["changes"]: data["by"]}}] if data["changes"] and data["by"] else []
        set_or_unset(item, "hands", data.get("hands"))
        array = "upgrades" if self.edition.categories[data["category"]].is_upgrade else "armoury"
        line = row_in(draft.table_for(own) if own else draft.document, array, item=item["name"], section="")
        line["cost"] = self.cost
        set_or_unset(line, "limit", data["limit"])
        return f"{'Changed' if known else 'Added'} the item {item['name']} in {self.scope}"


class TermsForm(ChangeForm):
    heading = "Change a price or a limit, or ban something"

    def add_fields(self) -> None:
        lists = self.edition.lists.values()
        entries = sorted({entry.name for each in lists for entry in each.entries})
        items = sorted(
            {line.item for each in lists for array in _LINE_ARRAYS for line in getattr(each, array)}
        )
        groups = [
            (label, [(f"{kind}:{name}", name) for name in names])
            for label, kind, names in (
                ("Entries", "entry", entries),
                (self.edition.ruleset.words.kit, "item", items),
            )
        ]
        self.fields["thing"] = forms.ChoiceField(label="What", choices=[("", "Choose…"), *groups])
        self.add_list()
        self.add_cost()
        self.fields["limit"] = _number("Limit", MAX_MODELS, 1)
        fates = [("", "As it is"), ("ban", "Banned"), ("free", "Allowed, with no limit")]
        self.fields["fate"] = forms.ChoiceField(label="Or else", choices=fates, required=False)

    @property
    def _places(self) -> list[tuple[FactionList, str, dict[str, str]]]:
        """Each list that has the thing, with the array and the identity of its row."""
        kind, _, name = self.cleaned_data["thing"].partition(":")
        lists = [self.own_list] if self.own_list else list(self.edition.lists.values())
        if kind == "entry":
            return [
                (each, "entries", {"name": name})
                for each in lists
                if any(e.name == name for e in each.entries)
            ]
        return [
            (each, array, {"item": name, "section": line.section, "entry": line.entry})
            for each in lists
            for array in _LINE_ARRAYS
            for line in getattr(each, array)
            if line.item == name
        ]

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if not self._places:
            self.add_error("list", "That list does not have it.")
        elif not (self.stated_cost or data["limit"] or data["fate"]):
            self.add_error("fate", "Give a price or a limit, or ban it.")

    def change(self, draft: Draft) -> str:
        data = self.cleaned_data
        limit = {"ban": 0, "free": None}.get(data["fate"], data["limit"])
        for own, array, identity in self._places:
            row = row_in(draft.table_for(own), array, **identity)
            row |= {"cost": self.cost} if self.stated_cost else {}
            if data["fate"] or limit:
                set_or_unset(row, "max" if array == "entries" else "limit", limit)
            row |= {"min": 0} if limit == 0 and array == "entries" else {}
        limits = {"ban": "banned", "free": "no limit"}.get(data["fate"], f"limit {limit}" * bool(limit))
        terms = ", ".join(filter(None, [self.edition.price_text(self.cost) * bool(self.stated_cost), limits]))
        return f"{data['thing'].partition(':')[2]} in {self.scope}: {terms}"


FORMS: dict[str, type[ChangeForm]] = {
    "terms": TermsForm,
    "entry": EntryForm,
    "item": ItemForm,
    "list": ListForm,
}
