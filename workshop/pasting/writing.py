"""Writing reviewed entries into a draft of the pack. What a table cannot say stays as it is."""

from dataclasses import replace

from armoury.names import fold
from armoury.packs.source import RawTable
from workshop.draft import Draft, RowPath, as_list, set_or_omit
from workshop.forms.entries import EQUIPMENT_LIST, equipment_list
from workshop.forms.removing import refuse_if_used
from workshop.pasting.forms import EntryForm, Meaning
from workshop.pasting.target import Target
from workshop.renaming import rename


def write_entries(target: Target, forms: list[EntryForm], to_delete: list[str]) -> None:
    draft = target.draft
    draft.list_table(target.path.faction, target.path.variant).setdefault("summary", "")
    for form in forms:
        name = form.cleaned_data["name"]
        path = replace(target.path, name=target.entry_named(name).get("name", name))
        _write_entry(draft, path, form)
        if path.name != name and fold(path.name) == fold(name):
            rename(draft, path, name)
    paths = [replace(target.path, name=name) for name in to_delete]
    for path in paths:
        draft.drop(path)
    for path in paths:
        refuse_if_used(draft, path)


def losses(entry: RawTable, meaning: Meaning, open_to_all: tuple[str, ...]) -> list[str]:
    """The keywords, rules and equipment that an entry has now, and would no longer have."""
    had = [*as_list(entry.get("keywords", [])), *(each["name"] for each in entry.get("abilities", ()))]
    if meaning.kit is not None:
        had += as_list(equipment_list(entry).get("takes_only", []))
    kept = {
        fold(name) for name in (*meaning.keywords, *meaning.abilities, *(meaning.kit or ()), *open_to_all)
    }
    return [name for name in had if fold(name) not in kept]


def _write_entry(draft: Draft, path: RowPath, form: EntryForm) -> None:
    row, data, meaning = draft.open(path), form.cleaned_data, form.meaning
    least, most = data["number"]
    row |= {"cost": data["cost"], "profile": data["profile"]}
    set_or_omit(row, "min", least)
    if most is None:
        row.pop("max", None)
    else:
        row["max"] = most
    set_or_omit(row, "xp", data["xp"])
    if set(meaning.keywords) != set(as_list(row.get("keywords", []))):
        set_or_omit(row, "keywords", meaning.keywords)
    set_or_omit(row, "abilities", _abilities(row, meaning))
    _write_equipment(row, meaning, draft.edition.ruleset.open_to_all)


def _abilities(row: RawTable, meaning: Meaning) -> list[RawTable]:
    """One that the entry has keeps its effects, and its wording unless the table gives another."""
    present = {fold(each["name"]): each for each in row.get("abilities", ())}
    # An ability may share its name with a keyword, to give the warband's own wording of it.
    wanted = {name: "" for name in meaning.keywords if fold(name) in present} | meaning.abilities
    tables = {
        fold(name): present.get(fold(name), {"name": name, "text": ""}) | ({"text": text} if text else {})
        for name, text in wanted.items()
    }
    return [tables[key] for key in dict.fromkeys([*present, *tables]) if key in tables]


def _write_equipment(row: RawTable, meaning: Meaning, open_to_all: tuple[str, ...]) -> None:
    old = equipment_list(row)
    allowed = [] if meaning.kit is None else list(dict.fromkeys([*meaning.kit, *open_to_all]))
    is_same = bool(old) == (meaning.kit is not None) and set(allowed) == set(
        as_list(old.get("takes_only", []))
    )
    if is_same:
        return
    constraints = [each for each in row.get("constraints", ()) if each != old]
    if meaning.kit is not None:
        constraints.append((old or {"why": EQUIPMENT_LIST}) | {"takes_only": allowed})
    set_or_omit(row, "constraints", constraints)
    row.pop("battlekit", None)  # It put the earlier list into words.
