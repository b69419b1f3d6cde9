"""Changing some models of a stack, so that the reverse change makes the stack whole again.

Models that come to differ from their stack step out to just behind it. Their stack number is then negative,
which tells them from models that the player keeps apart: only they step back when they are alike again.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby

from warbands.document import Document, Model, OwnedItem

Stack = list[Model]


def likeness(model: Model) -> tuple[object, ...]:
    """What the models of a stack share. Edits find a copy by its place, so the kit's order is part of it."""
    offers = [copy.offer for copy in model.kit]
    return model.entry, model.notes, model.team, model.benched, model.career, offers


def are_alike(one: Model, other: Model) -> bool:
    """Whether they could be stacked, once their kit is in the same order."""
    first, second = (
        likeness(model.model_copy(update={"kit": sorted(model.kit, key=lambda copy: copy.offer)}))
        for model in (one, other)
    )
    return first == second


def together(home: Stack, others: Stack) -> Stack:
    """Alike models in the order of their hiring, each with its kit in the order of the first at home."""

    def in_order(model: Model) -> Model:
        left = list(model.kit)
        kit = [left.pop([each.offer for each in left].index(copy.offer)) for copy in home[0].kit]
        return model.model_copy(update={"kit": tuple(kit)})

    return sorted([*home, *map(in_order, others)], key=lambda model: model.id)


def has_stepped_out(model: Model) -> bool:
    return (model.stack or 0) < 0


def place_for(copies: Sequence[OwnedItem], copy: OwnedItem) -> int:
    """Copies stand in the order in which they were got, so one that comes back takes its old place."""
    return next((place for place, other in enumerate(copies) if other.id > copy.id), len(copies))


def with_copies(copies: Sequence[OwnedItem], added: Iterable[OwnedItem]) -> tuple[OwnedItem, ...]:
    found = list(copies)
    for copy in added:
        found.insert(place_for(found, copy), copy)
    return tuple(found)


def numbered(models: Iterable[Model], number: int | None) -> Stack:
    return [model.model_copy(update={"stack": number}) for model in models]


def remainder(document: Document, models: Stack, last_id: int) -> Stack:
    """What is left of a stack that a model has left. A model is no stack, unless others may step back."""
    if len(models) > 1:
        return models
    if has_stepped_out(models[0]):
        return numbered(models, -models[0].id)
    place = next(index for index, model in enumerate(document.models) if model.id == last_id)
    return (
        models
        if any(map(has_stepped_out, document.models[place + 1 : place + 2]))
        else numbered(models, None)
    )


def with_changed(document: Document, *changes: Stack) -> Document:
    """Each change has new versions, like each other, of some or all of the models of one stack."""
    stacks = [list(run) for _, run in groupby(document.models, lambda model: model.stack or -model.id)]
    ids = count(document.next_id)
    returning = [changed for changed in changes if _may_rejoin(stacks, changed)]
    for changed in changes:
        _step_out(stacks, changed, ids)
    for changed in returning:
        place = _place_of(stacks, changed[0])
        if (other := _fellows(document, stacks, place)) is not None:
            first, second = sorted((place, other))
            home, members = stacks[first][0], together(stacks[first], stacks[second])
            stacks[first] = _apart(members, ids) if has_stepped_out(home) else numbered(members, home.stack)
            del stacks[second]
    models = tuple(model for stack in stacks for model in stack)
    return document.model_copy(update={"models": models, "next_id": next(ids)})


def _place_of(stacks: list[Stack], model: Model) -> int:
    return next(place for place, stack in enumerate(stacks) if any(each.id == model.id for each in stack))


def _may_rejoin(stacks: list[Stack], changed: Stack) -> bool:
    """Only models that had stepped out, or the last of a stack as it comes back from the bench."""
    stack = stacks[_place_of(stacks, changed[0])]
    return has_stepped_out(stack[0]) or (len(stack) == 1 and stack[0].career != changed[0].career)


def _apart(models: Stack, ids: Iterator[int]) -> Stack:
    return numbered(models, -models[0].id if len(models) == 1 else -next(ids))


def _step_out(stacks: list[Stack], changed: Stack, ids: Iterator[int]) -> None:
    place, changed_ids = _place_of(stacks, changed[0]), {model.id for model in changed}
    rest = [model for model in stacks[place] if model.id not in changed_ids]
    if not rest:
        stacks[place] = changed
        return
    stacks[place] = _apart(rest, ids) if has_stepped_out(rest[0]) else rest
    place += 1
    while place < len(stacks) and has_stepped_out(stacks[place][0]) and stacks[place][0].id < changed[0].id:
        place += 1
    stacks.insert(place, _apart(changed, ids))


def _fellows(document: Document, stacks: list[Stack], place: int) -> int | None:
    """The place of models that were in one stack with these, and are like them."""
    start, end, model = place, place + 1, stacks[place][0]
    while start and has_stepped_out(stacks[start][0]) and stacks[start - 1][0].stack:
        start -= 1
    while model.stack and end < len(stacks) and has_stepped_out(stacks[end][0]):
        end += 1
    # Two models that each earn the same record are still two characters.
    least = 2 if document.campaign and model.career else 1
    alike = (i for i in range(start, end) if len(stacks[i]) >= least and are_alike(stacks[i][0], model))
    return next((index for index in alike if index != place), None)
