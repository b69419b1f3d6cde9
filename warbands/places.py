"""Which list and rules a warband is on, and how it stood when it was last on others."""

from collections.abc import Callable

from pydantic import BaseModel

from armoury.catalogue import Catalogue
from armoury.edition import Edition
from warbands.document import Document
from warbands.models import Warband


class Place(BaseModel):
    """Which list of which rules a warband is on. It reads just those fields of a stored document."""

    ruleset: str
    layers: frozenset[str] = frozenset()
    list: str


def place_of(document: Document) -> Place:
    return Place.model_validate(document, from_attributes=True)


def place_in(catalogue: Catalogue) -> Place:
    return Place(
        ruleset=catalogue.edition.key, layers=frozenset(catalogue.edition.layers), list=catalogue.list.key
    )


def last_on(warband: Warband, target: Catalogue) -> Document | None:
    """The warband as it last was on this list and these rules, if it ever was."""
    return _last(warband, lambda place: place == place_in(target))


def last_under(warband: Warband, edition: Edition) -> Document | None:
    """The same, on any list of these rules."""
    return _last(
        warband, lambda place: (place.ruleset, place.layers) == (edition.key, frozenset(edition.layers))
    )


def _last(warband: Warband, is_wanted: Callable[[Place], bool]) -> Document | None:
    for pk, content in warband.revisions.order_by("-number").values_list("pk", "content").iterator(20):
        if is_wanted(Place.model_validate_json(content)):
            return warband.revisions.get(pk=pk).document
    return None
