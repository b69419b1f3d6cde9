"""What a pack's pages list for its owner to edit."""

from dataclasses import dataclass

from armoury.names import joined
from armoury.schema.lists import Entry, FactionList, Line
from workshop.drafting import LINE_ARRAYS, Draft, Place
from workshop.forms.base import address, list_key
from workshop.forms.offers import offer_address
from workshop.naming import key_of


@dataclass(frozen=True)
class Row:
    name: str
    detail: str
    # Addresses from the folder that the forms are in.
    edit: str
    remove: str = ""
    is_new: bool = False


def changes_in(draft: Draft) -> list[Row]:
    """A row for each entry and item that the pack speaks of. Its own lists have their own pages."""
    groups: dict[tuple[str, str], list[Place]] = {}
    for place in draft.places("entries", "items", *LINE_ARRAYS):
        if not place.faction or draft.base_has_list(place.list_name):
            groups.setdefault(("entry" if place.array == "entries" else "item", place.name), []).append(place)
    known = {row["name"] for row in draft.base.shared.get("items", ())} if draft.base else set()
    # An army book has hundreds of items of its own, and these need no merging.
    plain = {
        name: Row(
            name,
            draft.edition.categories[item.category].name,
            address("item", item=item.key),
            address("remove", item=name),
            True,
        )
        for name, item in draft.edition.items.items()
        if name not in known and groups.get(("item", name)) == [Place("items", name)]
    }
    return [
        (kind == "item" and plain.get(name)) or _row(draft, kind, places)
        for (kind, name), places in sorted(groups.items())
    ]


def _row(draft: Draft, kind: str, places: list[Place]) -> Row:
    first = min(places, key=lambda place: (place.array != "items", place.variant))
    resolved, remove = draft.resolved(first), address("remove", **{kind: first.name})
    scopes = list(dict.fromkeys(place.scope for place in places if place.array != "items"))
    detail = f"in {joined(scopes) if len(scopes) < 3 else f'{len(scopes)} lists'}" if scopes else ""
    terms = {_terms(draft, place) for place in places if place.array != "items"}
    detail = f"{terms.pop()} {detail}" if len(terms) == 1 else detail.capitalize()
    if not resolved:
        edit = remove
    elif first.array == "items":
        edit = address("item", item=key_of(resolved))
    elif len(scopes) > 1 and not draft.defines(first):
        edit = address("terms", thing=f"{kind}:{first.name}")
    elif kind == "entry":
        edit = address("entry", list=list_key(draft, first), entry=key_of(resolved))
    else:
        edit = offer_address(draft, first)
    return Row(first.name, detail, edit, remove, draft.defines(first))


def _terms(draft: Draft, place: Place) -> str:
    if not (row := draft.resolved(place)):
        return "Removed"
    return _words(draft, row.get("cost", {}), row.get("max", row.get("limit")))


def _words(draft: Draft, cost: dict[str, int], limit: int | None) -> str:
    return "Banned" if limit == 0 else draft.edition.price_text(cost) + f", limit {limit}" * bool(limit)


def contents_of(draft: Draft, own: FactionList) -> list[tuple[str, list[Row]]]:
    """All that one list has, under headings."""

    def entry_row(entry: Entry) -> Row:
        return Row(
            entry.name, _words(draft, entry.cost, entry.max), address("entry", list=own.key, entry=entry.key)
        )

    def line_row(array: str, line: Line) -> Row:
        detail = " · ".join(filter(None, [_words(draft, line.cost, line.limit), line.entry, line.section]))
        return Row(
            draft.edition.items[line.item].title,
            detail,
            offer_address(draft, Place.of_line(own, array, line)),
        )

    groups = [("Entries", [entry_row(entry) for entry in own.entries])]
    for array in LINE_ARRAYS:
        groups.append(
            (array.replace("_", " ").title(), [line_row(array, line) for line in getattr(own, array)])
        )
    return [(heading, rows) for heading, rows in groups if rows]
