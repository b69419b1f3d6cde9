"""The forms that add an entry and edit one."""

from django import forms

from armoury.names import fold
from armoury.packs.source import RawTable
from armoury.schema.effects import ChangeKit
from warbands.document import MAX_MODELS, MAX_XP
from workshop.bans import set_limit
from workshop.draft import Draft, RowPath, as_list, set_or_omit
from workshop.errors import ChangeError
from workshop.forms.base import ChangeForm
from workshop.forms.fields import checkboxes_field, number_field, text_field, title_field
from workshop.forms.lookups import entry_path, form_url, list_key, namesake
from workshop.renaming import key_of

EQUIPMENT_LIST = "it is not on its equipment list"


def equipment_list(entry: RawTable) -> RawTable:
    """The constraint that checkboxes can show: one that names kit, and always holds."""
    for each in entry.get("constraints", ()):
        if isinstance(each.get("takes_only"), str | list) and not each.keys() & {"models", "when", "unless"}:
            return dict(each)
    return {}


class _EntryForm(ChangeForm):
    def add_entry_fields(self, entry: RawTable) -> None:
        edition, ruleset = self.edition, self.edition.ruleset
        self.add_cost(entry.get("cost"))
        self.fields["min"] = number_field("At least", MAX_MODELS)
        self.fields["max"] = number_field("At most", MAX_MODELS)
        if ruleset.levels:
            self.fields["xp"] = number_field("Starting XP", MAX_XP)
        example = next(iter(edition.entries.values()), None)
        for column in ruleset.characteristics:
            field = forms.CharField(label=column.name, max_length=20)
            field.widget.attrs["placeholder"] = example.profile[column.key] if example else ""
            self.fields[f"profile-{column.key}"] = field
        keywords, allowed = as_list(entry.get("keywords", [])), equipment_list(entry)
        kit = [name for name in as_list(allowed.get("takes_only", [])) if name not in ruleset.open_to_all]
        self.fields["keywords"] = checkboxes_field("Keywords", [*keywords, *self._model_keywords])
        self.fields["equipment"] = checkboxes_field("Equipment list", [*kit, *self._listable_kit])
        self.fields["equipment"].help_text = (
            "It buys only what is ticked."
            if allowed and allowed.get("why") != EQUIPMENT_LIST
            else "With none ticked, it may take anything that its other rules allow."
        )
        self.initial |= {field: entry.get(field) for field in ("name", "min", "max", "xp")}
        self.initial |= {f"profile-{key}": figure for key, figure in entry.get("profile", {}).items()}
        self.initial |= {"keywords": list(dict.fromkeys(keywords)), "equipment": list(dict.fromkeys(kit))}
        self.fields["ability"] = title_field("A new ability", required=False)
        self.fields["text"] = text_field("What it does")

    @property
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

    @property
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

    def part_of(self, name: str) -> str:
        if name in ("keywords", "equipment"):
            return "ticks"
        if name in ("ability", "text"):
            return "last"
        if name in ("min", "max", "xp"):
            return "numbers"
        group = name.partition("-")[0]
        return group if group in ("profile", "ability", "text", "drop") else "main"

    def check(self) -> None:
        data = self.cleaned_data
        if data["max"] and (data["min"] or 0) > data["max"]:
            self.add_error("min", "It is more than the most.")
        if data["text"] and not data["ability"]:
            self.add_error("ability", "Give it a name.")

    def write(self, draft: Draft, path: RowPath) -> None:
        edits, entry = self.edits, draft.resolved(path)
        self.write_cost(draft, path, self.edits_of("cost"))
        if figures := self.edits_of("profile"):
            draft.set(path, "profile", entry.get("profile", {}) | figures)
        if "min" in edits:
            draft.set(path, "min", edits["min"] or 0, 0)
        if "max" in edits:
            set_limit(draft, path, edits["max"])
        entry = draft.resolved(path)
        if entry.get("max") is not None and "min" in edits and (edits["min"] or 0) > entry["max"]:
            raise ChangeError(f"{path.scope} may have {entry['max']} of {path.name} at most")
        if "xp" in edits:
            draft.set(path, "xp", edits["xp"] or 0, 0)
        if "keywords" in edits:
            draft.set(path, "keywords", self.edited_names("keywords", as_list(entry.get("keywords", []))), [])
        if "equipment" in edits:
            draft.set(path, "constraints", self._constraints(entry), [])
        if name := edits.get("ability"):
            _refuse_second_ability(entry, name)
            _write_ability(draft, path, name, {"text": self.cleaned_data["text"]})

    def _constraints(self, entry: RawTable) -> list[RawTable]:
        old, free = equipment_list(entry), self.edition.ruleset.open_to_all
        new = old or {"takes_only": list(free), "why": EQUIPMENT_LIST}
        names = self.edited_names("equipment", as_list(new["takes_only"]))
        is_lifted = new.get("why") == EQUIPMENT_LIST and set(names) <= set(free)
        constraints: list[RawTable] = list(entry.get("constraints", ()))
        position = constraints.index(old) if old else len(constraints)
        constraints[position : position + 1] = [] if is_lifted else [new | {"takes_only": names}]
        return constraints


def _refuse_second_ability(entry: RawTable, name: str, besides: str = "") -> None:
    for ability in entry.get("abilities", ()):
        if fold(ability["name"]) == fold(name) and ability["name"] != besides:
            raise ChangeError(f"{entry['name']} already has the ability {ability['name']}")


def _write_ability(draft: Draft, path: RowPath, name: str, fields: RawTable) -> None:
    inherited = _inherited_ability(draft, path, name)
    row = draft.open(path)
    abilities = row.get("abilities", [])
    own = next((each for each in abilities if each["name"] == name), None)
    if own is None:
        abilities.append(own := {"name": name})
    own.pop("remove", None)
    own |= fields
    if inherited and own.get("text") == inherited["text"]:
        del own["text"]
    is_gone = own == {"name": name} or (own.get("remove") and not inherited)
    set_or_omit(row, "abilities", [each for each in abilities if not (each is own and is_gone)])
    draft.drop_if_empty(path)


def _inherited_ability(draft: Draft, path: RowPath, name: str) -> RawTable:
    row = draft.row(path)
    own = row.get("abilities")
    if own:
        row["abilities"] = []
    abilities = draft.resolved(path).get("abilities", ())
    if own:
        row["abilities"] = own
    return next((each for each in abilities if each["name"] == name), {})


class AddEntryForm(_EntryForm):
    heading = "Add an entry"

    def add_fields(self) -> None:
        self.add_list(has_every_list=False)
        self.add_name(is_own=True)
        self.add_entry_fields({})

    def change(self, draft: Draft) -> str:
        path = RowPath.of(self.chosen_list(draft), "entries", self.cleaned_data["name"])
        if found := namesake(draft, path, path.name):
            where, entry = found
            link = form_url(draft, "entry", list=list_key(draft, where), entry=key_of(entry))
            self.suggestions = [(f"Edit {where.name} instead", link)]
            raise ChangeError(
                f"{where.scope} already has {where.name}. Edit that, or give yours another name"
            )
        if draft.row(path):
            raise ChangeError(f"the pack removes {path.name} from {path.scope}. Undo that on the pack’s page")
        draft.open(path)
        self.write(draft, path)
        return f"Added the entry {path.name} in {path.scope}"


class EditEntryForm(_EntryForm):
    is_editing = True

    def _path(self, draft: Draft) -> RowPath:
        return entry_path(draft, self.query["entry"], self.query.get("list", ""))

    def add_fields(self) -> None:
        path = self._path(self.shown)
        entry = self.shown.resolved(path)
        self.heading, self.lead = f"Change {path.name}", f"In {path.scope}."
        self.add_name(is_own=bool(self.shown.origin(path)))
        self.add_entry_fields(entry)
        self._abilities = [each["name"] for each in entry.get("abilities", ())]
        for number, ability in enumerate(entry.get("abilities", ())):
            self.fields[f"ability-{number}"] = title_field("Name of the ability")
            self.fields[f"text-{number}"] = text_field("Its reminder")
            self.fields[f"drop-{number}"] = forms.BooleanField(label="Remove this ability", required=False)
            self.initial |= {f"ability-{number}": ability["name"], f"text-{number}": ability.get("text")}
        self.add_removal_link(path, f"Delete {path.name}", entry=path.name, list=self.query.get("list", ""))

    @property
    def abilities(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (name, [self[f"{field}-{number}"] for field in ("ability", "text", "drop")])
            for number, name in enumerate(self._abilities)
        ]

    def change(self, draft: Draft) -> str:
        path = self._path(draft)
        for number, name in enumerate(self._abilities):
            self._change_ability(draft, path, number, name)
        self.write(draft, path)
        name = self.write_name(draft, path)
        return f"Changed the entry {name} in {path.scope}"

    def _change_ability(self, draft: Draft, path: RowPath, number: int, name: str) -> None:
        edits = {
            field: self.edits[key]
            for field in ("ability", "text", "drop")
            if (key := f"{field}-{number}") in self.edits
        }
        if not edits:
            return
        entry = draft.resolved(path)
        if all(each["name"] != name for each in entry.get("abilities", ())):
            if "drop" in edits:
                return
            raise ChangeError(f"{path.name} no longer has the ability {name}")
        if "drop" in edits:
            _write_ability(draft, path, name, {"remove": True})
            return
        if "text" in edits:
            _write_ability(draft, path, name, {"text": edits["text"]})
        if "ability" in edits:
            if _inherited_ability(draft, path, name):
                raise ChangeError(f"{name} is inherited, and keeps its name. Remove it and add another")
            _refuse_second_ability(entry, edits["ability"], besides=name)
            for each in list(draft.paths("entries")):
                if each.name == path.name and path.reaches(each.faction, each.variant):
                    for ability in draft.row(each).get("abilities", ()):
                        ability["name"] = edits["ability"] if ability["name"] == name else ability["name"]
