"""What a file holds once it is unpacked and decoded. This is what the reader of a format is given."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from armoury.registry import PackRegistry
from importers.parsing.name_index import NameIndex, name_index_for
from rosters.formats.decode import UnreadableError

MOST_LINES = 5000
LONGEST_LINE = 5000
# Each name costs several look-ups. This is more than the most models need, with the most kit.
MOST_NAMES = 25_000
_JOINTS = (*",;+•\t", ". ", " / ", " & ", " and ", " with ")
_NOTE = re.compile(r"(?i)\W*notes?\W*:")
_FENCE = re.compile(r"^\s*(?:```|~~~)(?:[\w+-]{1,12}\s*$)?|```\s*$")
_ONLY_A_LINK = re.compile(r"<?https?://\S+")
# Emoji as their codes, a terminal's colours, and the mark on a changed message.
_MARKS = re.compile(r"(?<!\S):[a-z][a-z0-9_]{1,40}:(?!\S) ?|<a?:\w{1,40}:\d+> ?|\x1b\[[\d;]*m| \(edited\)$")
_TIME = r"\d{1,2}:\d\d(?:\s?[ap]m)?"
_WHOLE_LINE = re.compile(
    rf"(?i)\[{_TIME}\]|.{{1,40}} — (?:\w+ at |[\d/.-]{{8,10}},? )?{_TIME}"
    r"|(?:created|exported) with (?:battlescribe|new ?recruit).*"
)


@dataclass(frozen=True)
class Workbook:
    # The rows of each sheet, by its name.
    sheets: dict[str, list[list[str]]]
    registry: PackRegistry


@dataclass(frozen=True)
class Text:
    raw: str
    registry: PackRegistry

    @cached_property
    def names(self) -> NameIndex:
        return name_index_for(self.registry, self.raw)

    @cached_property
    def lines(self) -> list[str]:
        """Those that are not blank, without code fences. A text that is over a limit is refused here."""
        if _ONLY_A_LINK.fullmatch(self.raw):
            raise UnreadableError(
                "Firestep fetches nothing from other sites; export the list there, and paste that"
            )
        lines = [line for line in self.raw.splitlines() if line.strip()]
        if len(lines) > MOST_LINES:
            raise UnreadableError(f"the text has {len(lines)} lines, over the limit of {MOST_LINES}")
        if any(len(line) > LONGEST_LINE for line in lines):
            raise UnreadableError(f"a line is over the limit of {LONGEST_LINE} characters")
        listed = "\n".join(line for line in lines if not _NOTE.match(line)).lower()
        if sum(map(listed.count, _JOINTS)) > MOST_NAMES:
            raise UnreadableError(f"the text lists more than the limit of {MOST_NAMES} names")
        return [bare for line in lines if (bare := _FENCE.sub("", line).rstrip())]

    @property
    def lines_with_blanks(self) -> list[str]:
        """A table's cell may hold a blank line, so one of each run is kept."""
        runs = groupby(self.raw.splitlines(), key=lambda line: bool(line.strip()))
        return [_FENCE.sub("", line) for is_filled, run in runs for line in (run if is_filled else [""])]


def without_app_markup(lines: list[str]) -> list[str]:
    """Without what a chat app or a builder adds to a list, such as emoji and timestamps."""
    # No line of a list has a use for a long gap, and each space in one is a place to try a pattern.
    unmarked = (re.sub(r"(?<=\S) {3,}", "  ", _MARKS.sub("", line)) for line in lines)
    return [line for line in unmarked if not _WHOLE_LINE.fullmatch(line.strip())]
