"""The first document of a new warband."""

from armoury.catalogue import Catalogue
from armoury.names import slug
from armoury.schema.base import Cost
from warbands import edits
from warbands.document import Choice, Document
from warbands.rules import evaluate
from warbands.rules.options import is_on_show


def _empty(catalogue: Catalogue, budget: Cost, name: str) -> Document:
    edition = catalogue.edition
    return Document(
        ruleset=edition.key, layers=edition.layers, list=catalogue.list.key, name=name, budget=budget
    )


def new_warband(catalogue: Catalogue, budget: Cost, name: str = "") -> Document:
    """A warband with just the models that its list requires."""
    document = _empty(catalogue, budget, name)
    for entry in catalogue.list.entries:
        for _ in range(max(entry.min, entry.name in catalogue.list.starts_with)):
            document = edits.recruit(evaluate(catalogue, document), entry.key).document
    return document


def starter_warband(catalogue: Catalogue, budget: Cost, name: str = "") -> Document | None:
    """The list's ready-made warband, built by the same edits that a player makes."""
    starter = catalogue.edition.starters.get(catalogue.list.name)
    if starter is None:
        return None
    choices = tuple(
        Choice(option=slug(option), value=slug(value)) for option, value in starter.choices.items()
    )
    sheet = evaluate(catalogue, _empty(catalogue, budget, name).model_copy(update={"choices": choices}))
    keys = {entry.name: entry.key for entry in catalogue.list.entries}
    for line in starter.models:
        change = edits.recruit(sheet, keys.get(line.entry, ""))
        sheet, model_id = evaluate(catalogue, change.document), change.opens or 0
        for item in line.kit:
            offers = catalogue.offers_by_item.get(catalogue.edition.items[item].key, ())
            key = next(
                (offer.key for offer in offers if is_on_show(offer, sheet.stack_of(model_id)[0].loadout)), ""
            )
            sheet = evaluate(catalogue, edits.buy(sheet, model_id, key).document)
        for _ in range(line.count - 1):
            sheet = evaluate(catalogue, edits.grow(sheet, model_id).document)
    return sheet.document
