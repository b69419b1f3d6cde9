"""A line as it was typed: its bullets, indent and other marks, and whether it was cut off."""

import re

from armoury.names import fold
from importers.formats.text import small_talk
from importers.formats.text.state import ReaderState

_DECORATION = re.compile(r"\*\*|__|`|\+\+|\\(?=\W)")
LEAD = re.compile(r"""^(?:[^\w"“„«'‘(\[]|_)*(?:\d{1,3}[.)]\s+|o\s+(?=[A-Z]))?""")
_TRAIL = " \t#*=_~,-+"
_STRUCK = re.compile(r"~~(?=\w)[^~]+(?<=\S)~~")
_LINK = re.compile(r"(?i)https?://\S+")
_CUT_OFF = re.compile(r"(?i)(?:\w ?[,:+&]|\s(?:with|and|w/)|[(\[][^()\[\]]*|^\W*\d+ ?[x×])$")


def bare_line(state: ReaderState, raw: str) -> tuple[str, int, str]:
    """A line without its marks, how deep it stands, and the line as it was."""
    plain = _DECORATION.sub("", _LINK.sub("", _without_struck(state, raw)))
    bare = LEAD.sub("", plain, count=1)
    lead = plain[: len(plain) - len(bare)].expandtabs(2)
    return bare.rstrip(_TRAIL), len(lead.replace("#", "").replace(">", "")), raw.strip()


def _without_struck(state: ReaderState, line: str) -> str:
    """Above the models, tildes only adorn a title."""
    for struck in _STRUCK.findall(line):
        if state.known.mentions_entry(struck) or state.known.mentions_item(struck):
            state.unclear.remark(f"'{struck.strip('~')[:100]}' is struck through, and was left out")
            line = line.replace(struck, "")
    return line


def is_cut_off(state: ReaderState, last: str, lines: list[str]) -> bool:
    """The last line stops where more must follow, and that is not just how its writer ends a line."""
    if not _CUT_OFF.search(last[-200:]) or not small_talk.names_a_purchase(f"{last} ", state.known):
        return False
    alike = (line for line in lines if line.rstrip().endswith(last[-1]))
    is_habit = last[-1] in ",:" and sum(state.known.mentions_entry(line) for line in alike) > 1
    return not is_habit and fold(last.partition(":")[0]) not in ("note", "notes")
