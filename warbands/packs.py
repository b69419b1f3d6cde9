"""Which players' packs a browser may use."""

from django.http import HttpRequest

from armoury.edition import Edition
from armoury.library import current_shelf
from armoury.shelf import Shelf
from warbands.access import keeper_id, keeper_of
from warbands.models import PlayerPack


def shelf_of(request: HttpRequest) -> Shelf:
    """For wherever the player names the rules. A stored warband needs only the common shelf."""
    if "keeper" not in request.session:
        return current_shelf()
    return current_shelf(PlayerPack.objects.filter(readers=keeper_id(request)).values_list("key", flat=True))


def lend_packs(request: HttpRequest, edition: Edition) -> None:
    """To an editor of a warband, or a member of a league, that is on this edition."""
    if keys := [pack.key for pack in edition.packs if pack.is_private]:
        # Opening a page writes nothing once they have been lent.
        for pack in PlayerPack.objects.filter(key__in=keys).exclude(readers=keeper_id(request)):
            pack.readers.add(keeper_of(request))
