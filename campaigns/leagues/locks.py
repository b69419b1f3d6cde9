"""Row locks. Every transaction takes them in one order: players, leagues, warbands, then any other row."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import Model, QuerySet

from campaigns.models import League, Seat
from warbands.errors import NotFoundError
from warbands.models import Warband


def lock_rows(rows: QuerySet[Any]) -> list[Any]:
    """Locks the rows in the order of their primary keys, and returns those keys."""
    return list(rows.select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True))


def lock_and_reload(row: Model) -> None:
    try:
        row.refresh_from_db(from_queryset=type(row)._default_manager.select_for_update())
    except ObjectDoesNotExist:
        raise NotFoundError("That has just been deleted.") from None


def lock_warbands(leagues: list[int], others: list[int]) -> None:
    """Locks the warbands that play in these leagues, and some others. Both are given by primary key."""
    seated = Seat.objects.filter(league__in=leagues, status=Seat.Status.PLAYING)
    lock_rows(Warband.objects.filter(pk__in=[*seated.values_list("warband", flat=True), *others]))


@contextmanager
def locked_league(league: League, joining: Warband | None = None) -> Iterator[None]:
    """A transaction in which nobody else can change the league or any of its warbands."""
    with transaction.atomic():
        lock_and_reload(league)
        lock_warbands([league.pk], [joining.pk] if joining else [])
        yield


@contextmanager
def locked_warband(warband: Warband) -> Iterator[Seat | None]:
    """A transaction that locks a warband and any league that it plays in. It yields the warband's seat."""
    seats = Seat.objects.filter(warband=warband, status=Seat.Status.PLAYING)
    while True:
        with transaction.atomic():
            leagues = lock_rows(League.objects.filter(pk__in=seats.values("league")))
            lock_warbands(leagues, [warband.pk])
            seat = seats.select_related("league").first()
            if seat is None or seat.league_id in leagues:
                yield seat
                return
            # It joined a league meanwhile. Rolling back frees the warband, so the league can be locked first.
            transaction.set_rollback(True)
