"""A warband as one picture: the preview of its link, and the poster to send to a chat.

They are the same picture, unless the roster needs more room than the preview has. Then the poster is taller.
"""

import hashlib
import math
import multiprocessing
import threading
import unicodedata
from concurrent.futures import ProcessPoolExecutor
from ctypes.util import find_library
from dataclasses import dataclass
from functools import cache

from anyascii import anyascii
from django.template.loader import render_to_string

from rosters.printing.queue import PrintError
from rosters.printing.renderer import Job, has_pango
from rosters.printing.worker import image_of
from rosters.showcase import RosterLine, showcase_context
from warbands.pictures import picture_bytes
from warbands.rules import Sheet

# All lengths are in pixels, and agree with static/css/poster.css.
WIDTH, PREVIEW_HEIGHT = 1200, 630
_COLUMNS = 3
_PREVIEW_ROWS = 3
_ROW_HEIGHT = 112
_ROW_PADDING = 14
_FOOT_HEIGHT = 44
_TALL_HEAD_HEIGHT = 280
_NAME_WIDTH = 900
# The name takes the first size at which it fits on so many lines.
_NAME_SIZES = ((92, 1), (72, 1), (56, 2), (44, 2), (34, 2))
_SMALLEST_NAME = 22

# Crawlers fetch previews, so pictures may take only a few places in the queue that they share with PDFs.
MOST_WAITING = 3
_places = threading.BoundedSemaphore(MOST_WAITING)
_probing = threading.Lock()


@dataclass(frozen=True)
class _Row:
    lines: list[RosterLine]
    height: int


def can_render() -> bool:
    """Whether Pango is installed."""
    with _probing:
        return _probe_for_pango()


# The probe may start a process, and its answer holds until the server restarts.
@cache
def _probe_for_pango() -> bool:
    if find_library("pangoft2-1.0"):
        return True
    # WeasyPrint looks in more places, but takes seconds to load. It is asked in another process, since it
    # would stay in the web process's memory for good.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(has_pango).result()


def picture_version(sheet: Sheet) -> str:
    """It changes with the warband. Chat apps keep a preview for as long as its URL stays the same."""
    made_from = (sheet.catalogue.edition.digests, sheet.document.model_dump_json())
    return hashlib.sha256(repr(made_from).encode()).hexdigest()[:12]


def preview_of(sheet: Sheet) -> bytes:
    """A JPEG of the shape that chat apps expect. What does not fit is shortened."""
    job, height = poster_job(sheet, may_grow=False)
    return render_picture(job, (WIDTH, height))


def poster_of(sheet: Sheet) -> bytes:
    """A JPEG that holds the whole roster."""
    job, height = poster_job(sheet, may_grow=True)
    return render_picture(job, (WIDTH, height))


def render_picture(job: Job, size: tuple[int, int]) -> bytes:
    if not _places.acquire(blocking=False):
        raise PrintError("Many pictures are being made just now. Try again in a moment.")
    try:
        return image_of(job, size)
    finally:
        _places.release()


def poster_job(sheet: Sheet, *, may_grow: bool) -> tuple[Job, int]:
    """What the worker renders, and its height."""
    sources: dict[str, tuple[str, str]] = {}

    def picture_url(key: str, size: str) -> str:
        sources[url := f"{key}-{size}.jpg"] = (key, size)
        return url

    context = showcase_context(sheet, picture_url)
    lines: list[RosterLine] = context["lines"]
    rows = [_Row(row, max(_ROW_HEIGHT, *map(_height_of, row))) for row in _in_rows(lines)]
    roster_height = sum(row.height for row in rows)
    is_shortened = roster_height > _PREVIEW_ROWS * _ROW_HEIGHT and not may_grow
    left_out = 0
    if is_shortened:
        places = _PREVIEW_ROWS * _COLUMNS
        # The last place says how many are left out.
        shown = lines if len(lines) <= places else lines[: places - 1]
        left_out = sum(line.block.count for line in lines[len(shown) :])
        rows = [_Row(row, _ROW_HEIGHT) for row in _in_rows(shown)]
        roster_height = len(rows) * _ROW_HEIGHT
    is_tall = roster_height > _PREVIEW_ROWS * _ROW_HEIGHT
    head_height = _TALL_HEAD_HEIGHT if is_tall else PREVIEW_HEIGHT - roster_height - _FOOT_HEIGHT
    height = head_height + roster_height + _FOOT_HEIGHT
    context |= {
        "rows": rows,
        "left_out": left_out,
        "is_shortened": is_shortened,
        "height": height,
        "head_height": head_height,
        "name_size": _name_size(sheet.name),
    }
    html = render_to_string("rosters/poster.html", context)
    pictures = {url: picture_bytes(*source) for url, source in sources.items() if url in html}
    return Job(html, {url: data for url, data in pictures.items() if data}, ("css/poster.css",)), height


def _in_rows(lines: list[RosterLine]) -> list[list[RosterLine]]:
    return [lines[start : start + _COLUMNS] for start in range(0, len(lines), _COLUMNS)]


def _name_size(name: str) -> int:
    fitting = (size for size, most in _NAME_SIZES if _line_count(name, size, _NAME_WIDTH) <= most)
    return next(fitting, _SMALLEST_NAME)


def _height_of(line: RosterLine) -> int:
    """Each text has its font size, its width and the height of one of its lines."""
    title_width = 250 - 11 * len(line.block.price)
    return (
        _ROW_PADDING
        + 26 * _line_count(line.block.title, 22, title_width)
        + 21 * _line_count(line.aside, 17, 260)
        + 21 * _line_count(line.kit, 17, 260)
    )


def _line_count(text: str, font_size: int, width: int) -> int:
    """An estimate on the high side, since the picture's height is needed before it is laid out."""
    room = width / font_size
    count, used = int(bool(text)), 0.0
    for word in text.split():
        length = sum(map(_em_width, word))
        if used and used + length > room:
            count, used = count + 1, 0.0
        # A word that is longer than a line is broken.
        breaks = max(0, math.ceil(length / room) - 1)
        count, used = count + breaks, used + length - breaks * room + _em_width(" ")
    return count


def _em_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        # Without a font for it, it is spelled out in Latin letters.
        return max(1.25, 0.55 * len(anyascii(letter)))
    if letter in " ,.'-/fijlrtI":
        return 0.3
    if letter in "MWmw@%" or (letter.isupper() and not letter.isascii()):
        return 0.9
    return 0.53 if letter.isascii() and not letter.isupper() else 0.68
