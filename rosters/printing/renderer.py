"""HTML to PDF with WeasyPrint. It needs no Django, so the worker process that runs it starts quickly."""

import contextlib
import io
import multiprocessing
import os
import signal
import threading
from functools import cache
from pathlib import Path
from typing import Any

from rosters.printing.lettering import spell_out, unprintable

STYLESHEETS = ("css/fonts.css", "css/print.css")
# For scripts that the sheet's own fonts lack. They are not static files, because no page loads them.
_SPARE_FONTS = Path(__file__).parent / "fonts"
# Not a real place: the fetcher below answers for it.
_BASE_URL = "https://firestep.invalid/"

# A page gives its roster file in a meta element of this name, so that there is nothing to fetch.
ROSTER_META = "firestep-roster"
ROSTER_FILE = "firestep-roster.json"
# Among a PDF's properties: how many pages its roster file stands for, and how many sheets were bound.
PAGES_KEY = "firesteppages"
BOUND_KEY = "firestepsheets"

INSTALL_PANGO = (
    "PDFs need the Pango library. Debian or Ubuntu: apt install libpango-1.0-0 libpangoft2-1.0-0 "
    "libharfbuzz-subset0. macOS: brew install pango, then export "
    "DYLD_FALLBACK_LIBRARY_PATH=$(brew --prefix)/lib. Windows: install MSYS2's "
    "mingw-w64-ucrt-x86_64-pango and set WEASYPRINT_DLL_DIRECTORIES to its bin folder."
)


class NoPangoError(Exception):
    def __str__(self) -> str:
        return INSTALL_PANGO


# Python does not remember a failed import, and would try it again for each request.
@cache
def _weasyprint() -> Any:
    try:
        # Without Pango the import prints a banner and raises OSError.
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
    except (ImportError, OSError):
        return None
    return weasyprint


def has_pango() -> bool:
    return _weasyprint() is not None


# Loading the fonts and stylesheets afresh would add to every PDF; a worker keeps one set.
@cache
def _assets(static_dir: Path, *, has_spare_fonts: bool) -> tuple[Any, Any, list[Any]]:
    """A fetcher, fonts and stylesheets. A FontConfiguration must never be shared between threads."""
    from weasyprint import CSS
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    spares = sorted(_SPARE_FONTS.glob("*.woff2")) if has_spare_fonts else []
    fonts = {
        f"{_BASE_URL}fonts/{path.name}": path for path in [*(static_dir / "fonts").glob("*.woff2"), *spares]
    }
    texts = [(static_dir / name).read_text(encoding="utf-8") for name in STYLESHEETS]
    # No rule needs to name these families: Pango tries every font that it knows of for a missing letter.
    texts += [
        f'@font-face {{ font-family: "{path.stem}"; src: url("../fonts/{path.name}"); }}' for path in spares
    ]

    class OnlyOurFonts(URLFetcher):  # type: ignore[misc]
        """The default fetcher would read local files and make requests."""

        def fetch(self, url: str, headers: Any = None) -> Any:
            if url not in fonts:
                raise ValueError(f"not one of the sheet's fonts: {url}")
            return URLFetcherResponse(url, fonts[url].read_bytes(), {"Content-Type": "font/woff2"})

    fetcher, configuration = OnlyOurFonts(), FontConfiguration()
    stylesheets = [
        CSS(string=text, base_url=f"{_BASE_URL}css/", url_fetcher=fetcher, font_config=configuration)
        for text in texts
    ]
    return fetcher, configuration, stylesheets


def lay_out(html: str, static_dir: Path) -> Any:
    if not has_pango():
        raise NoPangoError
    fetcher, fonts, stylesheets = _assets(static_dir, has_spare_fonts=False)
    page = _weasyprint().HTML(string=html, base_url=_BASE_URL, url_fetcher=fetcher)
    body = page.etree_element.find("body")
    # The spare fonts take a moment to load, so only a sheet that needs them waits for that.
    if missing := unprintable("".join(body.itertext()), fonts):
        _, fonts, stylesheets = _assets(static_dir, has_spare_fonts=True)
        spell_out(body, unprintable(missing, fonts))
    return page.render(stylesheets=stylesheets, font_config=fonts)


def render_pdf(html: str, static_dir: Path) -> bytes:
    document, attachments = lay_out(html, static_dir), []
    if roster := document.metadata.custom.get(ROSTER_META):
        fetcher = _assets(static_dir, has_spare_fonts=False)[0]
        attachments.append(
            _weasyprint().Attachment(
                string=roster.encode(), name=ROSTER_FILE, relationship="Data", url_fetcher=fetcher
            )
        )
    document.metadata.custom = {PAGES_KEY: str(len(document.pages))}
    return bytes(document.write_pdf(attachments=attachments, custom_metadata=True))


def bind_pdfs(chapters: list[tuple[str, bytes]]) -> bytes:
    from pypdf import PdfWriter  # 20 MB that only the worker needs

    writer, output = PdfWriter(), io.BytesIO()
    for title, pdf in chapters:
        writer.append(io.BytesIO(pdf), outline_item=title, import_outline=False)
    writer.add_metadata({f"/{BOUND_KEY}": str(len(chapters))})
    writer.write(output)
    return output.getvalue()


def start_worker() -> None:
    """Leave Ctrl-C to the server, and end with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():

        def follow_parent() -> None:
            parent.join()
            os._exit(0)

        threading.Thread(target=follow_parent, daemon=True).start()
