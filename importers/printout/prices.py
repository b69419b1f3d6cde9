"""Checking what was read against the printed prices.

Nothing marks the end of a model's kit, so only its price shows that a row was lost.
"""

from armoury.registry import PackRegistry
from importers.draft import MOST_REMARKS, Draft, DraftItem, make_draft
from importers.inference import Fit, best_fit
from warbands.document import MAX_UNREAD

# Each try prices the whole warband again.
_MOST_TRIES = 4


def with_prices_explained(draft: Draft, possible: list[list[str]], registry: PackRegistry) -> Draft:
    """`possible` has, for each model, the names that count as bought only if that makes its price right."""
    if not draft.models:
        return draft
    fit, remarks = best_fit(draft, registry), list(draft.remarks)
    short, bought = _underpriced(fit), dict[int, list[str]]()
    tries = {index: _combinations(possible[index]) for index in short}
    for turn in range(_MOST_TRIES):
        tried = {
            index: each[turn] for index, each in tries.items() if turn < len(each) and index not in bought
        }
        if tried:
            wrong = best_fit(_with_kit(draft, bought | tried), registry).mispriced
            bought |= {index: names for index, names in tried.items() if index not in wrong}
    unread, price = list(draft.unread), fit.sheet.catalogue.edition.price_text
    for index in short:
        name, (ours, theirs) = draft.models[index].name, fit.prices[index]
        if index in bought:
            remarks += [f"{name} is taken to have {each}, which its price includes" for each in bought[index]]
        else:
            unread.append(f"{name}, {price(theirs or {})} (with the kit that was read, {price(ours)})")
    told = {"unread": unread[:MAX_UNREAD], "remarks": list(dict.fromkeys(remarks))[:MOST_REMARKS]}
    return make_draft(**_with_kit(draft, bought).model_dump() | told)


def _underpriced(fit: Fit) -> list[int]:
    """Not those with a name that matches nothing, which the player is asked about anyway."""
    asked_about = {each.model for each in fit.unmatched}
    return [
        index
        for index, (ours, theirs) in fit.prices.items()
        if theirs and index not in asked_about and any(theirs[key] > ours.get(key, 0) for key in theirs)
    ]


def _combinations(names: list[str]) -> list[list[str]]:
    return [[name] for name in names[: _MOST_TRIES - 1]] + [names] * (len(names) > 1)


def _with_kit(draft: Draft, added: dict[int, list[str]]) -> Draft:
    draft = draft.model_copy(deep=True)
    for index, names in added.items():
        draft.models[index].kit += [DraftItem(names=[name]) for name in names]
    return draft
