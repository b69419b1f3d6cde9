"""Entering a tournament, and handing in a list. A refusal is an EditError."""

from django.utils import timezone

from armoury.edition import Edition
from armoury.installed import current_registry
from tournaments.access import MAX_PARTICIPANTS, locked
from tournaments.lists.freezing import FrozenList, freeze
from tournaments.models import Participant, Tournament
from warbands.edits import EditError
from warbands.models import Player, Warband, new_token
from warbands.rules import Sheet
from warbands.storing import checked_json


def edition_of(tournament: Tournament) -> Edition:
    return current_registry().settled_edition(tournament.rules.edition)


def register(tournament: Tournament, name: str, player: Player | None) -> Participant:
    """A player who has entered already keeps their place. Without a player, the place can be claimed."""
    with locked(tournament.slug):
        entered = tournament.participants
        if player and (own := entered.filter(player=player).first()):
            return own
        names = [each.casefold() for each in entered.values_list("name", flat=True)]
        if name.casefold() in names:
            raise EditError(f"There is already a player named “{name}”. Add an initial or a surname.")
        if len(names) >= MAX_PARTICIPANTS:
            raise EditError(f"A tournament has {MAX_PARTICIPANTS} players at most.")
        return entered.create(name=name, player=player, claim_token="" if player else new_token())


def why_closed(tournament: Tournament, participant: Participant | None = None) -> str:
    """Why this player, or a newcomer, can no longer hand in. It is empty while they can."""
    if tournament.deadline and timezone.now() >= tournament.deadline:
        return "The deadline has passed, so only the organiser can add or replace a list."
    return ""


def hand_in(
    tournament: Tournament,
    participant: Participant,
    sheet: Sheet,
    source: str,
    warband: Warband | None = None,
) -> None:
    """A player's own hand-in, which replaces their earlier list. `source` says where it came from."""
    with locked(tournament.slug) as present:
        if cause := why_closed(present, participant):
            raise EditError(cause)
        save_list(participant, freeze(sheet, edition_of(present)), source, warband)


def save_list(
    participant: Participant, frozen: FrozenList, source: str, warband: Warband | None = None
) -> None:
    """The caller holds the tournament's lock."""
    fields = list_fields(frozen, source) | {"warband": warband, "handed_in_at": timezone.now()}
    for name, value in fields.items():
        setattr(participant, name, value)
    participant.save(update_fields=list(fields))


def list_fields(frozen: FrozenList, source: str) -> dict[str, object]:
    return {
        "source": source,
        "error": "",
        "document": checked_json(frozen.sheet.document),
        "pack_versions": list(frozen.sheet.catalogue.edition.digests),
        "stated_cost": frozen.stated_cost,
        "notes": list(frozen.notes),
        "pdf": None,
        "paper": "",
    }
