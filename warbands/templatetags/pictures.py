from django import template

from warbands.encoding.limits import MAX_UPLOAD_MB

register = template.Library()


@register.simple_tag
def max_upload_mb() -> int:
    return MAX_UPLOAD_MB
