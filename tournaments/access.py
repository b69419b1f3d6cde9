"""Who may see and run a tournament."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest

from tournaments.models import Participant, Tournament
from warbands.access import player_id
from warbands.errors import NotFoundError

_GONE = "There is no such tournament. It may have been deleted."


def public(slug: str) -> Tournament:
    """Anyone who has its URL may read the pairings and the standings."""
    if tournament := Tournament.objects.filter(slug=slug).first():
        return tournament
    raise NotFoundError(_GONE)


def is_organiser(request: HttpRequest, tournament: Tournament) -> bool:
    return tournament.organisers.filter(player=player_id(request)).exists()


def require_organiser(request: HttpRequest, tournament: Tournament) -> None:
    if not is_organiser(request, tournament):
        raise PermissionDenied("Only the tournament’s organisers can do that.")


def own_participant(request: HttpRequest, tournament: Tournament) -> Participant | None:
    return tournament.participants.defer("pdf").filter(player=player_id(request)).first()


@contextmanager
def locked(slug: str) -> Iterator[Tournament]:
    """Every change to a tournament is checked and saved under this. It comes where a league's lock does."""
    with transaction.atomic():
        if (tournament := Tournament.objects.select_for_update().filter(slug=slug).first()) is None:
            raise NotFoundError(_GONE)
        yield tournament
