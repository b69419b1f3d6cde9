"""Whether a note, or a cell in an ignored column, names a purchase that its row lacks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from armoury.names import fold, slug
from armoury.schema.lists import Entry, Item
from rosters.importing.short_forms import short_forms
from rosters.importing.text.known import Known
from rosters.importing.text.labels import SECTIONS
from rosters.importing.text.pieces import Fields
from rosters.importing.vocabulary import forms_of, look_up, runs_of_words

_BETWEEN_CLAUSES = re.compile(r"[\n,;:.!?()\[\]|]|\s[-–—]\s")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|[+&]|(?<=\w)/")
# These go before something that is added even if the row has one already.
_MORE = re.compile(r"another|extra|second|spare|more|additional|2nd|x?[2-9]x?|\d\dx?|two|three|four|five")
# These go before something that a model has.
_HAVING = re.compile(
    r"\+|&|w|with|plus|also|ha(?:s|ve)|carr(?:y|ies|ying)|tak(?:e|es|ing)|took|gets?|got|add(?:s|ed)?|buys?"
    r"|bought|gives?|given|gave|wear(?:s|ing)?|wield(?:s|ing)?|us(?:e|es|ing)|brings?|includ(?:e|es|ing)"
    r"|equip(?:s|ped)?|recruit(?:s|ed)?|hire[sd]?|counts?|prox(?:y|ies)|1x?|x1"
)
_FILLER = re.compile(
    r"/|an?|as|for|the|one|and|or|too|him|her|them|it|each|all|both|some|new|ducats?|glory|pts|\d+d?"
)
_MOST_WORDS_IN_A_NAME = 5
# A longer clause reads as a story.
_MOST_WORDS_IN_A_REMARK = 5


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    text: str
    is_model: bool
    # Otherwise it is a bare word such as "rifle", or initials.
    is_whole_name: bool


def names_of(model: Fields, known: Known) -> set[str]:
    """The parts and short forms, folded, of the names of the model, its entry and all its kit."""
    names = [model.get("name", ""), *model.get("entry", ())]
    entries = [entry for name in model.get("entry", ()) for entry in known.entries_named(name)]
    kit = {name for item in model.get("kit", ()) for name in item["names"]}.union(
        *(each.kit for each in entries)
    )
    items = [look_up([name], edition.items_by_any_name) for name in kit for edition in known.editions]
    named: dict[str, Entry | Item] = {each.name: each for each in entries}
    named |= {each.name: each for each in items if each}
    runs = {run for name in {*names, *kit, *named} for run in (fold(name), *runs_of_words(name[:100]))}
    return runs.union(*(forms for each in named.values() for forms in short_forms(each)))


def names_a_purchase(cell: str, own: set[str], listed: set[str] | None, known: Known) -> bool:
    """`listed` has the names of the table's models. Without it, only kit is looked for."""
    for clause in set(_BETWEEN_CLAUSES.split(cell)):
        words = _WORD.findall(clause)
        mentions = list(_mentions(words, known))
        named = {at for mention in mentions for at in range(mention.start, mention.end)}
        plain = [word.lower() for word in words]
        is_bare = all(at in named or _is_small(word) for at, word in enumerate(plain))
        for mention in mentions:
            if mention.is_model and listed is None:
                continue
            lead = list(takewhile(_is_small, reversed(plain[max(0, mention.start - 4) : mention.start])))
            # A story has its lords, sisters and dogs too.
            is_loose = mention.is_model and not mention.is_whole_name
            is_had = is_bare or (not is_loose and any(map(_HAVING.fullmatch, lead)))
            if any(map(_MORE.fullmatch, lead)):
                is_purchase = is_had or (
                    mention.is_whole_name and (not mention.is_model or len(lead) == mention.start)
                )
            elif _is_among(mention.text, own):
                is_purchase = False
            elif mention.is_model and _is_among(mention.text, listed or set()):
                # A note may speak of another row's model, as in "fireteam with the Lieutenant".
                is_purchase = is_bare and "the" not in lead
            else:
                is_purchase = is_had or _stands_out(mention, len(words))
            if is_purchase:
                return True
    return False


def _is_small(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_FILLER, _HAVING, _MORE))


def _is_among(text: str, names: set[str]) -> bool:
    return not names.isdisjoint(forms_of(text))


def _stands_out(mention: _Mention, clause_length: int) -> bool:
    """A story may have a sword or a Heretic Priest in it, but it seldom writes kit as the book does."""
    if mention.is_model or not mention.is_whole_name:
        return False
    return mention.text[0].isupper() or (" " in mention.text and clause_length <= _MOST_WORDS_IN_A_REMARK)


def _mentions(words: list[str], known: Known) -> Iterator[_Mention]:
    """The longest name wins, so a Sniper Rifle is not also a rifle."""
    start = 0
    while start < len(words):
        mention = _mention_at(start, words, known)
        if mention and fold(mention.text) not in SECTIONS:
            yield mention
        start = mention.end if mention else start + 1


def _mention_at(start: int, words: list[str], known: Known) -> _Mention | None:
    word = words[start]
    if _is_small(word.lower()):
        return None
    for end in range(min(len(words), start + _MOST_WORDS_IN_A_NAME), start, -1):
        text = " ".join(words[start:end])
        if fold(words[end - 1]) and (known.is_entry(text) or known.is_item(text)):
            return _Mention(start, end, text, known.is_entry(text), is_whole_name=True)
    is_initials = len(word) > 2 and word.isupper()
    kit_words, model_words = _last_words(known)
    if _is_among(word, kit_words) or (is_initials and known.is_short_item(word)):
        return _Mention(start, start + 1, word, is_model=False, is_whole_name=False)
    if _is_among(word, model_words) or (is_initials and known.is_short_entry(word)):
        return _Mention(start, start + 1, word, is_model=True, is_whole_name=False)
    return None


@lru_cache(maxsize=4)
def _last_words(known: Known) -> tuple[set[str], set[str]]:
    """Those that say what kit is, such as "rifle" or "helmet", and those that say what a model is."""
    items = {item.name: item for edition in known.editions for item in edition.items.values()}
    weapons = {_last_word(name) for name, item in items.items() if item.hands or item.range}
    endings = Counter(_last_word(name) for name in items if " of " not in name)
    shared = {word for word, count in endings.items() if count > 2}
    entries = {_last_word(entry.name) for edition in known.editions for entry in edition.entries.values()}
    return weapons | (shared - entries), entries


def _last_word(name: str) -> str:
    """In "Sword of Kings" it is "sword"."""
    return slug(re.split(r"\(| of ", name)[0]).rpartition("-")[2]
