"""Clearing what has expired and, only if the operator asks, old work. docs/safety.md states the rules."""

import json
import logging
import threading
from contextlib import suppress
from datetime import datetime, timedelta
from importlib import import_module

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from campaigns.models import Seat
from rosters.models import ShareLink
from tournaments.models import ListCheck
from upkeep.models import Tally
from warbands.models import Revision, Warband
from warbands.pictures.clearing import delete_orphaned_pictures

KEPT_NEWEST = 100
# Small, because SQLite lets no edit be saved while a batch is being deleted.
_BATCH = 200
_FIRST_AFTER = timedelta(minutes=5)
_THEN_EVERY = timedelta(days=1)

_log = logging.getLogger(__name__)


def prune(now: datetime) -> int:
    """Returns the number of revisions deleted."""
    Tally.objects.filter(ends_at__lte=int(now.timestamp())).delete()
    import_module(settings.SESSION_ENGINE).SessionStore.clear_expired()
    delete_orphaned_pictures()
    if days := settings.PRUNE_TOURNAMENTS_DAYS:
        for list_check in ListCheck.objects.filter(created_at__lt=now - timedelta(days=days)):
            list_check.delete()
    if not settings.PRUNE_HISTORY_DAYS:
        return 0
    before = now - timedelta(days=settings.PRUNE_HISTORY_DAYS)
    long_histories = Warband.objects.filter(head__number__gt=KEPT_NEWEST).values_list("pk", "head__number")
    return sum(_prune_history(warband, latest, before) for warband, latest in long_histories)


def _prune_history(warband: int, latest: int, before: datetime) -> int:
    revisions = Revision.objects.filter(warband=warband)
    spare = revisions.filter(
        ~Exists(ShareLink.objects.filter(revision=OuterRef("pk"))),
        number__lte=latest - KEPT_NEWEST,
        created_at__lt=before,
    )
    if not spare.exists() or _has_campaigned(warband, revisions):
        return 0
    deleted = 0
    # Raised if a link is frozen on a revision as it is being deleted. The rest can wait a day.
    with suppress(IntegrityError):
        while batch := list(spare.order_by("number").values_list("pk", flat=True)[:_BATCH]):
            with transaction.atomic():
                # It may have joined a campaign since the check above.
                if _has_campaigned(warband, revisions.filter(number__gt=latest)):
                    break
                gone, _ = spare.filter(pk__in=batch).only("pk").delete()
            deleted += gone
    return deleted


def _has_campaigned(warband: int, revisions: QuerySet[Revision]) -> bool:
    if Seat.objects.filter(warband=warband).exists():
        return True
    documents = revisions.order_by("-number").values_list("content", flat=True).iterator(_BATCH)
    return any(json.loads(document).get("campaign") is not None for document in documents)


def start_pruning() -> threading.Event:
    """Prune a few minutes from now and then daily, until the event is set or the process ends."""
    stop = threading.Event()
    threading.Thread(target=_keep_pruning, args=[stop], name="pruning", daemon=True).start()
    return stop


def _keep_pruning(stop: threading.Event) -> None:
    pause = _FIRST_AFTER
    while not stop.wait(pause.total_seconds()):
        pause = _THEN_EVERY
        try:
            try:
                prune(timezone.now())
            finally:
                connection.close()
        except Exception:
            _log.exception("Pruning failed, and will be tried again in a day")
