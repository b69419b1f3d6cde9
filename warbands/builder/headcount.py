"""The + and − of the Recruit panel, which change how many models of an entry the warband has."""

from dataclasses import replace

from warbands import edits
from warbands.edits import Change, EditError
from warbands.edits.titles import member_names, shared_name
from warbands.rules import Sheet, SheetModel


def add_one(sheet: Sheet, entry_key: str) -> Change:
    """Recruits that have no kit yet are stacked, so that they can be equipped together."""
    if stack := bare_stack(sheet, entry_key):
        return edits.grow(sheet, stack[0].id)
    return replace(edits.recruit(sheet, entry_key), opens=None)


def remove_one(sheet: Sheet, entry_key: str) -> Change:
    if (leaver := next_to_leave(sheet, entry_key)) is None:
        raise EditError(
            "There is no spare recruit to remove. A model with kit, a name, a photo or a record "
            "of its own is removed from its own panel."
        )
    return replace(edits.remove_member(sheet, leaver.id), opens=None)


def bare_stack(sheet: Sheet, entry_key: str) -> list[SheetModel]:
    """The last stack of this entry that is just as it was recruited. Empty if there is none."""
    for recruit in reversed(_recruits(sheet, entry_key)):
        model, stack = recruit.model, sheet.stack_of(recruit.id)
        if not (model.kit or model.notes or model.team or model.career or shared_name(stack)):
            return stack
    return []


def next_to_leave(sheet: Sheet, entry_key: str) -> SheetModel | None:
    """The last of the spare models that have least kit."""
    spare = [recruit for recruit in reversed(_recruits(sheet, entry_key)) if _is_spare(sheet, recruit)]
    return min(spare, key=lambda recruit: len(recruit.model.kit), default=None)


def _recruits(sheet: Sheet, entry_key: str) -> list[SheetModel]:
    """A campaign's veterans are left out. To dismiss one is a loss, so that is done from its own panel."""
    models = sheet.recruits.get(entry_key, [])
    return [each for each in models if each.model.paid is not None] if sheet.document.campaign else models


def _is_spare(sheet: Sheet, recruit: SheetModel) -> bool:
    """Whether it can go without taking any of the player's work, since − is easily tapped once too often."""
    model, stack = recruit.model, sheet.stack_of(recruit.id)
    if model.photo or model.name in member_names(stack):
        return False
    return len(stack) > 1 or not (model.kit or model.name or model.notes or model.team or model.career)
