"""The forms that add an item and edit one. Its price and limit in a list belong to an offer."""

from django import forms

from armoury.names import fold, slug
from armoury.packs.source import RawTable
from armoury.schema.lists import Item
from warbands.document import MAX_MODELS, MAX_NAME
from workshop.draft import Draft, RowPath, as_list
from workshop.errors import ChangeError
from workshop.forms.base import ChangeForm, merged_names
from workshop.forms.fields import number_field, text_field
from workshop.forms.lookups import form_url, item_path
from workshop.forms.offers import array_for, offer_links, offer_url
from workshop.renaming import key_of


def _plain_change(item: RawTable) -> RawTable:
    """The effect that the form can show: one that adds to one characteristic and does nothing else."""
    for effect in item.get("effects", ()):
        if effect.keys() - {"book", "page", "rule"} == {"add"} and len(effect["add"]) == 1:
            return dict(effect)
    return {}


class _ItemForm(ChangeForm):
    def add_item_fields(self) -> None:
        ruleset = self.edition.ruleset
        if ruleset.hands:
            self.fields["hands"] = number_field("Hands", 2, 1)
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
        self.fields["by"] = number_field("By", 20, -20)
        self.fields["text"] = text_field("Its rule")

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

    def check(self) -> None:
        if self.cleaned_data["changes"] and not self.cleaned_data["by"] and "changes" in self.changed_data:
            self.add_error("by", "Say how much it changes by.")
        elif self.cleaned_data["by"] and not self.cleaned_data["changes"] and "by" in self.changed_data:
            self.add_error("changes", "Choose what it changes.")

    def write(self, draft: Draft, path: RowPath) -> None:
        item = draft.resolved(path)
        for field, default in (("category", None), ("hands", None), ("range", ""), ("text", "")):
            if field in self.edits:
                draft.set(path, field, self.edits[field], default)
        if "keywords" in self.edits:
            draft.set(path, "keywords", self._keywords(as_list(item.get("keywords", []))), [])
        if self.edits.keys() & {"changes", "by"}:
            draft.set(path, "effects", self._effects(item), [])

    def _keywords(self, present: list[str]) -> list[str]:
        return list(self.edits["keywords"])

    def _effects(self, item: RawTable) -> list[RawTable]:
        old = _plain_change(item)
        key, by = next(iter(old.get("add", {}).items()), ("", 0))
        key, by = self.edits.get("changes", key), self.edits.get("by", by)
        effects: list[RawTable] = list(item.get("effects", ()))
        position = effects.index(old) if old else len(effects)
        effects[position : position + 1] = [old | {"add": {key: by}}] if key and by else []
        return effects


class AddItemForm(_ItemForm):
    heading = "Add an item"

    def add_fields(self) -> None:
        self.add_list()
        self.add_name(is_own=True)
        kinds = [(each.key, each.name) for each in self.edition.ruleset.categories]
        self.fields["category"] = forms.ChoiceField(label="Kind", choices=kinds)
        self.add_cost(may_be_negative=True)
        self.fields["limit"] = number_field("Limit", MAX_MODELS, 1)
        self.add_item_fields()

    def _offering(self, draft: Draft, known: Item) -> tuple[str, str]:
        """The way to sell an item that exists at the price that was typed."""
        line = RowPath.of(self.chosen_list(draft), array_for(draft, known.category), known.name)
        if draft.resolved(line):
            return f"Change its price in {line.scope}", offer_url(draft, line)
        terms = {
            name: self.data.get(name, "")
            for name in self.fields
            if name.startswith(("cost-", "limit", "list"))
        }
        return f"Offer {known.name} to {line.scope}", form_url(draft, "offer", item=known.key, **terms)

    def change(self, draft: Draft) -> str:
        data, path = self.cleaned_data, RowPath("items", self.cleaned_data["name"])
        known = draft.edition.items_by_any_name.get(fold(path.name))
        if known := known or draft.edition.items_by_key.get(slug(path.name)):
            self.suggestions = [
                self._offering(draft, known),
                (f"Edit {known.name} instead", form_url(draft, "item", item=known.key)),
            ]
            raise ChangeError(
                f"these rules already have {known.name}. Offer or edit that, or give yours another name"
            )
        if draft.row(path):
            raise ChangeError(f"the pack removes {path.name}. Undo that on the pack’s page")
        self.write(draft, path)
        line = RowPath.of(self.chosen_list(draft), array_for(draft, data["category"]), path.name)
        self.write_cost(draft, line, self.edits_of("cost"))
        draft.set(line, "limit", data["limit"])
        return f"Added the item {path.name} in {line.scope}"


class EditItemForm(_ItemForm):
    is_editing = True
    lead = "An item is the same in every list that offers it."

    def add_fields(self) -> None:
        path = item_path(self.shown, self.query["item"])
        item, categories = self.shown.resolved(path), self.edition.categories
        self.heading, self._shown_keywords = f"Change {path.name}", as_list(item.get("keywords", []))
        self.add_name(is_own=self.shown.defines(path))
        # Upgrades and battlekit are sold from different arrays, so one cannot become the other.
        is_upgrade = categories[item["category"]].is_upgrade
        kinds = [(key, each.name) for key, each in categories.items() if each.is_upgrade == is_upgrade]
        self.fields["category"] = forms.ChoiceField(label="Kind", choices=kinds)
        self.add_item_fields()
        self.initial |= {field: item.get(field) for field in ("name", "category", "hands", "range", "text")}
        self.initial["keywords"] = ", ".join(self._shown_keywords)
        for key, by in _plain_change(item).get("add", {}).items():
            self.initial |= {"changes": key, "by": by}
        self.links = [
            *offer_links(self.shown, path.name),
            ("Offer it to a list", form_url(self.shown, "offer", item=key_of(item))),
        ]
        self.add_removal_link(path, f"Delete {path.name}", item=path.name)

    def _keywords(self, present: list[str]) -> list[str]:
        if present == self._shown_keywords:
            return super()._keywords(present)
        return merged_names(self._shown_keywords, self.edits["keywords"], present)

    def change(self, draft: Draft) -> str:
        path = item_path(draft, self.query["item"])
        self.write(draft, path)
        return f"Changed the item {self.write_name(draft, path)}"
