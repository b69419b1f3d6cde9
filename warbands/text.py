"""Tidying the names, notes and numbers that players send."""

import re
import unicodedata

# Control characters, lone surrogates, and marks that would reverse the text around a name.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def clean_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)).split())


def clean_notes(text: str) -> str:
    return "\n".join(clean_line(line) for line in text.splitlines()).strip()


def clean_story(text: str) -> str:
    """Spaces are kept, since Markdown gives them a meaning at either end of a line."""
    return "\n".join(_UNPRINTABLE.sub("", text).splitlines()).strip()


def whole_number(text: str) -> int | None:
    """An id or a revision's number: up to nine ASCII digits. `isdigit` alone would let "²" through."""
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None
