"""How players shorten a name. Every form is derived from the name, so a pack needs no list of them."""

import re
from collections.abc import Iterable
from typing import TypeVar

from armoury.names import fold, slug
from armoury.schema.lists import Entry, Item

Thing = TypeVar("Thing", Entry, Item)
_VOWELS = re.compile("[aeiou]")
_LONGEST = 5
_SHORTEST_STEM = 3


def looks_short(text: str) -> bool:
    """Capitals or a lack of vowels tell initials from a word."""
    letters = text.strip().replace(".", "").removesuffix("s")
    is_one_word = letters.isalpha() and 1 < len(letters) <= _LONGEST
    return is_one_word and (letters.isupper() or not _VOWELS.search(letters.lower()))


def short_forms(thing: Entry | Item) -> list[set[str]]:
    """Folded, with the surest kind first: the initials, then the looser ones."""
    words = slug(thing.name.partition("(")[0]).split("-")
    initials = "".join(word[:1] for word in words)
    if isinstance(thing, Entry):
        looser = {form for word in words for form in _contractions(word)}
    elif len(words) > 1:
        # The first word may be two in speech, and a keyword may be spoken before the name.
        looser = {initials[0] + letter + initials[1:] for letter in _VOWELS.sub("", words[0][1:])}
        looser |= {fold(keyword)[:1] + initials for keyword in thing.keywords}
    else:
        looser = set()
    return [{initials} if len(words) > 1 and "/" not in thing.name else set(), looser]


def _contractions(word: str) -> set[str]:
    """The first and last letters of a long word, with at most one consonant from between them."""
    inner = ["", *_VOWELS.sub("", word[1:-1])] if len(word) > 4 else []
    return {word[0] + letter + word[-1] for letter in inner}


def clipped_forms(name: str) -> list[str]:
    """Folded. Speech cuts the middle out of a long last word, and keeps its last letter."""
    *others, last = slug(name).split("-")
    return ["".join(others) + last[:end] + last[-1] for end in range(_LONGEST, len(last) - _LONGEST)]


def spelt_out(text: str, things: Iterable[Thing]) -> Thing | None:
    """The one thing that the text is short for. Where two fit equally well, it is neither."""
    known = list({thing.name: thing for thing in things}.values())
    if looks_short(text):
        forms = {fold(text), fold(text.removesuffix("s"))}
        kinds = [[thing for thing in known if forms & short_forms(thing)[kind]] for kind in (0, 1)]
        found = kinds[0] or kinds[1]
        found += [other for thing in kinds[0] for other in known if _is_compound_like(other.name, thing.name)]
    else:
        words = slug(text).split("-")
        # Only the last word being short is more likely a line that was cut off.
        found = [thing for thing in known if _has_words_cut(words, thing.name)] if len(words) > 1 else []
    return found[0] if len(found) == 1 else None


def _is_compound_like(name: str, other: str) -> bool:
    """A name of one word has the initials of a name of two, if it starts alike and ends in the second."""
    word, words = slug(name), slug(other).split("-")
    return "-" not in word and len(words) == 2 and word[:1] == words[0][:1] and word.endswith(words[1])


def _has_words_cut(words: list[str], name: str) -> bool:
    """Word for word, but for one that may be left out of the middle."""
    whole = slug(name).split("-")
    for kept in (whole, *(whole[:at] + whole[at + 1 :] for at in range(1, len(whole) - 1))):
        if len(kept) == len(words) and kept[:-1] != words[:-1] and all(map(_stands_for, words, kept)):
            return True
    return False


def _stands_for(short: str, word: str) -> bool:
    is_stem = len(short) >= _SHORTEST_STEM and word.startswith(short)
    return is_stem or short in (word, f"{word}s") or short in _contractions(word)
