from django import forms, template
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


@register.filter
def hidden_initial(field: forms.BoundField) -> str:
    """Django adds this to a field by itself, unless the template lays out the field's options."""
    return field.as_hidden(only_initial=True) if field.field.show_hidden_initial else ""


@register.simple_tag
def my_leagues(request: HttpRequest) -> QuerySet[League]:
    return leagues_of(request).order_by("-pk")


@register.filter
def is_seated(warband: Warband) -> bool:
    return seat_of(warband) is not None
