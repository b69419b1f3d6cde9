"""Files that are zips: spreadsheets, a backup with pictures, an account's export, and New Recruit's .rosz."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Callable

from armoury.registry import PackRegistry
from importers.formats.account_export import DETAILS_FILE, WARBANDS_ZIP, backup_in, is_restored, read_export
from importers.formats.new_recruit.ros_xml import GAME_DATA
from importers.formats.source import Workbook
from importers.formats.tables.workbook import sheets_of
from rosters.formats.backup import MOST_PICTURES, Backup
from rosters.formats.backup_zip import JSON_FILE, MAX_ZIP_BYTES, PICTURE_FILE, picture_files
from rosters.formats.decode import MAX_FILE_BYTES, TooLargeError, UnreadableError
from rosters.formats.line_import import within

_ODS = b"application/vnd.oasis.opendocument.spreadsheet"
_MOST_PARTS = 500
# A Mac adds a hidden twin of each file.
_HIDDEN = re.compile(r"__MACOSX|(?:^|/)\._[^/]*$")
_MB = 1024 * 1024
# zipfile reports a damaged file as any of these.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)


def open_archive(data: bytes, registry: PackRegistry) -> Workbook | Backup | bytes:
    """A spreadsheet, a backup, an account's export, or the one .ros file inside."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if export := _parts_of_export(archive):
                return read_export(export, registry)
            if files := _files_of_backup(archive, MAX_ZIP_BYTES):
                backup = backup_in(JSON_FILE, files[JSON_FILE])
                return backup.model_copy(update={"pictures": picture_files(files)})
            if len(data) > MAX_FILE_BYTES:
                raise TooLargeError
            if not (parts := _parts_of_workbook(archive)):
                return _read(archive, _roster_in(archive).filename, MAX_FILE_BYTES + 1)
    except _DAMAGE:
        raise UnreadableError("the zip is damaged; export the list again") from None
    return Workbook(sheets_of(parts), registry)


def _parts_of_export(archive: zipfile.ZipFile) -> dict[str, bytes]:
    """What is restored from an account's export, with its backups' zips unpacked, or nothing."""
    if not (wanted := _names_beside(archive, DETAILS_FILE, is_restored)):
        return {}
    if len(wanted) > _MOST_PARTS or (parts := _read_all(archive, wanted, MAX_ZIP_BYTES)) is None:
        raise UnreadableError(
            f"the export unpacks to more than the limit of {MAX_ZIP_BYTES // _MB} MB "
            f"or {_MOST_PARTS} files; unpack it and import each of its warbands files"
        )
    for name in list(filter(WARBANDS_ZIP.fullmatch, parts)):
        with within(name), zipfile.ZipFile(io.BytesIO(parts.pop(name))) as inner:
            if not (files := _files_of_backup(inner, MAX_ZIP_BYTES - sum(map(len, parts.values())))):
                raise UnreadableError("this is not a backup")
        parts[name.replace(".zip", ".json")] = files.pop(JSON_FILE)
        parts |= files
    return parts


def _files_of_backup(archive: zipfile.ZipFile, room: int) -> dict[str, bytes]:
    """Its JSON file and its pictures, or nothing if the zip is no backup."""
    wanted = _names_beside(archive, JSON_FILE, PICTURE_FILE.fullmatch)
    if len(wanted) > MOST_PICTURES + 1 or (files := _read_all(archive, wanted, room)) is None:
        raise UnreadableError(
            f"the backup unpacks to more than the limit of {MAX_ZIP_BYTES // _MB} MB "
            f"or {MOST_PICTURES} pictures"
        )
    return files


def _names_beside(archive: zipfile.ZipFile, main: str, is_wanted: Callable[[str], object]) -> dict[str, str]:
    """If the zip has the main file: its full name and those of the wanted ones, by their names in its folder.

    They lie in a folder once the zip has been unpacked and zipped again, as on a Mac.
    """
    names = archive.namelist()
    found = next((name for name in names if name.rpartition("/")[2] == main), None)
    if found is None:
        return {}
    root = found.removesuffix(main)
    inside = {name.removeprefix(root): name for name in names if name.startswith(root)}
    return {name: full for name, full in inside.items() if name == main or is_wanted(name)}


def _parts_of_workbook(archive: zipfile.ZipFile) -> dict[str, bytes]:
    """Its XML without its pictures, or nothing if the zip is no workbook."""
    names = archive.namelist()
    if "xl/workbook.xml" not in names and not (
        "mimetype" in names and _read(archive, "mimetype", 100).startswith(_ODS)
    ):
        return {}
    wanted = {name: name for name in names if name.endswith((".xml", ".rels")) or name == "mimetype"}
    if len(wanted) > _MOST_PARTS:
        raise UnreadableError(f"the spreadsheet has more than the limit of {_MOST_PARTS} parts")
    if (parts := _read_all(archive, wanted, MAX_FILE_BYTES)) is None:
        raise UnreadableError(f"the spreadsheet unpacks to more than the limit of {MAX_FILE_BYTES // _MB} MB")
    # LibreOffice writes some parts with nothing in them.
    return {name: content for name, content in parts.items() if content}


def _read_all(archive: zipfile.ZipFile, names: dict[str, str], room: int) -> dict[str, bytes] | None:
    """None if together they unpack to more bytes than there is room for."""
    parts = {}
    for name, full_name in names.items():
        parts[name] = _read(archive, full_name, room + 1)
        if (room := room - len(parts[name])) < 0:
            return None
    return parts


def _roster_in(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = {each: each.filename.lower() for each in archive.infolist() if not _HIDDEN.search(each.filename)}
    rosters = [info for info, name in files.items() if name.endswith(".ros")]
    if not rosters:
        if any(name.endswith((".cat", ".gst")) for name in files.values()):
            raise UnreadableError(GAME_DATA)
        if {"[content_types].xml", "mimetype"} & set(files.values()):
            raise UnreadableError("this is a word processor's file; paste its text instead")
        raise UnreadableError("this zip holds no .ros file; unpack it and choose the list inside")
    if len(rosters) > 1:
        raise UnreadableError(f"this zip holds {len(rosters)} .ros files; unpack it and choose one")
    if rosters[0].flag_bits & 1:
        raise UnreadableError("the zip has a password; unpack it and choose the .ros inside")
    # zipfile unpacks the other methods with no bound on their size.
    if rosters[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("the zip is packed in an unusual way; unpack it and choose the .ros inside")
    return rosters[0]


def _read(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    info = archive.getinfo(name)
    # zipfile unpacks the other methods with no bound on their size.
    if info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError(
            "the file has a password or is packed in an unusual way; zip it plainly, or save it as CSV"
        )
    with archive.open(info) as file:
        return file.read(most)
