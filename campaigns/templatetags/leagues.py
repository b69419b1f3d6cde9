from django import template
from django.db.models import QuerySet
from django.http import HttpRequest

from armoury.names import with_article
from campaigns.leagues.membership import leagues_of, seat_of
from campaigns.leagues.settings import ending_line
from campaigns.models import League
from warbands.models import Warband

register = template.Library()
register.filter(ending_line)
register.filter(with_article)


@register.simple_tag
def my_leagues(request: HttpRequest) -> QuerySet[League]:
    return leagues_of(request).order_by("-pk")


@register.filter
def is_seated(warband: Warband) -> bool:
    return seat_of(warband) is not None
