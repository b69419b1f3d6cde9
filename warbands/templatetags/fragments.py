"""Drawing a card or a row once. Most of a page is the same after an edit as it was before."""

from collections.abc import Hashable
from functools import lru_cache

from django import template
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from armoury.edition import Edition

register = template.Library()


@register.simple_tag
def fragment(name: str, part: Hashable, edition: Edition | None = None) -> SafeString:
    """Render a template for a frozen dataclass, which it sees as `part` and field by field."""
    draw = _draw.__wrapped__ if settings.DEBUG else _draw
    return draw(name, part, edition)


@lru_cache(maxsize=2048)
def _draw(name: str, part: Hashable, edition: Edition | None) -> SafeString:
    return render_to_string(name, {**vars(part), "part": part, "edition": edition})
