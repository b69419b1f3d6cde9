"""Recruiting one model and giving it kit, whatever that costs."""

from collections.abc import Sequence

from armoury.catalogue import Offer
from warbands import edits
from warbands.fitting.search import Search, breaches
from warbands.rules import Problem, Sheet
from warbands.starting import offer_named
from warbands.suitability import is_armed

_MOST_PURCHASES = 7
_MOST_TRIES = 12
# A model that cannot have a written kit buys up to this many items, if each is this suitable.
_BASIC_ITEMS = 3
_WELL_SUITED = 2.4


def with_recruit(search: Search, sheet: Sheet, entry_key: str, kit: Sequence[str] | None) -> Sheet | None:
    """With as much of the named kit as the rules allow. It is None if they bar the model itself."""
    model_id = sheet.document.next_id
    after = search.attempt(edits.recruit, sheet, entry_key)
    if after is None or _excesses(after) > _excesses(sheet):
        return None
    for name in kit or ():
        offer = offer_named(after.stack_of(model_id)[0].loadout, name)
        bought = offer and _with_item(search, after, model_id, offer)
        after = bought or with_substitute(search, after, model_id, name)
    has_written_kit = kit is not None and len(after.stack_of(model_id)[0].bought) == len(kit)
    return outfitted(search, after, model_id, 0 if has_written_kit else max(_BASIC_ITEMS, len(kit or ())))


def with_substitute(search: Search, sheet: Sheet, model_id: int, item_name: str) -> Sheet:
    """A weapon that the model cannot have gives way to the best suited of its category."""
    item = sheet.catalogue.edition.items.get(item_name)
    if not (item and item.range):
        return sheet
    ranked = search.ranked_offers(sheet.stack_of(model_id)[0].loadout)
    offers = [offer for score, offer in ranked if score > 0 and offer.item.category == item.category]
    return _with_best(search, sheet, model_id, offers[:_MOST_TRIES]) or sheet


def outfitted(search: Search, sheet: Sheet, model_id: int, wanted: int = 0) -> Sheet:
    """The model buys what the rules require of it, a weapon, and well-suited kit up to `wanted` items."""
    for _ in range(_MOST_PURCHASES):
        model = sheet.stack_of(model_id)[0]
        needs = _needs(sheet, model_id)
        if not needs and is_armed(model.loadout) and len(model.bought) >= wanted:
            break
        ranked = search.ranked_offers(model.loadout)
        if needs:
            offers = [offer for _, offer in ranked]
        elif not is_armed(model.loadout):
            offers = [offer for _, offer in ranked if offer.item.range]
        else:
            offers = [offer for score, offer in ranked if score >= _WELL_SUITED]
        if not (after := _with_best(search, sheet, model_id, offers[:_MOST_TRIES])):
            break
        sheet = after
    return sheet


def _with_best(search: Search, sheet: Sheet, model_id: int, offers: list[Offer]) -> Sheet | None:
    """The first legal purchase that meets a need, or else just the first legal one."""
    needs, first = _needs(sheet, model_id), None
    # Any purchase brings a price floor nearer.
    is_choosy = any(need.code != "price-floor" for need in needs)
    for offer in offers:
        if after := _with_item(search, sheet, model_id, offer):
            if not is_choosy or len(_needs(after, model_id)) < len(needs):
                return after
            first = first or after
    return first


def _with_item(search: Search, sheet: Sheet, model_id: int, offer: Offer) -> Sheet | None:
    after = search.attempt(edits.buy, sheet, model_id, offer.key)
    return after if after and _excesses(after) <= _excesses(sheet) else None


def _needs(sheet: Sheet, model_id: int) -> list[Problem]:
    return [each for each in breaches(sheet) if each.unfinished and each.model == model_id]


def _excesses(sheet: Sheet) -> int:
    """How much is wrong that no further purchase would mend."""
    return sum(each.excess for each in breaches(sheet) if not each.unfinished)
