"""Who may see and run a league, and who may take a seat."""

from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from campaigns.leagues.locks import lock_and_reload, lock_rows
from campaigns.models import League, Member, Seat
from warbands.access import player_id, player_of
from warbands.errors import NotFoundError
from warbands.models import Player, Warband, new_token

MAX_SEATS = 100


def leagues_of(request: HttpRequest) -> QuerySet[League]:
    player = player_id(request)
    invited = Member.objects.filter(player=player).values("league")
    seated = Seat.objects.filter(warband__access__player=player).exclude(status=Seat.Status.REMOVED)
    return League.objects.filter(Q(pk__in=invited) | Q(pk__in=seated.values("league")))


def readable(request: HttpRequest, slug: str) -> League:
    if league := leagues_of(request).filter(slug=slug).first():
        return league
    raise NotFoundError(
        "A league’s pages open only for its members. Ask the organiser for the invitation link."
    )


def is_organiser(request: HttpRequest, league: League) -> bool:
    return league.members.filter(player=player_id(request), is_organiser=True).exists()


def require_organiser(request: HttpRequest, league: League) -> None:
    if not is_organiser(request, league):
        raise PermissionDenied("Only the league’s organiser can do that.")


def seats_in_play(league: League) -> QuerySet[Seat]:
    return league.seats.filter(status=Seat.Status.PLAYING, warband__deleted_at=None)


def own_seats(request: HttpRequest, league: League) -> QuerySet[Seat]:
    return seats_in_play(league).filter(warband__access__player=player_id(request))


def seat_of(warband: Warband) -> Seat | None:
    return Seat.objects.select_related("league").filter(warband=warband, status=Seat.Status.PLAYING).first()


@transaction.atomic
def admit(request: HttpRequest, league: League, *, as_organiser: bool = False) -> None:
    lock_and_reload(player := player_of(request))
    link = "organiser_token" if as_organiser else "invite_token"
    if not lock_rows(League.objects.filter(**{link: getattr(league, link)})):
        raise NotFoundError("That link has just been replaced. Ask the organiser for the new one.")
    _add_member(league, player, is_organiser=as_organiser)


def _add_member(league: League, player: Player, *, is_organiser: bool) -> None:
    league.members.update_or_create(player=player, defaults={"is_organiser": True} if is_organiser else {})


@transaction.atomic
def carry_over(old: UUID, new: Player, **_: Any) -> None:
    """A browser that opens a recovery link keeps the leagues that it has joined meanwhile."""
    lock_rows(League.objects.filter(members__player=old))
    for held in Member.objects.filter(player=old):
        _add_member(held.league, new, is_organiser=held.is_organiser)


def remove_other_organisers(league: League, player: UUID) -> None:
    """Every organiser was shown every seat link, so those that are still unused go too."""
    League.objects.filter(pk=league.pk).update(organiser_token=new_token())
    league.members.exclude(player=player).update(is_organiser=False)
    league.seats.update(claim_token="")


def replace_invitation(league: League) -> None:
    """Every member is shown the link, so those who have no seat go with the old one."""
    League.objects.filter(pk=league.pk).update(invite_token=new_token())
    league.members.filter(is_organiser=False).delete()


@transaction.atomic
def replace_links(player: Player, **_: Any) -> None:
    """In each league that the player organises. Its players keep their seats."""
    lock_rows(League.objects.filter(members__player=player))
    for league in League.objects.filter(members__player=player, members__is_organiser=True):
        remove_other_organisers(league, player.pk)
        replace_invitation(league)
