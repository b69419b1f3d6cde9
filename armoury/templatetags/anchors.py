from django import template

from armoury.links import anchor_of

register = template.Library()
register.simple_tag(anchor_of, name="anchor")
