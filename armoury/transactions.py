"""Transactions take turns, on PostgreSQL as on SQLite, so each may read and then write without racing."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import transaction

# The PostgreSQL backend reads this as an outermost transaction begins.
shares_its_turn = ContextVar("shares_its_turn", default=False)


@contextmanager
def atomic_alongside() -> Iterator[None]:
    """For writes that a constraint keeps apart: these may run beside each other, though beside no others."""
    token = shares_its_turn.set(True)
    try:
        with transaction.atomic():
            yield
    finally:
        shares_its_turn.reset(token)
