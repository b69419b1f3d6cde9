"""Working out what a backup gives, what must be asked first, and then storing it all at once."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from armoury.installed import content_hash_of, current_registry, lock_pack
from rosters.formats.backup import Backup
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_export import roster_fields
from rosters.formats.roster_import import Note
from rosters.packs.carried import UnknownPackError, Unpacker
from warbands.access import player_id, player_of, warbands_of
from warbands.document import MAX_NAME
from warbands.models import Picture, Player, PlayerPack, Warband
from warbands.packs import registry_of
from warbands.pictures.decoding import pictures_from_backup
from warbands.pictures.keys import pictures_in, without_pictures
from warbands.pictures.store import check_player_room, keys_held, save_pictures
from warbands.players import lock_players
from warbands.revisions import create_prepared, prepare_warband, sheet_of
from warbands.rules import Sheet, evaluate
from warbands.rules.unread import verdict_word
from warbands.text import clean_line

# Each choice has to be assembled and each warband priced under it, while the player waits.
_MOST_CHOICES = 25
_MOST_PRICED = 10


@dataclass(frozen=True)
class Choice:
    hash: str
    title: str
    # A line for each warband, with what it would cost.
    outcomes: list[str]


@dataclass
class Question:
    """Which pack a name means, for the warbands that give it."""

    unknown: UnknownPackError
    # The pack as the player would know it.
    name: str
    # Each warband's title and roster file.
    warbands: list[tuple[str, Any]] = field(default_factory=list)


def own_packs(request: HttpRequest) -> QuerySet[PlayerPack]:
    return PlayerPack.objects.filter(owner=player_id(request), readers=player_id(request))


def own_sheets(request: HttpRequest) -> list[Sheet]:
    registry, warbands = current_registry(), warbands_of(request).filter(deleted_at=None).order_by("pk")
    return [sheet_of(each.latest, registry) for each in warbands]


class Restoration:
    """A backup, read for one browser. A warband that cannot be read does not stop the rest."""

    def __init__(self, request: HttpRequest, backup: Backup) -> None:
        self.request, self.backup = request, backup
        self._own_keys = list(own_packs(request).order_by("key").values_list("key", flat=True))
        self.unpacker = Unpacker(registry_of(request), [*backup.uploads, *backup.packs], self._own_keys)
        self.sheets: list[Sheet] = []
        self.notes: list[Note] = []
        self.failures = list(backup.faults)
        self.unreadable = 0
        self.questions: dict[str, Question] = {}
        for number, roster in enumerate(backup.rosters, start=1):
            self._read(_title(roster, number), roster)
        self._spare_digests = set() if self.questions else self._unpack_spare_packs()
        self._pictures = [] if self.questions else self._checked_pictures()

    def _read(self, title: str, roster: Any) -> None:
        try:
            imported = self.unpacker.read(roster, self.backup.chosen)
        except UnreadableError as error:
            cause = str(error)
            if isinstance(error, UnknownPackError):
                if self.backup.chosen.get(error.ref) != "":
                    key = error.ref.partition("@")[0]
                    name = {line.key: line.name for line in self.backup.packs}.get(key, key)
                    question = self.questions.setdefault(error.ref, Question(error, name))
                    question.warbands.append((title, roster))
                    return
                cause = f"no pack was chosen for '{error.ref}'"
            if self.backup.is_one_roster:
                raise UnreadableError(cause) from None
            self.failures.append(f"{title} was not restored: {cause[:300]}")
            self.unreadable += 1
        else:
            self.sheets.append(imported.sheet)
            self.notes += imported.notes

    def _unpack_spare_packs(self) -> set[str]:
        """The digests of the backup's packs that no warband is on."""
        digests: set[str] = set()
        for line in self.backup.packs:
            if not self.unpacker.was_needed(line):
                try:
                    digests.update(self.unpacker.unpack(line))
                except UnreadableError as error:
                    self.failures.append(f"The pack “{line.name}” was not restored: {str(error)[:300]}")
        return digests

    def _checked_pictures(self) -> list[Picture]:
        """Only those that its warbands name."""
        files, named = self.backup.pictures, _pictures_of(self.sheets)
        return pictures_from_backup({key: files[key] for key in named & files.keys()})

    def choices(self, question: Question) -> list[Choice]:
        """The file's packs, then those with a like key, then the player's others, if they can be read."""
        unknown, number = question.unknown, question.unknown.ref.partition("@")[2]
        lines = [
            line for line in self.unpacker.carried.values() if bool(line.extends) == bool(unknown.extends)
        ]
        titles = {line.hash: f"{line.name}, version {line.version} in the file" for line in lines}
        titles |= {line.hash: f"{line.name}, as uploaded" for line in self.backup.uploads}
        usable = [each for each in self.unpacker.usable if each[1].extends == unknown.extends]
        usable.sort(key=lambda each: (not unknown.is_like(each[1]), str(each[1].version) != number))
        for digest, header in usable[:_MOST_CHOICES]:
            titles.setdefault(content_hash_of(digest), f"{header.name}, version {header.version}")
        found = []
        for wanted, title in titles.items():
            chosen = self.backup.chosen | {unknown.ref: wanted}
            priced = question.warbands[:_MOST_PRICED]
            outcomes = [(name, *self._outcome(roster, chosen)) for name, roster in priced]
            is_uploaded = any(line.hash == wanted for line in self.backup.uploads)
            if is_uploaded or any(is_read for _, is_read, _ in outcomes):
                found.append(Choice(wanted, title, [f"{name}: {words}" for name, _, words in outcomes]))
        return found

    def _outcome(self, roster: Any, chosen: dict[str, str]) -> tuple[bool, str]:
        """Whether the warband can be read, and its cost or the cause."""
        try:
            sheet = self.unpacker.read(roster, chosen).sheet
        except UnknownPackError:
            return True, "its cost depends on another pack, which is asked about next"
        except UnreadableError as error:
            return False, str(error)[:200]
        return True, f"{sheet.catalogue.edition.price_text(sheet.cost)}, {verdict_word(sheet).lower()}"

    def save(self) -> tuple[list[Warband], int] | None:
        """The new warbands and the number of new packs, or None if the backup must be read again first.

        What to store is worked out before the transaction, which on SQLite holds up every other writer.
        """
        is_one = self.backup.is_one_roster
        present, missing = self._present_ids(), self._missing_pictures()
        sheets = self.sheets if is_one else self._lacking_from(own_sheets(self.request), missing)
        summary = "Imported from a roster file" if is_one else "Restored from a backup"
        prepared = [prepare_warband(sheet, summary, missing) for sheet in sheets]
        pictures = {key for each in prepared for key in each.pictures}
        digests = self._spare_digests.union(*(sheet.catalogue.edition.digests for sheet in sheets))
        self.unpacker.prepare_to_store(digests)
        self._report_missing(missing)
        with transaction.atomic():
            owner = player_of(self.request)
            lock_players(owner.pk)
            for key in self._own_keys:
                lock_pack(key)
            # Another request, such as a second tap, may have stored the same while this one read it.
            if (
                self.unpacker.is_outdated(registry_of(self.request))
                or self._present_ids() != present
                or self._missing_pictures() != missing
            ):
                return None
            self._save_pictures(pictures, owner)
            packs = self.unpacker.store(digests, owner)
            return create_prepared(prepared, owner), packs

    def _present_ids(self) -> set[int]:
        """The player's warbands, which a backup's are compared with. A roster file is compared with none."""
        if self.backup.is_one_roster:
            return set()
        return set(warbands_of(self.request).filter(deleted_at=None).values_list("pk", flat=True))

    def _missing_pictures(self) -> set[str]:
        """The keys that the file names, and that neither it nor the player has."""
        missing = _pictures_of(self.sheets) - {picture.key for picture in self._pictures}
        return missing - keys_held(Q(warband__access__player=player_id(self.request)), missing)

    def _report_missing(self, keys: set[str]) -> None:
        if keys and self.backup.is_one_roster:
            self.notes.append(Note("pictures", "pictures are named but not included, so they were left out"))
            return
        for sheet in self.sheets:
            if count := len(pictures_in(sheet.document) & keys):
                lost = f"{count} picture{pluralize(count)}"
                self.failures.append(f"“{sheet.name}” lacks {lost}, missing or damaged in the backup.")

    def _save_pictures(self, named: set[str], owner: Player) -> None:
        pictures = [picture for picture in self._pictures if picture.key in named]
        check_player_room(owner, {picture.key for picture in pictures})
        save_pictures(pictures)

    def _lacking_from(self, present: Iterable[Sheet], missing_pictures: set[str]) -> list[Sheet]:
        """The warbands that the player does not have already."""
        known, lacking = [_content(sheet) for sheet in present], []
        for sheet in self.sheets:
            document = without_pictures(sheet.document, missing_pictures)
            as_saved = (
                sheet if document is sheet.document else evaluate(sheet.catalogue, document, like=sheet)
            )
            if (content := _content(as_saved)) in known:
                known.remove(content)
            else:
                lacking.append(sheet)
        return lacking


def _pictures_of(sheets: Iterable[Sheet]) -> set[str]:
    return {key for sheet in sheets for key in pictures_in(sheet.document)}


def _title(roster: Any, number: int) -> str:
    name = roster.get("name") if isinstance(roster, dict) else None
    return f"“{clean_line(name[:MAX_NAME])}”" if name and isinstance(name, str) else f"Warband {number}"


def _content(sheet: Sheet) -> dict[str, Any]:
    """Its roster file, with each added pack known by its hash and not by its key on this server."""
    fields = roster_fields(sheet)
    hashes = {line["ref"]: line["hash"] for line in fields.pop("added_packs", ())}
    packs = [hashes.get(ref, ref) for ref in (fields.pop("ruleset"), *fields.pop("layers", ()))]
    return fields | {"packs": packs}
