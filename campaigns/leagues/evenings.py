"""Pairing the players who have come to an evening."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from armoury.campaign_rules import CampaignRules
from campaigns.leagues import ORGANISER
from campaigns.leagues.board import Row
from campaigns.leagues.fixture_list import FixtureList
from campaigns.leagues.fixtures import new_fixture
from campaigns.models import Evening, Fixture, League, Seat
from events.pairing import Contender, pair
from warbands.edits import EditError


@dataclass(frozen=True)
class Plan:
    is_new_evening: bool
    # The open fixtures that are to be played at this evening, and the pairs that need one.
    kept: list[Fixture]
    pairs: list[tuple[Row, Row]]
    bye: Row | None


def plan_evening(
    league: League, now: FixtureList, came: Sequence[Row], *, afresh: bool, is_new_evening: bool
) -> Plan:
    """This only reads, so it needs no lock. `afresh` also breaks up the pairs that were made tonight."""
    is_new_evening = is_new_evening or now.evening is None
    free, kept = {row.seat.pk: row for row in came}, []
    for fixture in (*now.at_tables, *now.waiting):
        is_broken_up = afresh and fixture in now.at_tables and not fixture.is_arranged
        if fixture.seat_ids <= free.keys() and not is_broken_up:
            kept.append(fixture)
            free = {pk: row for pk, row in free.items() if pk not in fixture.seat_ids}
    byes = _byes(league, uncounted=None if is_new_evening or now.has_bye_sat_out else now.evening)
    # The seats' keys are random, so their order is a fair draw that is the same every time.
    rows = {row.seat.key: row for row in sorted(free.values(), key=lambda row: row.seat.key)}
    pairing = pair([_contender(row, byes[row.seat.key]) for row in rows.values()])
    unchanged, pairs = {each.seat_ids: each for each in now.at_tables}, []
    for first, second in pairing.tables:
        if same := unchanged.get(frozenset((rows[first].seat.pk, rows[second].seat.pk))):
            kept.append(same)
        else:
            pairs.append((rows[first], rows[second]))
    return Plan(is_new_evening, kept, pairs, rows[pairing.bye] if pairing.bye else None)


def _byes(league: League, uncounted: Evening | None) -> Counter[str]:
    """By the keys of the seats. `uncounted` is an evening whose present bye is left out."""
    byes = Counter[str]()
    for evening in league.evenings.select_related("bye"):
        byes.update(evening.earlier_byes)
        if evening.bye and evening != uncounted:
            byes[evening.bye.key] += 1
    return byes


def _contender(row: Row, byes: int) -> Contender:
    meetings: defaultdict[str, int] = defaultdict(int)
    for side in row.seat.sides.all():
        for opponent in () if side.game.is_void else side.opponents:
            meetings[opponent.seat or ""] += 1
    return Contender(row.seat.key, round(row.tally.rating), row.rank, meetings, byes)


def carry_out(league: League, rules: CampaignRules, now: FixtureList, plan: Plan) -> None:
    """The caller holds the league's lock, and has checked that the fixtures are still those of `now`."""
    evening = league.evenings.create() if plan.is_new_evening or now.evening is None else now.evening
    for fixture in now.at_tables:
        if fixture not in plan.kept:
            _take_off_table(fixture, is_carried_over=plan.is_new_evening)
    staying = [each for each in plan.kept if each.evening_id == evening.pk]
    arriving = [each for each in plan.kept if each not in staying]
    arriving += [new_fixture(league, rules, *rows)[0] for rows in plan.pairs]
    for fixture, table in zip(arriving, _free_tables(staying), strict=False):
        _put_on_table(fixture, evening, table)
    bye = plan.bye.seat if plan.bye else None
    if arriving or staying != now.at_tables or bye != evening.bye:
        _give_bye(evening, now, bye)
        told = [*map(str, staying + arriving), *([f"{bye} has the bye"] if bye else [])]
        league.log.create(
            who=ORGANISER, kind="game", text=f"Paired the evening: {'; '.join(told) or 'nobody'}"
        )


def _give_bye(evening: Evening, now: FixtureList, seat: Seat | None) -> None:
    if evening == now.evening:
        if now.bye and now.has_bye_sat_out:
            evening.earlier_byes.append(now.bye.key)
        evening.played_before_bye = len(now.played)
    evening.bye = seat
    evening.save(update_fields=["bye", "played_before_bye", "earlier_byes"])


def _put_on_table(fixture: Fixture, evening: Evening, table: int | None) -> None:
    """A fixture that was waiting was read before the lock, and its scenario may have been chosen since."""
    fixture.evening, fixture.table, fixture.is_arranged = evening, table, fixture.pk is not None
    fixture.save(update_fields=["evening", "table", "is_arranged"] if fixture.is_arranged else None)


def _take_off_table(fixture: Fixture, *, is_carried_over: bool = False) -> None:
    if fixture.is_arranged or is_carried_over:
        Fixture.objects.filter(pk=fixture.pk).update(evening=None, table=None, is_arranged=True)
    else:
        Fixture.objects.filter(pk=fixture.pk).delete()


def _free_tables(fixtures: Sequence[Fixture]) -> Iterator[int]:
    taken = {fixture.table for fixture in fixtures}
    return (table for table in count(1) if table not in taken)


def swap(
    league: League, rules: CampaignRules, now: FixtureList, rows: Sequence[Row], one: Row, other: Row
) -> None:
    """Each takes the other's place: at a table, with the bye, or away. The caller holds the league's lock."""
    by_id, exchange = {row.seat.pk: row for row in rows}, {one.seat.pk: other, other.seat.pk: one}
    if now.evening is None or not exchange.keys() & now.expecting_a_game:
        raise EditError("Neither of those two has a table or the bye tonight.")
    touched = [each for each in now.at_tables if each.seat_ids & exchange.keys()]
    if any(each.seat_ids == exchange.keys() for each in touched):
        raise EditError("Those two play each other already.")
    waiting = {each.seat_ids: each for each in now.waiting}
    for old in touched:
        first, second = (exchange.get(pk, by_id[pk]) for pk in (old.first_id, old.second_id))
        _take_off_table(old)
        new = waiting.get(frozenset((first.seat.pk, second.seat.pk)))
        _put_on_table(new or new_fixture(league, rules, first, second)[0], now.evening, old.table)
    if now.bye and now.bye.pk in exchange:
        Evening.objects.filter(pk=now.evening.pk).update(bye=exchange[now.bye.pk].seat)
    league.log.create(who=ORGANISER, kind="game", text=f"Swapped {one.seat} and {other.seat}")
