"""What a chat app or a builder adds to a list, and is no part of it."""

import re

# Emoji as their codes, a terminal's colours, and the mark on a changed message.
_MARKS = re.compile(r"(?<!\S):[a-z][a-z0-9_]{1,40}:(?!\S) ?|<a?:\w{1,40}:\d+> ?|\x1b\[[\d;]*m| \(edited\)$")
_TIME = r"\d{1,2}:\d\d(?:\s?[ap]m)?"
_WHOLE_LINE = re.compile(
    rf"(?i)\[{_TIME}\]|.{{1,40}} — (?:\w+ at |[\d/.-]{{8,10}},? )?{_TIME}"
    r"|(?:created|exported) with (?:battlescribe|new ?recruit).*"
)


def without_clutter(lines: list[str]) -> list[str]:
    # No line of a list has a use for a long gap, and each space in one is a place to try a pattern.
    unmarked = (re.sub(r"(?<=\S) {3,}", "  ", _MARKS.sub("", line)) for line in lines)
    return [line for line in unmarked if not _WHOLE_LINE.fullmatch(line.strip())]
