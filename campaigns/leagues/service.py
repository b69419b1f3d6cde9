"""The one service that changes a league and the warbands that the change touches, in one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from campaigns.leagues.following import warband_changed
from warbands.document import Document
from warbands.edits import Change
from warbands.models import Warband


@contextmanager
def saving(warband: Warband, before: Document, change: Change) -> Iterator[None]:
    """Wraps the saving of a campaign warband's revision. Settings name it as LEAGUE_SERVICE."""
    with transaction.atomic():
        yield
        warband_changed(warband, before, change)
