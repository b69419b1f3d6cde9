"""Finding, making and closing fixtures. Whoever changes one holds the league's lock."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from armoury.campaign_rules import CampaignRules
from campaigns.leagues.board import Row, scenario_for
from campaigns.leagues.membership import seats_in_play
from campaigns.models import Evening, Fixture, Game, League, Seat, Side
from warbands.document import Opponent


def tonight(league: League) -> Evening | None:
    evening = league.evenings.select_related("bye").order_by("pk").last()
    return evening if evening and not evening.is_over else None


def open_fixtures(league: League) -> QuerySet[Fixture]:
    """The oldest first. A fixture lapses when one of its players leaves the league."""
    seats = seats_in_play(league)
    return (
        league.fixtures.filter(Q(game=None) | Q(game__is_void=True), first__in=seats, second__in=seats)
        .select_related("first", "second", "chooser", "game")
        .order_by("pk")
    )


def named_by(request: HttpRequest, seat: Seat) -> Fixture | None:
    """The seat's fixture whose Play or Report button led to this page."""
    if not (key := request.GET.get("fixture")):
        return None
    return open_fixtures(seat.league).filter(Q(first=seat) | Q(second=seat), key=key).first()


def scenario_between(league: League, parties: Sequence[Opponent]) -> str:
    """That of the fixture which a game between these two would close, for a report that names none."""
    keys = {each.seat for each in parties}
    theirs = (each for each in open_fixtures(league) if keys == {each.first.key, each.second.key})
    return next((each.scenario for each in theirs), "")


def new_fixture(league: League, rules: CampaignRules, first: Row, second: Row) -> tuple[Fixture, str]:
    """A fixture that is not saved yet, and its roll in words. The roll goes in the log, once."""
    roll = scenario_for(league, rules, first, second)
    fixture = Fixture(league=league, first=first.seat, second=second.seat)
    if len(roll.scenarios) == 1:
        fixture.scenario = roll.scenarios[0]
    elif roll.scenarios:
        fixture.options, fixture.chooser = list(roll.scenarios), roll.chooser
    if roll.scenarios and not league.log.filter(who="Firestep", text=roll.text).exists():
        league.log.create(who="Firestep", kind="roll", text=roll.text)
    return fixture, roll.text


def arrange(league: League, rules: CampaignRules, first: Row, second: Row, *, is_kept: bool) -> str:
    """Roll for two warbands that have no fixture, and return the roll in words. `is_kept` gives them one."""
    for fixture in open_fixtures(league):
        if fixture.seat_ids == {first.seat.pk, second.seat.pk}:
            return f"{fixture} is a fixture already" + f", with {fixture.scenario}" * bool(fixture.scenario)
    fixture, told = new_fixture(league, rules, first, second)
    if is_kept:
        fixture.is_arranged = True
        fixture.save()
    return told


def close_with(game: Game) -> None:
    """Call when a game is first reported, and when a correction changes who played it."""
    played = set(Side.objects.filter(game=game).values_list("seat", flat=True))
    game.fixtures.update(game=None)
    if game.is_void:
        return
    # A withdrawn report can leave a pair with two open fixtures. The game closes only the older.
    oldest: dict[frozenset[int], int] = {}
    for fixture in open_fixtures(game.league):
        if fixture.seat_ids <= played:
            oldest.setdefault(fixture.seat_ids, fixture.pk)
    Fixture.objects.filter(pk__in=oldest.values()).update(game=game)


def may_choose(fixture: Fixture, seats: set[int]) -> bool:
    """Whether the player of these seats, given by id, may pick the scenario."""
    choosers = {fixture.chooser_id} if fixture.chooser_id else fixture.seat_ids
    return bool(fixture.options and choosers & seats)


def may_cancel(fixture: Fixture, seats: set[int]) -> bool:
    """Tonight's tables are the organiser's. Any other fixture can be called off by either player."""
    evening = tonight(fixture.league)
    return bool(fixture.seat_ids & seats) and not (evening and fixture.evening_id == evening.pk)


def change(fixture: Fixture, who: str, scenario: str, table: int | None) -> None:
    """A fixture that has the table already gets this one's in exchange."""
    if scenario != fixture.scenario:
        text = f"Set the scenario of {fixture} to {scenario or 'none'}"
        fixture.league.log.create(who=who, kind="game", text=text)
    if table != fixture.table:
        open_fixtures(fixture.league).filter(evening=fixture.evening, table=table).update(table=fixture.table)
    fixture.scenario, fixture.table = scenario, table
    fixture.save(update_fields=["scenario", "table"])


def cancel(fixture: Fixture, who: str) -> None:
    fixture.league.log.create(who=who, kind="game", text=f"Cancelled the fixture {fixture}")
    fixture.delete()
