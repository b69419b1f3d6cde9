from django import template

from armoury.installed import current_registry
from warbands.document import EventRules
from warbands.event_facts import event_edition, event_facts

register = template.Library()


@register.simple_tag
def facts_of_event(rules: EventRules, kind: str | None = None) -> dict[str, str]:
    return event_facts(rules, event_edition(rules, current_registry()), is_league=kind == "league")
