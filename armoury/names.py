"""Matching names as people type them, and putting them into sentences."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz import fuzz, process

# Letters that Unicode does not split into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ı": "i", "ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe", "&": " and "})
_APOSTROPHES = re.compile(r"['’‘`´ʼ.]")
_WORD = re.compile(r"[^\W_]+")
LIKE_ENOUGH = 66


def _words(name: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", _APOSTROPHES.sub("", name).casefold().translate(_PLAIN_LETTERS))
    return _WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))


# It saves a third of checking roster files, and half of importing a text.
@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The form in which two spellings of a name are equal: no case, spacing, punctuation or accents."""
    return "".join(_words(name))


# It saves a sixth of checking roster files, and over half of importing a text.
@lru_cache(maxsize=8192)
def slug(name: str) -> str:
    return "-".join(_words(name))


def did_you_mean(name: str, known: Iterable[str], cutoff: int = 65) -> str:
    """The end of an error message that suggests the nearest known name, or nothing if none is near."""
    match = process.extractOne(name, sorted(known), scorer=fuzz.ratio, processor=fold, score_cutoff=cutoff)
    return f"; did you mean '{match[0]}'?" if match else ""


def likeness(query: str, name: str) -> float:
    """From 0 to 100: how well a query, perhaps misspelt or unfinished, matches some part of a name."""
    wanted, found = fold(query), fold(name)
    if not wanted:
        return 0
    whole = fuzz.ratio(wanted, found)
    if wanted in found:
        return 90 + 5 * found.startswith(wanted) + whole / 20
    # A few letters resemble a part of almost anything.
    part = fuzz.partial_ratio(wanted, found) if 4 <= len(wanted) <= len(found) else 0
    return 0.9 * max(whole, part * 0.95)


def resembles(query: str, name: str) -> bool:
    return likeness(query, name) >= LIKE_ENOUGH


def joined(names: Iterable[str], conjunction: str = "and") -> str:
    *others, last = list(names) or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def with_article(name: str) -> str:
    has_vowel_sound = fold(name).startswith(tuple("aeiou")) and not fold(name).startswith("unit")
    return f"{'an' if has_vowel_sound else 'a'} {name}"
