"""From the bytes of a file, as people save it, to text and JSON."""

import json
import re
from typing import Any

import chardet

MAX_FILE_BYTES = 5 * 1024 * 1024

_ENCODINGS = (
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    "windows-1252",
)
# A terminal's colours and DOS's end mark occur in lists, and chardet would count them as signs of a binary.
_HARMLESS_CONTROLS = bytes.maketrans(b"\x1a\x1b", b"  ")
_FENCE = re.compile(r"^```[^\n`{]*\n?(.*)```", re.DOTALL | re.MULTILINE)
# Word processors and chat apps put these where JSON has plain spaces and quotes.
_PLAIN_SPACES = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""})
_PLAIN_QUOTES = str.maketrans("“”„", '"""')
_TRAILING_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[}\]])', re.DOTALL)


class UnreadableError(Exception):
    """A file cannot be read as a warband. The message names the cause."""

    # What HTTP answers with.
    status = 400


class TooLargeError(UnreadableError):
    status = 413

    def __init__(self) -> None:
        super().__init__(f"the file is larger than the limit of {MAX_FILE_BYTES // 1024 // 1024} MB")


class NotTextError(UnreadableError):
    def __init__(self) -> None:
        super().__init__("this is not a text file, nor a .rosz file")


def decode_text(data: bytes) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError
    encoding = chardet.detect(
        data.translate(_HARMLESS_CONTROLS),
        include_encodings=_ENCODINGS,
        max_bytes=MAX_FILE_BYTES,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise NotTextError
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise UnreadableError("the text is cut off or damaged; save it again as UTF-8") from None
    if "\0" in text[:1000].rstrip("\0"):
        raise NotTextError
    text = text.translate(_PLAIN_SPACES)
    if not (bare := text.strip().rstrip("\0\x1a")):
        raise UnreadableError("the file is empty")
    # Tabs before the first row of a table are its empty cells.
    indent = text[: len(text) - len(text.lstrip())]
    is_row = "\t" in bare.partition("\n")[0].strip()
    return indent[len(indent.rstrip("\t")) :] + bare if is_row else bare


def parse_json(text: str) -> Any:
    try:
        return _loads(text)
    except json.JSONDecodeError as error:
        first_error = error
    for attempt in (text, text.translate(_PLAIN_QUOTES)):
        fenced = _FENCE.search(attempt[: attempt.rfind("```") + 3]) if attempt.count("```") == 2 else None
        body = fenced.group(1) if fenced else attempt
        try:
            return _loads(_TRAILING_COMMA.sub(lambda match: match.group(1) or "", body))
        except json.JSONDecodeError:
            continue
    where = f"line {first_error.lineno}, column {first_error.colno}"
    raise UnreadableError(f"the JSON breaks at {where} ({first_error.msg.lower()})")


def _loads(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, strict=False)
    except RecursionError:
        raise UnreadableError("the JSON is nested too deeply") from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise UnreadableError("the JSON holds a number that is too long") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if (first := found.setdefault(key, value)) is not value and first != value:
            raise UnreadableError(f"the field '{key[:80]}' is given twice, with different values")
    return found
