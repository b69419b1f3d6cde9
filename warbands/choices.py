"""A warband's choices for its options, including those that buying a borrowed item makes for it."""

from collections.abc import Iterable

from armoury.catalogue import Catalogue, Offer
from warbands.document import Choice, Document, OwnedItem
from warbands.rules import Sheet
from warbands.rules.campaign_checks import is_new
from warbands.rules.options import lends


def with_choice(
    catalogue: Catalogue, document: Document, option: str, value: str, earlier: str | None = None
) -> Document:
    """A changed choice keeps its place, and a new one takes that of its option. No value clears it."""
    ranks = {key: rank for rank, key in enumerate(catalogue.options)}
    places = [place for place, choice in enumerate(document.choices) if choice.option == option]
    choices = [choice for choice in document.choices if choice.option != option]
    if value:
        later = (
            place for place, choice in enumerate(choices) if ranks.get(choice.option, -1) > ranks[option]
        )
        choice = Choice(option=option, value=value, earlier=earlier)
        choices.insert(places[0] if places else next(later, len(choices)), choice)
    return document.model_copy(update={"choices": tuple(choices)})


def _copies(document: Document) -> list[OwnedItem]:
    return [*document.arsenal, *document.carried]


def _borrowed(catalogue: Catalogue, copies: Iterable[OwnedItem], lender: str) -> set[str]:
    offers = (catalogue.offer(copy.offer) for copy in copies)
    return {offer.item.key for offer in offers if offer.lender == lender}


def choosing(sheet: Sheet, document: Document, offer: Offer) -> Document:
    """Make a borrowed item the warband's choice from its armoury, unless it still has the present one."""
    benched = {copy.id for model in sheet.bench for copy in model.model.kit}
    older = (c for c in _copies(document) if c.id < sheet.document.next_id and c.id not in benched)
    in_use = _borrowed(sheet.catalogue, older, offer.lender)
    for key, option in sheet.catalogue.options.items():
        present = next((choice.value for choice in document.choices if choice.option == key), None)
        if lends(option, offer) and present not in in_use:
            return with_choice(sheet.catalogue, document, key, offer.item.key, earlier=present)
    return document


def unchoosing(sheet: Sheet, document: Document) -> Document:
    """Take back the choice of a borrowed item whose last purchase an edit of the sheet has taken back."""
    catalogue = sheet.catalogue
    for choice in document.choices:
        if (option := catalogue.options.get(choice.option)) and option.borrows:
            before = _copies(sheet.document)
            # A copy that has been through a game is stored or sold, which takes no purchase back.
            kept = [*_copies(document), *(copy for copy in before if copy.receipt and not is_new(copy))]
            gone = _borrowed(catalogue, before, option.borrows) - _borrowed(catalogue, kept, option.borrows)
            if choice.value in gone:
                document = with_choice(catalogue, document, choice.option, choice.earlier or "")
    return document
