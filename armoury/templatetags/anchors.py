from django import template

from armoury.links import anchor_of

register = template.Library()


@register.simple_tag
def anchor(*names: str) -> str:
    return anchor_of(*names)
