"""Where an edit comes from: which tab sent it, and which revision that tab was showing."""

import hashlib
from dataclasses import dataclass

from django.http import HttpRequest, QueryDict

from warbands.text import whole_number

_LONGEST_ID = 40


@dataclass(frozen=True)
class Origin:
    """The fields keep the names under which browsers post them and revisions store them."""

    # The number of the revision that the page showed.
    seen: int
    # A random id for the browser's tab. It is empty for a page without scripts.
    window: str = ""
    # A hash of what was sent, by which a repeated request is known.
    fingerprint: str = ""
    # An id that all the autosaves made during one visit to a text field share.
    typing: str = ""
    # A counter that the tab raises for each autosave, so that one which arrives late can be ignored.
    tap: int = 0

    @property
    def key(self) -> str:
        """The same for a request, its repeats and later autosaves of the same typing."""
        return self.typing or self.fingerprint


def origin_of(request: HttpRequest, command: QueryDict | None = None) -> Origin:
    """`command` is what the request amounts to, if that is not what it posted."""
    seen, posted = request.GET.get("seen", ""), command or request.POST
    fields = [(name, values) for name, values in posted.lists() if name != "csrfmiddlewaretoken"]
    window = request.headers.get("Firestep-Window") or request.GET.get("window", "")
    return Origin(
        seen=whole_number(seen) or 0,
        window=_clean_id(window),
        fingerprint=hashlib.sha256(repr((seen, fields)).encode()).hexdigest()[:_LONGEST_ID],
        typing=_clean_id(request.POST.get("typing", "")),
        tap=whole_number(request.POST.get("tap", "")) or 0,
    )


def _clean_id(text: str) -> str:
    return text[:_LONGEST_ID] if text.isascii() and text.isprintable() else ""
