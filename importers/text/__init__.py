"""Lists as text: Firestep's own, those that other builders put on the clipboard, and those typed by hand."""

import re
from itertools import groupby

from armoury.registry import PackRegistry
from importers import tables
from importers.draft import Draft
from importers.text.clutter import without_clutter
from importers.text.known import known_names
from importers.text.own import read_own_text
from importers.text.typed import TextReader
from rosters.formats.decode import UnreadableError

MOST_LINES = 5000
LONGEST_LINE = 5000
# Each name costs several look-ups. This is more than the most models need, with the most kit.
MOST_NAMES = 25_000
_JOINTS = (*",;+•\t", ". ", " / ", " & ", " and ", " with ")
_NOTE = re.compile(r"(?i)\W*notes?\W*:")
_FENCE = re.compile(r"^\s*(?:```|~~~)(?:[\w+-]{1,12}\s*$)?|```\s*$")
_ONLY_A_LINK = re.compile(r"<?https?://\S+")


def read_text(text: str, registry: PackRegistry) -> Draft:
    if _ONLY_A_LINK.fullmatch(text):
        raise UnreadableError(
            "Firestep fetches nothing from other sites; export the list there, and paste that"
        )
    lines = [line for line in text.splitlines() if line and not line.isspace()]
    if len(lines) > MOST_LINES:
        raise UnreadableError(f"the text has {len(lines)} lines, over the limit of {MOST_LINES}")
    if any(len(line) > LONGEST_LINE for line in lines):
        raise UnreadableError(f"a line is over the limit of {LONGEST_LINE} characters")
    listed = "\n".join(line for line in lines if not _NOTE.match(line)).lower()
    if sum(map(listed.count, _JOINTS)) > MOST_NAMES:
        raise UnreadableError(f"the text lists more than the limit of {MOST_NAMES} names")
    known = known_names(registry, text)
    unfenced = [bare for line in lines if (bare := _FENCE.sub("", line).rstrip()).strip()]
    return (
        read_own_text(unfenced, known)
        or tables.read_delimited(without_clutter(_with_paragraphs(text)), known)
        or TextReader(known).read(without_clutter(unfenced))
    )


def _with_paragraphs(text: str) -> list[str]:
    """A cell may hold a blank line, so one of each run is kept."""
    runs = groupby(text.splitlines(), key=lambda line: bool(line.strip()))
    return [_FENCE.sub("", line) for is_filled, run in runs for line in (run if is_filled else [""])]
