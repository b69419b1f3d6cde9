"""Pictures in the database, and which warbands may use them.

Knowing a picture's key grants nothing. A warband gets a picture only by an upload, or from a warband that
has it, and `revisions.py` saves no document that names any other.
"""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from warbands.document import Document
from warbands.encoding import limits
from warbands.models import Picture, PictureUse, Player, Warband
from warbands.pictures.decoding import PictureError, picture_from_upload
from warbands.pictures.keys import pictures_in
from warbands.players import lock_players

SIZES = ("small", "large")
_MAKE_ROOM = "To make room, remove some, and then choose “Clear out unused pictures” under Look."


def store_picture(warband: Warband, data: bytes) -> str:
    """Encode a player's file, let the warband use it, and return its key. Call it outside any transaction."""
    # Checked first so that the refusal is quick, and again under the lock.
    _check_room(warband, None)
    picture = picture_from_upload(data)
    with transaction.atomic():
        lock_players_of(warband)
        _check_room(warband, picture.key)
        save_pictures([picture])
        _link(warband, [picture.key])
    return picture.key


def picture_bytes(key: str, size: str) -> bytes | None:
    """A JPEG. This checks no access, so the key must come from a warband's revision, not from a file."""
    data = Picture.objects.filter(key=key).values_list(size, flat=True).first() if size in SIZES else None
    return None if data is None else bytes(data)


@transaction.atomic
def bring_pictures(source: Warband, target: Warband, keys: Collection[str]) -> None:
    """Let the target use these of the source's pictures. Call it before saving the edit that names them."""
    allow_pictures(target, keys_held(Q(warband=source), keys))


def allow_pictures(warband: Warband, keys: Collection[str]) -> None:
    """For stored pictures to which the caller knows that the warband has a right."""
    if keys and warband.picture_uses.exclude(picture__in=keys).count() + len(keys) > limits.MAX_PER_WARBAND:
        raise PictureError(f"A warband can hold {limits.MAX_PER_WARBAND} pictures at most. {_MAKE_ROOM}")
    _link(warband, keys)


def keys_held(holders: Q, keys: Collection[str]) -> set[str]:
    """Those of the keys that some warband may use. `holders` picks the warbands, as a filter on uses."""
    return set(PictureUse.objects.filter(holders, picture__in=keys).values_list("picture", flat=True))


def foreign_pictures(warband: Warband, before: Document, after: Document) -> set[str]:
    """The keys that an edit brings in, and that the warband may not use or has cleared out."""
    new = pictures_in(after) - pictures_in(before)
    return new and new - keys_held(Q(warband=warband), new)


def save_pictures(pictures: Iterable[Picture]) -> None:
    # Updating a row that exists locks it, so that it is not deleted as unused before it is linked.
    Picture.objects.bulk_create(
        sorted(pictures, key=lambda picture: picture.key),
        batch_size=20,
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["small"],
    )


def lock_players_of(warband: Warband) -> None:
    """So that two uploads at once cannot both take the last of a quota."""
    lock_players(*(player.pk for player in _answerable_for(warband)))


def check_player_room(player: Player, keys: Collection[str], more: int = 0) -> None:
    """Refuses if these pictures, and so many more, would take the player over the quota."""
    others = PictureUse.objects.filter(warband__access__player=player).exclude(picture__in=keys)
    if others.values("picture").distinct().count() + len(keys) + more > limits.MAX_PER_PLAYER:
        raise PictureError(
            f"A player’s warbands can hold {limits.MAX_PER_PLAYER} pictures in all. {_MAKE_ROOM}"
        )


def _answerable_for(warband: Warband) -> list[Player]:
    """Its owners, or its editors if it was made through the API and has no owner."""
    access = list(warband.access.select_related("player"))
    return [each.player for each in access if each.is_owner] or [each.player for each in access]


def _check_room(warband: Warband, key: str | None) -> None:
    if warband.picture_uses.exclude(picture=key).count() >= limits.MAX_PER_WARBAND:
        raise PictureError(f"A warband can hold {limits.MAX_PER_WARBAND} pictures at most. {_MAKE_ROOM}")
    for player in _answerable_for(warband):
        check_player_room(player, [key] if key else [], more=0 if key else 1)


def _link(warband: Warband, keys: Collection[str]) -> None:
    uses = [PictureUse(warband=warband, picture_id=key, added_at=timezone.now()) for key in sorted(keys)]
    PictureUse.objects.bulk_create(
        uses, update_conflicts=True, unique_fields=["warband", "picture"], update_fields=["added_at"]
    )
