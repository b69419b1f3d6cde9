"""Undo, Redo and Restore. Each is saved as a new revision, so none of them loses anything.

Undo takes back the difference that one step made, and keeps whatever else has changed since.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from django.db.models import Q

from armoury.installed import current_registry
from warbands.document import Document
from warbands.edits import Change, EditError
from warbands.event_rules import as_near_as_possible
from warbands.models import Revision, Warband
from warbands.moving import move, nearest_list
from warbands.reverting import Step, revert
from warbands.revisions import HistoryChange, Kind, sheet_beside, without_answers
from warbands.rules import Sheet
from warbands.rules.event_checks import is_on_edition
from warbands.unseen import UnseenRevisions


class DependentStepsError(EditError):
    """A step can only be undone together with some later ones, and the player has not agreed to that."""

    def __init__(self, step: Step, dependents: Sequence[Step]) -> None:
        super().__init__(f"Later changes depend on “{step.summary}”.")
        self.step, self.dependents = step, dependents


def next_undo(warband: Warband) -> Revision | None:
    """The step that the Undo button names."""
    head = warband.latest
    return head if head.is_step else warband.revisions.steps().defer("content").order_by("number").last()


def next_redo(warband: Warband) -> Revision | None:
    """The Undo that the Redo button would reverse. A new step ends the offer."""
    if warband.latest.kind in Revision.STEP_KINDS:
        return None
    open_undos, edits = Q(kind=Kind.UNDO, undone_by=None), Q(kind__in=Revision.STEP_KINDS)
    latest = warband.revisions.filter(open_undos | edits).defer("content").order_by("number").last()
    return latest if latest and latest.kind == Kind.UNDO else None


def undone_summary(warband: Warband, undo_revision: Revision) -> str:
    """What an Undo took back."""
    steps = warband.revisions.filter(undone_by=undo_revision.number, kind__in=Revision.STEP_KINDS)
    return _summary(list(steps.filter(part_of=None).order_by("number").values_list("summary", flat=True)))


def _summary(summaries: list[str]) -> str:
    """For a step and those that depend on it. The step itself may have been pruned."""
    first, *later = summaries or ["an earlier change"]
    return f"{first}, with {len(later)} later change{'s' * (len(later) > 1)}" if later else first


def undo(warband: Warband, sheet: Sheet, unseen: UnseenRevisions, named: int) -> Change:
    """`named` is the step that the button showed. The tab's own commands since then move it on."""
    steps, own = warband.revisions.steps(), [each.number for each in unseen.own]
    if unseen.others and not steps.filter(number__in=own).exists():
        is_ours_to_undo = Q(undone_by=None, part_of=None) | Q(undone_by__in=own) | Q(part_of__in=own)
        if not warband.revisions.filter(is_ours_to_undo, number=named).exists():
            raise EditError("Another device has already undone or changed that, so nothing was undone.")
    if unseen.others:
        steps = steps.filter(Q(number__lte=named) | Q(number__in=own))
    if (revision := steps.order_by("number").last()) is None:
        raise EditError("There is nothing to undo.")
    return undo_step(warband, sheet, revision.number)


def undo_step(warband: Warband, sheet: Sheet, number: int, agreed: Collection[int] = ()) -> Change:
    """`agreed` are the numbers of the later steps that the player is willing to undo with it."""
    if not (revision := _revision(warband, number)).is_step:
        raise EditError("That change has already been undone.")
    since = warband.revisions.steps().filter(number__gt=number)
    step, *later = _on_present_rules(warband, sheet, steps_of(warband, [revision, *since]))
    document, dependents = revert(sheet.document, step, later)
    if any(each.number not in agreed for each in dependents):
        raise DependentStepsError(step, dependents)
    gone = [step, *dependents]
    summary = f"Undid: {_summary([each.summary for each in gone])}"
    numbers = tuple(each.number for each in gone)
    document = _keeping_event(warband, sheet, document)
    return HistoryChange(document, summary, kind=Kind.UNDO, reverses=numbers, log=(("undo", summary),))


def redo(warband: Warband, sheet: Sheet, unseen: UnseenRevisions, named: int) -> Change:
    """`named` is the Undo that the button showed. On a stale page, no other is reversed."""
    undos = warband.revisions.filter(kind=Kind.UNDO, undone_by=None)
    revision = undos.filter(number=named).first() if unseen.others else next_redo(warband)
    if revision is None:
        raise EditError("There is nothing to redo.")
    # It is the Undo that is taken back, and so nothing that has been done or undone since may rest on it.
    since = (warband.revisions.steps() | undos).filter(number__gt=revision.number)
    step, *later = _on_present_rules(warband, sheet, steps_of(warband, [revision, *since]))
    document, dependents = revert(sheet.document, step, later)
    if dependents:
        raise EditError("The warband has changed on another device since, so that cannot be redone.")
    summary = f"Redid: {undone_summary(warband, revision)}"
    reverses = (revision.number,)
    document = document.model_copy(update={"event": sheet.document.event})
    return HistoryChange(document, summary, kind=Kind.REDO, reverses=reverses, log=(("undo", summary),))


def restore(warband: Warband, sheet: Sheet, number: int) -> Change:
    document = _revision(warband, number).document.model_copy(update={"next_id": sheet.document.next_id})
    summary = f"Restored revision {number}"
    return Change(_keeping_event(warband, sheet, document), summary, log=(("undo", summary),))


def _keeping_event(warband: Warband, present: Sheet, earlier: Document) -> Document:
    """Going back never enters or leaves an event. A state from before its edition is moved onto that."""
    event, registry = present.document.event, current_registry()
    # Only an event of this server has settled who may use its packs. A warband on other rules stays on them.
    if event is None or event.slug is None or not is_on_edition(present.catalogue, event.rules):
        return earlier.model_copy(update={"event": event})
    return as_near_as_possible(sheet_beside(warband.latest, earlier, registry), event, registry).document


def _on_present_rules(warband: Warband, present: Sheet, steps: list[Step]) -> list[Step]:
    """An event may have moved the warband since. What an Undo brings back must then be moved too."""
    # A move of the player's own is a step, and is undone together with whatever it depends on.
    if any(_packs_of(step.before) != _packs_of(step.after) for step in steps):
        return steps

    def moved(document: Document) -> Document:
        if _packs_of(document) == _packs_of(present.document):
            return document
        sheet = sheet_beside(warband.latest, document, current_registry())
        target = nearest_list(sheet.catalogue, present.catalogue.edition) or present.catalogue.plain
        return move(sheet, target).document

    return [replace(step, before=moved(step.before), after=moved(step.after)) for step in steps]


def _packs_of(document: Document) -> set[str]:
    return {document.ruleset, *document.layers}


def steps_of(warband: Warband, revisions: Sequence[Revision]) -> list[Step]:
    """Oldest first, each with the state that it began from."""
    bases = {each.number: each for each in warband.revisions.filter(number__in=[r.base for r in revisions])}
    steps = []
    for revision in sorted(revisions, key=lambda each: each.number):
        if revision.base not in bases:
            raise EditError(pruned_notice(revision.base))
        before = bases[revision.base].document
        if revision.kind == Kind.CONFIRMATION:
            before = without_answers(before)
        steps.append(Step(revision.number, revision.summary, before, revision.document))
    return steps


def _revision(warband: Warband, number: int) -> Revision:
    if not 0 < number <= warband.latest.number:
        raise EditError("There is no such revision.")
    if revision := warband.revisions.filter(number=number).first():
        return revision
    raise EditError(pruned_notice(number))


def pruned_notice(number: int) -> str:
    return f"Revision {number} was old, and is no longer kept. History lists those that are."
