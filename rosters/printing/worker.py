"""The web process's PDFs: cached, and rendered one at a time in a process of their own."""

import hashlib
import multiprocessing
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial

from django.conf import settings
from django.core.cache import cache

from rosters.printing.page import PrintOptions, print_page
from rosters.printing.renderer import bind_pdfs, render_pdf, start_worker
from warbands.links import Link
from warbands.rules import Sheet

TIME_LIMIT_SECONDS = 120
# Fewer than the server has threads, so that printing never holds up editing.
MOST_WAITING = 8
# Without it, the last in the queue would sit out the time limit of every sheet before its own.
WAIT_LIMIT_SECONDS = 60
_BUSY = "Many sheets are being printed just now. Try again in a moment."


class PrintError(Exception):
    """The message is meant for the player."""


class _Worker:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()
        self._queue = threading.BoundedSemaphore(MOST_WAITING)

    def pdf_of(self, sheet: Sheet, options: PrintOptions, link: Link | None) -> bytes:
        made_from = (sheet.catalogue.edition.digests, sheet.document.model_dump_json(), options, link)
        key = f"pdf:{hashlib.sha256(repr(made_from).encode()).hexdigest()}"
        pdf: bytes | None = cache.get(key)
        if pdf is not None:
            return pdf
        with self.lock():
            static = settings.RESOURCE_DIR / "static"
            pdf = cache.get(key) or self._run(partial(render_pdf, print_page(sheet, options, link), static))
            cache.set(key, pdf, timeout=None)
            return pdf

    def bound(self, chapters: Iterable[tuple[str, bytes]]) -> bytes:
        """Each chapter is a title and a PDF."""
        with self.lock():
            return self._run(partial(bind_pdfs, list(chapters)))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """All slow work on PDFs holds this. Few may wait for it, so that threads are left for editing."""
        if not self._queue.acquire(blocking=False):
            raise PrintError(_BUSY)
        try:
            if not self._lock.acquire(timeout=WAIT_LIMIT_SECONDS):
                raise PrintError(_BUSY)
            try:
                yield
            finally:
                self._lock.release()
        finally:
            self._queue.release()

    def _run(self, job: Callable[[], bytes]) -> bytes:
        # The worker may have died long before this sheet, so a new one gets a second try.
        for _ in range(2):
            try:
                return self._attempt(job)
            except BrokenProcessPool:
                self._discard()
        raise PrintError("The PDF could not be made. The print-styled page still works.")

    def _attempt(self, job: Callable[[], bytes]) -> bytes:
        self._pool = self._pool or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), start_worker)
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
pdf_of, bound_pdf, pdf_lock = _WORKER.pdf_of, _WORKER.bound, _WORKER.lock
