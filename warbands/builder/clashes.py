"""A command from a page that is out of date. It is made on the latest warband, unless the two clash."""

from collections.abc import Callable, Iterable
from typing import Any

from warbands.document import Document
from warbands.edits import Change, EditError
from warbands.merging import ORDER, Path, differences, prefixes
from warbands.models import Revision
from warbands.rules import Sheet
from warbands.undoing import steps_of
from warbands.unseen import UnseenRevisions

# So many of the other devices' latest revisions are searched for the cause of a clash.
_SEARCHED = 30


class CommandClashError(Exception):
    """A command would undo what was changed elsewhere, or can no longer be made because of it."""

    def __init__(self, summary: str, rivals: Iterable[Revision]) -> None:
        super().__init__(summary)
        self.summary, self.rivals = summary, [each.number for each in rivals]


def merged(edit: Callable[[Sheet], Change], seen: Sheet, latest: Sheet, unseen: UnseenRevisions) -> Change:
    """`seen` is the warband as the player believed it to be."""
    meant, nothing = edit(seen), Change(latest.document, "")
    if meant.document == seen.document:
        return nothing
    elsewhere = _changes(seen, latest)
    try:
        change = edit(latest)
    except EditError:
        if _is_done(seen.document, meant.document, latest.document):
            return nothing
        paths = set(differences(seen.document, meant.document))
        raise CommandClashError(meant.summary, _rivals(unseen, paths) or unseen.others[-1:]) from None
    overwritten = _changes(latest, change).keys() & prefixes(elsewhere)
    if overwritten := overwritten | _sold_on_other_terms(seen.document, latest.document, change.document):
        raise CommandClashError(meant.summary, _rivals(unseen, overwritten))
    if _takes_more(seen.document, meant.document, latest.document, change.document):
        raise CommandClashError(
            meant.summary, _rivals(unseen, set(differences(latest.document, change.document)))
        )
    return change


def _places(document: Document) -> dict[int, Path]:
    """Where each model and copy is, by its id."""
    places: dict[int, Path] = {copy.id: ("arsenal",) for copy in document.arsenal}
    for model in document.models:
        places |= {model.id: ("models",)} | {copy.id: ("models", model.id) for copy in model.kit}
    return places


def _is_done(seen: Document, meant: Document, latest: Document) -> bool:
    """Whether another device has done the same. A copy that it has only put elsewhere is not yet sold."""
    before, wanted, now = _places(seen), _places(meant), _places(latest)
    if moved := [key for key in before | wanted if before.get(key) != wanted.get(key)]:
        return all(now.get(key) == wanted.get(key) for key in moved)
    return differences(seen, meant).items() <= differences(seen, latest).items()


def _takes_more(seen: Document, meant: Document, latest: Document, changed: Document) -> bool:
    """Whether it removes more of what the player saw than they meant, as when models have been stacked."""
    known = _places(seen)

    def removed(before: Document, after: Document) -> int:
        kept = _places(after)
        return sum(
            key in known and place != ("arsenal",) and kept.get(key) != place
            for key, place in _places(before).items()
        )

    return removed(latest, changed) > removed(seen, meant)


def _sold_on_other_terms(seen: Document, latest: Document, changed: Document) -> set[Path]:
    """Stored copies that it sells, and whose refund a game has ended since the player saw them."""
    receipts, kept = {copy.id: copy.receipt for copy in seen.arsenal}, _places(changed)
    sold = (copy for copy in latest.arsenal if copy.id not in kept)
    return {("arsenal", copy.id) for copy in sold if receipts.get(copy.id, copy.receipt) != copy.receipt}


def _changes(before: Sheet, after: Sheet | Change) -> dict[Path, Any]:
    """Without the order, the stacking and the Arsenal, which follow from edits and are nobody's work."""
    found = differences(before.document, after.document)
    return {
        path: new for path, new in found.items() if path[-1] not in (ORDER, "stack") and path[0] != "arsenal"
    }


def _rivals(unseen: UnseenRevisions, paths: set[Path]) -> list[Revision]:
    """The other devices' revisions that touch any of these paths."""
    numbers = [each.number for each in unseen.others[-_SEARCHED:]]
    revisions = {each.number: each for each in unseen.warband.revisions.listed().filter(number__in=numbers)}
    containers = prefixes(paths)
    return [
        revisions[step.number]
        for step in steps_of(unseen.warband, list(revisions.values()))
        if step.containers & paths or step.paths & containers
    ]
