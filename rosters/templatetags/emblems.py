from functools import cache
from pathlib import Path

from django import template
from django.conf import settings
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag
@cache  # The files are part of the program, so each is read once.
def inline_emblem(name: str) -> SafeString:
    """An emblem's whole SVG, in the colour of the text. The PDF worker cannot fetch it by URL."""
    svg = Path(settings.RESOURCE_DIR, "static", "img", "emblems", f"{name}.svg").read_text(encoding="utf-8")
    return SafeString(svg.replace('id="emblem"', 'class="emblem" aria-hidden="true"'))
