"""A command from a page that is out of date. It is made on the latest warband, unless the two clash."""

from collections.abc import Callable, Iterable
from typing import Any

from warbands.edits import Change, EditError
from warbands.merging import ABSENT, ORDER, Path, differences, prefixes
from warbands.models import Revision
from warbands.rules import Sheet
from warbands.undoing import steps_of
from warbands.unseen import Unseen

# So many of the other devices' latest revisions are searched for the cause of a clash.
_SEARCHED = 30


class ClashError(Exception):
    """A command would undo what was changed elsewhere, or can no longer be made because of it."""

    def __init__(self, summary: str, rivals: Iterable[Revision]) -> None:
        super().__init__(summary)
        self.summary, self.rivals = summary, [each.number for each in rivals]


def merged(edit: Callable[[Sheet], Change], seen: Sheet, latest: Sheet, unseen: Unseen) -> Change:
    """`seen` is the warband as the player believed it to be."""
    meant, nothing = edit(seen), Change(latest.document, "")
    if meant.document == seen.document:
        return nothing
    elsewhere = _changes(seen, latest)
    try:
        change = edit(latest)
    except EditError:
        wanted = _changes(seen, meant)
        if wanted and all(
            elsewhere.get(path, not ABSENT) is value is ABSENT for path, value in wanted.items()
        ):
            return nothing  # both devices removed it
        paths = set(differences(seen.document, meant.document))
        raise ClashError(meant.summary, _rivals(unseen, paths) or unseen.others[-1:]) from None
    if overwritten := _changes(latest, change).keys() & prefixes(elsewhere):
        raise ClashError(meant.summary, _rivals(unseen, overwritten))
    return change


def _changes(before: Sheet, after: Sheet | Change) -> dict[Path, Any]:
    """Without the order, the stacking and the Arsenal, which follow from edits and are nobody's work."""
    found = differences(before.document, after.document)
    return {
        path: new for path, new in found.items() if path[-1] not in (ORDER, "stack") and path[0] != "arsenal"
    }


def _rivals(unseen: Unseen, paths: set[Path]) -> list[Revision]:
    """The other devices' revisions that touch any of these paths."""
    numbers = [each.number for each in unseen.others[-_SEARCHED:]]
    revisions = {each.number: each for each in unseen.warband.revisions.listed().filter(number__in=numbers)}
    containers = prefixes(paths)
    return [
        revisions[step.number]
        for step in steps_of(unseen.warband, list(revisions.values()))
        if step.containers & paths or step.paths & containers
    ]
