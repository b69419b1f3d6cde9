"""Telling greetings and other talk around a list from lines that may hold a purchase. In doubt, they may."""

import re

from armoury.names import slug
from importers.parsing.model_line import has_some_kit, read_model
from importers.parsing.name_index import NameIndex, without_places
from importers.parsing.phrases import has_times, without_count

GREETING = re.compile(
    r"(?i)(?:hi|hello|hey|dear|morning|evening)(?:$|,| (?:all|folks|guys|there|everyone)\b)"
)
SIGN_OFF = re.compile(r"(?i)(?:\w+ )?(?:thanks|thank you|cheers|regards|wishes|best|thx|ty|gg|gl ?hf)\W*")
_TALK = re.compile(
    r"(?i)\b(?:hi|hello|hey|dear|thanks?|cheers|regards|luck|please|sorry|you|your|i|me|my|we|our|it|is|"
    r"list|feedback|thoughts|comments?|advice|welcome|appreciated|sent|fun|enjoy|draft|version|page|end|"
    r"wip|painted|tournament|event|league|\w+day|tomorrow|tonight|total|left|spare|remaining|unspent|edit|p\.?s|"
    r"plan|strategy|tactics|lore)\b"
)
_FORM_FIELD = re.compile(
    r"(?i)(?:player(?: name)?|author|by|from|to|cc|subject|date|sent"
    r"|event|team|club|venue|round|opponent|e-?mail|phone|table)\s*:"
)
_COUNT_OF_MODELS = re.compile(r"(?i)\d+ (?:models?|units?)\b|\bmodels?(?: count)?: ?\d+")
_SUM_WORDS = re.compile(r"(?i)\b(?:total|models?|units?|left|remaining|unspent|spent|spare)\b")
_BESIDE_A_SUM = re.compile(
    r"(?i)\b(?:ducats?|glory|gold|points?|pts|cost|count|over|in|of|and|with|to)\b|[\W\d]|[dg]\b"
)
# A good wish is no purchase, whatever its words.
_WISH = re.compile(r"(?i)\bgreat (?:game|day|night|time|weekend)s?\b")
_SHORT_WITH = re.compile(r"(?i)\bw/")
# It buys again what a line above has named.
_MORE_OF_THE_SAME = re.compile(
    r"(?i)\b(?:(?:\d+|one|two|three|four|five|six) more|another (?:\d+|one|two|three|four|five|six))\b"
    r"(?! (?:thing|question|game|day|week|ducat|point|glory))|\bsame (?:again|as above)\b"
)
_GIVING = re.compile(r"(?i)(?:(?:s?he|they) )?(?:also|has|have|with|carr(?:y|ies)|takes?|gets?|give)\b")
_ASKING = re.compile(
    r"(?i)(?:should|shall|would|could|can|do|does|is|are|any|what|which|how|why|maybe|thoughts|worth) "
)
_PROSE_WORDS = 5


def looks_bought(line: str) -> bool:
    """It is written as only a purchase is, whatever its names."""
    return has_times(line) or bool(_SHORT_WITH.search(line))


def gives_kit(note: str, known: NameIndex) -> bool:
    """It is worded as kit for the model above it, and not as a remark on the whole list."""
    return bool(_GIVING.match(note)) or has_some_kit(note, known)


def is_question(line: str, known: NameIndex) -> bool:
    """It is a whole sentence, and no model with a question mark after its kit."""
    is_sentence = _ASKING.match(line) and line.endswith("?") and ":" not in line
    return bool(is_sentence) and read_model(line, known, known.is_entry) is None


def is_form_field(line: str) -> bool:
    return bool(_FORM_FIELD.match(line))


def is_sum(line: str) -> bool:
    """It adds the list up, or says what is left to spend."""
    rest, found = _SUM_WORDS.subn("", line)
    return bool(found) and not _BESIDE_A_SUM.sub("", rest)


def without_other_names(line: str, known: NameIndex) -> str:
    """Without the names of lists, of the game and of places, which share words with models and kit."""
    words = f"-{slug(_WISH.sub('', without_places(line[:400])))}-"
    for name in known.titles:
        words = words.replace(f"-{name}-", "-")
    return words.replace("-", " ").strip()


def names_a_purchase(line: str, known: NameIndex) -> bool:
    if line.endswith("?"):
        return has_times(line)
    words = without_other_names(line, known)
    return looks_bought(line) or known.mentions_entry(words) or known.mentions_item(words)


def is_small_talk(line: str, known: NameIndex, *, is_set_apart: bool) -> bool:
    """`is_set_apart` is for a line whose place or marks make it a heading or a signature."""
    if is_form_field(line):
        value = without_other_names(line.partition(":")[2], known)
        is_equipped = known.mentions_item(value) or has_times(value)
        return not (is_equipped and known.mentions_entry(value))
    if names_a_purchase(line, known):
        return False
    words = without_other_names(_COUNT_OF_MODELS.sub("", line), known)
    if line.endswith("?") or not words:
        return True
    if known.hints_at_a_purchase(words) or _MORE_OF_THE_SAME.search(words):
        return False
    if _TALK.search(words) or SIGN_OFF.fullmatch(line):
        return True
    is_sentence = line.endswith(("!", ":")) or len(words.split()) >= _PROSE_WORDS
    return (is_set_apart or is_sentence) and without_count(line)[1] is None and " with " not in words
