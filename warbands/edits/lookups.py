"""Finding the model or copy that an edit names, which another device may have removed."""

from warbands.edits.change import EditError
from warbands.edits.titles import name_of
from warbands.rules import Sheet, SheetModel


def stack_with(sheet: Sheet, model_id: int) -> list[SheetModel]:
    if stack := sheet.stack_of(model_id):
        return stack
    raise EditError("That model is no longer in the warband.")


def member_with(sheet: Sheet, model_id: int) -> SheetModel:
    return next(member for member in stack_with(sheet, model_id) if member.id == model_id)


def place_of(stack: list[SheetModel], copy_id: int) -> int:
    for member in stack:
        for place, copy in enumerate(member.model.kit):
            if copy.id == copy_id:
                return place
    raise EditError(f"{name_of(stack)} no longer has that item.")


def peers_of(sheet: Sheet, stack: list[SheetModel]) -> list[list[SheetModel]]:
    """The stacks of the bench if this one is there, or else those of the list."""
    return sheet.bench_stacks if stack[0].model.benched else sheet.stacks
