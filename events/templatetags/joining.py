from django import template
from django.http import HttpRequest

from armoury.names import with_article
from events.joining import Banner, entrance_class
from warbands.models import Warband
from warbands.rules import Sheet

register = template.Library()
register.filter(with_article)


@register.simple_tag
def banner_of_event(request: HttpRequest, warband: Warband, sheet: Sheet) -> Banner | None:
    event = sheet.document.event
    return entrance_class(event.kind).banner(request, warband, sheet) if event and event.kind else None
