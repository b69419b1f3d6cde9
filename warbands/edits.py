"""Every change to a warband, as a pure function from its sheet to a new document.

No edit is refused for breaking a rule of the game. An edit to one model of a stack changes them all,
apart from the edits of a member.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import count, takewhile

from armoury.names import joined, with_article
from armoury.schema.base import Cost
from warbands.choices import choosing, unchoosing, with_choice
from warbands.document import (
    MAX_KIT,
    MAX_MODELS,
    MAX_NOTES,
    NO_CAREER,
    Career,
    Choice,
    Document,
    Model,
    OwnedItem,
)
from warbands.rules import Sheet, SheetModel, costs, evaluate
from warbands.rules.companions import with_training
from warbands.rules.loadout import loadout_of
from warbands.rules.options import accepts, choice_text
from warbands.rules.unread import line_key
from warbands.stacks import are_alike, has_stepped_out, numbered, place_for, remainder, together, with_changed


class EditError(Exception):
    """An edit cannot be made. The message is meant for the player."""


@dataclass(frozen=True)
class Change:
    document: Document
    # A line for the history.
    summary: str
    # A model that the edit made, for the builder to open.
    opens: int | None = None
    _: KW_ONLY
    # In a campaign: its purchases and losses are already in the ledger and the Arsenal.
    is_settled: bool = False
    # What it did may be off the screen, so the builder shows its summary.
    is_noteworthy: bool = False
    # Lines for a league's log, by kind: "roll", "undo" or "adjustment".
    log: tuple[tuple[str, str], ...] = ()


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


def recruit(sheet: Sheet, entry_key: str) -> Change:
    if entry_key not in sheet.catalogue.entries:
        raise EditError("That entry is not in this list.")
    ids = count(sheet.document.next_id)
    model = Model(id=next(ids), entry=entry_key)
    document = with_recruit(sheet, model, ids)
    return Change(document, f"Recruited {with_article(sheet.catalogue.entries[entry_key].name)}", model.id)


def with_recruit(sheet: Sheet, model: Model, ids: Iterator[int]) -> Document:
    """It goes behind the others of its group, so that the order of the document is that of the roster."""
    groups, traits = sheet.catalogue.edition.ruleset.groups, loadout_of(sheet.catalogue, model.entry).traits
    rank = next((index for index, group in enumerate(groups) if group.models.matches(traits)), len(groups))
    models, place = list(sheet.document.models), len(sheet.all_models)
    while place and groups.index(sheet.group_of(sheet.all_models[place - 1])) > rank:
        place -= 1
    return _with_models(sheet.document, [*models[:place], model, *models[place:]], ids)


def remove(sheet: Sheet, model_id: int) -> Change:
    stack = stack_with(sheet, model_id)
    document = unchoosing(sheet, _replacing(sheet.document, stack, []))
    return _naming_choices(sheet, document, f"Removed {title_of(stack)}")


def duplicate(sheet: Sheet, model_id: int) -> Change:
    stack, ids = stack_with(sheet, model_id), count(sheet.document.next_id)
    twin = _twin(stack[0].model, ids).model_copy(
        update={"notes": "", "fireteam": None, "joined_unit": None, "stack": None}
    )
    models = list(sheet.document.models)
    place = next(index for index, model in enumerate(models) if model.id == stack[-1].id) + 1
    while place < len(models) and has_stepped_out(models[place]):  # they must stay next to their stack
        place += 1
    document = _with_models(sheet.document, [*models[:place], twin, *models[place:]], ids)
    return Change(document, f"Duplicated {name_of(stack)}", twin.id)


def grow(sheet: Sheet, model_id: int) -> Change:
    stack, ids = stack_with(sheet, model_id), count(sheet.document.next_id)
    if stack[0].model.career:  # nobody else has its past
        return duplicate(sheet, model_id)
    number = _shared_number(stack, ids)
    # A name that several models share is the stack's. That of a lone model is its own.
    twin = _twin(stack[0].model, ids, name=shared_name(stack) if len(stack) > 1 else "")
    members = numbered([*(member.model for member in stack), twin], number)
    summary = f"Added another {twin.name or stack[0].entry.name}"
    return Change(_replacing(sheet.document, stack, members, ids), summary)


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
    document = _replacing(sheet.document, stack, rest)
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
    document = _replacing(sheet.document, stack, models)
    return Change(document, f"Split {who} off {title_of(stack)}", member.id, is_noteworthy=True)


def _others(sheet: Sheet, stack: list[SheetModel], member: SheetModel) -> list[Model]:
    return remainder(sheet.document, [each.model for each in stack if each is not member], stack[-1].id)


def bench(sheet: Sheet, model_id: int, *, benched: bool) -> Change:
    """Outside a campaign. The models keep their place in the document, so they come back to it."""
    stack = stack_with(sheet, model_id)
    # An imported list can have a campaign's bench without the campaign.
    career = stack[0].career.model_copy(update={"benched": False})
    document = _updating(
        sheet, stack, benched=benched or None, career=None if career == NO_CAREER else career
    )
    return Change(document, f"{'Benched' if benched else 'Fielded'} {title_of(stack)}", is_noteworthy=True)


def _peers(sheet: Sheet, stack: list[SheetModel]) -> list[list[SheetModel]]:
    """The stacks of the bench if this one is there, or else those of the list."""
    return sheet.bench_stacks if stack[0].model.benched else sheet.stacks


def stack_to_join(sheet: Sheet, stack: list[SheetModel]) -> list[SheetModel]:
    """The nearest models further up the roster that are just like these. Empty if there are none."""
    earlier = takewhile(lambda other: other is not stack, _peers(sheet, stack))
    alike = [other for other in earlier if are_alike(other[0].model, stack[0].model)]
    return alike[-1] if alike else []


def join(sheet: Sheet, model_id: int) -> Change:
    """The reverse of `split`."""
    stack, ids = stack_with(sheet, model_id), count(sheet.document.next_id)
    if not (home := stack_to_join(sheet, stack)):
        raise EditError(f"No model further up the roster is just like {name_of(stack)}.")
    members = together([member.model for member in home], [member.model for member in stack])
    members = numbered(members, _shared_number(home, ids))
    document = _replacing(_replacing(sheet.document, stack, []), home, members, ids)
    summary = f"Stacked {title_of(stack)} with {title_of(home)}"
    return Change(document, summary, members[0].id, is_noteworthy=True)


def neighbour_of(sheet: Sheet, stack: list[SheetModel], step: int) -> list[SheetModel]:
    """The stack before or after this one under the same heading. Empty at either end."""
    fellows = _peers(sheet, stack)
    if not stack[0].model.benched:
        fellows = [other for other in fellows if sheet.group_of(other[0]) is sheet.group_of(stack[0])]
    place = next(index for index, other in enumerate(fellows) if other is stack) + step
    return fellows[place] if 0 <= place < len(fellows) else []


def reorder(sheet: Sheet, model_id: int, step: int) -> Change:
    """Swap a model with its neighbour under the same heading."""
    stack = stack_with(sheet, model_id)
    other = neighbour_of(sheet, stack, step) or stack
    in_order = [each for model in sheet.all_models if (each := sheet.stack_of(model.id))[0] is model]
    stacks = [other if each is stack else stack if each is other else each for each in in_order]
    document = _with_models(sheet.document, [member.model for moved in stacks for member in moved])
    return Change(document, f"Moved {title_of(stack)} {'up' if step < 0 else 'down'}", is_noteworthy=True)


def rename(sheet: Sheet, model_id: int, name: str) -> Change:
    """Name a lone model, or a whole stack."""
    stack = stack_with(sheet, model_id)
    if member_names(stack):
        raise EditError(f"The models of {title_of(stack)} have their own names. Change them in Details.")
    return _naming(sheet, stack, name)


def rename_member(sheet: Sheet, model_id: int, name: str) -> Change:
    return _naming(sheet, [member_with(sheet, model_id)], name)


def _naming(sheet: Sheet, models: list[SheetModel], name: str) -> Change:
    first = models[0]
    summary = f"Named {with_article(first.entry.name)} {name}" if name else f"Took the name off {first.name}"
    return Change(_updating(sheet, models, name=name), summary)


def annotate(sheet: Sheet, model_id: int, notes: str) -> Change:
    stack = stack_with(sheet, model_id)
    return Change(_updating(sheet, stack, notes=notes), f"Changed the notes on {title_of(stack)}")


def join_fireteam(sheet: Sheet, model_id: int, fireteam: int | None) -> Change:
    stack = stack_with(sheet, model_id)
    summary = f"Put {title_of(stack)} in " + (f"Fireteam {fireteam}" if fireteam else "no Fireteam")
    return Change(_updating(sheet, stack, fireteam=fireteam), summary)


def join_unit(sheet: Sheet, model_id: int, unit: int | None) -> Change:
    stack, rules = stack_with(sheet, model_id), sheet.catalogue.edition.ruleset.units
    if rules is None:
        raise EditError("In these rules, models do not join into units.")
    summary = f"Put {title_of(stack)} in " + (f"{rules.name} {unit}" if unit else f"no {rules.name}")
    return Change(_updating(sheet, stack, joined_unit=unit), summary)


def set_experience(sheet: Sheet, model_id: int, xp: int) -> Change:
    stack = stack_with(sheet, model_id)
    if sheet.catalogue.edition.ruleset.levels is None:
        raise EditError("In these rules, experience comes from a campaign.")
    career = Career(xp=xp) if xp > stack[0].entry.xp else None
    return Change(_updating(sheet, stack, career=career), f"Set the experience of {title_of(stack)} to {xp}")


def buy(sheet: Sheet, model_id: int, offer_key: str, *replaced_copies: int) -> Change:
    """Buy an item, in place of the given copies if there are any."""
    stack = stack_with(sheet, model_id)
    if offer_key not in sheet.catalogue.offers:
        raise EditError("That item is not in this armoury.")
    offer, places = sheet.catalogue.offers[offer_key], [place_of(stack, copy) for copy in replaced_copies]
    document = _rekitted(sheet.document, stack, places, offer_key)
    if places:
        document = unchoosing(sheet, document)
    if offer.lender:
        document = choosing(sheet, document, offer)
    if not places:
        return _naming_choices(sheet, document, f"Bought {offer.item.name} for {title_of(stack)}")
    old = joined(stack[0].loadout.bought[place].name for place in places)
    return _naming_choices(sheet, document, f"Swapped {old} for {offer.item.name} on {title_of(stack)}")


def drop(sheet: Sheet, model_id: int, copy_id: int) -> Change:
    stack = stack_with(sheet, model_id)
    place = place_of(stack, copy_id)
    name = stack[0].loadout.bought[place].name
    document = unchoosing(sheet, _rekitted(sheet.document, stack, [place]))
    return _naming_choices(sheet, document, f"Removed {name} from {title_of(stack)}")


def hand_over(sheet: Sheet, model_id: int, copy_ids: Sequence[int], target_id: int, *, keep: bool) -> Change:
    """Move copies to another model or, with `keep`, buy it the same."""
    stack, target = stack_with(sheet, model_id), stack_with(sheet, target_id)
    if stack is target or not copy_ids:
        raise EditError("Choose some kit, and another model to take it.")
    places = sorted({place_of(stack, copy) for copy in copy_ids})
    if keep:
        return _copy_kit(sheet, stack, places, target)
    # The model that holds the named copy gives first.
    givers = sorted(stack, key=lambda member: all(copy.id != copy_ids[0] for copy in member.model.kit))
    return _move_kit(sheet, sorted(givers[: len(target)], key=lambda member: member.id), places, target)


def _copy_kit(sheet: Sheet, stack: list[SheetModel], places: list[int], target: list[SheetModel]) -> Change:
    document = _rekitted(sheet.document, target, [], *(stack[0].model.kit[place].offer for place in places))
    names = joined(counted(stack[0].bought[place].name, len(target)) for place in places)
    summary = f"Copied {names} from {title_of(stack)} to {title_of(target)}"
    if not sheet.document.campaign:  # there, settling says what was paid
        price = costs.difference(evaluate(sheet.catalogue, document, like=sheet).cost, sheet.cost)
        summary += f", for {sheet.catalogue.edition.price_text(price)}"
    return Change(document, summary, is_noteworthy=True)


def _move_kit(sheet: Sheet, givers: list[SheetModel], places: list[int], target: list[SheetModel]) -> Change:
    """The very copies change hands, so nothing is bought or sold. Each giver's go to one taker."""
    stack, takers, first = sheet.stack_of(givers[0].id), target[-len(givers) :], givers[0].model
    moved = {c.id for at in places for c in with_training(sheet.catalogue, sheet.document, first.kit[at].id)}
    places = [place for place, copy in enumerate(first.kit) if copy.id in moved]
    if len(target[0].model.kit) + len(places) > MAX_KIT:
        raise EditError(f"A model can hold {MAX_KIT} items at most.")
    kits = [list(taker.model.kit) for taker in takers]
    for place in places:
        new_place = place_for(kits[0], first.kit[place])
        for kit, giver in zip(kits, givers, strict=True):
            kit.insert(new_place, giver.model.kit[place])
    emptied = [[copy for at, copy in enumerate(giver.model.kit) if at not in places] for giver in givers]
    sides = [
        [each.model.model_copy(update={"kit": tuple(kit)}) for each, kit in zip(*side, strict=True)]
        for side in ((takers, kits), (givers, emptied))
    ]
    document = with_changed(sheet.document, *sides)

    def who(some: list[SheetModel], whole: list[SheetModel]) -> str:
        return title_of(whole) if len(some) == len(whole) else f"{len(some)} of {title_of(whole)}"

    names = joined(counted(givers[0].bought[place].name, len(givers)) for place in places)
    summary = f"Moved {names} from {who(givers, stack)} to {who(takers, target)}"
    if len(stack) != len(target):
        summary += f"; {title_of(givers if len(stack) > len(target) else takers)} split off"
    return Change(document, summary, is_settled=True, is_noteworthy=True)


def choose(sheet: Sheet, option_key: str, value: str = "") -> Change:
    """Make the choice for an option, or with no value clear it."""
    catalogue, option = sheet.catalogue, sheet.catalogue.options.get(option_key)
    if value and not (option and accepts(catalogue, option, value)):
        raise EditError("That choice is not open to this list.")
    summary = f"Chose {choice_text(catalogue, Choice(option=option_key, value=value))}" if value else ""
    return Change(with_choice(catalogue, sheet.document, option_key, value), summary or "Cleared a choice")


def describe(sheet: Sheet, name: str, notes: str, budget: Cost) -> Change:
    old, sizes = sheet.document, sheet.catalogue.edition.price_text(budget)
    lines = [
        (name != old.name, f"named the warband {name}" if name else "took the name off the warband"),
        (budget != old.budget, f"set the budget to {sizes}"),
        (notes != old.notes, "changed the warband's notes"),
    ]
    summary = joined(line for is_changed, line in lines if is_changed)
    document = old.model_copy(update={"name": name, "notes": notes, "budget": budget})
    return Change(document, summary[:1].upper() + summary[1:])


def discard_unread(sheet: Sheet, key: str) -> Change:
    line = unread_line(sheet, key)
    rest = tuple(each for each in sheet.document.unread if each != line)
    document = sheet.document.model_copy(update={"unread": rest})
    return Change(document, f"Discarded the unread line '{line[:60]}'", is_noteworthy=True)


def keep_as_note(sheet: Sheet, key: str) -> Change:
    line = unread_line(sheet, key)
    if len(notes := f"{sheet.document.notes}\n{line}".strip()) > MAX_NOTES:
        raise EditError("The warband’s notes have no room for that line.")
    document = discard_unread(sheet, key).document.model_copy(update={"notes": notes})
    return Change(document, f"Moved '{line[:60]}' to the notes", is_noteworthy=True)


def unread_line(sheet: Sheet, key: str) -> str:
    for line in sheet.document.unread:
        if line_key(line) == key:
            return line
    raise EditError("That line has been dealt with already.")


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


def _naming_choices(sheet: Sheet, document: Document, summary: str) -> Change:
    """A change that may also have made or cleared the choice of a borrowed item, and then says so."""
    if document.choices is sheet.document.choices:
        return Change(document, summary)
    old, new = (
        [choice_text(sheet.catalogue, c) for c in each.choices] for each in (sheet.document, document)
    )
    remarks = [f"cleared {choice}" for choice in old if choice not in new]
    remarks += [f"chose {choice}" for choice in new if choice not in old]
    return Change(document, "; ".join([summary, *remarks]), is_noteworthy=bool(remarks))


def _shared_number(stack: list[SheetModel], ids: Iterator[int]) -> int:
    """The stack number for these models and any that are added to them."""
    first = stack[0].model
    return -next(ids) if first.stack == -first.id else first.stack or next(ids)


def _twin(model: Model, ids: Iterator[int], name: str = "") -> Model:
    fresh = {"id": next(ids), "kit": tuple(OwnedItem(id=next(ids), offer=copy.offer) for copy in model.kit)}
    return model.model_copy(update={**fresh, "name": name, "photo": None, "career": None, "paid": None})


def _with_models(document: Document, models: list[Model], ids: Iterator[int] | None = None) -> Document:
    if len(models) > MAX_MODELS:
        raise EditError(f"A warband can hold {MAX_MODELS} models at most.")
    return document.model_copy(
        update={"models": tuple(models), "next_id": next(ids) if ids else document.next_id}
    )


def _replacing(
    document: Document, old: list[SheetModel], new: Iterable[Model], ids: Iterator[int] | None = None
) -> Document:
    """`old` is a run of neighbours."""
    start = next(index for index, model in enumerate(document.models) if model.id == old[0].id)
    return _with_models(document, [*document.models[:start], *new, *document.models[start + len(old) :]], ids)


def _updating(sheet: Sheet, stack: list[SheetModel], **fields: object) -> Document:
    return _replacing(sheet.document, stack, [member.model.model_copy(update=fields) for member in stack])


def _rekitted(document: Document, stack: list[SheetModel], dropped: list[int], *offer_keys: str) -> Document:
    ids = count(document.next_id)
    models = []
    for member in stack:
        kit = [copy for place, copy in enumerate(member.model.kit) if place not in dropped]
        kit += [OwnedItem(id=next(ids), offer=key) for key in offer_keys]
        if len(kit) > MAX_KIT:
            raise EditError(f"A model can hold {MAX_KIT} items at most.")
        models.append(member.model.model_copy(update={"kit": tuple(kit)}))
    return _replacing(document, stack, models, ids)
