"""The web process's PDFs and images: cached, and rendered one at a time in a process of their own."""

import hashlib
import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.cache import cache

from rosters.printing.page import PrintOptions, print_job
from rosters.printing.queue import PrintError, pdf_lock
from rosters.printing.renderer import ImageFormat, Job, bind_pdfs, render_image, render_pdf, start_worker
from warbands.links import Link
from warbands.rules import Sheet

TIME_LIMIT_SECONDS = 120
_MOST_KEPT_AHEAD = 8


def _static_dir() -> Path:
    return Path(settings.RESOURCE_DIR, "static")


def _key(made_from: object) -> str:
    return f"rendered:{hashlib.sha256(repr(made_from).encode()).hexdigest()}"


def _pdf_key(sheet: Sheet, options: PrintOptions, link: Link | None) -> str:
    # The document names each picture by its hash, so the key covers the pictures too.
    return _key((sheet.catalogue.edition.digests, sheet.document.model_dump_json(), options, link))


class _Worker:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._ahead_thread = ThreadPoolExecutor(1, "render-ahead")
        self._next_ahead: deque[tuple[str, Job]] = deque(maxlen=1)
        # They are kept out of the cache, where they would push out PDFs that somebody has asked for.
        self._rendered_ahead: deque[tuple[str, bytes]] = deque(maxlen=_MOST_KEPT_AHEAD)

    def pdf_of(self, sheet: Sheet, options: PrintOptions, link: Link | None) -> bytes:
        return self._cached(
            _pdf_key(sheet, options, link),
            lambda: self._run(partial(render_pdf, print_job(sheet, options, link), _static_dir())),
        )

    def render_ahead(self, sheet: Sheet, options: PrintOptions, link: Link | None) -> None:
        """Begin a PDF that may soon be asked for, if the queue is idle. It displaces an earlier one."""
        if self._ready(key := _pdf_key(sheet, options, link)) is None:
            self._next_ahead.append((key, print_job(sheet, options, link)))
            pdf_lock.make_way_for(key)
            self._ahead_thread.submit(self._render_next_ahead)

    def _render_next_ahead(self) -> None:
        """A failure is left for the download to meet again and report, if there is one."""
        if not self._next_ahead:
            return
        key, job = self._next_ahead.pop()
        with pdf_lock.if_idle(key) as is_idle:
            if is_idle and self._ready(key) is None:
                self._rendered_ahead.append((key, self._run(partial(render_pdf, job, _static_dir()))))

    def image_of(self, job: Job, size: tuple[int, int], image_format: ImageFormat = "JPEG") -> bytes:
        """Any HTML as an image of `size` (width, height) pixels, through the PDFs' queue and cache.

            job = Job(html, {"banner.jpg": jpeg}, ("css/poster.css",))
            image_of(job, (1200, 630))

        The stylesheet sets the page, as in `@page { size: 1200px 630px; margin: 0 }`. Only the first
        page is used. The HTML shows a picture with `<img src="banner.jpg">`, and an emblem with
        `{% load emblems %}{% inline_emblem heraldry.emblem %}`.

        Raises PrintError if the worker is busy or fails, and NoPangoError if Pango is not installed.
        """
        hashes = {url: hashlib.sha256(picture).hexdigest() for url, picture in job.pictures.items()}
        made_from = (job.html, hashes, job.stylesheets, job.crops, size, image_format)
        return self._cached(
            _key(made_from), lambda: self._run(partial(render_image, job, _static_dir(), size, image_format))
        )

    def _ready(self, key: str) -> bytes | None:
        content: bytes | None = cache.get(key) or dict(self._rendered_ahead.copy()).get(key)
        return content

    def _cached(self, key: str, render: Callable[[], bytes]) -> bytes:
        if (content := self._ready(key)) is not None:
            return content
        with pdf_lock(key):
            content = self._ready(key) or render()
            cache.set(key, content, timeout=None)
            return content

    def bound(self, chapters: Iterable[tuple[str, bytes]]) -> bytes:
        """Each chapter is a title and a PDF."""
        with pdf_lock():
            return self._run(partial(bind_pdfs, list(chapters)))

    def _run(self, job: Callable[[], bytes]) -> bytes:
        # The worker may have died long before this sheet, so a new one gets a second try.
        for _ in range(2):
            try:
                return self._attempt(job)
            except BrokenProcessPool:
                self._discard()
        raise PrintError("The PDF could not be made. The print-styled page still works.")

    def _attempt(self, job: Callable[[], bytes]) -> bytes:
        self._pool = self._pool or ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), start_worker, (pdf_lock.is_stopped,)
        )
        try:
            return self._pool.submit(job).result(TIME_LIMIT_SECONDS)
        except TimeoutError:
            self._discard()
            raise PrintError("The PDF took too long. Try printing fewer models at a time.") from None

    def _discard(self) -> None:
        if self._pool:
            # The pool has no public way to stop a busy worker before Python 3.14.
            for process in list((self._pool._processes or {}).values()):
                process.kill()
            self._pool.shutdown(wait=False)
        self._pool = None


_WORKER = _Worker()
pdf_of, image_of, bound_pdf = _WORKER.pdf_of, _WORKER.image_of, _WORKER.bound
render_ahead = _WORKER.render_ahead
