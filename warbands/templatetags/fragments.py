"""Drawing a card or a row once. Most of a page is the same after an edit as it was before."""

from collections.abc import Hashable
from functools import lru_cache

from django import template
from django.conf import settings
from django.template import Context, Engine
from django.utils.safestring import SafeString

register = template.Library()


@register.filter
def drawn(part: Hashable, template_name: str) -> SafeString:
    """Render a template for an immutable record, which it sees as `part` and field by field."""
    draw = _draw.__wrapped__ if settings.DEBUG else _draw
    return draw(part, template_name)


@lru_cache(maxsize=1024)
def _draw(part: Hashable, template_name: str) -> SafeString:
    fields = part._asdict() if hasattr(part, "_asdict") else vars(part)
    return Engine.get_default().get_template(template_name).render(Context({**fields, "part": part}))
