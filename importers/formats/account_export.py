"""An account's export, read as one backup. accounts/exporting.py writes it."""

import re

from armoury.packs.content import content_hash
from armoury.packs.source import PackError
from armoury.registry import PackRegistry
from rosters.formats.backup import (
    MOST_PACK_VERSIONS,
    MOST_WARBANDS,
    Backup,
    is_backup,
    parse_large_file,
    read_backup,
)
from rosters.formats.backup_zip import picture_files
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError, decode_text, parse_json
from rosters.formats.line_import import within
from rosters.formats.roster_schema import PackLine
from rosters.packs.checking import read_added
from rosters.packs.files import files_in

DETAILS_FILE = "account.json"
_WARBANDS_FILE = re.compile(r"warbands(-part-\d+)?\.json")
WARBANDS_ZIP = re.compile(r"warbands(-part-\d+)?\.zip")
_PACK_FILE = re.compile(r"packs/([a-z0-9.-]{1,60})\.(?:toml|zip)")
_MOST_FULL_PARTS = 5


def is_restored(name: str) -> bool:
    """Deleted warbands have a file of another name, and stay out."""
    return name == DETAILS_FILE or any(
        each.fullmatch(name) for each in (_WARBANDS_FILE, WARBANDS_ZIP, _PACK_FILE)
    )


def backup_in(name: str, data: bytes) -> Backup:
    """A JSON file of a zip."""
    with within(name):
        fields = parse_large_file(data) if len(data) > MAX_FILE_BYTES else parse_json(decode_text(data))
        if not (isinstance(fields, dict) and is_backup(fields)):
            raise UnreadableError("this is not a backup")
        return read_backup(fields)


def read_export(parts: dict[str, bytes], registry: PackRegistry) -> Backup:
    whole = Backup(pictures=picture_files(parts))
    if not (names := sorted(filter(_WARBANDS_FILE.fullmatch, parts), key=lambda name: (len(name), name))):
        raise UnreadableError("this export holds no warbands.json")
    for name in names:
        part = backup_in(name, parts[name])
        whole.rosters += part.rosters
        whole.packs += part.packs
        whole.faults += part.faults
    carried = {line.key for line in whole.packs}
    loose = {name: found[1] for name in parts if (found := _PACK_FILE.fullmatch(name))}
    loose = {name: key for name, key in loose.items() if key not in carried}
    most_warbands, most_packs = _MOST_FULL_PARTS * MOST_WARBANDS, _MOST_FULL_PARTS * MOST_PACK_VERSIONS
    if len(whole.rosters) > most_warbands or len(whole.packs) + len(loose) > most_packs:
        raise UnreadableError(
            f"the export has over {most_warbands} warbands or {most_packs} versions of packs; "
            "unpack it and import each of its warbands files"
        )
    # An export from 0.1.0 has its packs only as loose files, whose versions are among the account's details.
    versions = _versions(parts[DETAILS_FILE]) if loose else {}
    for name, key in loose.items():
        try:
            line = pack_line(parts[name], registry, f"{key}@{versions.get(key, 1)}")
        except PackError as error:
            whole.faults.append(f"The pack {name} was not restored: {error}")
            continue
        whole.packs.append(line)
        whole.chosen |= {line.ref: line.hash} if key in versions else {}
    return whole


def pack_line(data: bytes, registry: PackRegistry, ref: str = "") -> PackLine:
    """A pack's own file, as if a backup had carried it. Without a `ref`, it is a first version."""
    files = files_in(data, registry)
    header, digest = read_added(files, was_accepted=True).header, content_hash(files)
    return PackLine(
        ref=ref or f"{digest[:10]}@1", name=header.name, hash=digest, extends=header.extends[:60], files=files
    )


def _versions(details: bytes) -> dict[str, int]:
    try:
        versions = {each["key"]: each["version"] for each in parse_json(decode_text(details))["packs"]}
    except (UnreadableError, KeyError, TypeError):
        raise UnreadableError(f"{DETAILS_FILE} is damaged; export the account again") from None
    return {key: number for key, number in versions.items() if type(number) is int and 0 < number < 10_000}
