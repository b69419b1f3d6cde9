"""Every state of a warband is saved here, as a new revision."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from django.conf import settings
from django.db import transaction
from django.db.models import OuterRef, Q, Subquery
from django.dispatch import Signal
from django.utils.module_loading import import_string

from armoury.catalogue import Catalogue, catalogue_of
from armoury.installed import stored_edition
from armoury.registry import NotInstalledError, PackRegistry
from warbands.document import MAX_ARSENAL, MAX_LEDGER, MAX_MODELS, Document
from warbands.edits import Change, EditError
from warbands.event_rules import with_event
from warbands.models import Access, Player, Revision, Warband
from warbands.origins import Origin
from warbands.pictures.keys import pictures_in, without_pictures
from warbands.pictures.store import allow_pictures, foreign_pictures, keys_held
from warbands.rules import Sheet, evaluate
from warbands.storing import checked_json

Kind = Revision.Kind

# Sent with the `ids` of warbands that were created in bulk, for which Django sends no `post_save`.
warbands_created = Signal()

_RESTORED = "The site has just been restored from a backup. Reload the page."
# Building a query takes longer than running it, so the part that every edit shares is built once.
_LOCKED_HEADS = Warband.objects.select_for_update().values_list("head_id", flat=True)


class _HeadMovedError(Exception):
    """Another request has saved a revision since this one read the warband."""


@dataclass(frozen=True, kw_only=True)
class HistoryChange(Change):
    """A change that history does not treat as an ordinary edit."""

    kind: Kind
    # The numbers of the steps that an Undo takes back, or that of the Undo which a Redo reverses.
    reverses: tuple[int, ...] = ()


@dataclass(frozen=True)
class PreparedEdit:
    """A change that has been worked out on the revision `head`, and is still to be saved as `revision`."""

    head: Revision
    before: Sheet
    change: Change
    after: Sheet
    revision: Revision


@dataclass(frozen=True)
class PreparedWarband:
    """A new warband and its first revision, both still to be saved."""

    warband: Warband
    revision: Revision
    pictures: set[str]


def sheet_of(revision: Revision, registry: PackRegistry) -> Sheet:
    """A revision under today's data or, if today's packs have lost its list, under its own."""
    return sheet_beside(revision, revision.document, registry)


def sheet_beside(revision: Revision, document: Document, registry: PackRegistry) -> Sheet:
    """Another state of a revision's warband, under the same data."""
    return evaluate(_catalogue(document, revision.pack_versions, registry), document)


def sheet_under(document: Document, pack_versions: list[str]) -> Sheet:
    return evaluate(catalogue_of(stored_edition(tuple(pack_versions)), document.list), document)


def _catalogue(document: Document, pack_versions: list[str], registry: PackRegistry) -> Catalogue:
    try:
        return registry.catalogue(document.ruleset, document.layers, document.list)
    except NotInstalledError:
        return catalogue_of(stored_edition(tuple(pack_versions)), document.list)


@transaction.atomic
def create_warband(
    sheet: Sheet, summary: str, owner: Player | None, source: Warband | None = None
) -> Warband:
    """It keeps the pictures that its owner has elsewhere, or that the `source` it is a copy of has."""
    named, holders = pictures_in(sheet.document), Q(warband=source)
    pictures = keys_held(holders | Q(warband__access__player=owner) if owner else holders, named)
    prepared = prepare_warband(sheet, summary, named - pictures)
    warband = prepared.warband
    warband.save()
    allow_pictures(warband, pictures)
    _append(warband, prepared.revision, warband.event_slug)
    if owner:
        Access.objects.create(player=owner, warband=warband, is_owner=True)
    return warband


def prepare_warband(sheet: Sheet, summary: str, missing_pictures: set[str]) -> PreparedWarband:
    """The slow half of creating a warband, which takes no lock."""
    sheet, revision = _as_new(sheet, missing_pictures), Revision(number=1, kind=Kind.START, summary=summary)
    _record(revision, sheet)
    return PreparedWarband(Warband(event_slug=_event_slug(sheet)), revision, pictures_in(sheet.document))


@transaction.atomic
def create_prepared(prepared: Sequence[PreparedWarband], owner: Player) -> list[Warband]:
    """Create many warbands in a few queries. The owner must have a right to their pictures."""
    Warband.objects.bulk_create(each.warband for each in prepared)
    # Before version 3.35, SQLite does not return the ids of rows that are inserted together.
    created = Warband.objects.filter(slug__in=[each.warband.slug for each in prepared]).order_by("pk")
    ids = dict(created.values_list("slug", "pk"))
    for each in prepared:
        each.warband.pk = each.revision.warband_id = ids[each.warband.slug]
        if each.pictures:
            allow_pictures(each.warband, each.pictures)
    Revision.objects.bulk_create(each.revision for each in prepared)
    created.update(head=Subquery(Revision.objects.filter(warband=OuterRef("pk")).values("pk")))
    Access.objects.bulk_create(Access(player=owner, warband_id=pk, is_owner=True) for pk in ids.values())
    warbands_created.send(Warband, ids=list(ids.values()))
    return list(created)


def _as_new(sheet: Sheet, missing_pictures: set[str]) -> Sheet:
    document = without_pictures(without_owed_games(sheet.document), missing_pictures)
    return sheet if document is sheet.document else evaluate(sheet.catalogue, document, like=sheet)


def without_owed_games(document: Document) -> Document:
    """Games are owed by a league's seat, and a new warband has none."""
    if not (document.campaign and document.campaign.owed):
        return document
    return document.model_copy(update={"campaign": document.campaign.model_copy(update={"owed": ()})})


def save_edit(
    warband: Warband,
    registry: PackRegistry,
    edit: Callable[[Sheet], Change],
    origin: Origin | None,
    on_lock: Callable[[], None] | None = None,
) -> tuple[Sheet, Change | None]:
    """Apply an edit to the latest revision. The change is None where there was nothing (more) to do.

    The edit runs before the warband is locked, because on SQLite that lock holds up every other writer. It
    runs again if another request has saved a revision meanwhile, and must itself tell whether it is stale.
    With an `origin`, a repeated request is applied once. `on_lock` runs in the revision's own transaction.
    """
    while True:
        before = sheet_of(warband.latest, registry)
        if origin and _is_repeat(warband, origin):
            return before, None
        if (prepared := prepare_edit(warband, before, edit(before), registry, origin)) is None:
            return before, None
        if save_prepared(warband, prepared, on_lock):
            # The league may have followed the change with one of its own.
            is_latest = warband.latest is prepared.revision
            return prepared.after if is_latest else sheet_of(warband.latest, registry), prepared.change


def prepare_edit(
    warband: Warband, before: Sheet, change: Change, registry: PackRegistry, origin: Origin | None = None
) -> PreparedEdit | None:
    """The slow half of an edit, which takes no lock. `before` is the sheet of the latest revision."""
    head = warband.latest
    if foreign := foreign_pictures(warband, before.document, change.document):
        change = _leaving_out(change, foreign)
    catalogue = _catalogue(change.document, head.pack_versions, registry)
    change = _held_to_event(catalogue, change)
    if change.document == before.document and not _reversed_by(change):
        return None
    _refuse_overflow(change.document)
    # Undoing a step from before the campaign could bring back a bench that nobody has paid for.
    if change.document.campaign and any(model.benched for model in change.document.models):
        raise EditError("That bench was from before the campaign. Bench models under Force instead.")
    revision = _next_revision(warband, change, origin or Origin(head.number))
    after = evaluate(catalogue, change.document, like=before)
    _record(revision, after)
    return PreparedEdit(head, before, change, after, revision)


def save_prepared(warband: Warband, edit: PreparedEdit, on_lock: Callable[[], None] | None = None) -> bool:
    """False if another revision has come first. The warband then has that one, to prepare the edit again."""
    try:
        with _transaction_for(warband, edit.before.document, edit.change):
            if lock_warband(warband) != edit.head.pk:
                raise _HeadMovedError
            if on_lock:
                on_lock()
            _append(warband, edit.revision, _event_slug(edit.after))
            _mark_earlier(warband, edit.revision, _reversed_by(edit.change))
    except _HeadMovedError:
        warband.refresh_from_db(fields=["head"])
        if warband.latest.number <= edit.head.number:
            raise EditError(_RESTORED) from None
        return False
    return True


def _reversed_by(change: Change) -> tuple[int, ...]:
    return change.reverses if isinstance(change, HistoryChange) else ()


def _held_to_event(catalogue: Catalogue, change: Change) -> Change:
    """Whatever the edit was, a warband that is for an event has its budget."""
    if (event := change.document.event) is None:
        return change
    if change.document.campaign and event.kind == "tournament":
        raise EditError(
            f"It is under the rules of {event.name}. To play a campaign, leave them under Options."
        )
    return replace(change, document=with_event(catalogue, change.document, event))


def _leaving_out(change: Change, pictures: Collection[str]) -> Change:
    lost = "a picture that is" if len(pictures) == 1 else f"{len(pictures)} pictures that are"
    summary = f"{change.summary}; left out {lost} no longer kept"
    document = without_pictures(change.document, pictures)
    return replace(change, document=document, summary=summary, is_noteworthy=True)


def lock_warband(warband: Warband) -> int | None:
    """Lock its row until the transaction ends, and return the id of its latest revision.

    To avoid deadlocks, rows are locked in this order: players, leagues, warbands by id, and then any other.
    """
    # The slug is checked too, since `firestep restore` may have given the id to another warband.
    for head_id in _LOCKED_HEADS.filter(pk=warband.pk, slug=warband.slug):
        return head_id
    raise EditError(_RESTORED)


def _transaction_for(warband: Warband, before: Document, change: Change) -> AbstractContextManager[None]:
    """A campaign's edit can reach a league and its other warbands, so the league's service wraps it."""
    if before.campaign or change.document.campaign:
        saving: Callable[..., AbstractContextManager[None]] = import_string(settings.LEAGUE_SERVICE)
        return saving(warband, before, change)
    return transaction.atomic()


def amend(
    warband: Warband, registry: PackRegistry, edit: Callable[[Sheet], Change], source: str = "league"
) -> None:
    """Save a change that is not the player's own."""
    save_edit(warband, registry, lambda sheet: as_amendment(edit(sheet), source), None)


def as_amendment(change: Change, source: str) -> Change:
    """Undo and Redo pass over it."""
    return HistoryChange(change.document, f"From the {source}: {change.summary}", kind=Kind.LEAGUE)


def _next_revision(warband: Warband, change: Change, origin: Origin) -> Revision:
    head = warband.latest
    revision = Revision(
        number=head.number + 1,
        kind=_kind_of(change, head.document),
        summary=change.summary,
        window=origin.window,
        fingerprint=origin.fingerprint,
        typing=origin.typing,
        tap=origin.tap,
    )
    if origin.typing and (head.window, head.typing) == (origin.window, origin.typing):
        revision.began_from = head.base
        # Typing that ends where it began leaves nothing to undo.
        if (base := warband.revisions.filter(number=head.base).first()) and base.document == change.document:
            revision.part_of = revision.number
    return revision


def _kind_of(change: Change, before: Document) -> Kind:
    if isinstance(change, HistoryChange):
        return change.kind
    if change.document.event != before.event:
        return Kind.LEAGUE
    return Kind.ANSWER if without_answers(before) == without_answers(change.document) else Kind.EDIT


def without_answers(document: Document) -> Document:
    """The warband apart from any steps after a game that are under way."""
    if not (document.campaign and document.campaign.unfinished):
        return document
    return document.model_copy(update={"campaign": document.campaign.model_copy(update={"unfinished": None})})


def _mark_earlier(warband: Warband, revision: Revision, reverses: tuple[int, ...]) -> None:
    """Record on earlier revisions that this one takes them back, brings them back or takes them in."""
    revisions = warband.revisions
    if reverses:
        revisions.filter(number__in=reverses).update(undone_by=revision.number)
    if revision.kind == Kind.REDO:
        revisions.filter(undone_by__in=reverses).update(undone_by=None)
    elif revision.kind == Kind.CONFIRMATION:
        revisions.steps().filter(kind=Kind.ANSWER).update(part_of=revision.number)
    elif revision.began_from:
        revisions.filter(number=revision.number - 1).update(part_of=revision.number)


def _refuse_overflow(document: Document) -> None:
    if len(document.arsenal) > MAX_ARSENAL:
        raise EditError(f"The Arsenal can hold {MAX_ARSENAL} items at most.")
    if len(document.models) > MAX_MODELS:
        raise EditError(f"A warband can hold {MAX_MODELS} models at most.")
    if document.campaign and max(len(document.campaign.ledger), len(document.campaign.fallen)) > MAX_LEDGER:
        raise EditError(f"The ledger can hold {MAX_LEDGER} lines at most.")


def _is_repeat(warband: Warband, origin: Origin) -> bool:
    """A save of some typing that arrives after a later one counts as a repeat too."""
    if origin.seen == warband.latest.number or not origin.fingerprint:
        return False
    is_same = Q(fingerprint=origin.fingerprint)
    if origin.typing:
        is_same |= Q(typing=origin.typing, tap__gt=origin.tap)
    return warband.revisions.filter(is_same, number__gt=origin.seen, window=origin.window).exists()


def _record(revision: Revision, sheet: Sheet) -> None:
    revision.content = checked_json(sheet.document)
    revision.pack_versions = list(sheet.catalogue.edition.digests)
    revision.cost, revision.is_legal = sheet.cost, sheet.legal


def _event_slug(sheet: Sheet) -> str:
    event = sheet.document.event
    return (event and event.slug) or ""


def _append(warband: Warband, revision: Revision, event_slug: str) -> None:
    revision.warband = warband
    revision.save()
    warband.head, warband.event_slug = revision, event_slug
    Warband.objects.filter(pk=warband.pk).update(head=revision, event_slug=warband.event_slug)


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
