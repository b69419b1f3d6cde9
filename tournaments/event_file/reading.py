"""Making a new tournament from a file. Either all of it is read, or none of it is kept."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from django.db import transaction
from django.http import HttpRequest

from armoury.names import joined
from rosters.formats.decode import UnreadableError
from rosters.formats.event_fields import read_event
from rosters.formats.roster_schema import EventFields
from tournaments.event_file.schema import (
    EventFile,
    FullGameLine,
    FullPlayerLine,
    decode_file,
    parse_file,
)
from tournaments.lists.carried_packs import CarriedPacks
from tournaments.lists.freezing import freeze_as_written
from tournaments.lists.reading import without_token
from tournaments.models import LogLine, Match, Participant, Tournament
from warbands.access import player_of
from warbands.edits import EditError
from warbands.models import new_token
from warbands.players import lock_players


class EventImport:
    """A file, read for one browser. Reading is slow and takes no lock; `save` then stores it."""

    def __init__(self, request: HttpRequest, data: bytes) -> None:
        self.request, self.file = request, parse_file(EventFile, decode_file(data))
        file = self.file
        self._packs = CarriedPacks(request, file.added_packs)
        self.edition = self._packs.unpacker.edition_named(file.ruleset, file.layers, file.added_packs)
        stated = file.rules.model_dump(include=set(type(file.rules).model_fields))
        event, remarks = read_event(EventFields(name=file.name, **stated), self.edition)
        self.rules = event.rules
        # What the organiser should know about how the file was read.
        self.remarks = [*remarks, *self._skipped()]
        self._players = {line.name: self._player(line) for line in file.players}

    def _skipped(self) -> Iterator[str]:
        file = self.file
        parts = [file, file.rules, *file.players, *(game for games in file.rounds for game in games)]
        if unknown := sorted({f"'{key[:40]}'" for part in parts for key in part.model_extra or ()}):
            yield f"these fields are unknown, and were skipped: {joined(unknown[:10])}"
        if any(file.scenarios[len(file.rounds) :]):
            yield "the scenarios of rounds that are not paired yet were skipped"

    def _player(self, line: FullPlayerLine) -> Participant:
        arrival = line.handed_in
        fields: dict[str, Any] = {"error": arrival.error, "source": without_token(arrival.source)}
        if line.roster is not None:
            try:
                imported = self._packs.unpacker.read(line.roster)
                notes = [*arrival.notes, *(note.message for note in imported.notes)]
                frozen = freeze_as_written(imported.sheet, self.edition, notes, arrival.stated_cost)
                fields = frozen.fields | {"source": fields["source"] or "The tournament’s file"}
            except (UnreadableError, EditError) as error:
                raise UnreadableError(f"the list of '{line.name}' cannot be read: {error}") from None
        return Participant(
            name=line.name,
            is_dropped=line.dropped,
            claim_token=new_token(),
            handed_in_at=arrival.at,
            **fields,
        )

    @transaction.atomic
    def save(self, slug: str) -> Tournament:
        """A repeated request gives the same slug, and gets the tournament that the first one made."""
        organiser, file = player_of(self.request), self.file
        lock_players(organiser.pk)
        if made := Tournament.objects.filter(slug=slug, organisers__player=organiser).first():
            return made
        used = {digest for each in self._players.values() for digest in each.pack_versions}
        self._packs.store(used | set(self.edition.digests))
        tournament = Tournament.objects.create(
            slug=slug,
            name=file.name,
            stated_rules=self.rules.model_dump(mode="json"),
            planned_rounds=file.planned_rounds,
            deadline=file.deadline,
            time_zone=file.time_zone,
            lists_are_revealed=file.lists_revealed,
        )
        tournament.organisers.create(player=organiser)
        for each in self._players.values():
            each.tournament = tournament
        Participant.objects.bulk_create(self._players.values())
        self._save_rounds(tournament)
        self._save_log(tournament)
        return tournament

    def _save_rounds(self, tournament: Tournament) -> None:
        scenarios = iter(self.file.scenarios)
        for number, games in enumerate(self.file.rounds, start=1):
            added = tournament.rounds.create(number=number, scenario=next(scenarios, ""))
            taken = {game.table for game in games}
            free_tables = (table for table in count(1) if table not in taken)
            matches = [self._match(game, free_tables) for game in games]
            for match in matches:
                match.round = added
            Match.objects.bulk_create(matches)

    def _match(self, game: FullGameLine, free_tables: Iterator[int]) -> Match:
        first, *others = (self._players[name] for name in game.players)
        match = Match(
            first=first, first_forfeits=first.name in game.forfeits, is_unavoidable=game.unavoidable
        )
        if others:
            match.second, match.second_forfeits = others[0], others[0].name in game.forfeits
            match.table = game.table or next(free_tables)
        if game.scores:
            match.first_score, match.second_score = game.scores
            match.status = Match.Status.CONFIRMED
        elif report := game.reported:
            match.first_score, match.second_score = report.scores
            match.status = Match.Status.DISPUTED if report.disputed else Match.Status.REPORTED
            match.reported_by = self._players[report.by] if report.by else None
        return match

    def _save_log(self, tournament: Tournament) -> None:
        entries = self.file.log
        lines = LogLine.objects.bulk_create(
            LogLine(tournament=tournament, text=each.text) for each in entries
        )
        # Django gives a new line the present time, whatever time it is given.
        for line, entry in zip(lines, entries, strict=True):
            line.created_at = entry.at
        LogLine.objects.bulk_update(lines, ["created_at"], batch_size=200)
