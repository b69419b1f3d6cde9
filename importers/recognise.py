"""Finding a file's format by its content."""

import re
from typing import Any

from armoury.registry import PackRegistry
from importers import companion, new_recruit
from importers.archives import open_archive
from importers.draft import Draft
from importers.pdf import is_pdf, open_pdf
from importers.printout import NO_ROSTER_FILE, read_sheet
from importers.stated_packs import with_stated_packs
from importers.text import read_text
from rosters.formats.backup import MAX_BYTES_WITH_PACKS, Backup, is_backup, parse_large_file, read_backup
from rosters.formats.decode import MAX_FILE_BYTES, TooLargeError, UnreadableError, decode_text, parse_json
from warbands.document import MAX_UNREAD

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


def recognise(data: bytes, registry: PackRegistry) -> Draft | Backup | dict[str, Any]:
    """A draft, a backup, or the fields of a roster file."""
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError
    if is_pdf(data):
        return _from_pdf(data, registry)
    for mark, kind in _OTHER_FILES.items():
        if data.startswith(mark):
            raise UnreadableError(
                f"this is {kind}; save the list as text, JSON, CSV or .xlsx instead, or paste its text"
            )
    content = open_archive(data, registry) if data.startswith(b"PK\x03\x04") else data
    if isinstance(content, Draft | Backup):
        return content
    text = decode_text(content)
    found = _STRUCTURED.search(text[:5000])
    if found is None and not _OTHER_JSON.match(text):
        return _from_text(text, registry)
    body = text
    if found:
        opening = found.group(1)
        if opening.startswith("<"):
            return new_recruit.read_xml(text[found.start(1) : text.rfind(">") + 1])
        body = text[found.start(1) : text.rfind("}") + 1 or None] if found.start(1) else text
    return _from_json(parse_json(body))


def recognise_upload(data: bytes, registry: PackRegistry) -> Draft | Backup | dict[str, Any]:
    """What Firestep wrote must come back, so its packs may take it over the limit of other files."""
    if len(data) <= MAX_FILE_BYTES:
        return recognise(data, registry)
    is_zip = data.startswith(b"PK\x03\x04") and len(data) <= MAX_BYTES_WITH_PACKS
    if is_zip and isinstance(content := open_archive(data, registry), Backup):
        return content
    return _from_json(parse_large_file(data))


def _from_text(text: str, registry: PackRegistry) -> Draft:
    return read_sheet(text, registry) or with_stated_packs(read_text(text, registry), registry)


def _from_pdf(data: bytes, registry: PackRegistry) -> Draft | Backup | dict[str, Any]:
    contents = open_pdf(data)
    if "roster" in contents:
        return _from_json(parse_json(contents["roster"]))
    if contents["is_from_firestep"]:
        raise UnreadableError(NO_ROSTER_FILE)
    draft = _from_text(decode_text("\n".join(contents["pages"]).encode(errors="replace")), registry)
    pictures = [f"Page {number} of the PDF is a picture" for number in contents["pictures"]]
    return draft.model_copy(update={"unread": [*pictures, *draft.unread][:MAX_UNREAD]})


def _from_json(fields: Any) -> Draft | Backup | dict[str, Any]:
    keys = {key.strip().lower() for key in fields} if isinstance(fields, dict) else set()
    if "format" in keys:
        return read_backup(fields) if is_backup(fields) else dict(fields)
    if draft := isinstance(fields, dict) and (new_recruit.read_json(fields) or companion.read_json(fields)):
        return draft
    raise UnreadableError(
        'this JSON is not from New Recruit or Trench Companion, and a roster file has "format": "firestep/1"'
    )
