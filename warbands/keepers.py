"""Moving a keeper's rights to another, and shutting browsers out of them."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone

from warbands.models import Access, Keeper, PlayerPack, Session, Warband, new_token

# Sent when one keeper's rights pass to another, with the `old` one's id and the `new` one.
keeper_recovered = Signal()
# Sent with a `keeper` whose links may all have been seen by an intruder.
links_exposed = Signal()

# These have a single keeper, so they are moved where the rest is shared. Each model is given with the field
# for its keeper and a key that is never reused.
_SOLELY_OWNED = [("warbands.PlayerPack", "owner", "key"), ("rosters.Tournament", "keeper", "slug")]


@transaction.atomic
def shut_out(keeper: UUID, notice: str, sparing: str | None = None) -> None:
    """Ends every session of a keeper. Each browser is shown the notice in place of its warbands."""
    Session.objects.filter(keeper=keeper, is_ended=False).exclude(pk=sparing).end(notice)
    Keeper.objects.filter(pk=keeper).update(shut_out_at=timezone.now())


@transaction.atomic
def absorb(old: UUID, new: Keeper) -> None:
    """Move all of a keeper's rights. Its sessions end, and its recovery link names nobody."""
    if keeper := Keeper.objects.select_for_update().filter(pk=old).first():
        _pass_on(old, new)
        shut_out(old, "This browser’s warbands have moved into an account. Sign in to see them.")
        keeper.delete()


def bring_along(session: Mapping[str, Any], new: Keeper) -> None:
    """Gives a keeper whatever a browser has made in another session, unless that was an account's."""
    if "is_signed_in" in session or (old := UUID(session.get("keeper", new.pk.hex))) == new.pk:
        return
    if "has_recovery_link" in session:
        _note_what_moves(old)
        _pass_on(old, new)
    else:
        # Nobody could become the old keeper again, yet it would count as an editor for ever.
        absorb(old, new)


def _note_what_moves(old: UUID) -> None:
    if keeper := Keeper.objects.select_for_update().filter(pk=old).first():
        for model, owner, key in _SOLELY_OWNED:
            owned = apps.get_model(model).objects.filter(**{owner: keeper}).values_list(key, flat=True)
            keeper.moved_away[model] = sorted({*keeper.moved_away.get(model, ()), *owned})
        keeper.save(update_fields=["moved_away"])


def _take_back_what_moved(keeper: Keeper) -> None:
    for model, owner, key in _SOLELY_OWNED:
        moved = apps.get_model(model).objects.filter(**{f"{key}__in": keeper.moved_away.get(model, ())})
        moved.update(**{owner: keeper})
    Keeper.objects.filter(pk=keeper.pk).update(moved_away={})


def _pass_on(old: UUID, new: Keeper) -> None:
    for held in Access.objects.filter(keeper=old):
        access, _ = Access.objects.get_or_create(keeper=new, warband_id=held.warband_id)
        if held.is_owner:
            Access.objects.filter(pk=access.pk).update(is_owner=True)
    new.packs.add(*PlayerPack.objects.filter(readers=old))
    PlayerPack.objects.filter(owner=old).update(owner=new)
    keeper_recovered.send(Keeper, old=old, new=new)


def replace_links(keeper: Keeper) -> None:
    """Takes back what an intruder could have given themselves while they were this keeper."""
    owned = Access.objects.filter(is_owner=True)
    for warband in Warband.objects.filter(access__keeper=keeper):
        owners = set(owned.filter(warband=warband).values_list("keeper", flat=True))
        if not owners or keeper.pk in owners:
            # Other owners go too, since opening a second recovery link copies ownership.
            warband.access.exclude(keeper=keeper).delete()
            warband.access.update(is_owner=True)
            Warband.objects.filter(pk=warband.pk).update(edit_token=new_token())
    _take_back_what_moved(keeper)
    for pack in keeper.own_packs.all():
        pack.readers.remove(*pack.readers.exclude(pk=keeper.pk))
        PlayerPack.objects.filter(pk=pack.pk).update(token=new_token())
    links_exposed.send(Keeper, keeper=keeper)
