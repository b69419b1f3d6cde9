"""Reading many lists from files and share links. A list that cannot be read does not stop the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from time import monotonic

from django.core.files.uploadedfile import UploadedFile

from armoury.edition import Edition
from armoury.models import Pack
from armoury.registry import PackRegistry
from importers.draft import Draft
from importers.loading import import_roster_file, load
from importers.matching.search import best_match
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.links import SHARE_LINK, shared_sheet, token_in
from tournaments.lists.freezing import FrozenList, freeze
from warbands.document import MAX_NAME, Document
from warbands.edits import EditError
from warbands.storing import checked_json
from warbands.text import clean_line

MOST_LISTS = 128
_MOST_SECONDS = 180


@dataclass(frozen=True)
class ReadList:
    """A file or a link, with either its list or the cause of its having none."""

    source: str
    frozen: FrozenList | None = None
    error: str = ""

    @property
    def player_name(self) -> str:
        return player_named_by(self.source, self.frozen.sheet.document if self.frozen else None)


def player_named_by(source: str, document: Document | None) -> str:
    """The player whom the list names, or else the name of its file, or else that of its warband."""
    stem = "" if SHARE_LINK.search(source) else PurePosixPath(source).stem.replace("_", " ")
    names = (document.player_name, stem, document.name) if document else (stem,)
    return next(filter(None, (clean_line(name[:MAX_NAME]) for name in names)), "")


def without_token(source: str) -> str:
    """A share link would show its holder the player's warband as it is today, so a tournament keeps none."""
    return "A share link" if SHARE_LINK.search(source) else source


def read_lists(
    files: "list[UploadedFile[bytes]]", links: list[str], edition: Edition, registry: PackRegistry
) -> Iterator[ReadList]:
    """A list that names no edition is read under this one."""
    # Each PDF has a time limit of its own, and many slow ones must not hold the request for long either.
    deadline = monotonic() + _MOST_SECONDS
    for file in files:
        source = clean_line(file.name or "")
        if monotonic() < deadline:
            yield _read_one(source, file.read(MAX_FILE_BYTES + 1), edition, registry)
        else:
            cause = f"the files before it took the limit of {_MOST_SECONDS} seconds to read"
            yield ReadList(source, error=f"{cause}; check it again in a smaller batch")
    for link in links:
        yield _read_one(clean_line(link[:200]), link, edition, registry)


def _read_one(source: str, content: bytes | str, edition: Edition, registry: PackRegistry) -> ReadList:
    try:
        if isinstance(content, str):
            frozen = _from_link(content, edition, registry)
        else:
            frozen = _from_file(content, edition, registry)
        checked_json(frozen.sheet.document)
        _require_stored_packs(frozen.sheet.catalogue.edition)
    except (UnreadableError, EditError) as error:
        return ReadList(source, error=str(error))
    return ReadList(source, frozen)


def _from_link(line: str, edition: Edition, registry: PackRegistry) -> FrozenList:
    if (token := token_in(line)) is None:
        raise UnreadableError(
            "this is not a share link of this server, and Firestep fetches nothing from others"
        )
    sheet = shared_sheet(token, registry)
    return freeze(sheet, edition, stated_cost=sheet.cost)


def _from_file(content: bytes, edition: Edition, registry: PackRegistry) -> FrozenList:
    found = load(content, registry)
    if isinstance(found, Draft):
        match = best_match(found.model_copy(update={"edition": found.edition or edition.path}), registry)
        return freeze(match.sheet, edition, (note.message for note in match.imported.notes), match.stated)
    imported = import_roster_file(found, registry)
    return freeze(imported.sheet, edition, (note.message for note in imported.notes))


def _require_stored_packs(edition: Edition) -> None:
    """An army book that a file carries is only in memory, and the list could not be opened again."""
    for pack, digest in zip(edition.packs, edition.digests, strict=True):
        if pack.version and not Pack.objects.filter(digest=digest).exists():
            raise UnreadableError(f"you do not have its book, “{pack.name}”; import the file first")
