"""Spending what a starter leaves: on models while any can be paid for, and then on a few items."""

from dataclasses import dataclass, replace

from armoury.catalogue import Catalogue, Offer
from warbands import edits
from warbands.fitting.outfitting import with_recruit
from warbands.fitting.search import SPARE, Search, is_in_main_currency, left_in, main_amount, wrongness
from warbands.rules import Sheet, SheetModel
from warbands.rules.loadout import loadout_of
from warbands.suitability import is_armed

# However large the budget, no model is added to a warband of this size.
MOST_MODELS = 30
# No more is bought for a model that has this many items.
_MOST_ITEMS = 7
# A starter's own lines have their count as their share. An entry that it leaves out has this.
_SHARE_OF_A_NEWCOMER = 0.7
# What a purchase gains in suitability by spending all that is left, so that a few good items beat many.
_FOR_SPENDING_ALL = 3


@dataclass
class Pattern:
    """A model to recruit more of. With no kit written for it, it buys what suits it."""

    entry_key: str
    kit: tuple[str, ...] | None
    share: float
    # How many are in the warband, plus how often one has been refused.
    turns: int = 0
    # What one cost when it was last tried.
    price: int = 0


def with_more_models(search: Search, sheet: Sheet) -> Sheet:
    """The warband grows in the proportions of its starter, and gains the list's other entries."""
    return _grown(search, sheet, _patterns(sheet))


def with_plain_models(search: Search, sheet: Sheet) -> Sheet:
    """A last resort: models with no more kit than they need."""
    return _grown(search, sheet, [replace(pattern, kit=()) for pattern in _patterns(sheet)])


def _grown(search: Search, sheet: Sheet, patterns: list[Pattern]) -> Sheet:
    while left_in(sheet) > SPARE and len(sheet.models) < MOST_MODELS:
        for pattern in sorted(patterns, key=lambda each: (each.turns + 1) / each.share):
            pattern.turns += 1
            if larger := _with_one_more(search, sheet, pattern):
                sheet = larger
                break
        else:
            break
    return sheet


def _patterns(sheet: Sheet) -> list[Pattern]:
    catalogue = sheet.catalogue
    lines = catalogue.edition.starters[catalogue.list.name].models
    patterns = []
    for key, entry in catalogue.entries.items():
        if not (entry.is_model and is_in_main_currency(loadout_of(catalogue, key), entry.cost)):
            continue
        present = len(sheet.recruits.get(key, ()))
        own = [line for line in lines if line.entry == entry.name]
        patterns += [Pattern(key, line.kit, line.count, min(line.count, present)) for line in own]
        if not own:
            patterns.append(Pattern(key, _kit_elsewhere(catalogue, entry.name), _SHARE_OF_A_NEWCOMER))
    return patterns


def _kit_elsewhere(catalogue: Catalogue, entry_name: str) -> tuple[str, ...] | None:
    """What the starter of another list of the faction gives this entry."""
    lists = [catalogue.faction, *catalogue.edition.variants_of(catalogue.faction)]
    starters = filter(None, (catalogue.edition.starters.get(each.name) for each in lists))
    return next((line.kit for each in starters for line in each.models if line.entry == entry_name), None)


def _with_one_more(search: Search, sheet: Sheet, pattern: Pattern) -> Sheet | None:
    entry, left = sheet.catalogue.entries[pattern.entry_key], left_in(sheet)
    if pattern.price > left or sheet.maximum(entry) == 0:
        return None
    model_id = sheet.document.next_id
    if not (after := with_recruit(search, sheet, pattern.entry_key, pattern.kit)):
        return None
    pattern.price = left - left_in(after)
    recruit = after.stack_of(model_id)[0]
    # Some models are written without a weapon, and some can buy nothing.
    is_as_written = len(recruit.bought) == len(pattern.kit or ())
    is_fit = is_as_written or is_armed(recruit.loadout)
    return after if is_fit and _is_progress(sheet, after) else None


def with_more_kit(search: Search, sheet: Sheet) -> Sheet:
    refused = set[tuple[int, str]]()
    while left_in(sheet) > SPARE:
        for model, offer in _purchases(search, sheet):
            if (model.id, offer.key) in refused:
                continue
            if after := _with_purchase(search, sheet, model, offer):
                sheet = after
                break
            refused.add((model.id, offer.key))
        else:
            break
    return sheet


def _purchases(search: Search, sheet: Sheet) -> list[tuple[SheetModel, Offer]]:
    """Those that are worth making, the best first. One for a whole stack beats one that splits it."""
    left, found = left_in(sheet), []
    for stack in sheet.stacks:
        # A model that is still unarmed is not meant to fight, so kit would be wasted on it.
        if len(stack[0].bought) >= _MOST_ITEMS or not is_armed(stack[0].loadout):
            continue
        for score, offer in search.ranked_offers(stack[0].loadout):
            price = main_amount(sheet, offer.line.cost)
            if score > 0 and 0 < price <= left:
                is_for_all = price * len(stack) <= left
                spent = price * len(stack) if is_for_all else price
                found.append((score + _FOR_SPENDING_ALL * spent / left + is_for_all, stack[-1], offer))
    return [(model, offer) for _, model, offer in sorted(found, key=lambda each: -each[0])]


def _with_purchase(search: Search, sheet: Sheet, model: SheetModel, offer: Offer) -> Sheet | None:
    """For the model's whole stack if that is legal, or else for the model alone."""
    after = search.attempt(edits.buy, sheet, model.id, offer.key)
    if after and not _is_progress(sheet, after) and len(sheet.stack_of(model.id)) > 1:
        alone = search.attempt(edits.split_member, sheet, model.id)
        after = alone and search.attempt(edits.buy, alone, model.id, offer.key)
    return after if after and _is_progress(sheet, after) else None


def _is_progress(sheet: Sheet, after: Sheet) -> bool:
    """It spent something, kept to the budget and broke no rule."""
    is_affordable = all(amount >= min(0, sheet.left[key]) for key, amount in after.left.items())
    return is_affordable and left_in(after) < left_in(sheet) and wrongness(after) <= wrongness(sheet)
