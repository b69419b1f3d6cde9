"""Slow or risky work on players' files, kept out of the web process.

It imports no Django, since the processes that do the work import it too.
"""

import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


class BoundedLock:
    """A lock for which only a few may wait, so that the server's other threads are left for editing."""

    def __init__(self, most_waiting: int, wait_seconds: float, busy: Callable[[], Exception]) -> None:
        self._lock = threading.Lock()
        self._queue = threading.BoundedSemaphore(most_waiting)
        self.wait_seconds, self._busy = wait_seconds, busy

    @contextmanager
    def __call__(self) -> Iterator[None]:
        if not self._queue.acquire(blocking=False):
            raise self._busy()
        try:
            if not self._lock.acquire(timeout=self.wait_seconds):
                raise self._busy()
            try:
                yield
            finally:
                self._lock.release()
        finally:
            self._queue.release()


def run_module(module: str, data: bytes, seconds: float) -> bytes:
    """What a short-lived process writes when it is given the data. Raises `subprocess`'s own errors."""
    return subprocess.run(
        [sys.executable, "-m", module],
        input=data,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=Path(__file__).parents[1],
        timeout=seconds,
        check=True,
    ).stdout


def limit_this_process(seconds: int, memory: int) -> None:
    """The limit on time ends it even if the server has gone. Windows has neither, and macOS only that one."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (seconds + 5,) * 2)
        resource.setrlimit(resource.RLIMIT_AS, (memory,) * 2)
