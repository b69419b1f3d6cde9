from django import template
from django.db.models import QuerySet
from django.http import HttpRequest

from campaigns.leagues.membership import leagues_of
from campaigns.models import League

register = template.Library()


@register.simple_tag
def my_leagues(request: HttpRequest) -> QuerySet[League]:
    return leagues_of(request).order_by("-pk")
