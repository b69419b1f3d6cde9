"""Making a tournament of a batch check."""

import re

from django.db import transaction

from armoury.installed import stored_edition
from armoury.registry import PackRegistry
from tournaments.handing_in import unused_name
from tournaments.lists.reading import player_named_by, without_token
from tournaments.models import Entrant, ListCheck, Participant, Tournament
from warbands.document import EventRules
from warbands.errors import NotFoundError
from warbands.models import Player, new_token


@transaction.atomic
def make_tournament(list_check: ListCheck, name: str, registry: PackRegistry) -> Tournament:
    """Each list becomes a player's. A repeated request gets the tournament that the first one made."""
    organiser = Player.objects.select_for_update().filter(pk=list_check.player_id).first()
    present = ListCheck.objects.select_for_update().filter(pk=list_check.pk).first()
    if organiser is None or present is None:
        raise NotFoundError("These lists were deleted.")
    if present.tournament:
        return present.tournament
    entrants = list(present.entrants.defer("pdf"))
    rules = present.event.rules if present.event else _rules_from_terms(present.terms, entrants, registry)
    tournament = Tournament.objects.create(name=name, stated_rules=rules.model_dump(mode="json"))
    tournament.organisers.create(player=organiser)
    players: list[Participant] = []
    for entrant in entrants:
        wanted = player_named_by(entrant.source, entrant.frozen_document())
        players.append(
            Participant(
                tournament=tournament,
                name=unused_name(wanted, [each.name for each in players]),
                claim_token=new_token(),
                handed_in_at=present.created_at,
                source=without_token(entrant.source),
                error=entrant.error,
                document=entrant.document,
                pack_versions=entrant.pack_versions,
                stated_cost=entrant.stated_cost,
                notes=entrant.notes,
            )
        )
    Participant.objects.bulk_create(players)
    present.tournament = tournament
    present.save(update_fields=["tournament"])
    return tournament


def _rules_from_terms(terms: str, entrants: list[Entrant], registry: PackRegistry) -> EventRules:
    """Release 0.1.0 stored only words, such as "Trench Crusade 1.0.2 · 800 ducats + 6 glory"."""
    name, _, size = terms.rpartition(" · ")
    if versions := next((each.pack_versions for each in entrants if each.document), None):
        edition = stored_edition(tuple(versions))
    else:
        paths = {title: path for path, title in registry.editions()}
        edition = registry.edition_at(paths.get(name, registry.rulesets[0].key))
    amounts = {word: int(number) for number, word in re.findall(r"(\d+) (\w+)", size)}
    budget = {
        each.key: amounts.get(each.key, amounts.get(each.one, 0)) for each in edition.ruleset.currencies
    }
    return EventRules(edition=tuple(pack.ref for pack in edition.packs), budget=budget)
