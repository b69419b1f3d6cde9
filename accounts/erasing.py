"""Deleting an account: what goes, and what stays because other players depend on it."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Q

from accounts.models import Account
from accounts.placeholders import leave_placeholder
from armoury.models import Pack
from battles.models import Battle
from campaigns.models import League, Member, Seat
from tournaments.models import Entrant
from warbands.models import Access, Player, PlayerPack, Revision, Warband
from warbands.players import shut_out


@dataclass(frozen=True)
class DeletionPlan:
    """The page that asks and the deletion itself both go by this."""

    # Nobody else can edit these. The `seated` are those of them that a shared league shows.
    own_warbands: list[Warband]
    seated: list[Warband]
    shared_warbands: list[Warband]
    own_leagues: list[League]
    shared_leagues: list[League]
    # The shared leagues that have no other organiser.
    leaderless: list[League]


def deletion_plan_for(player: Player) -> DeletionPlan:
    editors, members = Access.objects.exclude(player=player), Member.objects.exclude(player=player)
    warbands = Warband.objects.filter(access__player=player).select_related("head").order_by("pk")
    own = warbands.exclude(pk__in=editors.values("warband"))
    seats = Seat.objects.filter(warband__access__player=player)
    leagues = League.objects.filter(
        Q(pk__in=player.memberships.values("league")) | Q(pk__in=seats.values("league"))
    ).order_by("pk")
    other_seats = Seat.objects.filter(warband__in=editors.values("warband"))
    is_shared = Q(pk__in=members.values("league")) | Q(pk__in=other_seats.values("league"))
    shared = leagues.filter(is_shared)
    organised = shared.filter(members__player=player, members__is_organiser=True)
    return DeletionPlan(
        own_warbands=list(own),
        seated=list(own.filter(pk__in=seats.filter(league__in=shared).values("warband"))),
        shared_warbands=list(warbands.filter(pk__in=editors.values("warband"))),
        own_leagues=list(leagues.exclude(is_shared)),
        shared_leagues=list(shared),
        leaderless=list(organised.exclude(pk__in=members.filter(is_organiser=True).values("league"))),
    )


def delete_account(account: Account) -> None:
    packs = list(account.player.own_packs.all())
    account.user.delete()
    # Afterwards, because the search for a pack's users reads every revision and must not hold up writers.
    for pack in packs:
        if not _is_needed(pack):
            with transaction.atomic():
                Pack.objects.filter(key=pack.key).delete()
                pack.delete()


def account_deleted(instance: Account, **_: Any) -> None:
    """It runs in the transaction that deletes the user."""
    player = Player.objects.select_for_update().get(pk=instance.player_id)
    plan = deletion_plan_for(player)
    # Accounts that were deleted earlier left these.
    placeholders = list(
        Warband.objects.filter(seats__league__in=plan.own_leagues, access=None, deleted_at__isnull=False)
    )
    for league in plan.own_leagues:
        league.delete()
    for seat in Seat.objects.filter(warband__in=plan.seated):
        leave_placeholder(seat)
    for warband in (*plan.own_warbands, *placeholders):
        warband.delete()
    shut_out(player.pk, "This browser was signed out: the account was deleted.")
    player.delete()


def _is_needed(pack: PlayerPack) -> bool:
    """A warband keeps its pack even when its player has taken the pack off their list."""
    return (
        pack.readers.exists()
        or League.objects.filter(edition__contains=pack.key).exists()
        or Entrant.objects.filter(document__contains=pack.key).exists()
        or Battle.objects.filter(content__contains=pack.key).exists()
        or Revision.objects.filter(content__contains=pack.key).exists()
    )
