"""Reading the file that a command is given."""

import sys
from pathlib import Path

from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError


def read_input(name: str) -> bytes:
    """The name "-" is standard input. One byte over the limit is enough for its reader to refuse a file."""
    try:
        if name == "-":
            return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        with Path(name).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableError(f"cannot read the file: {error.strerror}") from None
