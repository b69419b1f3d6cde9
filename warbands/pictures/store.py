"""Pictures in the database, and which warbands may use them.

Knowing a picture's key grants nothing. A warband gets a picture only by an upload, or from a warband that
has it, and `revisions.py` saves no document that names any other.
"""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Length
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
    owners = list(Player.objects.filter(access__warband=warband, access__is_owner=True))
    # The key is not known yet, but checking now spares a full warband the wait for decoding.
    _check_room(warband, owners, key="")
    picture = picture_from_upload(data)
    with transaction.atomic():
        # The locks keep two uploads from both taking the last of a quota.
        lock_players(*(owner.pk for owner in owners))
        Warband.objects.select_for_update().get(pk=warband.pk)
        _check_room(warband, owners, picture.key)
        save_pictures([picture])
        _link(warband, [picture.key])
    return picture.key


def picture_bytes(key: str, size: str) -> bytes | None:
    """A JPEG. This checks no access, so the key must come from a warband's revision, not from a file."""
    data = Picture.objects.filter(key=key).values_list(size, flat=True).first() if size in SIZES else None
    return None if data is None else bytes(data)


def picture_sizes(document: Document) -> dict[str, int]:
    """The bytes that each of its pictures takes in a backup."""
    return dict(Picture.objects.filter(key__in=pictures_in(document)).values_list("key", Length("large")))


@transaction.atomic
def bring_pictures(source: Warband, target: Warband, keys: Collection[str]) -> None:
    """Let the target use these of the source's pictures. Call it before saving the edit that names them."""
    allow_pictures(target, keys_held(Q(warband=source), keys))


def allow_pictures(warband: Warband, keys: Collection[str]) -> None:
    """For stored pictures to which the caller knows that the warband has a right."""
    _check_warband_room(warband, keys)
    _link(warband, keys)


def keys_held(holders: Q, keys: Collection[str]) -> set[str]:
    """Those of the keys that some warband may use. `holders` picks the warbands, as a filter on uses."""
    return set(PictureUse.objects.filter(holders, picture__in=keys).values_list("picture", flat=True))


def foreign_pictures(warband: Warband, before: Document, after: Document) -> set[str]:
    """The keys that an edit brings in, and that the warband may not use or has cleared out."""
    new = pictures_in(after) - pictures_in(before)
    return new - keys_held(Q(warband=warband), new) if new else set()


def cleared_pictures(warband: Warband, document: Document) -> set[str]:
    """The keys that one of the warband's revisions names, and that have been cleared out since."""
    named = pictures_in(document)
    return named - keys_held(Q(warband=warband), named) if named else set()


def save_pictures(pictures: Iterable[Picture]) -> None:
    # Updating a row that exists locks it, so that it is not deleted as unused before it is linked.
    Picture.objects.bulk_create(
        sorted(pictures, key=lambda picture: picture.key),
        batch_size=20,
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["small"],
    )


def count_for_player(player: Player) -> int:
    return _owned_by(player).count()


def check_player_room(player: Player, keys: Collection[str]) -> None:
    if keys and _owned_by(player).exclude(picture__in=keys).count() + len(keys) > limits.MAX_PER_PLAYER:
        raise PictureError(
            f"A player’s warbands can hold {limits.MAX_PER_PLAYER} pictures in all. {_MAKE_ROOM}"
        )


def _check_warband_room(warband: Warband, keys: Collection[str]) -> None:
    if keys and warband.picture_uses.exclude(picture__in=keys).count() + len(keys) > limits.MAX_PER_WARBAND:
        raise PictureError(f"A warband can hold {limits.MAX_PER_WARBAND} pictures at most. {_MAKE_ROOM}")


def _check_room(warband: Warband, owners: Iterable[Player], key: str) -> None:
    _check_warband_room(warband, [key])
    for owner in owners:
        check_player_room(owner, [key])


def _owned_by(player: Player) -> QuerySet[PictureUse, str]:
    """The keys in the player's own warbands. A picture that several of them use counts once."""
    uses = PictureUse.objects.filter(warband__access__player=player, warband__access__is_owner=True)
    return uses.values_list("picture", flat=True).distinct()


def _link(warband: Warband, keys: Collection[str]) -> None:
    uses = [PictureUse(warband=warband, picture_id=key, added_at=timezone.now()) for key in sorted(keys)]
    PictureUse.objects.bulk_create(
        uses, update_conflicts=True, unique_fields=["warband", "picture"], update_fields=["added_at"]
    )
