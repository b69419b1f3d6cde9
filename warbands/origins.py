"""Where an edit comes from: which tab sent it, and which revision that tab was showing."""

import hashlib
from dataclasses import dataclass

from django.http import HttpRequest

from warbands.text import whole_number

_LONGEST_KEY = 40


@dataclass(frozen=True)
class Origin:
    seen: int
    # The browser tab. It is empty for a page without scripts.
    window: str = ""
    # A hash of what was sent, by which a repeated request is known.
    fingerprint: str = ""
    # The same for every save made during one visit to a text field, and each of those has a higher `tap`.
    typing: str = ""
    tap: int = 0


def origin_of(request: HttpRequest) -> Origin:
    seen = request.GET.get("seen", "")
    fields = [(name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"]
    window = request.headers.get("Firestep-Window") or request.GET.get("window", "")
    return Origin(
        seen=whole_number(seen) or 0,
        window=_key(window),
        fingerprint=hashlib.sha256(repr((seen, fields)).encode()).hexdigest()[:_LONGEST_KEY],
        typing=_key(request.POST.get("typing", "")),
        tap=whole_number(request.POST.get("tap", "")) or 0,
    )


def _key(text: str) -> str:
    return text[:_LONGEST_KEY] if text.isascii() and text.isprintable() else ""
