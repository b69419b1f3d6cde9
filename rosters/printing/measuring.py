"""How many lines a text takes, from the widths of the fonts' letters.

Cards are filled here and not by trial in WeasyPrint, because a browser must print the same cards.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from anyascii import anyascii
from django.conf import settings

MM_PER_POINT = 25.4 / 72
REGULAR, BOLD, BLACKLETTER = "alegreya-sans-400", "alegreya-sans-700", "grenze-gotisch-700"
# In ems, as `.paper` has it in print.css.
_WORD_SPACING = 0.07
# Kerning and rounding differ between renderers, so every text counts as a little wider than it is.
_ALLOWANCE = 1.02
# In ems, for a letter that another font supplies.
_FOREIGN_WIDTH = 1.0
# A word and the space after it. A line can also break after a hyphen between letters.
_WORD = re.compile(r"(\S+?)(\s+|(?<=[^\W\d]-)(?=[^\W\d]))")


@dataclass(frozen=True)
class Run:
    """Text in one font."""

    text: str
    points: float
    font: str = REGULAR

    def width_of(self, text: str) -> float:
        """In millimetres."""
        widths = _letter_widths(self.font)
        ems = sum(widths.get(letter) or _foreign_width(letter, widths) for letter in text)
        return (ems + _WORD_SPACING * text.count(" ")) * self.points * MM_PER_POINT * _ALLOWANCE


def line_count(width: float, *runs: Run) -> int:
    """The lines of a paragraph that is `width` millimetres wide. A word longer than a line is broken."""
    lines, used = 0, width
    for run in runs:
        for word, space in _WORD.findall(run.text + " "):
            needed = run.width_of(word)
            if used + needed > width:
                lines, used = lines + 1, 0
            if needed <= width:
                used += needed
            else:
                for step in map(run.width_of, word):
                    lines, used = (lines + 1, step) if used + step > width else (lines, used + step)
            used += run.width_of(space[:1])
    return lines


def _foreign_width(letter: str, widths: dict[str, float]) -> float:
    """A letter that no font has is spelled out, which can take more room than the letter would."""
    return max(_FOREIGN_WIDTH, sum(widths.get(each, 0) for each in anyascii(letter)))


@cache  # The fonts are part of the program, so each is read once.
def _letter_widths(name: str) -> dict[str, float]:
    from fontTools.ttLib import TTFont  # It is slow to import, and only cards need it.

    with TTFont(Path(settings.RESOURCE_DIR, "static", "fonts", f"{name}.woff2")) as font:
        em, metrics = font["head"].unitsPerEm, font["hmtx"]
        return {chr(code): metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}
