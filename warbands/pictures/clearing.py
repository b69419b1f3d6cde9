"""Deleting pictures. A replaced one is kept for Undo until its player asks for the room."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.http import QueryDict
from django.utils import timezone

from warbands.models import Picture, PictureUse, Player, Warband
from warbands.pictures.keys import pictures_in
from warbands.players import lock_players

# The edit that puts an upload in its place follows a moment after it.
_JUST_UPLOADED = timedelta(minutes=1)


def unused_by(player: Player, warband: Warband) -> list[PictureUse]:
    """In this warband and the player's own: what only History or a deleted warband has."""
    uses = PictureUse.objects.filter(warband__in=Warband.objects.filter(_reach(player, warband)))
    holders = Warband.objects.filter(pk__in=uses.values("warband")).select_related("head").order_by("pk")
    needed = {each: _needed_by(each) for each in holders if not each.deleted_at}
    # Taking one of these from a deleted warband would make no room.
    needed_by_any = set[str]().union(*needed.values())
    return [
        use
        for each in holders
        for use in each.picture_uses.filter(added_at__lt=timezone.now() - _JUST_UPLOADED)
        if use.picture_id not in needed.get(each, needed_by_any)
    ]


@transaction.atomic
def clear_out(player: Player, warband: Warband) -> int:
    """Returns the number of pictures. The locks keep an Undo from bringing one back meanwhile."""
    lock_players(player.pk)
    list(Warband.objects.select_for_update().filter(_reach(player, warband)).order_by("pk"))
    unused = unused_by(player, warband)
    PictureUse.objects.filter(pk__in=[use.pk for use in unused]).delete()
    delete_orphaned_pictures()
    return len({use.picture_id for use in unused})


def delete_orphaned_pictures() -> None:
    """Those that no warband may use."""
    Picture.objects.filter(~Exists(PictureUse.objects.filter(picture=OuterRef("pk")))).only("pk").delete()


def _reach(player: Player, warband: Warband) -> Q:
    return Q(pk=warband.pk) | Q(pk__in=player.access.filter(is_owner=True).values("warband"))


def _needed_by(warband: Warband) -> set[str]:
    """What it shows now, what its frozen links show, and what a held change would put in place."""
    frozen = warband.revisions.filter(warband__share_links__revision=F("pk"))
    shown = (pictures_in(revision.document) for revision in (warband.latest, *frozen))
    commands = (QueryDict(change.command) for change in warband.held_changes.all())
    # A key is a word of the commands `banner` and `photo`, and a field of `bring`.
    held = ([*posted.get("do", "").split(), *posted.getlist("photo")] for posted in commands)
    return set().union(*shown, *held)
