"""The warbands that the joining sequence makes or changes."""

from django.db import transaction

from armoury.catalogue import Catalogue
from armoury.installed import current_registry
from events.joining import Candidate, Entrance
from warbands.access import latest_player_name
from warbands.edits import Change
from warbands.fitting import fitted_starter
from warbands.models import Player, Warband
from warbands.players import lock_players
from warbands.revisions import create_warband, save_edit
from warbands.rules import Sheet, evaluate
from warbands.starting import new_warband


def begin_for(
    entrance: Entrance, catalogue: Catalogue, owner: Player, *, from_starter: bool
) -> tuple[Warband, str]:
    """A new warband under the event's rules, and any remark on how its starter was fitted to them."""
    event, budget = entrance.event, catalogue.budget_for(entrance.game_size)
    starter = fitted_starter(catalogue, budget, event=event) if from_starter else None
    document = starter.document if starter else new_warband(catalogue, budget, event=event)
    sheet = evaluate(catalogue, document.model_copy(update={"player_name": latest_player_name(owner)}))
    remark = starter.remark if starter else ""
    if from_starter and not starter:
        remark = f"{catalogue.list.name} has no starter list, so this one starts from scratch."
    summary = f"Began {'from the starter list ' if starter else ''}for {event.name}"
    return _create_once(sheet, summary, owner), remark


def put_under_rules(candidate: Candidate, owner: Player, *, as_copy: bool) -> Warband:
    """The warband itself or a copy, as the candidate shows it. The caller holds the warband's lock."""
    warband, sheet, event = candidate.warband, candidate.sheet, candidate.entrance.event
    if as_copy:
        return _create_once(sheet, f"Copied from {candidate.before.name} for {event.name}", owner, warband)
    change = Change(sheet.document, f"Put under the rules of {event.name}", is_settled=True)
    save_edit(warband, current_registry(), lambda latest: change, None)
    return warband


@transaction.atomic
def _create_once(sheet: Sheet, summary: str, owner: Player, source: Warband | None = None) -> Warband:
    """One that is still untouched is used again, so that a repeated request makes no second."""
    lock_players(owner.pk)
    kept = Warband.objects.select_related("head").filter(access__player=owner, deleted_at=None)
    untouched = kept.filter(head__number=1, head__summary=summary)
    twin = next((each for each in untouched if each.latest.document == sheet.document), None)
    return twin or create_warband(sheet, summary, owner, source)
