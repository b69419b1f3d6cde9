"""The other player's way into a tracked game. It opens that game's tracker, and nothing of the warband."""

from uuid import UUID

from django.db import transaction

from battles.models import Battle, Guest
from campaigns.leagues.locks import lock_and_reload
from warbands.models import Player, Warband, new_token


@transaction.atomic
def make_link(battle: Battle) -> None:
    """A link that another device has just made stays, with whoever has used it."""
    lock_and_reload(battle)
    battle.guest_token = battle.guest_token or new_token()
    battle.save(update_fields=["guest_token"])


@transaction.atomic
def revoke_link(battle: Battle) -> None:
    lock_and_reload(battle)
    battle.guests.all().delete()
    battle.guest_token = None
    battle.save(update_fields=["guest_token"])


@transaction.atomic
def replace_link(battle: Battle) -> None:
    revoke_link(battle)
    make_link(battle)


def revoke_links(warband: Warband, **_: object) -> None:
    """A receiver of `edit_link_replaced`: an editor who is shut out may have kept a game's link."""
    for battle in warband.battles.exclude(guest_token=None).order_by("pk"):
        revoke_link(battle)


def carry_over(old: UUID, new: Player, **_: object) -> None:
    """A receiver of `player_recovered`."""
    Guest.objects.filter(player=old).exclude(battle__guests__player=new).update(player=new)
