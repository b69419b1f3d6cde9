"""A pack as it comes and goes: one TOML file, a folder or a zip of them, or an Army Forge army book."""

import io
import zipfile
import zlib
from pathlib import Path, PurePosixPath

import tomli_w

from armoury.packs.army_forge import army_book_pack, is_army_book
from armoury.packs.limits import MOST_BYTES, MOST_FILES
from armoury.packs.read import HEADER_FILE
from armoury.packs.source import PackError
from armoury.registry import PackRegistry
from armoury.schema.ruleset import Listing
from rosters.formats.decode import MAX_FILE_BYTES, NotTextError, UnreadableError, decode_text, parse_json

# Text by path within the pack.
Files = dict[str, str]
_TOO_LARGE = f"a pack has {MOST_FILES} files and {MOST_BYTES // 1024 // 1024} MB at most"


def files_at(path: Path, registry: PackRegistry) -> Files:
    if not path.is_dir():
        with path.open("rb") as file:
            return files_in(file.read(MAX_FILE_BYTES + 1), registry)
    found = sorted(path.rglob("*.toml"))
    if len(found) > MOST_FILES or sum(each.stat().st_size for each in found) > MOST_BYTES:
        raise PackError("", "", _TOO_LARGE)
    return _rooted({each.relative_to(path).as_posix(): each.read_bytes() for each in found})


def files_in(data: bytes, registry: PackRegistry, replacing: Listing | None = None) -> Files:
    if data.startswith(b"PK\x03\x04"):
        return _rooted(_unzipped(data))
    text = _text("", data)
    if text.startswith("{"):
        text = _army_book(text, registry, replacing)
    if len(text.encode()) > MOST_BYTES:
        raise PackError("", "", _TOO_LARGE)
    return {HEADER_FILE: text + "\n"}


def _text(name: str, data: bytes) -> str:
    try:
        return decode_text(data).replace("\r\n", "\n") if data.strip() or not name else ""
    except UnreadableError as error:
        cause = "this is not a text file" if isinstance(error, NotTextError) else str(error)
        raise PackError(name, "", cause) from None


def _army_book(text: str, registry: PackRegistry, replacing: Listing | None) -> str:
    try:
        fields = parse_json(text)
    except UnreadableError as error:
        raise PackError("", "", str(error)) from None
    if not is_army_book(fields):
        raise PackError("", "", "this JSON is not an Army Forge army book, and any other pack is TOML")
    return tomli_w.dumps(army_book_pack(fields, registry, replacing)).strip()


def _unzipped(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # A Mac adds a hidden twin of each file.
            tomls = (each for each in archive.infolist() if each.filename.endswith(".toml"))
            members = [each for each in tomls if not PurePosixPath(each.filename).name.startswith(".")]
            if len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES:
                raise PackError("", "", _TOO_LARGE)
            if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members):
                raise PackError("", "", "the zip is packed in an unusual way; make an ordinary one")
            return {
                each.filename.replace("\\", "/"): archive.open(each).read(each.file_size) for each in members
            }
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise PackError("", "", "the zip is damaged, or has a password") from None


def _rooted(contents: dict[str, bytes]) -> Files:
    """Relative to the folder that holds the header."""
    headers = [name for name in contents if PurePosixPath(name).name == HEADER_FILE]
    if len(headers) != 1:
        raise PackError("", "", f"a pack has one {HEADER_FILE}, and this has {len(headers)}")
    root = headers[0].removesuffix(HEADER_FILE)
    files = {
        name.removeprefix(root): _text(name, data) for name, data in contents.items() if name.startswith(root)
    }
    check_paths(files)
    return files


def check_paths(files: Files) -> None:
    if len(files) > MOST_FILES:
        raise PackError("", "", _TOO_LARGE)
    if HEADER_FILE not in files:
        raise PackError("", "", f"it has no {HEADER_FILE}")
    for name in files:
        is_plain = not name.startswith("/") and ".." not in name.split("/") and "\0" not in name
        if not is_plain or not name.endswith(".toml") or len(name) > 200:
            raise PackError(name[:200], "", "is not a plain path within the pack")


def packed(files: Files) -> tuple[bytes, str]:
    """As one file, with its extension."""
    if len(files) == 1:
        return files[HEADER_FILE].encode(), "toml"
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return output.getvalue(), "zip"
