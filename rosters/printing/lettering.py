"""No name prints blank: letters that no font has are spelled out in Latin ones."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from anyascii import anyascii

# Combining marks, and invisible characters such as the joiner between emoji.
_SILENT_CATEGORIES = ("Mn", "Mc", "Me", "Cf")


# The declaration changes the whole process, so it is made once.
@cache
def _pango() -> tuple[Any, Any, Any]:
    from weasyprint.text.ffi import ffi, gobject, pango

    # WeasyPrint has loaded Pango, but does not declare this function of it.
    ffi.cdef("int pango_layout_get_unknown_glyphs_count (PangoLayout *layout);", override=True)
    return ffi, gobject, pango


def unprintable(letters: Iterable[str], fonts: Any) -> set[str]:
    """Those that are in no font of a WeasyPrint FontConfiguration, which includes the system's fonts."""
    ffi, gobject, pango = _pango()
    context = ffi.gc(pango.pango_font_map_create_context(fonts.font_map), gobject.g_object_unref)
    layout = ffi.gc(pango.pango_layout_new(context), gobject.g_object_unref)

    def is_missing(letter: str) -> bool:
        pango.pango_layout_set_text(layout, letter.encode(), -1)
        return bool(pango.pango_layout_get_unknown_glyphs_count(layout))

    return {letter for letter in set(letters) if not letter.isascii() and is_missing(letter)}


def spell_out(body: Element, letters: set[str]) -> None:
    spellings = {ord(letter): _spelling(letter) for letter in letters}
    for element in body.iter():
        element.text = element.text and element.text.translate(spellings)
        element.tail = element.tail and element.tail.translate(spellings)


def _spelling(letter: str) -> str:
    return anyascii(letter) or ("" if unicodedata.category(letter) in _SILENT_CATEGORIES else "?")
