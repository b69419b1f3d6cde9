from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_save


class RostersConfig(AppConfig):
    name = "rosters"

    def ready(self) -> None:
        from warbands.revisions import warbands_created

        post_save.connect(_share_new_warband, sender="warbands.Warband")
        warbands_created.connect(_share_new_warbands)


def _share_new_warband(instance: Any, created: bool, raw: bool, **_: Any) -> None:
    """Every warband starts with a link, so that its first printed sheet can carry a QR code."""
    if created and not raw:
        instance.share_links.create()


def _share_new_warbands(ids: list[int], **_: Any) -> None:
    from rosters.models import ShareLink

    ShareLink.objects.bulk_create(ShareLink(warband_id=pk) for pk in ids)
