"""A new warband made from one that the player already has. It takes no seat in the original's league."""

import re
from itertools import count

from django.db import transaction

from warbands.document import MAX_NAME, Document
from warbands.event_rules import outside_league
from warbands.models import Player, Warband
from warbands.players import lock_players
from warbands.revisions import create_warband, without_owed_games
from warbands.rules import Sheet, evaluate

_VARIATION_SUFFIX = re.compile(r" \(variation(?: \d+)?\)$")


def create_copy(original: Sheet, owner: Player) -> Warband:
    return _create(original, _with_suffix(original.name, " (copy)"), f"Copied from {original.name}", owner)


@transaction.atomic
def variation_of(original: Sheet, owner: Player) -> Warband:
    """A copy to experiment on. One that is still untouched is used again, so a double tap makes only one."""
    lock_players(owner.pk)
    summary = f"Began as a variation of {original.name}"
    unnamed = _named(without_owed_games(outside_league(original)), "")
    kept = Warband.objects.select_related("head").filter(access__player=owner, deleted_at=None)
    for warband in kept.filter(head__number=1, head__summary=summary):
        if _named(warband.latest.document, "") == unnamed:
            return warband
    taken = {warband.latest.document.name for warband in kept}
    return _create(original, _variation_name(original.name, taken), summary, owner)


def original_name(name: str) -> str:
    """The name that a warband has in common with its variations."""
    return _VARIATION_SUFFIX.sub("", name)


def _create(original: Sheet, name: str, summary: str, owner: Player) -> Warband:
    document = _named(outside_league(original), name)
    return create_warband(evaluate(original.catalogue, document), summary, owner)


def _named(document: Document, name: str) -> Document:
    return document.model_copy(update={"name": name})


def _variation_name(name: str, taken: set[str]) -> str:
    stem = original_name(name)
    suffixes = (f" (variation {number})" if number > 1 else " (variation)" for number in count(1))
    names = (_with_suffix(stem, suffix) for suffix in suffixes)
    return next(each for each in names if each not in taken)


def _with_suffix(name: str, suffix: str) -> str:
    return name[: MAX_NAME - len(suffix)] + suffix
