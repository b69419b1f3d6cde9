from django import template

from armoury import odds

register = template.Library()
register.filter(odds.percent)
register.filter(odds.signed)
