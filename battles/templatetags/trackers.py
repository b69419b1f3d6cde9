from collections import defaultdict

from django import template

from battles.models import Battle
from warbands.cards import WarbandCard

register = template.Library()


@register.filter
def with_tracker_urls(cards: list[WarbandCard]) -> list[tuple[WarbandCard, list[str]]]:
    """Pairs each card with the URLs of its warband's games, in one query."""
    urls = defaultdict(list)
    for battle in Battle.objects.filter(warband__in=[card.warband for card in cards]).only("slug", "warband"):
        urls[battle.warband_id].append(battle.get_absolute_url())
    return [(card, urls[card.warband.pk]) for card in cards]
