"""Who runs a tournament, its links, and what becomes of both when a player's rights move or are exposed."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from tournaments.models import Organiser, Participant, Tournament
from warbands.access import player_of
from warbands.models import Player, new_token


def tournaments_of(player: UUID) -> QuerySet[Tournament]:
    """Those that the player organises or plays in."""
    organised = Organiser.objects.filter(player=player).values("tournament")
    entered = Participant.objects.filter(player=player).values("tournament")
    return Tournament.objects.filter(Q(pk__in=organised) | Q(pk__in=entered))


def lock_tournaments_of(player: UUID) -> list[Tournament]:
    return list(tournaments_of(player).select_for_update().order_by("pk"))


def admit(request: HttpRequest, tournament: Tournament) -> None:
    _, is_new = tournament.organisers.get_or_create(player=player_of(request))
    if is_new:
        tournament.log.create(text="Another organiser joined by the link")


def replace_join_link(tournament: Tournament) -> None:
    tournament.join_token = new_token()
    tournament.save(update_fields=["join_token"])
    tournament.log.create(text="Replaced the join link")


def remove_other_organisers(tournament: Tournament, player: UUID) -> None:
    """Every organiser was shown the links to players' places, so those that are still unused go too."""
    tournament.organiser_token = new_token()
    tournament.save(update_fields=["organiser_token"])
    tournament.organisers.exclude(player=player).delete()
    tournament.participants.update(claim_token="")
    tournament.log.create(text="Replaced the organisers’ link, and removed any other organisers")


@transaction.atomic
def carry_over(old: UUID, new: Player, **_: Any) -> None:
    """A receiver of `player_recovered`. It takes its own locks."""
    for tournament in lock_tournaments_of(old):
        if tournament.organisers.filter(player=old).exists():
            tournament.organisers.get_or_create(player=new)
        # A player has one place. An organiser can give out a link to the other.
        if not tournament.participants.filter(player=new).exists():
            tournament.participants.filter(player=old).update(player=new)


@transaction.atomic
def replace_links(player: Player, **_: Any) -> None:
    """A receiver of `links_exposed`. It takes its own locks. The players keep their places."""
    for tournament in lock_tournaments_of(player.pk):
        if tournament.organisers.filter(player=player).exists():
            remove_other_organisers(tournament, player.pk)
            replace_join_link(tournament)
