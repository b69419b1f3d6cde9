"""A game's version, which changes with anything that its counters or its advice rest on.

Two phones ask for it every few seconds, so a poll reads it in one query.
"""

from uuid import UUID

from django.db.models import Count, F, Q

from battles.models import Battle

# Building a query takes longer than running it, so the part that every poll shares is built once.
_FACTS = (
    Battle.objects.filter(warband__deleted_at=None)
    .alias(editor=F("warband__access__player"), guest=F("guests__player"))
    .annotate(event_count=Count("events", distinct=True))
    .values_list("event_count", "warband__head", "outcome", "is_discarded", "reported_events", "guest_token")
)


def version_of(battle: Battle, event_count: int) -> str:
    facts = (battle.warband.head_id, battle.outcome, battle.is_discarded, battle.reported_events)
    return _version(event_count, *facts, battle.guest_token)


def current_version(slug: str, player: UUID) -> str | None:
    """None unless the player can open the game."""
    rows = _FACTS.filter(Q(editor=player) | Q(guest=player), slug=slug)
    return next((_version(*row) for row in rows), None)


def _version(*facts: object) -> str:
    """The last fact is the link's token, which is a secret."""
    *others, token = facts
    return "-".join(map(str, (*others, bool(token))))
