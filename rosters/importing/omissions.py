"""Signs that a draft holds more than was read, which show only once its list and its prices are known."""

import re
from collections import Counter
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from armoury.names import fold, slug
from armoury.schema.base import Cost
from rosters.importing.draft import Draft, DraftModel
from rosters.importing.text.pieces import without_count
from rosters.importing.vocabulary import Meaning, runs_of_words, vocabulary_of
from warbands.rules import Sheet, SheetModel

_MOST_WORDS_IN_A_NAME = 4
# What is named after one of these is a further purchase, even if the list has one already.
_FURTHER = re.compile(
    r"(?:^|-)(?:add|adding|added|plus|another|extra|second|third|more|forgot)"
    r"(?:-(?:an?|one|two|three|\d+))?$"
)
# Part of a name is often a common word, so it counts only where it is used as a noun.
_BEFORE_A_NOUN = re.compile(r"(?:^|-)(?:an?|another|more|some|one|two|three|four|\d+x?)$")
_AFTER_A_NOUN = re.compile(r"(?i)|or|and|with|w|too|instead|for|to|in|on|as")
# Where and when people play may share a word with an item.
_PLACE = re.compile(r"(?i)\b(?:at (?:the|a|my|our)(?: local)?|local) \w+|\b\w+ (?:night|meeting|league)s?\b")
_LIKE_AN_ITEM = 80
# A shorter name is like too many words.
_SHORTEST_LIKENESS = 6
# Prices that were remembered wrongly do not add up to more than this share of a list.
_MOST_MISPRICED = 0.1


def lines_with_purchases(draft: Draft, sheet: Sheet, lines: dict[int, int]) -> Iterator[str]:
    """Notes, questions and names that may be purchases. `lines` has each model's index in the draft."""
    yield from (line for line in draft.asides if _names_more(line, sheet, sheet.models))
    for index, model in {lines[model.id]: model for model in sheet.models}.items():
        typed = draft.models[index]
        if (typed.has_bare_name and _is_no_name(typed, model, sheet)) or _may_be_counted(typed, model, sheet):
            yield typed.typed_line
        yield from (line for line in typed.asides if _names_more(line, sheet, [model]))


def _mentions(line: str, sheet: Sheet) -> Iterator[tuple[Meaning, int | None]]:
    """Each entry or item of this list that the line names, and how many: None is for one more."""
    vocabulary = vocabulary_of(sheet.catalogue)
    for name in (sheet.name, sheet.catalogue.list.name, sheet.catalogue.faction.name):
        line = line if vocabulary.purchase(name) else line.replace(name, "")
    words, start = re.findall(r"[^\W_]+", _PLACE.sub("", line.replace("×", "x"))), 0
    while start < len(words):
        before = slug(" ".join(words[max(0, start - 3) : start]))
        for end in range(min(start + _MOST_WORDS_IN_A_NAME, len(words)), start, -1):
            name, after = " ".join(words[start:end]), "".join(words[end : end + 1])
            is_noun = _BEFORE_A_NOUN.search(before) and (name.endswith("s") or _AFTER_A_NOUN.fullmatch(after))
            if meaning := vocabulary.purchase(name) or (
                vocabulary.part_of_purchase(name) if is_noun else None
            ):
                yield meaning, None if _FURTHER.search(before) else _number(before, after)
                break
        start = end


def _number(before: str, after: str) -> int:
    """How many the words on either side of a name say that there are."""
    if times := re.fullmatch(r"(?i)x(\d{1,3})", after):
        return int(times.group(1))
    return without_count(f"{before.rpartition('-')[2]} of them")[1] or 1


def _names_more(line: str, sheet: Sheet, bearers: list[SheetModel]) -> bool:
    """The kit that a line names is looked for on the models that it names, or else on the bearers."""
    mentions = list(_mentions(line, sheet))
    entries = {meaning.entry.name for meaning, _ in mentions if meaning.entry}
    words = f"-{slug(line)}-"
    named = [
        model
        for model in sheet.models
        if entries & {model.entry.name, *model.entry.counts_as}
        or (model.model.name and f"-{slug(model.model.name)}-" in words)
    ]
    # A model's own note may speak of its kit and of another model's in one breath.
    holders = {model.id: model for model in (*named, *(bearers if len(bearers) == 1 or not named else ()))}
    held = Counter(name for model in named for name in (model.entry.name, *model.entry.counts_as))
    held.update(piece.name for model in holders.values() for piece in model.pieces)
    return any(
        number is None or held[thing.name] < number
        for meaning, number in mentions
        for thing in filter(None, (meaning.entry, *meaning.items))
    )


def _is_no_name(typed: DraftModel, model: SheetModel, sheet: Sheet) -> bool:
    """It is another entry's name, or it stands where kit does and is much like an item's."""
    words, line = vocabulary_of(sheet.catalogue), typed.typed_line
    follows_entry = line.find(typed.name) > line.find(typed.entry[0])
    other = words.purchase(typed.name) or (words.part_of_purchase(typed.name) if follows_entry else None)
    if other and other.entry:
        return other.entry.name not in (model.entry.name, *model.entry.counts_as)
    if not follows_entry or len(fold(typed.name)) < _SHORTEST_LIKENESS:
        return False
    runs = {run: item.name for item in words.on_sale for run in runs_of_words(item.name)}
    alike = process.extract(fold(typed.name), list(runs), scorer=fuzz.ratio, score_cutoff=_LIKE_AN_ITEM)
    held = {run for piece in model.pieces for run in runs_of_words(piece.name)}
    # A model may be called after what it carries.
    return bool(alike) and not any(run in held for run, _, _ in alike)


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
