"""A warband's Markdown as messages that Discord accepts, and the way back from them."""

import re
from collections.abc import Iterable, Iterator

from rosters.formats.text_export import markdown_passages
from warbands.rules import Sheet

MAX_MESSAGE = 2000
# It begins the rest of a line that was too long for one message.
_CONTINUED = "↳"
# A backslash does not stop a mention from notifying people. A zero-width space does.
_SILENT_AT = "@\u200b"
# Discord would turn `:skull:` into an emoji.
_EMOJI_CODE = re.compile(r":(?=(?:[\w+-]|\\_)+:)")
# A line is cut only between these. No escape is parted from its sign, and no message ends in a space,
# which Discord would trim.
_UNBREAKABLE = re.compile(rf"\s*(?:\\.|{_SILENT_AT}|\S)")


def message_length(text: str) -> int:
    """In UTF-16 units, where an emoji is two. No Discord client counts more."""
    return len(text.encode("utf-16-le")) // 2


def chat_messages(sheet: Sheet) -> list[str]:
    return as_messages(markdown_passages(sheet))


def as_messages(passages: Iterable[list[str]]) -> list[str]:
    """Each ends with a line break, so that they can be pasted one after another."""
    messages = [""]
    for passage in passages:
        lines = [f"{piece}\n" for line in passage for piece in _cut_to_fit(_inert(line))]
        whole = "".join(lines)
        # Only a passage that is too long for a message of its own is split between its lines.
        for text in [whole] if message_length(whole) <= MAX_MESSAGE else lines:
            if message_length(messages[-1] + text) <= MAX_MESSAGE:
                messages[-1] += text
            else:
                messages.append(text.lstrip("\n"))
    return messages


def _inert(line: str) -> str:
    return without_mentions(_EMOJI_CODE.sub(r"\\:", line))


def without_mentions(text: str) -> str:
    return text.replace("@", _SILENT_AT)


def _cut_to_fit(line: str) -> Iterator[str]:
    piece, length = "", 0
    for unit in _UNBREAKABLE.findall(line):
        # One character is kept free for the line break.
        if length + message_length(unit) >= MAX_MESSAGE:
            yield piece
            piece, length = _CONTINUED, message_length(_CONTINUED)
        piece, length = piece + unit, length + message_length(unit)
    yield piece


def rejoined(lines: list[str]) -> list[str]:
    """The lines of pasted messages as they were before `chat_messages` cut them and silenced mentions."""
    whole: list[str] = []
    for line in lines:
        if whole and line.startswith(_CONTINUED):
            whole[-1] += line.removeprefix(_CONTINUED)
        else:
            whole.append(line)
    return [line.replace(_SILENT_AT, "@") for line in whole]
