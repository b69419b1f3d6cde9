"""Signs that a draft holds more than was read, which show only once its list and its prices are known."""

from collections.abc import Iterator

from rapidfuzz import fuzz, process

from armoury.names import fold
from importers.draft import Draft, DraftModel, quotable
from importers.matching.comments import claims_more
from importers.matching.result import ImportMatch
from importers.matching.vocabulary import vocabulary_of
from importers.parsing.lookup import look_up, may_be_typo, runs_of_words
from warbands.rules import Sheet, SheetModel

_LIKE_AN_ITEM = 80
# A shorter name is like too many words.
_SHORTEST_LIKENESS = 6
# Prices that were remembered wrongly do not add up to more than this share of a list.
_MOST_MISPRICED = 0.1


def find_missed_lines(draft: Draft, match: ImportMatch) -> list[str]:
    """The lines that should count as unread, beyond the draft's own."""
    catalogue = match.sheet.catalogue
    lines = [quotable(line) for line in _lines_with_purchases(draft, match)]
    # Firestep's own text gives a price before the kit, so a line that lost its end costs too little.
    last = len(draft.models) - 1
    if not draft.is_foreign and last in match.underpriced and draft.models[last].typed_line:
        lines.append(draft.models[last].typed_line)
    is_explained = lines or draft.unread or draft.noted or any(not each.assumed for each in match.unmatched)
    if match.stated and not is_explained and _is_total_too_high(draft, match):
        lines.append(f"Total: {catalogue.edition.price_text(match.stated)}")
    is_faction = look_up(draft.faction, catalogue.edition.lists_by_any_name) is catalogue.faction
    if draft.is_list_typed and draft.variant is None and is_faction and catalogue.list.is_variant:
        lines.append(f"{catalogue.faction.name} (read as its variant {catalogue.list.name})")
    return [line for line in dict.fromkeys(lines) if line not in (*draft.unread, *draft.noted)]


def _lines_with_purchases(draft: Draft, match: ImportMatch) -> Iterator[str]:
    """Notes, questions and names that may be purchases."""
    sheet, lines = match.sheet, match.imported.lines
    vocabulary = vocabulary_of(sheet.catalogue)
    meanings = filter(None, (vocabulary.item(each.names) for each in draft.arsenal))
    stored = [item.name for meaning in meanings for item in meaning.items]
    yield from (line for line in draft.comments if claims_more(line, sheet, stored=stored))
    groups: dict[int, list[SheetModel]] = {}
    for model in sheet.models:
        groups.setdefault(lines[model.id], []).append(model)
    for index, models in groups.items():
        typed, model = draft.models[index], models[0]
        if (typed.has_bare_name and _is_no_name(typed, model, sheet)) or _may_be_counted(typed, model, sheet):
            yield typed.typed_line
        yield from (line for line in typed.comments if claims_more(line, sheet, models))
        cells = typed.ignored_cells
        yield from (cell for cell in cells if claims_more(cell, sheet, models, is_kit_only=True))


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


def _is_total_too_high(draft: Draft, match: ImportMatch) -> bool:
    """Whether a model would fit in the part of the gap that the file's own prices do not explain."""
    sheet, hireable = match.sheet, vocabulary_of(match.sheet.catalogue).hireable
    for currency, amount in (match.stated or {}).items():
        prices = [(ours, theirs) for ours, theirs in match.prices.values() if theirs and currency in theirs]
        mispricing = sum(theirs[currency] - ours.get(currency, 0) for ours, theirs in prices)
        gap = amount - max(sheet.cost.get(currency, 0), sheet.worth.get(currency, 0))
        cheapest = min(filter(None, (entry.cost.get(currency) for entry in hireable)), default=1)
        # A builder's prices are those of its own data, and may differ by any amount.
        is_explained = gap - mispricing < cheapest and (
            not draft.may_price_without_kit or gap <= amount * _MOST_MISPRICED
        )
        if gap >= cheapest and not is_explained:
            return True
    return False
