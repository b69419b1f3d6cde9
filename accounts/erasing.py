"""Deleting an account: what goes, and what stays because other players depend on it."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import Account
from armoury.models import Pack
from battles.models import Battle
from campaigns.leagues.membership import vacate
from campaigns.models import League, Member, Seat
from rosters.models import Entrant
from warbands.models import Access, Keeper, PlayerPack, Revision, Warband, new_token


@dataclass(frozen=True)
class Estate:
    """The page that asks and the deletion itself both go by this."""

    # Nobody else can edit these. The `seated` are those of them that a shared league shows.
    own_warbands: list[Warband]
    seated: list[Warband]
    shared_warbands: list[Warband]
    own_leagues: list[League]
    shared_leagues: list[League]
    # The shared leagues that have no other organiser.
    leaderless: list[League]


def estate_of(keeper: Keeper) -> Estate:
    editors, members = Access.objects.exclude(keeper=keeper), Member.objects.exclude(keeper=keeper)
    warbands = Warband.objects.filter(access__keeper=keeper).select_related("head").order_by("pk")
    own = warbands.exclude(pk__in=editors.values("warband"))
    seats = Seat.objects.filter(warband__access__keeper=keeper)
    leagues = League.objects.filter(
        Q(pk__in=keeper.memberships.values("league")) | Q(pk__in=seats.values("league"))
    ).order_by("pk")
    other_seats = Seat.objects.filter(warband__in=editors.values("warband"))
    is_shared = Q(pk__in=members.values("league")) | Q(pk__in=other_seats.values("league"))
    shared = leagues.filter(is_shared)
    organised = shared.filter(members__keeper=keeper, members__is_organiser=True)
    return Estate(
        own_warbands=list(own),
        seated=list(own.filter(pk__in=seats.filter(league__in=shared).values("warband"))),
        shared_warbands=list(warbands.filter(pk__in=editors.values("warband"))),
        own_leagues=list(leagues.exclude(is_shared)),
        shared_leagues=list(shared),
        leaderless=list(organised.exclude(pk__in=members.filter(is_organiser=True).values("league"))),
    )


def delete_account(account: Account) -> None:
    packs = list(account.keeper.own_packs.all())
    account.user.delete()
    # Afterwards, because the search for a pack's users reads every revision and must not hold up writers.
    for pack in packs:
        if not _is_needed(pack):
            with transaction.atomic():
                Pack.objects.filter(key=pack.key).delete()
                pack.delete()


def account_deleted(instance: Account, **_: Any) -> None:
    """It runs in the transaction that deletes the user."""
    keeper = Keeper.objects.select_for_update().get(pk=instance.keeper_id)
    estate = estate_of(keeper)
    # What accounts that were deleted earlier left on these boards.
    remains = list(
        Warband.objects.filter(seats__league__in=estate.own_leagues, access=None, deleted_at__isnull=False)
    )
    for league in estate.own_leagues:
        league.delete()
    for warband in {*estate.own_warbands, *remains}:
        if warband.seats.exists():
            _leave_to_leagues(warband)
        else:
            warband.delete()
    keeper.delete()


def _leave_to_leagues(warband: Warband) -> None:
    """A board is worked out from each seat's warband as it left, so that one revision stays."""
    for seat in warband.seats.filter(status=Seat.Status.PLAYING):
        vacate(seat, Seat.Status.DISBANDED)
    warband.seats.filter(left_as=None).update(left_as=warband.latest)
    shown = warband.revisions.filter(pk__in=warband.seats.values("left_as"))
    warband.head, warband.edit_token = shown.latest("number"), new_token()
    warband.deleted_at = timezone.now()
    warband.save()
    warband.share_links.all().delete()
    warband.battles.all().delete()
    warband.revisions.exclude(pk__in=shown).delete()


def _is_needed(pack: PlayerPack) -> bool:
    """A warband keeps its pack even when its player has taken the pack off their list."""
    return (
        pack.readers.exists()
        or League.objects.filter(edition__contains=pack.key).exists()
        or Entrant.objects.filter(document__contains=pack.key).exists()
        or Battle.objects.filter(content__contains=pack.key).exists()
        or Revision.objects.filter(content__contains=pack.key).exists()
    )
