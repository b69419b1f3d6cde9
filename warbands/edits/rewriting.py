"""The steps by which edits put changed models into a new document."""

from collections.abc import Iterable, Iterator

from warbands.document import (
    MAX_MODELS,
    Document,
    Model,
    OwnedItem,
)
from warbands.edits.change import EditError
from warbands.rules import Sheet, SheetModel


def with_models(document: Document, models: list[Model], ids: Iterator[int] | None = None) -> Document:
    if len(models) > MAX_MODELS:
        raise EditError(f"A warband can hold {MAX_MODELS} models at most.")
    return document.model_copy(
        update={"models": tuple(models), "next_id": next(ids) if ids else document.next_id}
    )


def replacing(
    document: Document, old: list[SheetModel], new: Iterable[Model], ids: Iterator[int] | None = None
) -> Document:
    """`old` is a run of neighbours."""
    start = next(index for index, model in enumerate(document.models) if model.id == old[0].id)
    return with_models(document, [*document.models[:start], *new, *document.models[start + len(old) :]], ids)


def updating(sheet: Sheet, stack: list[SheetModel], **fields: object) -> Document:
    return replacing(sheet.document, stack, [member.model.model_copy(update=fields) for member in stack])


def twin_of(model: Model, ids: Iterator[int], name: str = "") -> Model:
    fresh = {"id": next(ids), "kit": tuple(OwnedItem(id=next(ids), offer=copy.offer) for copy in model.kit)}
    return model.model_copy(update={**fresh, "name": name, "photo": None, "career": None, "paid": None})
