"""Whether a note, a question or an ignored cell names a purchase that the list lacks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from armoury.names import fold, slug
from armoury.schema.lists import Entry, Item
from importers.matching.vocabulary import Meaning, Vocabulary, vocabulary_of
from importers.parsing.labels import SECTIONS
from importers.parsing.lookup import look_up
from importers.parsing.name_index import without_places
from importers.parsing.phrases import without_count
from warbands.rules import Sheet, SheetModel

_BETWEEN_CLAUSES = re.compile(r"[\n,;:.!?()\[\]|]|\s[-–—]\s")
_POSSESSIVE = re.compile(r"['’]s\b")
_WORD = re.compile(r"[^\W_]+|[+&]")
_NUMBER = re.compile(r"x?\d{1,2}x?|one|two|three|four|five|six|seven|eight|nine|ten")
# These go before something that is bought even if the list has one already.
_FURTHER = re.compile(r"add(?:s|ing|ed|itional)?|plus|another|extra|spare|second|2nd|third|more|forgot")
# These say that a model has something, or is to have it.
_HAVING = re.compile(
    r"also|now|ha(?:s|ve)|carr(?:y|ies|ying)|tak(?:e|es|ing)|took|gets?|got|buys?|bought|gives?|given|gave"
    r"|wear(?:s|ing)?|wield(?:s|ing)?|us(?:e|es|ing)|brings?|includ(?:e|es|ed|ing)|equip(?:s|ped)?|armed"
    r"|recruit(?:s|ed)?|hire[sd]?|counts?|prox(?:y|ies)|upgraded|swapped|replaced"
)
# What follows one of these is in a story, or is the enemy's. Any other verb may buy, as "joined by" does.
_STORY_VERBS = re.compile(
    r"lost|died|fled|swore|fought|fell|slew|slain|shot|broke|saw|met|survived|served|buried|escaped|faced"
    r"|(?:kill|wound|maim|blind|deafen|murder|defeat|betray|haunt|curs|sav|rescu|captur|stabb|scarr|aveng)ed"
    r"|(?:nam|nicknam|rais|train|destroy|burn|injur|charg|ambush|hunt)ed|born|beaten|taught"
    r"|hates?|fears?|afraid|kills?|against|vs|versus|no|without|never"
)
# As a whole clause, this buys again what the note is about.
_AGAIN = re.compile(
    r"x ?[2-9]|[2-9] ?x|(?:\+ ?)?(?:\d+|one|two|three) more(?: of (?:these|them|the same))?|same again"
)
_JOINING = re.compile(r"\+|&|w|with")
_ARTICLE = re.compile(r"an?|some")
_FILLER = re.compile(r"as|for|the|and|or|too|him|her|them|it|each|all|both|new|maybe|ducats?|glory|pts|\d+d?")
_AFTER_A_NOUN = re.compile(r"|or|and|with|w|too|instead|for|to|in|on|as")
_MOST_WORDS_IN_A_NAME = 5
_MOST_WORDS_IN_A_LEAD = 4


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    # A bare word such as "rifle" may mean any of several things.
    things: tuple[Entry | Item, ...]
    # It is the whole name of something that this list can buy, and so no common word.
    is_certain: bool = False

    @property
    def is_model(self) -> bool:
        return isinstance(self.things[0], Entry)


@dataclass(frozen=True)
class _Claim:
    """Something that a note says the list has."""

    names: frozenset[str]
    is_model: bool
    # None is for one more than the list has.
    number: int | None


def claims_more(
    note: str,
    sheet: Sheet,
    bearers: Sequence[SheetModel] | None = None,
    *,
    stored: Sequence[str] = (),
    is_kit_only: bool = False,
) -> bool:
    """`bearers` are the models whose note it is. `stored` has the names of kit that nobody carries."""
    clauses = _BETWEEN_CLAUSES.split(note.lower())
    if not is_kit_only and any(_AGAIN.fullmatch(clause.strip()) for clause in clauses):
        return True
    own = {name for model in bearers or sheet.models for name in _entry_names(model)}
    claims = [claim for claim in _claims(note, sheet, own) if not (is_kit_only and claim.is_model)]
    if not claims:
        return False
    entries = {name for claim in claims if claim.is_model for name in claim.names}
    words = f"-{slug(_POSSESSIVE.sub('', note))}-"
    named = [
        model
        for model in sheet.models
        if entries.intersection(_entry_names(model))
        or (model.model.name and f"-{slug(model.model.name)}-" in words)
    ]
    # A model's own note may speak of its kit and of another model's in one breath.
    holders = {model.id: model for model in (*named, *(bearers or ()))}.values() or sheet.models
    held = Counter(name for model in named for name in _entry_names(model))
    held.update([*stored, *(piece.name for model in holders for piece in model.pieces)])
    return any(
        claim.number is None or sum(held[name] for name in claim.names) < claim.number for claim in claims
    )


def _entry_names(model: SheetModel) -> tuple[str, ...]:
    return model.entry.name, *model.entry.counts_as


def _claims(note: str, sheet: Sheet, own: set[str]) -> Iterator[_Claim]:
    vocabulary = vocabulary_of(sheet.catalogue)
    for name in (sheet.name, sheet.catalogue.list.name, sheet.catalogue.faction.name):
        note = note if vocabulary.purchase(name) else note.replace(name, "")
    for clause in set(_BETWEEN_CLAUSES.split(without_places(note).replace("×", "x"))):
        written = _WORD.findall(clause)
        words, mentions = [word.lower() for word in written], list(_mentions(written, vocabulary))
        named = {at for mention in mentions for at in range(mention.start, mention.end)}
        is_bare = all(at in named or _is_small(word) for at, word in enumerate(words))
        told = _told_in_a_story(words, named)
        for mention in mentions:
            before = words[max(0, mention.start - _MOST_WORDS_IN_A_LEAD) : mention.start]
            lead = list(takewhile(_is_small, reversed(before)))
            after = "".join(words[mention.end : mention.end + 1])
            is_led = not mention.is_model and any(_is_buying(word) for word in lead)
            is_noun = mention.end == mention.start + 1 and _is_noun(words, mention.start)
            # Two words that end in one for kit are a name for it, as in "std armour".
            is_label = not mention.is_model and len(words) == mention.end == mention.start + 1 == 2
            is_meant = mention.is_certain or is_bare or is_led or is_noun or is_label
            if mention.start in told or not is_meant:
                continue
            names = frozenset(thing.name for thing in mention.things)
            # Another entry's name with nothing said of it stands for a model, as it would on its own line.
            is_listed = is_bare and mention.is_model and "the" not in lead and own.isdisjoint(names)
            is_further = is_listed or (any(map(_FURTHER.fullmatch, lead)) and lead[-1] != "the")
            yield _Claim(names, mention.is_model, None if is_further else _number(lead, after))


def _is_buying(word: str) -> bool:
    return any(pattern.fullmatch(word) for pattern in (_HAVING, _FURTHER, _JOINING))


def _is_small(word: str) -> bool:
    return _is_buying(word) or any(pattern.fullmatch(word) for pattern in (_FILLER, _ARTICLE, _NUMBER))


def _is_noun(words: list[str], at: int) -> bool:
    """As in "a sniper" and "two snipers", but not in "a heavy list"."""
    before, after = words[at - 1].lower() if at else "", "".join(words[at + 1 : at + 2]).lower()
    is_counted = any(pattern.fullmatch(before) for pattern in (_ARTICLE, _NUMBER, _FURTHER))
    return is_counted and (words[at].endswith("s") or bool(_AFTER_A_NOUN.fullmatch(after)))


def _told_in_a_story(words: list[str], named: set[int]) -> set[int]:
    """The nearest verb before a word decides, so "lost his sword and now has a pistol" buys a pistol."""
    told, is_story = set(), False
    for at, word in enumerate(words):
        if at in named:
            told |= {at} if is_story else set()
        elif _HAVING.fullmatch(word) or _FURTHER.fullmatch(word) or word in ("but", "so", "just", "only"):
            is_story = False
        elif _STORY_VERBS.fullmatch(word):
            is_story = True
    return told


def _number(lead: list[str], after: str) -> int:
    """How many the words on either side of a name say that there are."""
    if times := re.fullmatch(r"x(\d{1,3})", after):
        return int(times.group(1))
    return (without_count(f"{lead[0]} of them")[1] if lead else None) or 1


def _mentions(words: list[str], vocabulary: Vocabulary) -> Iterator[_Mention]:
    start = 0
    while start < len(words):
        found = [] if _is_small(words[start].lower()) else _mentions_at(start, words, vocabulary)
        yield from found
        start = found[0].end if found else start + 1


def _mentions_at(start: int, words: list[str], vocabulary: Vocabulary) -> list[_Mention]:
    """The longest name wins, so a Sniper Rifle is not also a rifle."""
    edition, word = vocabulary.edition, words[start]
    for end in range(min(len(words), start + _MOST_WORDS_IN_A_NAME), start, -1):
        name = " ".join(words[start:end])
        if not fold(words[end - 1]) or fold(name) in SECTIONS:
            continue
        if meaning := vocabulary.purchase(name):
            return [_Mention(start, end, (thing,), is_certain=True) for thing in _things(meaning)]
        if end == start + 1 and (kind := look_up([word], vocabulary.by_last_word)):
            return [_Mention(start, end, kind)]
        if item := look_up([name], edition.items_by_any_name):
            return [_Mention(start, end, (item,))]
        if end > start + 1 and (entry := look_up([name], edition.entries_by_any_name)):
            return [_Mention(start, end, (entry,))]
    part = vocabulary.part_of_purchase(word) if _is_noun(words, start) else None
    return [_Mention(start, start + 1, _things(part))] if part else []


def _things(meaning: Meaning) -> tuple[Entry | Item, ...]:
    return (meaning.entry, *meaning.items) if meaning.entry else meaning.items
