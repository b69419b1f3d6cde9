"""Which list and rules a warband is on, and how it stood when it was last on others."""

from pydantic import BaseModel

from armoury.catalogue import Catalogue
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
    for pk, content in warband.revisions.order_by("-number").values_list("pk", "content").iterator(20):
        if Place.model_validate_json(content) == place_in(target):
            return warband.revisions.get(pk=pk).document
    return None
