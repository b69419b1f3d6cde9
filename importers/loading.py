"""The steps of an import in order. Where no player is there to review a draft, its best match is taken."""

from dataclasses import replace
from typing import Any

from armoury.installed import content_hash_of
from armoury.registry import PackRegistry
from importers.draft import Draft
from importers.formats.recognise import Recognised, recognise, recognise_upload
from importers.matching.price_check import with_prices_explained
from importers.matching.search import best_match
from rosters.formats.backup import Backup
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_import import Imported, Note
from rosters.packs.carried import UnknownPackError, Unpacker


def load(data: bytes, registry: PackRegistry, *, is_upload: bool = False) -> Recognised:
    """An upload may be a backup, which has a higher limit on its size."""
    content = (recognise_upload if is_upload else recognise)(data, registry)
    return with_prices_explained(content, registry) if isinstance(content, Draft) else content


def read_warband(data: bytes, registry: PackRegistry) -> Imported:
    """For checking or printing. A pack that the file carries is not stored."""
    content = load(data, registry)
    if isinstance(content, Draft):
        return best_match(content, registry).imported
    return import_roster_file(content, registry)


def read_to_keep(data: bytes, unpacker: Unpacker) -> Imported:
    content = load(data, unpacker.registry)
    if isinstance(content, Draft):
        return best_match(content, unpacker.registry).imported
    return unpacker.read(_one_roster(content))


def import_roster_file(content: Backup | dict[str, Any], registry: PackRegistry) -> Imported:
    """Nobody can be asked, so a missing pack's only namesake is used, with a note, if it has one version."""
    fields, unpacker = _one_roster(content), Unpacker(registry)
    chosen: dict[str, str] = {}
    notes = []
    while True:
        try:
            imported = unpacker.read(fields, chosen)
        except UnknownPackError as error:
            alike = [each for each in unpacker.usable if error.is_like(each[1])]
            if len(alike) != 1 or alike[0][1].key == error.ref.partition("@")[0]:
                raise
            digest, header = alike[0]
            chosen[error.ref] = content_hash_of(digest)
            cause = f"'{error.ref}' is not here, so the list was read under {header.ref}; prices may differ"
            notes.append(Note("guess", cause))
        else:
            return replace(imported, notes=[*notes, *imported.notes])


def _one_roster(content: Backup | dict[str, Any]) -> dict[str, Any]:
    if isinstance(content, Backup):
        raise UnreadableError("this is a backup of several warbands; restore it under Import, in the browser")
    return content
