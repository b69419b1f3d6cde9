"""The batch check: many lists against one set of rules, with no players and no rounds."""

from collections.abc import Iterable

from django.db import transaction

from armoury.edition import Edition
from tournaments.lists.freezing import moved_to
from tournaments.lists.reading import ReadList
from tournaments.models import Entrant, ListCheck
from warbands.document import EventRules
from warbands.edits import EditError
from warbands.event_facts import event_facts
from warbands.models import Player


def store_check(player: Player, rules: EventRules, edition: Edition, lists: Iterable[ReadList]) -> ListCheck:
    entrants = [_entrant(each, edition) for each in lists]
    with transaction.atomic():
        list_check = ListCheck.objects.create(
            player=player, terms=_in_words(rules, edition), stated_rules=rules.model_dump(mode="json")
        )
        for each in entrants:
            each.list_check = list_check
        Entrant.objects.bulk_create(entrants)
    return list_check


def _entrant(read: ReadList, edition: Edition) -> Entrant:
    """A check's rules never change, so each list is stored on their edition."""
    if read.frozen is None:
        return Entrant(source=read.source, error=read.error)
    try:
        return Entrant(source=read.source, **moved_to(edition, read.frozen).fields)
    except EditError as error:
        return Entrant(source=read.source, error=str(error))


def _in_words(rules: EventRules, edition: Edition) -> str:
    """As in "Trench Crusade 1.0.2 · 800 ducats · most models: 14"."""
    name, budget, *limits = event_facts(rules, edition).items()
    return " · ".join([name[1], budget[1], *(f"{label.lower()}: {value}" for label, value in limits)])
