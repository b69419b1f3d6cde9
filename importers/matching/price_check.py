"""Checking a draft's kit against its own prices, for formats in which a row of kit is easily lost."""

from armoury.registry import PackRegistry
from importers.draft import Draft, DraftItem, make_draft
from importers.matching.search import best_match
from warbands.document import MAX_UNREAD

# Each try prices the whole warband again.
_MOST_TRIES = 4


def with_prices_explained(draft: Draft, registry: PackRegistry) -> Draft:
    """Possible kit is added where that makes a price right. A price that is still too high is unread."""
    if not (draft.needs_price_check and draft.models):
        return draft
    match, remarks = best_match(draft, registry), list(draft.remarks)
    # The player is asked about a name that matches nothing anyway.
    asked_about = {each.model for each in match.unmatched}
    short = [index for index in match.underpriced if index not in asked_about]
    bought: dict[int, list[str]] = {}
    tries = {index: _combinations(draft.models[index].possible_kit) for index in short}
    for attempt in range(_MOST_TRIES):
        waiting = [index for index in short if index not in bought and attempt < len(tries[index])]
        tried = {index: tries[index][attempt] for index in waiting}
        if tried:
            wrong = best_match(_with_kit(draft, bought | tried), registry).mispriced
            bought |= {index: names for index, names in tried.items() if index not in wrong}
    unread, price = list(draft.unread), match.sheet.catalogue.edition.price_text
    for index in short:
        name, (ours, theirs) = draft.models[index].name, match.prices[index]
        if index in bought:
            remarks += [f"{name} is taken to have {each}, which its price includes" for each in bought[index]]
        else:
            unread.append(f"{name}, {price(theirs or {})} (with the kit that was read, {price(ours)})")
    update = {"unread": unread[:MAX_UNREAD], "remarks": remarks, "needs_price_check": False}
    return make_draft(**_with_kit(draft, bought).model_dump() | update)


def _combinations(names: list[str]) -> list[list[str]]:
    return [[name] for name in names[: _MOST_TRIES - 1]] + [names] * (len(names) > 1)


def _with_kit(draft: Draft, added: dict[int, list[str]]) -> Draft:
    draft = draft.model_copy(deep=True)
    for index, names in added.items():
        draft.models[index].kit += [DraftItem(names=[name]) for name in names]
    return draft
