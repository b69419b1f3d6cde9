"""Finding the keywords that a reminder mentions."""

import re
from functools import lru_cache

from armoury.edition import Edition
from armoury.schema.ruleset import Keyword

# A run of words in capitals, with any signed number before it and any value after it.
_CAPITALS = re.compile(r'(?:[+-]\d+ )?\b[A-Z]{3,}(?:[ -][A-Z]{2,})*\b(?: \d"?)?')

Mention = tuple[int, int, Keyword]


def mentions(edition: Edition, text: str) -> tuple[Mention, ...]:
    """Where each keyword starts and ends, and its glossary entry."""
    found = []
    for run in _CAPITALS.finditer(text):
        words, start = run.group().split(" "), run.start()
        while words:
            # The longest phrase wins, so NEGATE FIRE is not read as FIRE.
            phrases = [" ".join(words[:length]) for length in range(len(words), 0, -1)]
            phrase, keyword = next(((p, k) for p in phrases if (k := _lookup(edition, p))), (words[0], None))
            if keyword:
                found.append((start, start + len(phrase), keyword))
            start, words = start + len(phrase) + 1, words[phrase.count(" ") + 1 :]
    return tuple(found)


# It saves over a tenth of the print page.
@lru_cache(maxsize=4096)
def keywords_in(edition: Edition, text: str) -> tuple[Keyword, ...]:
    """Those that it mentions, with those that it names too loosely to be worth a link."""
    found = []
    for start, end, keyword in mentions(edition, text):
        # A keyword's value may be another keyword, as in NEGATE FIRE.
        found += [keyword, *(named for _, _, named in mentions(edition, edition.value_of(text[start:end])))]
    for term, keyword in _loose_terms(edition):
        if term in text:
            text, count = re.subn(rf"(?<!\w){re.escape(term)}[sS]?(?!\w)", "", text)
            found += [keyword] * bool(count)
    return tuple(found)


def _loose_terms(edition: Edition) -> list[tuple[str, Keyword]]:
    """Names that are not in capitals, and forms without their number. INJURY DICE comes before DICE."""
    terms = [(keyword.name, keyword) for keyword in edition.keywords if not keyword.name.isupper()]
    for keyword in edition.keywords:
        terms += [(form.removeprefix("* "), keyword) for form in keyword.matches if form.startswith("* ")]
    return sorted(terms, key=lambda pair: -len(pair[0]))


def _lookup(edition: Edition, phrase: str) -> Keyword | None:
    # Reminders also use plurals, and keywords without their value.
    forms = (phrase, phrase.removesuffix("S"), f"{phrase}S")
    exact = edition.keyword(phrase) if not phrase[0].isalpha() or "DICE" not in phrase else None
    return exact or next((keyword for keyword in edition.keywords if keyword.name in forms), None)
