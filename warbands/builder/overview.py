"""The warband at a glance, which a wide screen shows while no other panel is open."""

from typing import Any

from warbands.rules import Sheet, costs
from warbands.stat_blocks import is_learned


def overview_panel(sheet: Sheet) -> dict[str, Any]:
    edition = sheet.catalogue.edition
    spending = {edition.ruleset.words.models.capitalize(): [model.entry_cost for model in sheet.force]}
    spending |= {category.tab: [] for category in edition.ruleset.categories}
    for model in sheet.force:
        for piece in model.bought:
            # An item that the rules do not have is of no category, and costs nothing.
            if piece.offer.standing != "retired" and not is_learned(edition, piece):
                spending[piece.offer.category.tab].append(piece.cost)
    spending["Records"] = [premium.cost for model in sheet.force for premium in model.premiums]
    main = edition.ruleset.currencies[0].key
    totals = {name: costs.total(prices) for name, prices in spending.items() if prices}
    loadouts = {model.loadout for model in sheet.force}
    keywords = {word for loadout in loadouts for word in loadout.keywords}
    keywords |= {word for loadout in loadouts for piece in loadout.pieces for word in piece.keywords}
    return {
        "spending": [
            (name, edition.short_price(total), max(0, 100 * total.get(main, 0) // max(sheet.cost[main], 1)))
            for name, total in totals.items()
        ],
        "limits": [
            (offer.item.name, sheet.taken(offer), limit)
            for offer in sheet.rationed_offers
            if (limit := sheet.limit(offer))
        ],
        "keywords": sorted(word for word in keywords if (known := edition.keyword(word)) and not known.tag),
    }
