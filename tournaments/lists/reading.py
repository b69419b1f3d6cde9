"""Reading many lists from files and share links. A list that cannot be read does not stop the rest."""

from dataclasses import dataclass
from pathlib import PurePosixPath
from time import monotonic

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest

from armoury.edition import Edition
from armoury.models import Pack
from importers.draft import Draft
from importers.loading import import_roster_file, load, read_to_keep
from importers.matching.search import best_match
from importers.referrals import Referral
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.formats.roster_import import Imported
from rosters.links import SHARE_LINK, readers_copy, shared_sheet, token_in
from tournaments.lists.carried_packs import CarriedPacks
from tournaments.lists.freezing import FrozenList, freeze, require_same_game
from warbands.document import MAX_NAME, Document
from warbands.edits import EditError
from warbands.packs import registry_of
from warbands.rules import Sheet
from warbands.rules.event_checks import own_packs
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
    request: HttpRequest, files: "list[UploadedFile[bytes]]", links: list[str], edition: Edition
) -> list[ReadList]:
    """A list that names no edition is read under this one."""
    reader, lists = _Reader(request, edition), []
    # Each PDF has a time limit of its own, and many slow ones must not hold the request for long either.
    deadline = monotonic() + _MOST_SECONDS
    for file in files:
        source = clean_line(file.name or "")
        if monotonic() < deadline:
            lists.append(reader.read(source, file.read(MAX_FILE_BYTES + 1)))
        else:
            cause = f"the files before it took the limit of {_MOST_SECONDS} seconds to read"
            lists.append(ReadList(source, error=f"{cause}; check it again in a smaller batch"))
    return [*lists, *(reader.read(clean_line(link[:200]), link) for link in links)]


class _Reader:
    def __init__(self, request: HttpRequest, edition: Edition) -> None:
        self.request, self.edition, self.registry = request, edition, registry_of(request)

    def read(self, source: str, content: bytes | str) -> ReadList:
        try:
            frozen = self._from_link(content) if isinstance(content, str) else self._from_file(content)
            checked_json(frozen.sheet.document)
        except (UnreadableError, EditError) as error:
            return ReadList(source, error=str(error))
        return ReadList(source, frozen)

    def _from_link(self, line: str) -> FrozenList:
        if (token := token_in(line)) is None:
            raise UnreadableError(
                "this is not a share link of this server, and Firestep fetches nothing from others"
            )
        sheet = shared_sheet(token, self.registry)
        if own_packs(sheet.catalogue):
            # A tournament's file holds the packs of its lists, and a share link must not give one away.
            sheet = readers_copy(sheet, self.registry)
        return freeze(sheet, self.edition, stated_cost=sheet.cost)

    def _from_file(self, content: bytes) -> FrozenList:
        found = load(content, self.registry)
        if isinstance(found, Draft):
            match = best_match(Referral(self.edition.path).applied_to(found, self.registry), self.registry)
            notes = (note.message for note in match.imported.notes)
            return freeze(match.sheet, self.edition, notes, match.stated)
        imported = import_roster_file(found, self.registry)
        if _unstored_books(imported.sheet):
            require_same_game(imported.sheet, self.edition)
            imported = self._read_and_store_books(content)
        return freeze(imported.sheet, self.edition, (note.message for note in imported.notes))

    def _read_and_store_books(self, content: bytes) -> Imported:
        """The list could not be opened again without them. Its player's house rules are not kept."""
        packs = CarriedPacks(self.request)
        imported = read_to_keep(content, packs.unpacker)
        packs.store(_unstored_books(imported.sheet))
        self.registry = registry_of(self.request)
        return imported


def _unstored_books(sheet: Sheet) -> set[str]:
    """The digests of the army book or pasted table that a list comes from, if it is only in its file."""
    edition, books = sheet.catalogue.edition, own_packs(sheet.catalogue)
    digests = {digest for pack, digest in zip(edition.packs, edition.digests, strict=True) if pack in books}
    return digests - set(Pack.objects.filter(digest__in=digests).values_list("digest", flat=True))
