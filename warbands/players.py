"""Moving a player's rights to another, and shutting browsers out of them."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from warbands.models import Access, Player, PlayerPack, Session, Warband, new_token

# Sent when one player's rights pass to another, with the `old` one's id and the `new` one.
player_recovered = Signal()
# Sent with a `player` whose links may all have been seen by an intruder.
links_exposed = Signal()
# Sent with a `warband`, which is locked, once its other editors have been shut out.
edit_link_replaced = Signal()

# These have a single player, so they are moved where the rest is shared. Each model is given with the field
# for its player and a key that is never reused.
_SOLELY_OWNED = [
    ("warbands.PlayerPack", "owner", "key"),
    ("tournaments.ListCheck", "player", "slug"),
    ("tournaments.Participant", "player", "key"),
]


def lock_players(*ids: UUID | str) -> dict[UUID, Player]:
    """Lock those that exist until the transaction ends. The fixed order prevents deadlocks."""
    return {each.pk: each for each in Player.objects.select_for_update().filter(pk__in=ids).order_by("pk")}


def _lock_warbands_of(player: UUID) -> list[Warband]:
    held = Access.objects.filter(player=player).values("warband")
    return list(Warband.objects.select_for_update().filter(pk__in=held).order_by("pk"))


@transaction.atomic
def shut_out(player: UUID, notice: str, sparing: str | None = None) -> None:
    """Ends every session of a player. Each browser is shown the notice in place of its warbands."""
    lock_players(player)
    Session.objects.filter(player=player, is_ended=False).exclude(pk=sparing).end(notice)
    Player.objects.filter(pk=player).update(shut_out_at=timezone.now())


@transaction.atomic
def absorb(old: UUID, new: Player) -> None:
    """Move all of a player's rights. Its sessions end, and its recovery link names nobody."""
    if player := lock_players(old, new.pk).get(old):
        _pass_on(old, new)
        shut_out(old, "This browser’s warbands have moved into an account. Sign in to see them.")
        player.delete()


def bring_along(session: Mapping[str, Any], new: Player) -> None:
    """Gives a player whatever a browser has made in another session, unless that was an account's."""
    if "is_signed_in" in session or (old := UUID(session.get("player", new.pk.hex))) == new.pk:
        return
    if "has_recovery_link" in session:
        if player := lock_players(old, new.pk).get(old):
            _note_what_moves(player)
            _pass_on(old, new)
    else:
        # Nobody could become the old player again, yet it would count as an editor for ever.
        absorb(old, new)


def _note_what_moves(player: Player) -> None:
    for model, owner, key in _SOLELY_OWNED:
        owned = apps.get_model(model).objects.filter(**{owner: player}).values_list(key, flat=True)
        player.moved_away[model] = sorted({*player.moved_away.get(model, ()), *owned})
    player.save(update_fields=["moved_away"])


def _take_back_what_moved(player: Player) -> None:
    for model, owner, key in _SOLELY_OWNED:
        moved = apps.get_model(model).objects.filter(**{f"{key}__in": player.moved_away.get(model, ())})
        moved.update(**{owner: player})
    Player.objects.filter(pk=player.pk).update(moved_away={})


def _pass_on(old: UUID, new: Player) -> None:
    # The receivers go first, since leagues are locked before warbands.
    player_recovered.send(Player, old=old, new=new)
    _lock_warbands_of(old)
    for held in Access.objects.filter(player=old):
        access, _ = Access.objects.get_or_create(player=new, warband_id=held.warband_id)
        if held.is_owner:
            Access.objects.filter(pk=access.pk).update(is_owner=True)
    new.packs.add(*PlayerPack.objects.filter(readers=old))
    PlayerPack.objects.filter(owner=old).update(owner=new)


def replace_links(player: Player) -> None:
    """Takes back what an intruder could have given themselves while they were this player."""
    # The receivers go first, since leagues are locked before warbands.
    links_exposed.send(Player, player=player)
    for warband in _lock_warbands_of(player.pk):
        owners = set(warband.access.filter(is_owner=True).values_list("player", flat=True))
        if not owners or player.pk in owners:
            # Other owners go too, since opening a second recovery link copies ownership.
            warband.access.exclude(player=player).delete()
            warband.access.update(is_owner=True)
            Warband.objects.filter(pk=warband.pk).update(edit_token=new_token())
            edit_link_replaced.send(Warband, warband=warband)
    _take_back_what_moved(player)
    for pack in player.own_packs.select_for_update():
        pack.readers.remove(*pack.readers.exclude(pk=player.pk))
        PlayerPack.objects.filter(pk=pack.pk).update(token=new_token())
