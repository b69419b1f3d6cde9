"""Opening a PDF. A small file can take any time and memory to read, so a short-lived process does it."""

import json
import subprocess

from importers.formats import pdf_contents
from importers.formats.pdf_contents import DAMAGED, TIME_LIMIT_SECONDS, Contents
from rosters.formats.decode import UnreadableError
from rosters.printing.queue import PrintError, pdf_lock
from warbands.subprocesses import run_module


class BusyError(UnreadableError):
    status = 503


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF")


def open_pdf(data: bytes) -> Contents:
    """It has a roster file, or pages with text."""
    contents = _in_own_process(data)
    if "refusal" in contents:
        raise UnreadableError(contents["refusal"])
    if "roster" not in contents and not any(page.strip() for page in contents["pages"]):
        raise UnreadableError(
            "this PDF is a scan or a picture, with no text to read; type the list, or export it as text"
        )
    return contents


def _in_own_process(data: bytes) -> Contents:
    try:
        with pdf_lock():
            output = run_module(pdf_contents.__name__, data, TIME_LIMIT_SECONDS)
    except PrintError:
        raise BusyError("many PDFs are being read or printed just now; try again in a moment") from None
    except subprocess.TimeoutExpired:
        raise UnreadableError(
            f"this PDF took longer than the limit of {TIME_LIMIT_SECONDS} seconds to read; paste its text"
        ) from None
    except subprocess.CalledProcessError:
        raise UnreadableError(DAMAGED) from None
    contents: Contents = json.loads(output)
    return contents
