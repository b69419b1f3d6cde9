"""A tournament's players, rounds and standings, read in three queries and without anyone's list."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from events.pairing import Contender
from tournaments.models import Match, Participant, Round, Tournament
from tournaments.standings import Result, Standing, contenders, standings
from warbands.edits import EditError


@dataclass
class RoundSheet:
    round: Round
    matches: list[Match] = field(default_factory=list)
    # The matches that are a rematch or a second bye.
    repeats: list[Match] = field(default_factory=list)

    @property
    def unsettled(self) -> list[Match]:
        return [match for match in self.matches if not match.is_settled]

    @property
    def with_results(self) -> list[Match]:
        return [match for match in self.matches if match.second and (match.scores or match.forfeiters)]

    @property
    def by_name(self) -> list[tuple[Participant, Participant | None, Match]]:
        """Each player with their opponent and their match."""
        sides = [(match.first, match.second, match) for match in self.matches]
        sides += [(match.second, match.first, match) for match in self.matches if match.second]
        return sorted(sides, key=lambda side: side[0].sort_key)

    @property
    def version(self) -> str:
        return _digest([match.fingerprint for match in self.matches])

    @property
    def seating(self) -> str:
        """Unlike the version, this stays the same while scores come in."""
        return _digest([(match.first_id, match.second_id) for match in self.matches])

    def match_of(self, participant: Participant | None) -> Match | None:
        return next((match for match in self.matches if participant in match.players), None)


class Board:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        # The matches are read first, so that a round that is paired meanwhile brings no unknown player.
        matches = list(Match.objects.filter(round__tournament=tournament))
        sheets = {each.pk: RoundSheet(each) for each in tournament.rounds.all()}
        self.participants = list(tournament.participants.only("tournament", "key", "name", "is_dropped"))
        by_pk = {each.pk: each for each in self.participants}
        for match in matches:
            if sheet := sheets.get(match.round_id):
                match.round, match.first = sheet.round, by_pk[match.first_id]
                match.second = by_pk[match.second_id] if match.second_id else None
                sheet.matches.append(match)
        self.rounds = list(sheets.values())
        self._find_repeats()

    def _find_repeats(self) -> None:
        earlier = set()
        for sheet in self.rounds:
            for match in sheet.matches:
                if (players := frozenset((match.first_id, match.second_id))) in earlier:
                    sheet.repeats.append(match)
                earlier.add(players)

    @property
    def latest(self) -> RoundSheet | None:
        return self.rounds[-1] if self.rounds else None

    def round_or_latest(self, number: str) -> RoundSheet | None:
        return next((sheet for sheet in self.rounds if str(sheet.round.number) == number), self.latest)

    def round_with(self, key: str) -> RoundSheet:
        if found := next((sheet for sheet in self.rounds if sheet.round.key == key), None):
            return found
        raise EditError("That round has been taken back, so nothing was changed.")

    def participant(self, key: str) -> Participant:
        if key not in self.by_key:
            raise EditError("That player is no longer in the tournament.")
        return self.by_key[key]

    @cached_property
    def by_key(self) -> dict[str, Participant]:
        return {each.key: each for each in self.participants}

    @cached_property
    def paired(self) -> set[Participant]:
        return {player for sheet in self.rounds for match in sheet.matches for player in match.players}

    @property
    def results(self) -> list[Result]:
        return [match.result for sheet in self.rounds for match in sheet.matches]

    @cached_property
    def standings(self) -> list[tuple[Participant, Standing]]:
        """Level players are in order of name."""
        keys = [each.key for each in sorted(self.participants, key=lambda each: each.sort_key)]
        return [(self.by_key[row.key], row) for row in standings(keys, self.results)]

    @property
    def is_over(self) -> bool:
        """Every planned round has been played, and so has any that was paired after them."""
        planned = self.tournament.planned_rounds
        has_its_rounds = planned is not None and len(self.rounds) >= planned
        return has_its_rounds and not any(sheet.unsettled for sheet in self.rounds)

    @property
    def winners(self) -> list[Participant]:
        return [player for player, row in self.standings if row.place == 1] if self.is_over else []

    @property
    def next_title(self) -> str:
        return self.tournament.round_title(len(self.rounds) + 1)

    @property
    def seed(self) -> str:
        """For the next round's draw. A round that is taken back and paired again has the same one."""
        return f"{self.tournament.slug}/{len(self.rounds) + 1}"

    @property
    def contenders(self) -> list[Contender]:
        dropped = {each.key for each in self.participants if each.is_dropped}
        return contenders(list(self.by_key), self.results, self.seed, dropped)


def version_of(tournament: Tournament) -> str:
    """It changes whenever the public pages do. Every open page asks for it, so it builds no models.

    A view reads it before the board, so that a change in between makes the page look stale, not current.
    """
    players = tournament.participants.values_list("name", "is_dropped", "player", "handed_in_at")
    rounds = tournament.rounds.values_list("key", "scenario")
    results = ("first_score", "second_score", "status", "reported_by", "first_forfeits", "second_forfeits")
    matches = Match.objects.filter(round__tournament=tournament).order_by("pk")
    games = matches.values_list("first", "second", *results)
    return _digest((tournament.terms, list(players), list(rounds), list(games)))


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
