"""The queue in which all slow work on PDFs waits, whether it prints one or reads one."""

from functools import partial

from warbands.subprocesses import BoundedLock

# Fewer than the server has threads, so that printing never holds up editing.
MOST_WAITING = 8
# Without it, the last in the queue would sit out the time limit of every sheet before its own.
WAIT_LIMIT_SECONDS = 60
_BUSY = "Many sheets are being printed just now. Try again in a moment."


class PrintError(Exception):
    """The message is meant for the player."""


pdf_lock = BoundedLock(MOST_WAITING, WAIT_LIMIT_SECONDS, partial(PrintError, _BUSY))
