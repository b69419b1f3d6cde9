"""Taking a list that already has skills or magic items into a campaign."""

from dataclasses import replace

from campaigns.systems.wyrdwars.provenance import likely_finds
from rosters.formats.line_import import with_each_copy
from warbands.document import OwnedItem
from warbands.edits import Change
from warbands.rules import Sheet, evaluate


def with_past_settled(sheet: Sheet, begun: Change) -> Change:
    """What was learned or found before the campaign was not bought in it, so it has no refund."""
    found = likely_finds(evaluate(sheet.catalogue, begun.document))

    def settled(copy: OwnedItem) -> OwnedItem:
        receipt = copy.receipt
        is_learned = (
            receipt
            and sheet.catalogue.offer(copy.offer).category.is_upgrade
            and not any(receipt.cost.values())
        )
        if receipt is None or not (is_learned or copy.id in found):
            return copy
        terms = {"paid": None, "found": receipt.found or copy.id in found}
        return copy.model_copy(update={"receipt": receipt.model_copy(update=terms)})

    return replace(begun, document=with_each_copy(begun.document, settled))
