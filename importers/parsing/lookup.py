"""Finding a name in an index, in whichever form it was written."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

from armoury.names import fold, slug
from armoury.schema.lists import Item

Thing = TypeVar("Thing")

CLOSING_BRACKETS = re.compile(r"\s*[\[(][^\[\]()]*[\])]\s*$")
LEADING_ARTICLE = re.compile(r"(?i)^(the|an?)\s+")
_PLURALS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("ves", "fe"), ("", "s"))
_OTHER_ENDINGS = (("armor", "armour"), ("ammo", "ammunition"))
_LONGEST_LOOKALIKE = 6
_SURE_START = 3


# It saves over a tenth of importing 100 models with comments.
@lru_cache(maxsize=4096)
def forms_of(name: str) -> tuple[str, ...]:
    """Folded: as written, without an aside in brackets or a leading article, then in the other number."""
    bare = CLOSING_BRACKETS.sub("", name)
    stems = dict.fromkeys(map(fold, (name, bare, LEADING_ARTICLE.sub("", bare))))
    endings = [(stem, *pair) for stem in filter(None, stems) for pair in _PLURALS + _OTHER_ENDINGS]
    others = (stem.removesuffix(old) + new for stem, old, new in endings if stem.endswith(old))
    return (*filter(None, stems), *others)


def look_up(names: Iterable[str], index: Mapping[str, Thing]) -> Thing | None:
    return next((index[form] for name in names for form in forms_of(name) if form in index), None)


def runs_of_words(name: str) -> list[str]:
    """Folded, and none so short that it says nothing."""
    words = slug(name).split("-")
    spans = [(start, end) for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
    return [run for start, end in spans if len(run := "".join(words[start:end])) > 3 - (end == len(words))]


def by_family(items: Iterable[Item]) -> dict[str, set[str]]:
    """The names of items that differ only in their brackets, by what they share."""
    families: dict[str, set[str]] = {}
    for item in items:
        for name in filter(CLOSING_BRACKETS.search, (item.name, *item.aliases)):
            families.setdefault(fold(CLOSING_BRACKETS.sub("", name)), set()).add(item.name)
    return {stem: names for stem, names in families.items() if len(names) > 1}


def may_be_typo(name: str, word: str) -> bool:
    """Whether what stands as a model's name may be a slip for a folded word that is much like it.

    Many short names are a letter away from an item. People drop, double or swap letters anywhere, but seldom
    put a wrong one near the start.
    """
    letters = fold(name)
    if len(letters) > _LONGEST_LOOKALIKE or not name.istitle():
        return True
    shorter, longer = sorted((Counter(letters), Counter(word)), key=Counter.total)
    return letters[:_SURE_START] == word[:_SURE_START] or (shorter <= longer and letters[:1] == word[:1])


def is_among(name: str, folded_names: Container[str]) -> bool:
    return any(form in folded_names for form in forms_of(name))
