"""What a PDF holds. `pdf.py` runs this as a process of its own, which reads the file and writes JSON.

It imports no Django, so that it starts quickly.
"""

import io
import json
import sys
import zlib
from typing import Any, TypedDict

from rosters.printing.renderer import BOUND_KEY, PAGES_KEY, ROSTER_FILE
from warbands.subprocesses import limit_this_process

MOST_PAGES = 50
MOST_UNPACKED_MB = 10
MOST_CHARACTERS = 500_000
TIME_LIMIT_SECONDS = 15
_MOST_MEMORY = 512 * 1024 * 1024

DAMAGED = "this is a PDF that is damaged or cut off; save or download it again"
_ENCRYPTED = "this is a PDF that is encrypted; save a copy without a password, or paste its text"
_TOO_LARGE = f"this PDF unpacks to more than the limit of {MOST_UNPACKED_MB} MB"


class Contents(TypedDict, total=False):
    refusal: str
    # The roster file that Firestep put in it.
    roster: str
    is_from_firestep: bool
    pages: list[str]
    # The numbers of the pages that have something on them, and no text.
    pictures: list[int]


def contents_of(data: bytes) -> Contents:
    from pypdf.errors import DependencyError, LimitReachedError

    try:
        return _read(data)
    except DependencyError:  # it lacks the cipher
        return {"refusal": _ENCRYPTED}
    except (LimitReachedError, MemoryError):
        return {"refusal": _TOO_LARGE}
    except Exception:  # a broken file can raise anything
        return {"refusal": DAMAGED}


def _read(data: bytes) -> Contents:
    from pypdf import PdfReader  # 20 MB that the server does not need

    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted:
        return {"refusal": _ENCRYPTED}
    about, count, room = reader.metadata, len(reader.pages), MOST_UNPACKED_MB * 1024 * 1024
    if about and f"/{BOUND_KEY}" in about:
        return {"refusal": "this PDF holds a tournament's sheets; import each warband from its own file"}
    if rosters := reader.attachments.get(ROSTER_FILE):
        # A program that joins or splits PDFs may keep the first one's attachment.
        if len(rosters) > 1 or (about and about.get(f"/{PAGES_KEY}", str(count)) != str(count)):
            return {"refusal": "this PDF has gained or lost pages since Firestep made it; use the original"}
        if len(rosters[0]) > room:
            return {"refusal": _TOO_LARGE}
        return {"roster": rosters[0].decode()}
    if count > MOST_PAGES:
        return {"refusal": f"this PDF has {count} pages, over the limit of {MOST_PAGES}"}
    for stream in (stream for page in reader.pages for stream in _streams(page)):
        if (room := room - _unpacked_size(stream, room)) < 0:
            return {"refusal": _TOO_LARGE}
    pages = [page.extract_text() for page in reader.pages]
    if sum(map(len, pages)) > MOST_CHARACTERS:
        return {"refusal": f"this PDF's text is over the limit of {MOST_CHARACTERS} characters"}
    pictures = [at + 1 for at, text in enumerate(pages) if not text.strip() and len(reader.pages[at].images)]
    is_from_firestep = bool(about and about.creator == "Firestep")
    return {"pages": pages, "pictures": pictures, "is_from_firestep": is_from_firestep}


def _streams(page: Any) -> list[Any]:
    contents = page.get("/Contents", []) and page["/Contents"]
    return [each.get_object() for each in contents] if isinstance(contents, list) else [contents]


def _unpacked_size(stream: Any, room: int) -> int:
    """It stops once there is no room. The library would read a broken page as far as it could, in silence."""
    if stream.get("/Filter") not in ("/FlateDecode", ["/FlateDecode"]):
        return len(stream.get_data())
    unpacker = zlib.decompressobj()
    size = len(unpacker.decompress(stream._data, room + 1))
    if stream._data and size <= room and not unpacker.eof:
        raise zlib.error("the stream is cut off")
    return size


if __name__ == "__main__":
    limit_this_process(TIME_LIMIT_SECONDS, _MOST_MEMORY)
    print(json.dumps(contents_of(sys.stdin.buffer.read())))
