from django import template

from armoury.heraldry import heraldry_of
from warbands.heraldry import heraldry_for

register = template.Library()
register.filter("faction_heraldry", heraldry_of)
register.filter("warband_heraldry", heraldry_for)
