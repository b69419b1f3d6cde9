"""Choosing between offers when only an item's name is known: the first that makes the list legal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from armoury.catalogue import Catalogue, Offer, item_key_of
from warbands.document import Document, Model, OwnedItem
from warbands.rules import Sheet, evaluate
from warbands.rules.loadout import Loadout
from warbands.rules.options import accepts, is_on_show, lends

# Up to this many combinations are all tried. Beyond it, one change at a time, for a bounded number of trials.
_EXHAUSTIVE = 256
_MAX_TRIALS = 400


@dataclass(frozen=True)
class _Decision:
    """A bought copy that could be any of several offers, or a choice that could fill several options."""

    copy_id: int | None
    choice_index: int | None
    candidates: tuple[str, ...]


def settle_terms(catalogue: Catalogue, document: Document, pinned: Mapping[int, str] = {}) -> Document:
    """Put each copy on the best offer of its item, apart from those `pinned` to one by their id."""
    if not document.choices and all(_is_only_offer(catalogue, copy.offer) for copy in document.carried):
        return document
    bare = _with(document, {copy.id: item_key_of(copy.offer) for copy in document.carried}, {})
    # Upgrades decide which other offers a model sees, so they are placed first.
    upgrades = {
        d.copy_id or 0: d.candidates[0] for d in _decisions(evaluate(catalogue, bare), pinned) if d.copy_id
    }
    decisions = list(_decisions(evaluate(catalogue, _with(bare, upgrades, {})), pinned))

    def outcome(picks: Sequence[int]) -> Sheet:
        keys = [
            (decision, decision.candidates[pick]) for decision, pick in zip(decisions, picks, strict=True)
        ]
        copies = {decision.copy_id: key for decision, key in keys if decision.copy_id is not None}
        options = {decision.choice_index: key for decision, key in keys if decision.choice_index is not None}
        return evaluate(catalogue, _with(bare, copies, options))

    sizes = [len(decision.candidates) for decision in decisions]
    picks = [0] * len(sizes)
    best = outcome(picks)
    if best.legal or prod(sizes) == 1:
        return best.document
    if prod(sizes) * max(1, len(document.models) // 25) <= _EXHAUSTIVE:
        return min(map(outcome, product(*map(range, sizes))), key=_rank).document
    changes = [(index, pick) for index, size in enumerate(sizes) for pick in range(1, size)]
    for index, pick in changes[: _MAX_TRIALS // max(1, len(document.models) // 25)]:
        trial = [*picks[:index], pick, *picks[index + 1 :]]
        if _rank(sheet := outcome(trial)) < _rank(best):
            best, picks = sheet, trial
    return best.document


def _is_only_offer(catalogue: Catalogue, key: str) -> bool:
    return key in catalogue.offers and len(catalogue.offers_by_item.get(key, ())) == 1


def _rank(sheet: Sheet) -> tuple[int, ...]:
    """Fewest problems, then fewest offers meant for others, then cheapest in the rarest currency."""
    codes = [problem.code for problem in sheet.problems]
    beyond_budget = codes.count("over-budget")
    return len(codes) - beyond_budget, codes.count("only-for"), beyond_budget, *reversed(sheet.cost.values())


def _decisions(sheet: Sheet, pinned: Mapping[int, str]) -> Iterator[_Decision]:
    catalogue = sheet.catalogue
    for model in sheet.all_models:
        for copy in model.model.kit:
            offers = _candidates(sheet, item_key_of(copy.offer), model.loadout)
            keys = (pinned[copy.id],) if copy.id in pinned else tuple(offer.key for offer in offers)
            # No offer of a benched model changes the verdict, so there is nothing to try.
            yield _Decision(copy.id, None, (keys[:1] if model.model.benched else keys) or (copy.offer,))
    for index, choice in enumerate(sheet.document.choices):
        keys = tuple(
            key
            for key, option in catalogue.options.items()
            if option.key == item_key_of(choice.option) and accepts(catalogue, option, choice.value)
        )
        yield _Decision(None, index, keys or (choice.option,))


def _candidates(sheet: Sheet, item_key: str, loadout: Loadout) -> list[Offer]:
    offers = sheet.catalogue.offers_by_item.get(item_key, ())
    own = [offer for offer in offers if not offer.lender]
    shown = [offer for offer in offers if is_on_show(offer, loadout)]
    currencies = list(reversed(sheet.cost))
    borrowed = sorted(
        (offer for offer in shown if offer.lender),
        key=lambda offer: [offer.line.cost.get(currency, 0) for currency in currencies],
    )
    at_home = [offer for offer in shown if not offer.lender]
    if any(choice.value == item_key for choice in sheet.document.choices):
        return borrowed + at_home or own[:1]
    # What an option lends is a candidate only once it is chosen, or if nothing else sells the item.
    opened = [
        offer
        for offer in borrowed
        if not any(lends(option, offer) for option in sheet.catalogue.list.options)
    ]
    return at_home + opened or borrowed or own[:1]


def _with(document: Document, offers: Mapping[int, str], options: Mapping[int, str]) -> Document:
    def kit(model: Model) -> tuple[OwnedItem, ...]:
        return tuple(copy.model_copy(update={"offer": offers.get(copy.id, copy.offer)}) for copy in model.kit)

    models = tuple(model.model_copy(update={"kit": kit(model)}) for model in document.models)
    choices = tuple(
        choice.model_copy(update={"option": options.get(index, choice.option)})
        for index, choice in enumerate(document.choices)
    )
    return document.model_copy(update={"models": models, "choices": choices})


def storage_offer(catalogue: Catalogue, item_key: str) -> str:
    """The offer of an item that no model carries: the armoury's own line, if there is one."""
    offers = sorted(
        catalogue.offers_by_item.get(item_key, ()),
        key=lambda offer: (bool(offer.lender), offer.is_upgrade, offer.is_glory_item),
    )
    usable = (o for o in offers if not o.lender or any(lends(option, o) for option in catalogue.list.options))
    return next((offer.key for offer in usable), item_key)
