"""Recruiting a copy of a model that the player has in another warband."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from armoury.catalogue import Catalogue
from armoury.names import joined, with_article
from warbands.choices import choosing
from warbands.document import MAX_KIT, Career, Model, OwnedItem
from warbands.edits import Change, EditError
from warbands.edits.roster import with_recruit
from warbands.edits.titles import tallied
from warbands.moving import in_terms_of
from warbands.offers import settle_terms
from warbands.rules import Sheet, evaluate
from warbands.rules.options import is_on_show


@dataclass(frozen=True)
class Arrival:
    """What a model of another warband would be in this one."""

    entry_key: str
    # The keys of this list's offers.
    kit: tuple[str, ...]
    # The names of its items that this list does not sell to it.
    left_behind: tuple[str, ...]
    xp: int


def recruitable(sheet: Sheet, other: Sheet) -> list[Model]:
    """The other warband's models whose entries this list has."""
    catalogue = sheet.catalogue
    if other.catalogue.edition.ruleset.game != catalogue.edition.ruleset.game:
        return []

    def is_listed(model: Model) -> bool:
        entry = catalogue.entries.get(in_terms_of(catalogue, other.catalogue, model)[0].entry)
        return entry is not None and entry.max != 0

    one_of_each = {model.entry: model for model in other.document.models}
    listed = {key for key, model in one_of_each.items() if is_listed(model)}
    return [model for model in other.document.models if model.entry in listed]


def arrival_of(sheet: Sheet, source: Catalogue, model: Model) -> Arrival:
    """For a model that is `recruitable`. Its kit is matched as in a move."""
    catalogue = sheet.catalogue
    moved, pinned = in_terms_of(catalogue, source, model)
    kit = tuple(OwnedItem(id=copy.id, offer=copy.offer) for copy in moved.kit)
    recruit = Model(id=moved.id, entry=moved.entry, kit=kit)
    alone = sheet.document.model_copy(update={"models": (recruit,), "arsenal": ()})
    (settled,) = evaluate(catalogue, settle_terms(catalogue, alone, pinned)).models
    keys, left_behind = [], []
    for old, new in zip(model.kit, settled.model.kit, strict=True):
        if new.offer in catalogue.offers and is_on_show(catalogue.offers[new.offer], settled.loadout):
            keys.append(new.offer)
        else:
            left_behind.append(source.offer(old.offer).item.name)
    xp = model.career.xp if model.career and catalogue.edition.ruleset.levels else 0
    return Arrival(moved.entry, tuple(keys), tallied(left_behind), xp)


def bring(
    sheet: Sheet, entry_key: str, name: str, photo: str, offers: Sequence[str], xp: int | None
) -> Change:
    """The command holds the whole model, so it means the same however late it is applied."""
    catalogue = sheet.catalogue
    if entry_key not in catalogue.entries:
        raise EditError("That entry is not in this list.")
    if not all(key in catalogue.offers for key in offers):
        raise EditError("Some of that model’s kit is not in this armoury.")
    if len(offers) > MAX_KIT:
        raise EditError(f"A model can hold {MAX_KIT} items at most.")
    ids, entry = count(sheet.document.next_id), catalogue.entries[entry_key]
    model = Model(
        id=next(ids),
        entry=entry_key,
        name=name,
        photo=photo or None,
        kit=tuple(OwnedItem(id=next(ids), offer=key) for key in offers),
        # In rules with levels, experience is part of the list. Any other is earned in its own campaign.
        career=Career(xp=xp) if xp and xp > entry.xp and catalogue.edition.ruleset.levels else None,
    )
    document = with_recruit(sheet, model, ids)
    for offer in (catalogue.offers[key] for key in offers):
        if offer.lender:
            document = choosing(sheet, document, offer)
    summary = f"Brought in {name or with_article(entry.name)}"
    if offers:
        summary += f" with {joined(tallied(catalogue.offers[key].item.name for key in offers))}"
    return Change(document, summary, model.id, is_noteworthy=True)
