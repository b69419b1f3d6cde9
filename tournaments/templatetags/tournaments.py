"""What the front page, whose app comes before this one, shows of tournaments."""

from django import template
from django.db.models import QuerySet
from django.http import HttpRequest

from tournaments.models import Tournament
from tournaments.running.organisers import tournaments_of
from warbands.access import player_id

register = template.Library()


@register.simple_tag
def my_tournaments(request: HttpRequest) -> QuerySet[Tournament]:
    if "player" not in request.session:
        return Tournament.objects.none()
    return tournaments_of(player_id(request)).order_by("-pk")
