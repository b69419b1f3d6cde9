"""The first document of a new warband."""

from armoury.catalogue import Catalogue, Offer
from armoury.names import joined, slug
from armoury.schema.base import Cost
from armoury.schema.lists import Starter
from warbands import edits
from warbands.document import Choice, Document, Event
from warbands.rules import Sheet, evaluate
from warbands.rules.loadout import Loadout
from warbands.rules.options import is_on_show


def _empty(catalogue: Catalogue, budget: Cost, name: str, event: Event | None) -> Document:
    edition = catalogue.edition
    return Document(
        ruleset=edition.key,
        layers=edition.layers,
        list=catalogue.list.key,
        name=name,
        budget=budget,
        event=event,
    )


def new_warband(catalogue: Catalogue, budget: Cost, name: str = "", event: Event | None = None) -> Document:
    """A warband with just the models that its list requires."""
    document = _empty(catalogue, budget, name, event)
    for entry in catalogue.list.entries:
        for _ in range(max(entry.min, entry.name in catalogue.list.starts_with)):
            document = edits.recruit(evaluate(catalogue, document), entry.key).document
    return document


def starter_warband(catalogue: Catalogue, budget: Cost, name: str = "") -> Document | None:
    """The list's ready-made warband, exactly as its pack writes it, whatever the budget."""
    starter = catalogue.edition.starters.get(catalogue.list.name)
    if starter is None:
        return None
    sheet, missing = build_starter(catalogue, starter, budget, name)
    if missing:
        raise edits.EditError(f"This list does not offer {joined(missing)}.")
    return sheet.document


def build_starter(
    catalogue: Catalogue, starter: Starter, budget: Cost, name: str, event: Event | None = None
) -> tuple[Sheet, list[str]]:
    """Built by the edits that a player makes. With it come the entries and items that the list lacks."""
    choices = tuple(
        Choice(option=slug(option), value=slug(value)) for option, value in starter.choices.items()
    )
    sheet = evaluate(
        catalogue, _empty(catalogue, budget, name, event).model_copy(update={"choices": choices})
    )
    keys, missing = {entry.name: entry.key for entry in catalogue.list.entries}, []
    for line in starter.models:
        if line.entry not in keys:
            missing.append(line.entry)
            continue
        change = edits.recruit(sheet, keys[line.entry])
        sheet, model_id = evaluate(catalogue, change.document, like=sheet), change.opens or 0
        for item in line.kit:
            if offer := offer_named(sheet.stack_of(model_id)[0].loadout, item):
                sheet = evaluate(catalogue, edits.buy(sheet, model_id, offer.key).document, like=sheet)
            else:
                missing.append(item)
        for _ in range(line.count - 1):
            sheet = evaluate(catalogue, edits.grow(sheet, model_id).document, like=sheet)
    return sheet, list(dict.fromkeys(missing))


def offer_named(loadout: Loadout, item_name: str) -> Offer | None:
    """The first offer of an item that this model is shown."""
    catalogue = loadout.catalogue
    item = catalogue.edition.items.get(item_name)
    offers = catalogue.offers_by_item.get(item.key, ()) if item else ()
    return next((offer for offer in offers if is_on_show(offer, loadout)), None)
