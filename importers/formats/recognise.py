"""Finding a file's format by its content, and handing the file to that format's reader."""

import re
from collections.abc import Callable
from typing import Any

from armoury.registry import PackRegistry
from importers.draft import Draft
from importers.formats import companion, new_recruit, tables
from importers.formats.archives import open_archive
from importers.formats.pdf import is_pdf, open_pdf
from importers.formats.printout.reader import read_printout
from importers.formats.source import Text, Workbook
from importers.formats.text.firestep import NO_ROSTER_FILE, read_firestep_text, refuse_firestep_sheet
from importers.formats.text.typed import read_typed_text
from rosters.formats.backup import Backup, is_backup, parse_large_file, read_backup
from rosters.formats.backup_zip import MAX_ZIP_BYTES, BackupTooLargeError
from rosters.formats.decode import MAX_FILE_BYTES, TooLargeError, UnreadableError, decode_text, parse_json
from warbands.document import MAX_UNREAD

# Each row is a kind of content and a reader, which returns None if the content is in another format. The
# first draft wins. A reader is given a `Workbook`, XML as a string, a JSON object as a dict, or a `Text`.
FORMATS: list[tuple[str, Callable[[Any], Draft | None]]] = [
    ("workbook", tables.read_sheets),
    ("xml", new_recruit.read_xml),
    ("json", new_recruit.read_json),
    ("json", companion.read_json),
    ("text", read_printout),
    ("text", refuse_firestep_sheet),
    ("text", read_firestep_text),
    ("text", tables.read_delimited),
    ("text", read_typed_text),  # This accepts any text, so it comes last.
]
# A draft, a backup, or the fields of a roster file.
Recognised = Draft | Backup | dict[str, Any]

_ZIP = b"PK\x03\x04"
_UNKNOWN_JSON = (
    'this JSON is not from New Recruit or Trench Companion, and a roster file has "format": "firestep/1"'
)
# JSON or XML, after whatever a chat app or a player has put above it.
_STRUCTURED = re.compile(
    r"""^(?:```\w*)?[ \t]*(\{\s*(?:["“”}]|$)|<\?xml|<!|<roster\b)""", re.MULTILINE | re.IGNORECASE
)
_OTHER_JSON = re.compile(r"""\[\s*(?:[{"]|\]\s*$|(?:\[\s*){9})|\{\s*['\w]+\s*:""")
_OTHER_FILES = {
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a word processor's file",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file, or one with a password",
}


def recognise(data: bytes, registry: PackRegistry) -> Recognised:
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError
    if is_pdf(data):
        return _from_pdf(data, registry)
    for mark, kind in _OTHER_FILES.items():
        if data.startswith(mark):
            raise UnreadableError(
                f"this is {kind}; save the list as text, JSON, CSV or .xlsx instead, or paste its text"
            )
    content = open_archive(data, registry) if data.startswith(_ZIP) else data
    if isinstance(content, Workbook):
        return _read("workbook", content)
    return content if isinstance(content, Backup) else _from_text(decode_text(content), registry)


def recognise_upload(data: bytes, registry: PackRegistry) -> Recognised:
    """What Firestep wrote must come back, so a backup may be larger than other files."""
    if len(data) <= MAX_FILE_BYTES:
        return recognise(data, registry)
    is_zip = data.startswith(_ZIP)
    if is_zip and len(data) > MAX_ZIP_BYTES:
        raise BackupTooLargeError
    if is_zip and isinstance(content := open_archive(data, registry), Backup):
        return content
    return _from_json(parse_large_file(data))


def _read(kind: str, content: object) -> Draft:
    for reads, reader in FORMATS:
        if reads == kind and (draft := reader(content)):
            return draft
    raise UnreadableError(_UNKNOWN_JSON if kind == "json" else "this is not a list in a known format")


def _from_text(text: str, registry: PackRegistry) -> Recognised:
    found = _STRUCTURED.search(text[:5000])
    if found and found[1].startswith("<"):
        return _read("xml", text[found.start(1) : text.rfind(">") + 1])
    if found and found.start(1):
        return _from_json(parse_json(text[found.start(1) : text.rfind("}") + 1 or None]))
    if found or _OTHER_JSON.match(text):
        return _from_json(parse_json(text))
    return _read("text", Text(text, registry))


def _from_pdf(data: bytes, registry: PackRegistry) -> Recognised:
    contents = open_pdf(data)
    if "roster" in contents:
        return _from_json(parse_json(contents["roster"]))
    if contents["is_from_firestep"]:
        raise UnreadableError(NO_ROSTER_FILE)
    text = decode_text("\n".join(contents["pages"]).encode(errors="replace"))
    draft = _read("text", Text(text, registry))
    pictures = [f"Page {number} of the PDF is a picture" for number in contents["pictures"]]
    return draft.model_copy(update={"unread": [*pictures, *draft.unread][:MAX_UNREAD]})


def _from_json(fields: Any) -> Recognised:
    if not isinstance(fields, dict):
        raise UnreadableError(_UNKNOWN_JSON)
    if any(key.strip().lower() == "format" for key in fields):
        return read_backup(fields) if is_backup(fields) else fields
    return _read("json", fields)
