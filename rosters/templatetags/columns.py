from itertools import accumulate

from django import template

from warbands.stat_blocks import KitLine, Reminder

register = template.Library()
_CHARACTERS_PER_LINE = 70


@register.filter
def in_two_columns(reminders: list[Reminder]) -> tuple[list[Reminder], list[Reminder]]:
    """Two halves of about equal height. Balancing CSS columns would double the time of a PDF."""
    lengths = (len(rule.name) + len(rule.text) + len(rule.source) for rule in reminders)
    heights = list(accumulate(1.25 + length // _CHARACTERS_PER_LINE for length in lengths))
    middle = 1 + sum(height < heights[-1] / 2 for height in heights)
    return reminders[:middle], reminders[middle:]


@register.filter
def without_rules(kit: tuple[KitLine, ...]) -> list[KitLine]:
    """The items that need no paragraph of their own, and so can share a line."""
    return [line for line in kit if not line.reminders]
