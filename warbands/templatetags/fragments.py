"""Rendering and sending a card or a row only once, since an edit leaves most of a page as it was.

The cache halves the CPU time of a purchase in a warband of 14 models.
"""

import hashlib
import re
from collections.abc import Hashable, Iterable
from functools import lru_cache

from django import template
from django.conf import settings
from django.template import Context, Engine
from django.utils.safestring import SafeString, mark_safe

register = template.Library()

_OPENING_TAG = re.compile(r'\s*<(?P<name>\w+)\s+id="[^"]*"')


@register.filter
def render_cached(part: Hashable, template_name: str) -> SafeString:
    """Render a template for an immutable record. It sees only that record, as `part` and field by field."""
    # With DEBUG on nothing is cached, so that an edit to the template shows at once.
    render = _render.__wrapped__ if settings.DEBUG else _render
    return render(part, template_name)


@lru_cache(maxsize=1024)
def _render(part: Hashable, template_name: str) -> SafeString:
    fields = part._asdict() if hasattr(part, "_asdict") else vars(part)
    return Engine.get_default().get_template(template_name).render(Context({**fields, "part": part}))


@register.simple_tag(takes_context=True)
def unless_shown(context: Context, template_name: str, part: Hashable) -> SafeString:
    """A record's element with its version, or just a placeholder if the browser already shows that version.

    The version is a hash of the HTML, so whatever changes the element also sends it again. The template must
    be one element whose first attribute is its id. builder.js leaves alone whatever has a placeholder.
    """
    version, whole, placeholder = _versioned(render_cached(part, template_name))
    return placeholder if version in context["shown_versions"] else whole


@register.simple_tag(takes_context=True)
def each_unless_shown(context: Context, template_name: str, parts: Iterable[Hashable]) -> SafeString:
    """A loop in the template would cost several times as much as the placeholders that it mostly writes."""
    return mark_safe("".join(unless_shown(context, template_name, part) for part in parts))


def version_of(content: str) -> str:
    return hashlib.blake2b(content.encode(), digest_size=6).hexdigest()


@lru_cache(maxsize=1024)
def _versioned(element: SafeString) -> tuple[str, SafeString, SafeString]:
    if not (tag := _OPENING_TAG.match(element)):
        raise ValueError(f"This does not begin with an element and its id: {element[:80]!r}")
    version = version_of(element)
    whole = f'{tag[0]} data-version="{version}"{element[tag.end() :]}'
    return version, mark_safe(whole), mark_safe(f"{tag[0]} data-unchanged></{tag['name']}>")
