"""A league's fixtures as they stand, for its pages and for pairing."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from campaigns.leagues.fixtures import may_choose, open_fixtures, tonight
from campaigns.models import Evening, Fixture, League, Seat


@dataclass(frozen=True)
class OwnFixture:
    fixture: Fixture
    seat: Seat
    is_tonight: bool

    @property
    def opponent(self) -> Seat:
        return self.fixture.opponent_of(self.seat)

    @property
    def may_choose(self) -> bool:
        return may_choose(self.fixture, {self.seat.pk})

    @property
    def is_in_steps(self) -> bool:
        """The warband must finish these before it plays or reports another game."""
        campaign = self.seat.warband.latest.document.campaign
        return bool(campaign and campaign.unfinished)


@dataclass(frozen=True)
class FixtureList:
    # None unless an evening is under way.
    evening: Evening | None
    # The evening's open fixtures by table, and those that it has seen played.
    at_tables: list[Fixture]
    played: list[Fixture]
    # Open fixtures that have no table tonight.
    waiting: list[Fixture]
    own_seats: Sequence[Seat]

    @property
    def own(self) -> list[OwnFixture]:
        return [
            OwnFixture(fixture, seat, fixture in self.at_tables)
            for fixture in (*self.at_tables, *self.waiting)
            for seat in self.own_seats
            if seat.pk in fixture.seat_ids
        ]

    @property
    def bye(self) -> Seat | None:
        seat = self.evening.bye if self.evening else None
        return seat if seat and seat.status == Seat.Status.PLAYING else None

    @property
    def has_bye_sat_out(self) -> bool:
        """Until a game has been played without them, the bye has cost its player nothing."""
        return bool(self.evening and self.bye and len(self.played) > self.evening.played_before_bye)

    @property
    def has_own_bye(self) -> bool:
        return self.bye in self.own_seats

    @property
    def expecting_a_game(self) -> set[int]:
        """The ids of the seats that are at a table, or have the bye."""
        seated = {pk for fixture in self.at_tables for pk in fixture.seat_ids}
        return seated | {self.bye.pk} if self.bye else seated

    @property
    def fingerprint(self) -> str:
        """Tells the fixtures that a page showed from any others."""
        groups = [[each.key for each in group] for group in (self.at_tables, self.played, self.waiting)]
        shown = (self.evening and self.evening.pk, self.bye and self.bye.pk, groups)
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]


def fixture_list(league: League, own_seats: Sequence[Seat] = ()) -> FixtureList:
    evening, still_open = tonight(league), list(open_fixtures(league))
    if evening is None:
        return FixtureList(None, [], [], still_open, own_seats)
    at_tables = [each for each in still_open if each.evening_id == evening.pk]
    played = (
        evening.fixtures.filter(game__is_void=False)
        .select_related("first", "second", "game")
        .prefetch_related("game__sides")
        .order_by("game")
    )
    return FixtureList(
        evening,
        sorted(at_tables, key=lambda fixture: fixture.table or 0),
        list(played),
        [each for each in still_open if each not in at_tables],
        own_seats,
    )
