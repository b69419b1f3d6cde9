"""Keywords and items as links that open their reminder."""

from collections.abc import Iterable

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from armoury.edition import Edition
from armoury.links import compendium_url
from armoury.mentions import mentions
from armoury.schema.ruleset import Keyword

register = template.Library()


def _link(edition: Edition, keyword: Keyword | None, text: str) -> SafeString:
    if keyword is None:
        return escape(text)
    return format_html(
        '<a class="term" href="{}">{}</a>', compendium_url("keyword", edition, keyword.key), text
    )


@register.filter
def keyword_links(keywords: Iterable[str], edition: Edition | None) -> str:
    """Without an edition, as on paper, plain text."""
    if not edition:
        return ", ".join(keywords)
    return mark_safe(", ".join(_link(edition, edition.keyword(printed), printed) for printed in keywords))


@register.filter
def linked(text: str, edition: Edition | None) -> str:
    """A reminder, with each keyword in it a link."""
    if not edition:
        return text
    parts, position = [], 0
    for start, end, keyword in mentions(edition, text):
        parts += [escape(text[position:start]), _link(edition, keyword, text[start:end])]
        position = end
    return mark_safe("".join([*parts, escape(text[position:])]))


@register.filter
def item_url(item_key: str, edition: Edition) -> str:
    return compendium_url("item", edition, item_key)
