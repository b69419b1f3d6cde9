"""Finding what a page of this app is about, for those who may see it."""

from contextlib import suppress

from django.http import HttpRequest

from armoury.installed import current_registry
from battles.models import Battle
from warbands.access import NotYoursError, editable, player_id
from warbands.errors import NotFoundError
from warbands.models import Warband
from warbands.revisions import sheet_of
from warbands.rules import Sheet


def playable(request: HttpRequest, slug: str) -> tuple[Warband, Sheet]:
    warband = editable(request, slug)
    sheet = sheet_of(warband.latest, current_registry())
    if sheet.catalogue.edition.ruleset.battle is None:
        raise NotFoundError(f"{sheet.catalogue.edition.name} has no rules for the table.")
    return warband, sheet


def own_battle(request: HttpRequest, slug: str) -> Battle:
    battles = Battle.objects.select_related("warband")
    if battle := battles.filter(
        slug=slug, warband__deleted_at=None, warband__access__player=player_id(request)
    ).first():
        return battle
    raise NotYoursError


def tracked_battle(request: HttpRequest, slug: str) -> tuple[Battle, bool]:
    """For an editor of the warband or a guest of the game. Also whether this is only a guest."""
    with suppress(NotYoursError):
        return own_battle(request, slug), False
    battles = Battle.objects.select_related("warband").filter(slug=slug, warband__deleted_at=None)
    if battle := battles.filter(guests__player=player_id(request)).first():
        return battle, True
    raise NotFoundError(
        "A game opens only for its two players, and not once its warband is deleted. If you are the other "
        "player, ask for the link under Two phones: one that was replaced or revoked no longer works. If the "
        "warband is yours, sign in, or open its edit link here."
    )
