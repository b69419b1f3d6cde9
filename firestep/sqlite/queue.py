"""Letting this process's transactions begin in about the order in which they came.

SQLite keeps no queue. A writer that finds the database locked sleeps for longer and longer between tries,
so on a busy server it can lose to newcomers for ten seconds and more.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

# After this long a writer leaves the queue and waits for SQLite itself, whose own time limit then applies.
_QUEUE_SECONDS = 4

_first_in_queue = threading.Lock()


@contextmanager
def queueing() -> Iterator[None]:
    """Wraps the statement that begins a transaction, so that only one thread at a time tries for the lock."""
    is_first = _first_in_queue.acquire(timeout=_QUEUE_SECONDS)
    try:
        yield
    finally:
        if is_first:
            _first_in_queue.release()
