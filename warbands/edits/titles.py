"""What a model or a stack is called, on a page and in the history."""

from collections import Counter
from collections.abc import Iterable, Sequence

from warbands.rules import SheetModel


def shared_name(stack: Sequence[SheetModel]) -> str:
    """The name that the player gave to a lone model, or to every member of a stack. It may be empty."""
    name = stack[0].model.name
    return name if all(member.model.name == name for member in stack) else ""


def member_names(stack: Sequence[SheetModel]) -> tuple[str, ...]:
    """The members' own names, which the title does not show. Unnamed members are left out."""
    return () if shared_name(stack) else tuple(each.model.name for each in stack if each.model.name)


def name_of(stack: Sequence[SheetModel]) -> str:
    return shared_name(stack) or stack[0].entry.name


def title_of(stack: Sequence[SheetModel]) -> str:
    return counted(name_of(stack), len(stack))


def counted(name: str, number: int) -> str:
    return name if number == 1 else f"{number} × {name}"


def tallied(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(counted(name, number) for name, number in Counter(names).items())
