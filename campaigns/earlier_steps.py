"""What a warband's history says about the steps that are under way."""

from collections.abc import Iterator
from itertools import takewhile

from armoury.installed import current_registry
from campaigns.sequence.answers import needs_upgrade
from campaigns.sequence.edits import unfinished_of, upgraded_steps
from warbands.document import Unfinished
from warbands.models import Revision, Warband
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.revisions import sheet_of
from warbands.rules import Sheet


def _unfinished(revision: Revision) -> Unfinished | None:
    campaign = revision.document.campaign
    return campaign.unfinished if campaign else None


def _back_from(warband: Warband, number: int) -> Iterator[Revision]:
    """One query for each, since few are read and an open cursor would hold up a write."""
    while revision := warband.revisions.filter(number__lte=number).order_by("-number").first():
        yield revision
        number = revision.number - 1


def with_upgraded_answers(warband: Warband, sheet: Sheet, number: int) -> Sheet:
    """`sheet` is of revision `number`. What 0.1.0 stored by position is read against the roster of then."""
    present = unfinished_of(sheet)
    if present is None or not needs_upgrade(present.answers):
        return sheet

    def has_these_answers(revision: Revision) -> bool:
        unfinished = _unfinished(revision)
        return bool(unfinished and unfinished.answers == present.answers)

    *_, first = takewhile(has_these_answers, _back_from(warband, number))
    earlier = upgraded_steps(sheet_of(first, current_registry()))
    assert earlier
    editor = LedgerEditor(sheet)
    editor.update_campaign(unfinished=present.model_copy(update={"answers": earlier.answers}))
    return editor.sheet


def sheet_shown(warband: Warband, number: int) -> Sheet | None:
    """The warband as a page of the steps under way showed it. None if that page was of any other steps."""
    revision, now = warband.revisions.filter(number=number).first(), warband.latest.document.campaign
    then = revision.document.campaign if revision else None
    if not (revision and then and then.unfinished and now and now.unfinished):
        return None
    if (then.game, then.unfinished.errand) != (now.game, now.unfinished.errand):
        return None
    # A result that differs is a correction, unless the steps were cancelled and another game was reported.
    since = warband.revisions.filter(number__gt=number)
    if then.unfinished.result != now.unfinished.result and not all(map(_unfinished, since)):
        return None
    return with_upgraded_answers(warband, sheet_of(revision, current_registry()), number)
