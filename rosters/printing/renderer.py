"""HTML to a PDF or an image, with WeasyPrint. It needs no Django, so that the worker starts quickly."""

import contextlib
import io
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Mapping
from ctypes import c_bool
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urljoin

from rosters.printing.lettering import spell_out, unprintable

ImageFormat = Literal["PNG", "JPEG"]

_JPEG_QUALITY = 88
# A model's head is above the middle of its photo. print.css crops for browsers in the same way.
_PHOTO_CENTRE = (0.5, 0.35)
# For scripts that the sheet's own fonts lack. They are not static files, because no page loads them.
_SPARE_FONTS = Path(__file__).parent / "fonts"
# Not a real place: the fetchers below answer for it.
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


class StoppedError(Exception):
    """The web process has asked for the render to be given up."""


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


@dataclass(frozen=True)
class Job:
    """Everything that the worker is given to render. It can fetch nothing else but the bundled fonts."""

    html: str
    # JPEGs, each under the relative URL by which the HTML asks for it, such as "pictures/1.jpg".
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    # Paths under static/. The fonts and the warbands' colours are always loaded before them.
    stylesheets: tuple[str, ...] = ("css/print.css", "css/print-sheets.css", "css/print-cards.css")
    # The width and height, in pixels, to which some pictures are cut. A PDF holds no more of them than that.
    crops: Mapping[str, tuple[int, int]] = field(default_factory=dict)

    @property
    def all_stylesheets(self) -> tuple[str, ...]:
        return ("css/fonts.css", "css/heraldry.css", *self.stylesheets)


def _fetcher(files: Mapping[str, bytes], content_type: str) -> Any:
    """A fetcher that serves only `files`, by URL. The default one would read files and make requests."""
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class OnlyTheseFiles(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if url not in files:
                raise ValueError(f"not one of the page's own files: {url}")
            return URLFetcherResponse(url, files[url], {"Content-Type": content_type})

    return OnlyTheseFiles()


# Loading the fonts and stylesheets afresh would add to every PDF, so a worker keeps them.
@cache
def _assets(static_dir: Path, names: tuple[str, ...], *, has_spare_fonts: bool) -> tuple[Any, list[Any]]:
    """Fonts and stylesheets. A FontConfiguration must never be shared between threads."""
    from weasyprint import CSS
    from weasyprint.text.fonts import FontConfiguration

    spares = sorted(_SPARE_FONTS.glob("*.woff2")) if has_spare_fonts else []
    fonts = [*(static_dir / "fonts").glob("*.woff2"), *spares]
    fetcher = _fetcher({f"{_BASE_URL}fonts/{path.name}": path.read_bytes() for path in fonts}, "font/woff2")
    texts = [(static_dir / name).read_text(encoding="utf-8") for name in names]
    # No rule needs to name these families: Pango tries every font that it knows of for a missing letter.
    texts += [
        f'@font-face {{ font-family: "{path.stem}"; src: url("../fonts/{path.name}"); }}' for path in spares
    ]
    configuration = FontConfiguration()
    stylesheets = [
        CSS(string=text, base_url=f"{_BASE_URL}css/", url_fetcher=fetcher, font_config=configuration)
        for text in texts
    ]
    return configuration, stylesheets


def lay_out(job: Job, static_dir: Path) -> Any:
    if not has_pango():
        raise NoPangoError
    fonts, stylesheets = _assets(static_dir, job.all_stylesheets, has_spare_fonts=False)
    pictures = {
        urljoin(_BASE_URL, url): _cropped(picture, job.crops.get(url))
        for url, picture in job.pictures.items()
    }
    page = _weasyprint().HTML(
        string=job.html, base_url=_BASE_URL, url_fetcher=_fetcher(pictures, "image/jpeg")
    )
    body = page.etree_element.find("body")
    # The spare fonts take a moment to load, so only a sheet that needs them waits for that.
    if missing := unprintable("".join(body.itertext()), fonts):
        fonts, stylesheets = _assets(static_dir, job.all_stylesheets, has_spare_fonts=True)
        spell_out(body, unprintable(missing, fonts))
    document = page.render(stylesheets=stylesheets, font_config=fonts)
    _colour_emblems(document)
    return document


def _cropped(picture: bytes, size: tuple[int, int] | None) -> bytes:
    if size is None:
        return picture
    from PIL import Image, ImageOps  # Only the worker decodes pictures.

    output = io.BytesIO()
    with Image.open(io.BytesIO(picture), formats=["JPEG"]) as image:
        ImageOps.fit(image, size, centering=_PHOTO_CENTRE).save(output, "JPEG", quality=_JPEG_QUALITY)
    return output.getvalue()


def _colour_emblems(document: Any) -> None:
    """Fill each emblem with the colour of its text, which WeasyPrint does not pass on to an inline SVG."""
    for page in document.pages:
        for box in page._page_box.descendants(placeholders=True):
            if hasattr(box, "replacement") and "emblem" in box.element.get("class", "").split():
                channels = box.style["color"].to("srgb").coordinates
                colour = "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
                for shape in box.replacement._svg.tree:
                    shape.attrib["fill"] = colour


def render_pdf(job: Job, static_dir: Path) -> bytes:
    document, attachments = lay_out(job, static_dir), []
    if roster := document.metadata.custom.get(ROSTER_META):
        attachments.append(
            _weasyprint().Attachment(
                string=roster.encode(), name=ROSTER_FILE, relationship="Data", url_fetcher=_fetcher({}, "")
            )
        )
    document.metadata.custom = {PAGES_KEY: str(len(document.pages))}
    return bytes(document.write_pdf(attachments=attachments, custom_metadata=True))


def render_image(job: Job, static_dir: Path, size: tuple[int, int], image_format: ImageFormat) -> bytes:
    """The first page, scaled to cover `size` in pixels."""
    import pypdfium2  # Only the worker needs it.

    document = lay_out(job, static_dir)
    with pypdfium2.PdfDocument(document.copy(document.pages[:1]).write_pdf()) as pdf:
        page = pdf[0]
        scale = max(size[0] / page.get_width(), size[1] / page.get_height())
        image = page.render(scale=scale).to_pil().convert("RGB").crop((0, 0, *size))
    output = io.BytesIO()
    image.save(output, image_format, quality=_JPEG_QUALITY)
    return output.getvalue()


def bind_pdfs(chapters: list[tuple[str, bytes]]) -> bytes:
    from pypdf import PdfWriter  # 20 MB that only the worker needs

    writer, output = PdfWriter(), io.BytesIO()
    for title, pdf in chapters:
        writer.append(io.BytesIO(pdf), outline_item=title, import_outline=False)
    writer.add_metadata({f"/{BOUND_KEY}": str(len(chapters))})
    writer.write(output)
    return output.getvalue()


def _stop_when(is_stopped: c_bool) -> None:
    """WeasyPrint logs before it creates the boxes, each page and the file. A render can stop safely there.

    Killing the worker would be quicker, but the next PDF would wait longer than that for a new one.
    """

    def check(record: logging.LogRecord) -> bool:
        # It also logs as it parses stylesheets during its own import, which must never be cut short.
        if is_stopped.value and "Creating" in record.msg:
            raise StoppedError
        return False

    progress = logging.getLogger("weasyprint.progress")
    progress.setLevel(logging.INFO)
    progress.addFilter(check)


def start_worker(is_stopped: c_bool) -> None:
    """Leave Ctrl-C to the server, and end with it however it ends. The server sets `is_stopped`."""
    _stop_when(is_stopped)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if parent := multiprocessing.parent_process():

        def follow_parent() -> None:
            parent.join()
            os._exit(0)

        threading.Thread(target=follow_parent, daemon=True).start()
