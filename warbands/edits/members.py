"""Edits to who is in a stack: growing, shrinking, splitting and joining."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

from warbands.document import (
    Model,
)
from warbands.edits.change import Change, EditError
from warbands.edits.lookups import member_with, peers_of, stack_with
from warbands.edits.rewriting import replacing, twin_of
from warbands.edits.roster import duplicate, remove
from warbands.edits.titles import member_names, name_of, shared_name, title_of
from warbands.rules import Sheet, SheetModel
from warbands.stacks import are_alike, numbered, remainder, together


def grow(sheet: Sheet, model_id: int) -> Change:
    stack, ids = stack_with(sheet, model_id), count(sheet.document.next_id)
    if stack[0].model.career:  # nobody else has its past
        return duplicate(sheet, model_id)
    number = _shared_number(stack, ids)
    # A name that several models share is the stack's. That of a lone model is its own.
    twin = twin_of(stack[0].model, ids, name=shared_name(stack) if len(stack) > 1 else "")
    members = numbered([*(member.model for member in stack), twin], number)
    summary = f"Added another {twin.name or stack[0].entry.name}"
    return Change(replacing(sheet.document, stack, members, ids), summary)


def shrink(sheet: Sheet, model_id: int) -> Change:
    stack = stack_with(sheet, model_id)
    if len(stack) == 1:
        raise EditError(f"Only one {stack[0].name} is left. Use Remove to take it off the roster.")
    leaver = first_to_leave(stack)
    change = remove_member(sheet, leaver.id)
    return change if leaver.id == model_id else replace(change, opens=None)


def first_to_leave(stack: list[SheetModel]) -> SheetModel:
    """The last of the members that have least of their own."""
    return min(reversed(stack), key=lambda member: (bool(member.model.name), bool(member.model.photo)))


def remove_member(sheet: Sheet, model_id: int) -> Change:
    stack, member = stack_with(sheet, model_id), member_with(sheet, model_id)
    if len(stack) == 1:
        return remove(sheet, model_id)
    rest, own_name = _others(sheet, stack, member), member.model.name in member_names(stack)
    summary = f"Removed {member.name} from {title_of(stack)}" if own_name else f"Removed one {member.name}"
    document = replacing(sheet.document, stack, rest)
    # The builder knows a stack by its first member, so it is told who that now is.
    opens = rest[0].id if member is stack[0] else None
    return Change(document, summary, opens, is_noteworthy=own_name or bool(member.model.photo))


def split(sheet: Sheet, model_id: int) -> Change:
    return split_member(sheet, stack_with(sheet, model_id)[-1].id)


def split_member(sheet: Sheet, model_id: int) -> Change:
    stack, member = stack_with(sheet, model_id), member_with(sheet, model_id)
    if len(stack) == 1:
        raise EditError(f"{member.name} is already on its own.")
    models = [*_others(sheet, stack, member), *numbered([member.model], None)]
    who = member.name if member.model.name in member_names(stack) else "one"
    document = replacing(sheet.document, stack, models)
    return Change(document, f"Split {who} off {title_of(stack)}", member.id, is_noteworthy=True)


def _others(sheet: Sheet, stack: list[SheetModel], member: SheetModel) -> list[Model]:
    return remainder(sheet.document, [each.model for each in stack if each is not member], stack[-1].id)


def stack_to_join(sheet: Sheet, stack: list[SheetModel]) -> list[SheetModel]:
    """The nearest models further up the roster that are just like these. Empty if there are none."""
    earlier = takewhile(lambda other: other is not stack, peers_of(sheet, stack))
    alike = [other for other in earlier if are_alike(other[0].model, stack[0].model)]
    return alike[-1] if alike else []


def join(sheet: Sheet, model_id: int) -> Change:
    """The reverse of `split`."""
    stack, ids = stack_with(sheet, model_id), count(sheet.document.next_id)
    if not (home := stack_to_join(sheet, stack)):
        raise EditError(f"No model further up the roster is just like {name_of(stack)}.")
    members = together([member.model for member in home], [member.model for member in stack])
    members = numbered(members, _shared_number(home, ids))
    document = replacing(replacing(sheet.document, stack, []), home, members, ids)
    summary = f"Stacked {title_of(stack)} with {title_of(home)}"
    return Change(document, summary, members[0].id, is_noteworthy=True)


def _shared_number(stack: list[SheetModel], ids: Iterator[int]) -> int:
    """The stack number for these models and any that are added to them."""
    first = stack[0].model
    return -next(ids) if first.stack == -first.id else first.stack or next(ids)
