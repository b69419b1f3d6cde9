"""Deleting an account: what goes, and what stays because other players depend on it."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

from django.db import transaction
from django.db.models import F, JSONField, Q, QuerySet
from django.db.models.functions import Cast

from accounts.models import Account
from accounts.placeholders import leave_placeholder
from armoury.models import Pack
from battles.models import Battle
from campaigns.leagues.locks import lock_rows, lock_warbands
from campaigns.models import League, Member, Seat
from tournaments.models import Entrant, Organiser, Participant, Tournament
from tournaments.running.leaving import erase_place
from tournaments.running.organisers import lock_tournaments_of, tournaments_of
from warbands.models import Access, Player, PlayerPack, Revision, Warband
from warbands.pictures.clearing import delete_orphaned_pictures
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
    # Tournaments, divided in the same way.
    own_tournaments: list[Tournament]
    shared_tournaments: list[Tournament]
    leaderless_tournaments: list[Tournament]


def _leagues_of(player: Player) -> QuerySet[League]:
    seated = Seat.objects.filter(warband__access__player=player).values("league")
    return League.objects.filter(Q(pk__in=player.memberships.values("league")) | Q(pk__in=seated)).order_by(
        "pk"
    )


def deletion_plan_for(player: Player) -> DeletionPlan:
    editors, members = Access.objects.exclude(player=player), Member.objects.exclude(player=player)
    warbands = Warband.objects.filter(access__player=player).select_related("head").order_by("pk")
    own = warbands.exclude(pk__in=editors.values("warband"))
    seats = Seat.objects.filter(warband__access__player=player)
    leagues = _leagues_of(player)
    other_seats = Seat.objects.filter(warband__in=editors.values("warband"))
    is_shared = Q(pk__in=members.values("league")) | Q(pk__in=other_seats.values("league"))
    shared = leagues.filter(is_shared)
    organised = shared.filter(members__player=player, members__is_organiser=True)
    tournaments = tournaments_of(player.pk).order_by("pk")
    has_other_organiser = Q(pk__in=Organiser.objects.exclude(player=player).values("tournament"))
    has_other_player = Q(pk__in=Participant.objects.exclude(player=player).values("tournament"))
    is_organised = Q(pk__in=Organiser.objects.filter(player=player).values("tournament"))
    return DeletionPlan(
        own_warbands=list(own),
        seated=list(own.filter(pk__in=seats.filter(league__in=shared).values("warband"))),
        shared_warbands=list(warbands.filter(pk__in=editors.values("warband"))),
        own_leagues=list(leagues.exclude(is_shared)),
        shared_leagues=list(shared),
        leaderless=list(organised.exclude(pk__in=members.filter(is_organiser=True).values("league"))),
        own_tournaments=list(tournaments.exclude(has_other_organiser | has_other_player)),
        shared_tournaments=list(tournaments.filter(has_other_organiser | has_other_player)),
        leaderless_tournaments=list(tournaments.filter(is_organised, has_other_player, ~has_other_organiser)),
    )


def delete_account(account: Account) -> None:
    packs = list(account.player.own_packs.all())
    account.user.delete()
    # Afterwards, because the search for a pack's users reads every revision and must not hold up writers.
    in_use = _keys_in_use() if packs else set()
    for pack in packs:
        with transaction.atomic():
            lock_rows(PlayerPack.objects.filter(pk=pack.pk))
            if pack.key not in in_use and not pack.readers.exists():
                Pack.objects.filter(key=pack.key).delete()
                pack.delete()


def account_deleted(instance: Account, **_: Any) -> None:
    """It runs in the transaction that deletes the user."""
    player = Player.objects.select_for_update().filter(pk=instance.player_id).first()
    if player is None:  # Another request has just deleted the account.
        return
    leagues = lock_rows(_leagues_of(player))
    lock_tournaments_of(player.pk)
    lock_warbands(leagues, list(player.access.values_list("warband", flat=True)))
    plan = deletion_plan_for(player)
    # Accounts that were deleted earlier left these.
    placeholders = list(
        Warband.objects.filter(seats__league__in=plan.own_leagues, access=None, deleted_at__isnull=False)
    )
    for league in plan.own_leagues:
        league.delete()
    for tournament in plan.own_tournaments:
        tournament.delete()
    for participant in Participant.objects.filter(player=player):
        erase_place(participant)
    for seat in Seat.objects.filter(warband__in=plan.seated):
        leave_placeholder(seat)
    for warband in (*plan.own_warbands, *placeholders):
        warband.delete()
    delete_orphaned_pictures()
    shut_out(player.pk, "This browser was signed out: the account was deleted.")
    player.delete()


def _keys_in_use() -> set[str]:
    """A warband or an event keeps its pack even when every player has taken the pack off their list."""
    battles = Battle.objects.annotate(parsed=Cast("content", JSONField()))
    versions = chain(
        Revision.objects.values_list("pack_versions", flat=True).distinct(),
        Entrant.objects.order_by().values_list("pack_versions", flat=True).distinct(),
        Participant.objects.order_by().values_list("pack_versions", flat=True).distinct(),
        battles.values_list(F("parsed__theirs__pack_versions"), flat=True).distinct(),
    )
    digests = {digest for each in versions for digest in each or ()}
    keys = {key for key, digest in Pack.objects.values_list("key", "digest") if digest in digests}
    keys |= {ref.partition("@")[0] for each in Tournament.objects.all() for ref in each.rules.edition}
    refs = chain(
        *(path.split("+") for path in League.objects.values_list("edition", flat=True)),
        *(rules["edition"] for rules in Tournament.objects.values_list("stated_rules", flat=True)),
    )
    return keys | {ref.partition("@")[0] for ref in refs}
