"""Keeping a long-running server small."""

import ctypes
import gc
from contextlib import suppress

_M_ARENA_MAX = -8


def settle() -> None:
    """For when start-up is over, and before the server starts its threads."""
    gc.collect()
    gc.freeze()  # code lives for ever, so later collections need not look through it
    # glibc would give each thread a heap of its own, though only one of them runs Python at a time.
    with suppress(OSError, TypeError, AttributeError):  # other systems have no such setting
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
