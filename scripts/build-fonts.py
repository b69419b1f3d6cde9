"""Rebuild static/fonts/ from Fontsource's packages: python scripts/build-fonts.py node_modules/@fontsource

Fontsource splits each face by script. WeasyPrint prints wrong glyphs from split faces, so they are merged.
"""

import sys
import tempfile
from pathlib import Path

from fontTools.merge import Merger
from fontTools.ttLib import TTFont

FACES = {"alegreya-sans": (400, 700), "oswald": (500,), "grenze-gotisch": (700,)}
SCRIPTS = ("latin", "latin-ext", "cyrillic")
TARGET = Path(__file__).resolve().parents[1] / "static" / "fonts"


def build(packages: Path, family: str, weight: int, scratch: Path) -> None:
    parts = []
    for script in SCRIPTS:
        source = packages / family / "files" / f"{family}-{script}-{weight}-normal.woff2"
        if source.exists():
            font = TTFont(source)
            font.flavor = None
            parts.append(scratch / f"{source.stem}.ttf")
            font.save(parts[-1])
    merged = Merger().merge(parts)
    merged.flavor = "woff2"
    merged.save(TARGET / f"{family}-{weight}.woff2")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for family, weights in FACES.items():
            for weight in weights:
                build(Path(sys.argv[1]), family, weight, Path(scratch))
