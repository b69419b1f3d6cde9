"""Keeps the templates' indentation out of the pages that are sent."""

import re

from django.conf import settings
from django.template import Origin
from django.template.loaders import filesystem

_LINE_BREAK = re.compile(r"\s*\n\s*")


class Loader(filesystem.Loader):
    """Reads each line break of an HTML template, with its indentation, as the one space a browser would show.

    Only the template's source is changed, never the values put into it, so users' text keeps its lines.
    With DEBUG on the source is left alone, so that an error names the right line.
    """

    def get_contents(self, origin: Origin) -> str:
        source: str = super().get_contents(origin)
        if settings.DEBUG or not origin.name.endswith(".html"):
            return source
        return _LINE_BREAK.sub(" ", source)
