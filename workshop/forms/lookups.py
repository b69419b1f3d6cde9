"""From the keys in a form's URL to the rows of a draft, and back."""

from dataclasses import replace

from django.urls import reverse
from django.utils.http import urlencode

from armoury.packs.source import RawTable
from armoury.schema.lists import FactionList
from workshop.draft import Draft, RowPath
from workshop.errors import ChangeError
from workshop.renaming import is_called, key_of


def form_url(draft: Draft, kind: str, **query: str) -> str:
    path = reverse("change-pack", args=[draft.edition.packs[-1].key, kind])
    return f"{path}?{urlencode({name: value for name, value in query.items() if value})}"


def list_in(draft: Draft, key: str) -> FactionList | None:
    """None for every list."""
    if key and key not in draft.edition.lists:
        raise ChangeError("that list is no longer in the pack")
    return draft.edition.lists.get(key)


def list_key(draft: Draft, path: RowPath) -> str:
    return next((key for key, each in draft.edition.lists.items() if each.name == path.list_name), "")


def entry_path(draft: Draft, key: str, list_key: str) -> RowPath:
    """A key outlasts a change of name, which another tab may have made."""
    path = RowPath.of(list_in(draft, list_key), "entries")
    for row in draft.rows(path):
        if key_of(row) == key:
            return path.at(row)
    raise ChangeError("that entry is no longer in the pack")


def item_path(draft: Draft, key: str) -> RowPath:
    if key not in draft.edition.items_by_key:
        raise ChangeError("that item is no longer in the pack")
    return RowPath("items", draft.edition.items_by_key[key].name)


def namesake(draft: Draft, path: RowPath, name: str, besides: str = "") -> tuple[RowPath, RawTable] | None:
    """The entry or item that goes by this name there, or in a list that inherits from there."""
    heirs = [RowPath.of(each, path.array) for each in draft.edition.lists.values() if path.array == "entries"]
    for each in (path, *(heir for heir in heirs if path.reaches(heir.faction, heir.variant))):
        for row in draft.rows(replace(each, name="")):
            if row["name"] != besides and is_called(row, name):
                return each.at(row), row
    return None
