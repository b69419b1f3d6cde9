"""Signs that a draft holds more than was read, which show only once its list and its prices are known."""

from collections.abc import Iterator

from rapidfuzz import fuzz, process

from armoury.names import fold
from armoury.schema.base import Cost
from importers.draft import Draft, DraftModel
from importers.matching.comments import mentions_missing_purchase
from importers.matching.vocabulary import vocabulary_of
from importers.parsing.lookup import may_be_typo, runs_of_words
from warbands.rules import Sheet, SheetModel

_LIKE_AN_ITEM = 80
# A shorter name is like too many words.
_SHORTEST_LIKENESS = 6
# Prices that were remembered wrongly do not add up to more than this share of a list.
_MOST_MISPRICED = 0.1


def lines_with_purchases(draft: Draft, sheet: Sheet, lines: dict[int, int]) -> Iterator[str]:
    """Notes, questions and names that may be purchases. `lines` has each model's index in the draft."""
    vocabulary = vocabulary_of(sheet.catalogue)
    stored = [
        item.name for each in draft.arsenal if (found := vocabulary.item(each.names)) for item in found.items
    ]
    yield from (line for line in draft.comments if mentions_missing_purchase(line, sheet, stored=stored))
    groups: dict[int, list[SheetModel]] = {}
    for model in sheet.models:
        groups.setdefault(lines[model.id], []).append(model)
    for index, models in groups.items():
        typed, model = draft.models[index], models[0]
        if (typed.has_bare_name and _is_no_name(typed, model, sheet)) or _may_be_counted(typed, model, sheet):
            yield typed.typed_line
        yield from (line for line in typed.comments if mentions_missing_purchase(line, sheet, models))
        yield from (
            cell
            for cell in typed.ignored_cells
            if mentions_missing_purchase(cell, sheet, models, is_kit_only=True)
        )


def _is_no_name(typed: DraftModel, model: SheetModel, sheet: Sheet) -> bool:
    """It is another entry's name, or it stands where kit does and is much like an item's."""
    vocabulary, line = vocabulary_of(sheet.catalogue), typed.typed_line
    follows_entry = line.find(typed.name) > line.find(typed.entry[0])
    other = vocabulary.purchase(typed.name) or (
        vocabulary.part_of_purchase(typed.name) if follows_entry else None
    )
    if other and other.entry:
        return other.entry.name not in (model.entry.name, *model.entry.counts_as)
    name = fold(typed.name)
    # Where the line has kit of its own, a short name that is a letter away from an item is only a name.
    if not follows_entry or len(name) < _SHORTEST_LIKENESS + (bool(typed.kit) and typed.name.istitle()):
        return False
    runs = list({run for item in vocabulary.on_sale for run in runs_of_words(item.name)})
    close = process.extract(name, runs, scorer=fuzz.ratio, score_cutoff=_LIKE_AN_ITEM)
    alike = [run for run, _, _ in close if may_be_typo(typed.name, run)]
    held = {run for piece in model.pieces for run in runs_of_words(piece.name)}
    # A model may be called after what it carries.
    return bool(alike) and held.isdisjoint(alike)


def _may_be_counted(typed: DraftModel, model: SheetModel, sheet: Sheet) -> bool:
    """The line's only figure stands beside an item, and is too low for the model and wrong for the item."""
    priced = [item for item in typed.kit if item.cost]
    if not typed.typed_line or typed.cost or len(priced) != 1:
        return False
    figure, main = (priced[0].cost or {}).get("", 0), sheet.catalogue.edition.ruleset.currencies[0].key
    prices = [amount for piece in model.bought for amount in piece.cost.values()]
    prices.append(model.cost.get(main, 0) - model.entry_cost.get(main, 0))
    is_a_price = any(figure in (price, price * typed.count) for price in prices)
    return 1 < figure < model.entry_cost.get(main, 0) and not is_a_price


def is_total_too_high(draft: Draft, sheet: Sheet, stated: Cost, mispricing: Cost) -> bool:
    """Whether a model would fit in the gap. `mispricing` is how much of it the file's own prices explain."""
    hireable = vocabulary_of(sheet.catalogue).hireable
    for currency, amount in stated.items():
        gap = amount - max(sheet.cost.get(currency, 0), sheet.worth.get(currency, 0))
        cheapest = min(filter(None, (entry.cost.get(currency) for entry in hireable)), default=1)
        # A builder's prices are those of its own data, and may differ by any amount.
        is_explained = gap - mispricing.get(currency, 0) < cheapest and (
            not draft.may_price_without_kit or gap <= amount * _MOST_MISPRICED
        )
        if gap >= cheapest and not is_explained:
            return True
    return False
