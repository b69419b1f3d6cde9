"""The queue in which all slow work on PDFs waits, whether it prints one or reads one."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_bool
from functools import cached_property, partial
from multiprocessing.sharedctypes import RawValue

from warbands.subprocesses import BoundedLock

# Fewer than the server has threads, so that printing never holds up editing.
MOST_WAITING = 8
# Without it, the last in the queue would sit out the time limit of every sheet before its own.
WAIT_LIMIT_SECONDS = 60
_BUSY = "Many sheets are being printed just now. Try again in a moment."


class PrintError(Exception):
    """The message is meant for the player."""


class _PrintQueue(BoundedLock):
    """While nobody is in it, the lock is lent to work that nobody is waiting for."""

    def __init__(self, most_waiting: int, wait_seconds: float, busy: Callable[[], Exception]) -> None:
        super().__init__(most_waiting, wait_seconds, busy)
        self._guard = threading.Lock()
        self._requests = 0
        # The key of what is being rendered ahead.
        self._borrower: str | None = None

    @cached_property
    def is_stopped(self) -> c_bool:
        """It is in memory that the worker shares, and has no lock that a killed worker could keep."""
        return RawValue(c_bool)

    @contextmanager
    def __call__(self, key: str | None = None) -> Iterator[None]:
        """Whatever is being rendered ahead is stopped, unless it has the `key` of what this request wants."""
        with self._guard:
            self._stop_borrower(unless=key)
            self._requests += 1
        try:
            with super().__call__():
                yield
        finally:
            with self._guard:
                self._requests -= 1

    @contextmanager
    def if_idle(self, key: str) -> Iterator[bool]:
        """Whether the lock was taken. It never waits, and takes no place in the queue."""
        with self._guard:
            if is_idle := not self._requests and self._lock.acquire(blocking=False):
                self._borrower, self.is_stopped.value = key, False
        try:
            yield is_idle
        finally:
            if is_idle:
                with self._guard:
                    self._borrower, self.is_stopped.value = None, False
                    self._lock.release()

    def make_way_for(self, key: str) -> None:
        """Stop rendering anything else ahead."""
        with self._guard:
            self._stop_borrower(unless=key)

    def _stop_borrower(self, unless: str | None) -> None:
        # A request that came earlier has either stopped it already, or is waiting for it.
        if not self._requests and self._borrower not in (None, unless):
            self.is_stopped.value = True


pdf_lock = _PrintQueue(MOST_WAITING, WAIT_LIMIT_SECONDS, partial(PrintError, _BUSY))
