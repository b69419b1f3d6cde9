"""Finding a rule by its name or by words of its text, however they are spelt."""

import math
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

from rapidfuzz import fuzz, process

from armoury.edition import Edition
from armoury.names import LIKE_ENOUGH, fold, likeness
from compendium.topics import RULING, Topic, topics_of

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ies|es|e|y|(?<!s)s)$")
_BRITISH_OUR = re.compile(r"(?<=...)our")
# A question is searched for without these.
_FILLERS = frozenset(_WORD.findall("a an and are can do does for how i in is of the to what when work works"))
# Fewer letters than this begin, or resemble, too many words.
_SHORTEST_PREFIX, _SHORTEST_MISSPELLING = 3, 4
_NEAR_WORD = 78
# A misspelt name that scores this much less than the best one is left out.
_FAR_BEHIND = 12
_MOST_PARTIAL = 10
_EXCERPT_LENGTH, _EXCERPT_LEAD = 200, 50

# A stretch of text, and whether it is a word that was searched for.
Stretch = tuple[str, bool]
# For each word of a query, the stems that it may stand for.
Wanted = list[frozenset[str]]


class Rank(IntEnum):
    CORE_NAME = auto()
    NAME = auto()
    MISSPELT_NAME = auto()
    TEXT = auto()
    SOME_WORDS = auto()


# How like the query a misspelt name must be, by the best other hit. From 90, it contains the query.
_FLOOR_BESIDE = {Rank.CORE_NAME: 90, Rank.NAME: 90, Rank.TEXT: 80}


@dataclass(frozen=True)
class Hit:
    topic: Topic
    rank: Rank
    stems: frozenset[str]

    @property
    def is_partial(self) -> bool:
        return self.rank is Rank.SOME_WORDS

    @property
    def title(self) -> list[Stretch]:
        return _marked(self.topic.name, self.stems if self.rank >= Rank.TEXT else frozenset())

    @property
    def excerpt(self) -> list[Stretch]:
        """The whole text of a name's match. Otherwise the part around the first matching word."""
        text = self.topic.text
        if self.rank < Rank.TEXT:
            return [(text, False)]
        if len(text) > _EXCERPT_LENGTH:
            first = next((word.start() for word in _WORD.finditer(text) if _stem(word[0]) in self.stems), 0)
            start = text.rfind(" ", 0, max(0, min(first - _EXCERPT_LEAD, len(text) - _EXCERPT_LENGTH))) + 1
            end = text.find(" ", start + _EXCERPT_LENGTH)
            text = "…" * (start > 0) + (text[start:] if end < 0 else f"{text[start:end]}…")
        return _marked(text, self.stems)


@dataclass(frozen=True)
class _Indexed:
    """A topic's words, as stems."""

    topic: Topic
    names: tuple[tuple[str, ...], ...]
    body: tuple[str, ...]
    # Those of its kind and owners too, so that "relic hunt deployment" finds that scenario's passage.
    # Sets would take 8 MB more.
    every_stem: tuple[str, ...]


def search(edition: Edition, query: str) -> list[Hit]:
    """Core rules by name, then other names, then texts. Failing those, what has some of the words."""
    index, vocabulary = _index(edition)
    wanted = [_meanings(stem, vocabulary) for stem in _stems(query) or map(_stem, _WORD.findall(query))]
    if not wanted:
        return []
    stems = frozenset().union(*wanted)
    found: list[tuple[Rank, tuple[float, ...], Topic]] = []
    alike: list[tuple[float, Topic]] = []
    for each in index:
        topic = each.topic
        # A ruling's name is a whole question, so it is searched as text.
        is_named = topic.kind != RULING
        score = _likeness(query, topic) if is_named else 0
        if is_named and any(_has_all(wanted, name) for name in each.names):
            found.append((Rank.CORE_NAME if topic.is_core else Rank.NAME, (-score,), topic))
        elif _has_all(wanted, each.every_stem):
            found.append((Rank.TEXT, _text_order(wanted, each), topic))
        elif score >= LIKE_ENOUGH:
            alike.append((score, topic))
    partial = [] if found or len(wanted) == 1 else _with_some_words(wanted, index)
    if partial:
        # Sharing one word with the query does not make a name a misspelling of it.
        alike = [row for row in alike if fuzz.ratio(fold(query), fold(row[1].name)) >= _NEAR_WORD]
    # Beside a real match, the far-fetched ones are only noise.
    floor = max(
        [
            _FLOOR_BESIDE[min(row[0] for row in found)] if found else 0,
            *(score - _FAR_BEHIND for score, _ in alike),
        ]
    )
    found += [
        (Rank.MISSPELT_NAME, (-score, not topic.is_core), topic)
        for score, topic in alike
        if score >= floor and not (found and len(fold(query)) <= _SHORTEST_MISSPELLING)
    ]
    if not found:
        return [Hit(topic, Rank.SOME_WORDS, stems) for topic in partial]
    return [Hit(topic, rank, stems) for rank, _, topic in sorted(found, key=lambda row: row[:2])]


def _with_some_words(wanted: Wanted, index: list[_Indexed]) -> list[Topic]:
    """A rare word counts for more than a common one, and more again as a name, or in a core rule."""
    scores: dict[int, float] = {}
    for meanings in wanted:
        having = [at for at, each in enumerate(index) if not meanings.isdisjoint(each.every_stem)]
        for at in having:
            each = index[at]
            share_of_name = max(
                sum(stem in meanings for stem in name) / (len(name) or 1) for name in each.names
            )
            weight = (1 + share_of_name) * (1 + each.topic.is_core / 2)
            scores[at] = scores.get(at, 0) + weight * math.log(1 + len(index) / len(having))
    return [index[at].topic for at in sorted(scores, key=lambda at: -scores[at])[:_MOST_PARTIAL]]


def _likeness(query: str, topic: Topic) -> float:
    return max([likeness(query, topic.name), *(likeness(query, alias) - 2 for alias in topic.aliases)])


def _has_all(wanted: Wanted, stems: tuple[str, ...]) -> bool:
    return not any(meanings.isdisjoint(stems) for meanings in wanted)


def _text_order(wanted: Wanted, each: _Indexed) -> tuple[float, ...]:
    """The words side by side beat the words apart. Then core rules lead, and then early mentions."""
    starts = range(len(each.body) - len(wanted) + 1)
    phrase = next(
        (s for s in starts if all(each.body[s + n] in stems for n, stems in enumerate(wanted))), None
    )
    in_name = sum(not meanings.isdisjoint(each.names[0]) for meanings in wanted)
    return (phrase is None, not each.topic.is_core, phrase if phrase is not None else -in_name)


def _meanings(stem: str, vocabulary: frozenset[str]) -> frozenset[str]:
    """The word itself if the rules use it, or else those that it begins, or else the nearest."""
    if stem in vocabulary:
        return frozenset([stem])
    begun = [known for known in vocabulary if known.startswith(stem)] if len(stem) >= _SHORTEST_PREFIX else []
    if begun or len(stem) < _SHORTEST_MISSPELLING:
        return frozenset(begun)
    near = process.extract(stem, sorted(vocabulary), scorer=fuzz.ratio, score_cutoff=_NEAR_WORD, limit=3)
    return frozenset(known for known, _, _ in near)


def _stem(word: str) -> str:
    """What "charge", "Charges" and "charging" have in common, or "armour" and "armor"."""
    # The indexes hold a stem each time that a rule uses it, so its copies are made one.
    return sys.intern(_ENDING.sub("", _BRITISH_OUR.sub("or", fold(word))))


def _stems(text: str) -> tuple[str, ...]:
    return tuple(_stem(word) for word in _WORD.findall(text) if word.casefold() not in _FILLERS)


def _marked(text: str, stems: frozenset[str]) -> list[Stretch]:
    def stretches() -> Iterator[Stretch]:
        position = 0
        for word in _WORD.finditer(text):
            if _stem(word[0]) in stems:
                yield from ((text[position : word.start()], False), (word[0], True))
                position = word.end()
        yield text[position:], False

    return list(stretches())


# It saves two thirds of a search.
@lru_cache(maxsize=16)
def _index(edition: Edition) -> tuple[list[_Indexed], frozenset[str]]:
    """The topics, and every stem that they use."""
    index = []
    for topic in topics_of(edition):
        names = tuple(map(_stems, (topic.name, *topic.aliases)))
        body = names[0] + _stems(topic.text)
        context = _stems(" ".join([topic.kind, *topic.owners]))
        index.append(_Indexed(topic, names, body, tuple(set(body).union(context, *names))))
    return index, frozenset().union(*(each.every_stem for each in index))
