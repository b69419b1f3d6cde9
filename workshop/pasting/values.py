"""What the text of one cell says: a figure, a range, a list of names or some special rules."""

import re

from armoury.names import fold
from warbands.document import MAX_NAME

DASHES = "-‐‑‒–—−"
RANGE = re.compile(rf"(?i)(\d{{1,3}}) ?(?:[{DASHES}]|to) ?(\d{{1,3}})")

_FIGURE = re.compile(rf"(?i)\d{{1,2}}(?:[+*\"”″]|\(\d{{1,2}}\))?|\d?d\d(?:\+\d)?[\"”″]?|[{DASHES}*]")
_AT_LEAST = re.compile(r"(?i)(\d{1,3}) ?(?:\+|or more)|(?:at least|min\.?) (\d{1,3})")
_AT_MOST = re.compile(r"(?i)(?:up to|at most|max\.?|maximum) ?(\d{1,3})")
_NO_LIMIT = frozenset(("", "any", "anynumber", "unlimited", "nolimit", "none", "na"))
# A comma inside brackets belongs to its name, as in "Hatred (Orcs, Goblins)".
_NAME = re.compile(r"(?:\([^()]*\)|[^,;\n•])+")
_BETWEEN_RULES = re.compile(r"\n|•|; *(?=[A-Z])|(?<=\.) +(?=[A-Z][\w’' -]{1,30}:)")
_MOST_WORDS_IN_A_NAME = 6


def is_figure(text: str) -> bool:
    """Whether it can be the value of a characteristic."""
    return bool(_FIGURE.fullmatch(text))


def is_blank(text: str) -> bool:
    return not text.strip(f"{DASHES} ") or fold(text) in ("na", "none")


def bounds(text: str) -> tuple[int, int | None] | None:
    """The least and the most. None for a lone "2", which may mean exactly two or up to two."""
    if match := RANGE.fullmatch(text):
        return int(match[1]), int(match[2])
    if match := _AT_LEAST.fullmatch(text):
        return int(match[1] or match[2]), None
    if match := _AT_MOST.fullmatch(text):
        return 0, int(match[1])
    if text == "1":
        return 1, 1
    return (0, None) if fold(text) in _NO_LIMIT else None


def names_in(text: str) -> list[str]:
    names = (re.sub(r"(?i)^(?:and|or) ", "", name.strip(f" .{DASHES}")) for name in _NAME.findall(text))
    return [name for name in names if not is_blank(name)]


def is_name(text: str) -> bool:
    """As opposed to a sentence."""
    is_short = len(text) <= MAX_NAME and len(text.split()) <= _MOST_WORDS_IN_A_NAME
    return is_short and bool(fold(text))


def rules_in(text: str) -> list[tuple[str, str]]:
    """The name and the wording of each rule, from "Fear, Stubborn: Never flees." Either may be empty."""
    rules = []
    for part in _BETWEEN_RULES.split(text):
        head, _, wording = part.partition(":")
        names = names_in(head)
        if all(map(is_name, names)) and (names or not wording):
            rules += [(name, wording.strip() if name is names[-1] else "") for name in names]
        else:
            rules.append(("", part.strip()))
    return rules
