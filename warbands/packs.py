"""Which players' packs a browser may use."""

from django.http import HttpRequest

from armoury.edition import Edition
from armoury.installed import current_registry
from armoury.registry import PackRegistry
from warbands.access import player_id, player_of
from warbands.models import PlayerPack


def registry_of(request: HttpRequest) -> PackRegistry:
    """For wherever the player names the rules. A stored warband needs only the common registry."""
    if "player" not in request.session:
        return current_registry()
    return current_registry(
        PlayerPack.objects.filter(readers=player_id(request)).values_list("key", flat=True)
    )


def lend_packs(request: HttpRequest, edition: Edition) -> None:
    """To an editor of a warband, or a member of a league, that is on this edition."""
    if keys := [pack.key for pack in edition.packs if pack.is_private]:
        # Opening a page writes nothing once they have been lent.
        for pack in PlayerPack.objects.filter(key__in=keys).exclude(readers=player_id(request)):
            pack.readers.add(player_of(request))
