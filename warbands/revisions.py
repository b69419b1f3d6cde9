"""The one door for writes: every state of a warband is saved here, as a new revision."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.conf import settings
from django.db import IntegrityError, connection, transaction
from django.utils.module_loading import import_string

from armoury.catalogue import Catalogue, catalogue_of
from armoury.library import stored_edition
from armoury.shelf import NotInstalledError, Shelf
from armoury.transactions import atomic_alongside
from warbands.document import MAX_ARSENAL, MAX_LEDGER, MAX_MODELS, Document
from warbands.edits import Change, EditError
from warbands.models import Access, Keeper, Revision, Warband
from warbands.rules import Sheet, evaluate


class StaleTabError(Exception):
    """The warband has changed elsewhere since the page that sent an edit was drawn."""


@dataclass(frozen=True)
class Origin:
    """The revision that the player was looking at, in which tab, and what they sent."""

    seen: int
    window: str = ""
    fingerprint: str = ""


_AMENDED = "From the league: "
# Every edit runs this, and the ORM takes far longer to build it than the database to run it.
_MOVE_HEAD = "UPDATE warbands_warband SET head_id = %s WHERE slug = %s AND COALESCE(head_id, 0) = %s"


@dataclass(frozen=True)
class Rewind(Change):
    """A change that says for itself where the next Undo and Redo lead."""

    undo_to: int | None = None
    redo_to: int | None = None


def sheet_of(revision: Revision, shelf: Shelf) -> Sheet:
    """A revision under today's data or, if today's packs have lost its list, under its own."""
    return evaluate(_catalogue(revision.document, revision.pack_versions, shelf), revision.document)


def sheet_under(document: Document, pack_versions: list[str]) -> Sheet:
    return evaluate(catalogue_of(stored_edition(tuple(pack_versions)), document.list), document)


def _catalogue(document: Document, pack_versions: list[str], shelf: Shelf) -> Catalogue:
    try:
        return shelf.catalogue(document.ruleset, document.layers, document.list)
    except NotInstalledError:
        return catalogue_of(stored_edition(tuple(pack_versions)), document.list)


@transaction.atomic
def create_warband(sheet: Sheet, summary: str, owner: Keeper | None) -> Warband:
    warband = Warband.objects.create()
    _append(warband, Revision(number=1, summary=summary), sheet)
    if owner:
        Access.objects.create(keeper=owner, warband=warband, is_owner=True)
    return warband


def save_edit(
    warband: Warband, shelf: Shelf, edit: Callable[[Sheet], Change], origin: Origin | None
) -> tuple[Sheet, Change | None]:
    """Apply an edit to the latest revision. The change is None where there was nothing (more) to do.

    Without an `origin`, the edit itself must tell whether it is stale or repeated.
    """
    while True:
        head = warband.latest
        sheet = sheet_of(head, shelf)
        if origin and _is_repeat(warband, origin):
            return sheet, None
        change = edit(sheet)
        if change.document == sheet.document and not isinstance(change, Rewind):
            return sheet, None
        _refuse_overflow(change.document)
        steps = (change.undo_to, change.redo_to) if isinstance(change, Rewind) else (head.number, None)
        revision = Revision(
            number=head.number + 1,
            summary=change.summary,
            undo_to=steps[0],
            redo_to=steps[1],
            window=origin.window if origin else "",
            fingerprint=origin.fingerprint if origin else "",
        )
        before = sheet.document
        sheet = evaluate(_catalogue(change.document, head.pack_versions, shelf), change.document, like=sheet)
        in_campaign = before.campaign or change.document.campaign
        try:
            # A campaign's edit can reach a league and its other warbands, so the league's service wraps it.
            saving = import_string(settings.LEAGUE_SERVICE)
            with saving(warband, before, change) if in_campaign else atomic_alongside():
                _append(warband, revision, sheet)
        except IntegrityError:  # another request took this number first
            warband.refresh_from_db(fields=["head"])
            if warband.latest.number == head.number:
                raise
        else:
            # Whoever heard of the change may have followed it with one of their own.
            return sheet if warband.latest is revision else sheet_of(warband.latest, shelf), change


def amend(warband: Warband, shelf: Shelf, edit: Callable[[Sheet], Change]) -> None:
    """Save a change that is not the player's own. Undo and Redo lead where they did before."""

    def unnoticed(sheet: Sheet) -> Change:
        change, head = edit(sheet), warband.latest
        if change.document == sheet.document:
            return change
        return Rewind(change.document, _AMENDED + change.summary, None, head.undo_to, head.redo_to)

    save_edit(warband, shelf, unnoticed, None)


def _refuse_overflow(document: Document) -> None:
    if len(document.arsenal) > MAX_ARSENAL:
        raise EditError(f"The Arsenal can hold {MAX_ARSENAL} items at most.")
    if len(document.models) > MAX_MODELS:
        raise EditError(f"A warband can hold {MAX_MODELS} models at most.")
    if document.campaign and max(len(document.campaign.ledger), len(document.campaign.fallen)) > MAX_LEDGER:
        raise EditError(f"The ledger can hold {MAX_LEDGER} lines at most.")


def _is_repeat(warband: Warband, origin: Origin) -> bool:
    """Raises StaleTabError unless all that the sender has not seen is its own work."""
    if origin.seen == warband.latest.number:
        return False
    unseen = list(warband.revisions.filter(number__gt=origin.seen).values_list("window", "fingerprint"))
    if origin.fingerprint and (origin.window, origin.fingerprint) in unseen:
        return True
    if not origin.window or {window for window, _ in unseen} != {origin.window}:
        raise StaleTabError
    return False


def _append(warband: Warband, revision: Revision, sheet: Sheet) -> None:
    revision.warband = warband
    revision.content = sheet.document.model_dump_json(exclude_none=True)
    revision.pack_versions = list(sheet.catalogue.edition.digests)
    revision.cost, revision.is_legal = sheet.cost, sheet.legal
    revision.save()
    # While this waited for its turn, `firestep restore` may have given its id to another warband.
    with connection.cursor() as cursor:
        cursor.execute(_MOVE_HEAD, [revision.pk, warband.slug, warband.head_id or 0])
        if not cursor.rowcount:
            raise EditError("The site has just been restored from a backup. Reload the page.")
    warband.head = revision


def undo(warband: Warband, sheet: Sheet) -> Change:
    head = warband.latest
    target = _revision(warband, head.undo_to, "There is nothing to undo.")
    return rewind(target, sheet, f"Undid: {_deed(warband, head)}", target.undo_to, head.number)


def redo(warband: Warband, sheet: Sheet) -> Change:
    head = warband.latest
    target = _revision(warband, head.redo_to, "There is nothing to redo.")
    return rewind(target, sheet, f"Redid: {_deed(warband, target)}", head.number, target.redo_to)


def restore(warband: Warband, sheet: Sheet, number: int) -> Change:
    target = _revision(warband, number, "There is no such revision.")
    summary = f"Restored revision {number}"
    return Change(_revived(target, sheet), summary, log=(("undo", summary),))


def rewind(target: Revision, sheet: Sheet, summary: str, undo_to: int | None, redo_to: int | None) -> Change:
    return Rewind(_revived(target, sheet), summary, None, undo_to, redo_to, log=(("undo", summary),))


def earlier_states(warband: Warband) -> Iterator[Revision]:
    """The revisions that Undo after Undo would bring back, latest first, as far as they are kept."""
    number = warband.latest.undo_to
    while number and (revision := warband.revisions.filter(number=number).first()):
        yield revision
        number = revision.undo_to


def _deed(warband: Warband, revision: Revision) -> str:
    """The edit that led to a revision's state, looking through Undo and Redo."""
    try:
        while revision.summary.startswith(("Undid: ", _AMENDED)):
            if revision.summary.startswith(_AMENDED):
                revision = warband.revisions.get(number=revision.number - 1)
                continue
            undone = warband.revisions.get(number=revision.redo_to or 0)
            revision = warband.revisions.get(number=undone.undo_to or 0)
    except Revision.DoesNotExist:  # pruned
        return "an earlier change"
    return revision.summary.removeprefix("Redid: ")


def _revision(warband: Warband, number: int | None, refusal: str) -> Revision:
    if not number or not 0 < number <= warband.latest.number:
        raise EditError(refusal)
    if revision := warband.revisions.filter(number=number).first():
        return revision
    raise EditError(pruned_notice(number))


def pruned_notice(number: int) -> str:
    return f"Revision {number} was old, and is no longer kept. History lists those that are."


def _revived(revision: Revision, sheet: Sheet) -> Document:
    return revision.document.model_copy(update={"next_id": sheet.document.next_id})


def correction_notice(revision: Revision, sheet: Sheet) -> str:
    """What a correction of the game data has done to a warband since it was last edited, if anything."""
    edition, changes = sheet.catalogue.edition, []
    if revision.cost != sheet.cost:
        changes.append(
            f"it cost {edition.price_text(revision.cost)} and now costs {edition.price_text(sheet.cost)}"
        )
    if revision.is_legal != sheet.legal:
        changes.append("it is now legal" if sheet.legal else "it is no longer legal")
    if not changes:
        return ""
    cause = f"Firestep's data for {edition.name} was corrected after you last changed this warband"
    return f"{cause}: {'; '.join(changes)}."
