from django import template

from warbands.rules import Sheet
from warbands.rules.unread import needs_a_look

register = template.Library()


@register.filter
def verdict_class(sheet: Sheet | None) -> str:
    """The CSS class of a verdict. A list that could not be read has no sheet."""
    if sheet and sheet.legal:
        return "good"
    return "unsure" if sheet and needs_a_look(sheet) else "bad"
