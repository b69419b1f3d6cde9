"""What a pack's pages list for its owner to edit."""

from dataclasses import dataclass
from functools import lru_cache

from armoury.edition import Edition
from armoury.installed import stored_ruleset
from armoury.models import Pack
from armoury.names import joined
from armoury.packs.declarations import declaration_faults
from armoury.packs.source import OFFER_ARRAYS, PackError
from armoury.packs.store import load_pack
from armoury.schema.lists import Entry, FactionList, Line
from workshop.draft import Draft, RowPath
from workshop.forms.lookups import form_url, list_key
from workshop.forms.offers import offer_url
from workshop.indexed_draft import IndexedDraft
from workshop.renaming import key_of


@dataclass(frozen=True)
class Row:
    name: str
    detail: str
    edit_url: str
    remove_url: str = ""
    is_new: bool = False


# A version never changes, and reading its files is most of the work of its page.
@lru_cache(maxsize=4)
def faults_and_changes(version: Pack, edition: Edition) -> tuple[list[PackError], list[Row]]:
    """`edition` has the version in it. Callers share the result, and must not change it."""
    base = stored_ruleset(edition.digests[0]) if version.listing.extends else None
    changes = changes_in(IndexedDraft(version.files, edition, base))
    return declaration_faults(load_pack(version.digest), edition), changes


def changes_in(draft: Draft) -> list[Row]:
    """A row for each entry and item that the pack adds or changes. Its own lists have their own pages."""
    groups: dict[tuple[str, str], list[RowPath]] = {}
    for path in draft.paths("entries", "items", *OFFER_ARRAYS):
        if not path.faction or draft.base_has_list(path.list_name):
            groups.setdefault(("entry" if path.array == "entries" else "item", path.name), []).append(path)
    known = {row["name"] for row in draft.base.shared.get("items", ())} if draft.base else set()
    # An army book has hundreds of items of its own, and these need no merging.
    plain = {
        name: Row(
            name,
            draft.edition.categories[item.category].name,
            form_url(draft, "item", item=item.key),
            form_url(draft, "remove", item=name),
            True,
        )
        for name, item in draft.edition.items.items()
        if name not in known and groups.get(("item", name)) == [RowPath("items", name)]
    }
    return [
        (kind == "item" and plain.get(name)) or _row(draft, kind, paths)
        for (kind, name), paths in sorted(groups.items())
    ]


def _row(draft: Draft, kind: str, paths: list[RowPath]) -> Row:
    first = min(paths, key=lambda path: (path.array != "items", path.variant))
    resolved, remove = draft.resolved(first), form_url(draft, "remove", **{kind: first.name})
    scopes = list(dict.fromkeys(path.scope for path in paths if path.array != "items"))
    detail = f"in {joined(scopes) if len(scopes) < 3 else f'{len(scopes)} lists'}" if scopes else ""
    terms = {_offer_text(draft, path) for path in paths if path.array != "items"}
    detail = f"{terms.pop()} {detail}" if len(terms) == 1 else detail.capitalize()
    if not resolved:
        edit = remove
    elif first.array == "items":
        edit = form_url(draft, "item", item=key_of(resolved))
    elif len(scopes) > 1 and not draft.defines(first):
        edit = form_url(draft, "terms", thing=f"{kind}:{first.name}")
    elif kind == "entry":
        edit = form_url(draft, "entry", list=list_key(draft, first), entry=key_of(resolved))
    else:
        edit = offer_url(draft, first)
    return Row(first.name, detail, edit, remove, draft.defines(first))


def _offer_text(draft: Draft, path: RowPath) -> str:
    if not (row := draft.resolved(path)):
        return "Removed"
    return _label(draft, row.get("cost", {}), row.get("max", row.get("limit")))


def _label(draft: Draft, cost: dict[str, int], limit: int | None) -> str:
    return "Banned" if limit == 0 else draft.edition.price_text(cost) + f", limit {limit}" * bool(limit)


def contents_of(draft: Draft, own: FactionList) -> list[tuple[str, list[Row]]]:
    """All that one list has, under headings."""

    def entry_row(entry: Entry) -> Row:
        url = form_url(draft, "entry", list=own.key, entry=entry.key)
        return Row(entry.name, _label(draft, entry.cost, entry.max), url)

    def line_row(array: str, line: Line) -> Row:
        detail = " · ".join(filter(None, [_label(draft, line.cost, line.limit), line.entry, line.section]))
        url = offer_url(draft, RowPath.of_line(own, array, line))
        return Row(draft.edition.items[line.item].title, detail, url)

    groups = [("Entries", [entry_row(entry) for entry in own.entries])]
    for array in OFFER_ARRAYS:
        groups.append(
            (array.replace("_", " ").title(), [line_row(array, line) for line in getattr(own, array)])
        )
    return [(heading, rows) for heading, rows in groups if rows]
