"""Rebuild the fonts from Fontsource's packages: python scripts/build-fonts.py node_modules/@fontsource

Fontsource splits each face by script. WeasyPrint prints wrong glyphs from split faces, so they are merged.
"""

import io
import sys
from pathlib import Path

from fontTools.merge import Merger
from fontTools.ttLib import TTFont

FACES = {"alegreya-sans": (400, 700), "oswald": (500,), "grenze-gotisch": (700,)}
SCRIPTS = ("latin", "latin-ext", "cyrillic")
# Only PDFs use these, for names in scripts that the faces above lack.
SPARES = {
    "noto-sans": ("cyrillic", "cyrillic-ext", "greek", "greek-ext", "vietnamese"),
    **{
        f"noto-sans-{each}": (each,)
        for each in ("arabic", "bengali", "devanagari", "hebrew", "tamil", "thai")
    },
}
ROOT = Path(__file__).resolve().parents[1]


def build(packages: Path, family: str, weight: int, scripts: tuple[str, ...], target: Path) -> None:
    parts = []
    for script in scripts:
        source = packages / family / "files" / f"{family}-{script}-{weight}-normal.woff2"
        if source.exists():
            font = TTFont(source)
            font.flavor = None
            parts.append(io.BytesIO())
            font.save(parts[-1])
    merged = Merger().merge(parts) if len(parts) > 1 else TTFont(parts[0])
    merged.flavor = "woff2"
    merged.save(target / f"{family}-{weight}.woff2")


if __name__ == "__main__":
    for family, weights in FACES.items():
        for weight in weights:
            build(Path(sys.argv[1]), family, weight, SCRIPTS, ROOT / "static" / "fonts")
    for family, scripts in SPARES.items():
        build(Path(sys.argv[1]), family, 400, scripts, ROOT / "rosters" / "printing" / "fonts")
