"""Every change to a warband, as a pure function from its sheet to a new document.

No edit is refused for breaking a rule of the game. An edit to one model of a stack changes them all.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import count

from armoury.catalogue import Offer
from armoury.names import joined, with_article
from armoury.schema.base import Cost
from warbands.document import MAX_KIT, MAX_MODELS, Career, Choice, Copy, Document, Model
from warbands.rules import Sheet, SheetModel
from warbands.rules.loadout import loadout_of
from warbands.rules.options import accepts, choice_text, lends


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


def title_of(stack: Sequence[SheetModel]) -> str:
    return stack[0].name if len(stack) == 1 else f"{len(stack)} × {stack[0].name}"


def recruit(sheet: Sheet, entry_key: str) -> Change:
    if entry_key not in sheet.catalogue.entries:
        raise EditError("That entry is not in this list.")
    ids = count(sheet.document.next_id)
    model = Model(id=next(ids), entry=entry_key)
    # Behind the others of its group, so that the order of the document is that of the roster.
    groups, traits = sheet.catalogue.edition.ruleset.groups, loadout_of(sheet.catalogue, entry_key).traits
    rank = next((index for index, group in enumerate(groups) if group.models.matches(traits)), len(groups))
    models, place = list(sheet.document.models), len(sheet.models)
    while place and sheet.ranks[place - 1] > rank:
        place -= 1
    document = _with_models(sheet.document, [*models[:place], model, *models[place:]], ids)
    return Change(document, f"Recruited {with_article(sheet.catalogue.entries[entry_key].name)}", model.id)


def remove(sheet: Sheet, model_id: int) -> Change:
    stack = stack_with(sheet, model_id)
    return Change(_replacing(sheet.document, stack, []), f"Removed {title_of(stack)}")


def duplicate(sheet: Sheet, model_id: int) -> Change:
    stack, ids = stack_with(sheet, model_id), count(sheet.document.next_id)
    twin = _twin(stack[0].model, ids).model_copy(
        update={"name": "", "notes": "", "fireteam": None, "stack": None}
    )
    document = _replacing(sheet.document, stack, [*(member.model for member in stack), twin], ids)
    return Change(document, f"Duplicated {stack[0].name}", twin.id)


def grow(sheet: Sheet, model_id: int) -> Change:
    stack, ids = stack_with(sheet, model_id), count(sheet.document.next_id)
    if stack[0].model.career:  # nobody else has its past
        return duplicate(sheet, model_id)
    number = stack[0].model.stack or next(ids)
    members = [*(member.model for member in stack), _twin(stack[0].model, ids)]
    members = [member.model_copy(update={"stack": number}) for member in members]
    return Change(_replacing(sheet.document, stack, members, ids), f"Added another {stack[0].name}")


def shrink(sheet: Sheet, model_id: int) -> Change:
    stack = stack_with(sheet, model_id)
    return Change(_replacing(sheet.document, stack[-1:], []), f"Removed one {stack[0].name}")


def split(sheet: Sheet, model_id: int) -> Change:
    stack = stack_with(sheet, model_id)
    single = stack[-1].model.model_copy(update={"stack": None})
    return Change(
        _replacing(sheet.document, stack[-1:], [single]), f"Split one off {title_of(stack)}", single.id
    )


def reorder(sheet: Sheet, model_id: int, step: int) -> Change:
    """Swap a model with its neighbour under the same heading."""
    stack, stacks = stack_with(sheet, model_id), list(sheet.stacks)
    places = [i for i, other in enumerate(stacks) if sheet.group_of(other[0]) is sheet.group_of(stack[0])]
    here = next(index for index, place in enumerate(places) if stacks[place] is stack)
    a, b = places[here], places[min(max(here + step, 0), len(places) - 1)]
    stacks[a], stacks[b] = stacks[b], stacks[a]
    document = _with_models(sheet.document, [member.model for moved in stacks for member in moved])
    return Change(document, f"Moved {title_of(stack)} {'up' if step < 0 else 'down'}")


def rename(sheet: Sheet, model_id: int, name: str) -> Change:
    stack = stack_with(sheet, model_id)
    summary = (
        f"Named {with_article(stack[0].entry.name)} {name}" if name else f"Took the name off {stack[0].name}"
    )
    return Change(_updating(sheet, stack, name=name), summary)


def annotate(sheet: Sheet, model_id: int, notes: str) -> Change:
    stack = stack_with(sheet, model_id)
    return Change(_updating(sheet, stack, notes=notes), f"Changed the notes on {title_of(stack)}")


def join_fireteam(sheet: Sheet, model_id: int, fireteam: int | None) -> Change:
    stack = stack_with(sheet, model_id)
    team = sheet.catalogue.edition.ruleset.team_name
    summary = f"Put {title_of(stack)} in " + (f"{team} {fireteam}" if fireteam else f"no {team}")
    return Change(_updating(sheet, stack, fireteam=fireteam), summary)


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
    if offer.lender:
        document = choosing(sheet, document, offer)
    if not places:
        return Change(document, f"Bought {offer.item.name} for {title_of(stack)}")
    old = joined(stack[0].loadout.bought[place].name for place in places)
    return Change(document, f"Swapped {old} for {offer.item.name} on {title_of(stack)}")


def drop(sheet: Sheet, model_id: int, copy_id: int) -> Change:
    stack = stack_with(sheet, model_id)
    place = place_of(stack, copy_id)
    name = stack[0].loadout.bought[place].name
    return Change(_rekitted(sheet.document, stack, [place]), f"Removed {name} from {title_of(stack)}")


def hand_over(sheet: Sheet, model_id: int, copy_ids: Sequence[int], target_id: int, *, keep: bool) -> Change:
    """Move copies to another model or, with `keep`, buy it the same."""
    stack, target = stack_with(sheet, model_id), stack_with(sheet, target_id)
    if stack is target or not copy_ids:
        raise EditError("Choose some kit, and another model to take it.")
    places = sorted({place_of(stack, copy) for copy in copy_ids})
    pieces = [stack[0].loadout.bought[place] for place in places]
    document = _rekitted(sheet.document, target, [], *(stack[0].model.kit[place].offer for place in places))
    if not keep:
        document = _rekitted(document, stack, places)
    names = joined(piece.name for piece in pieces)
    return Change(
        document, f"{'Copied' if keep else 'Moved'} {names} from {title_of(stack)} to {title_of(target)}"
    )


def choose(sheet: Sheet, option_key: str, value: str = "") -> Change:
    """Make the choice for an option, or with no value clear it."""
    catalogue, option = sheet.catalogue, sheet.catalogue.options.get(option_key)
    if value and not (option and accepts(catalogue, option, value)):
        raise EditError("That choice is not open to this list.")
    choices = [choice for choice in sheet.document.choices if choice.option != option_key]
    choices += [Choice(option=option_key, value=value)] if value else []
    summary = f"Chose {choice_text(catalogue, choices[-1])}" if value else "Cleared a choice"
    return Change(sheet.document.model_copy(update={"choices": tuple(choices)}), summary)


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


def stack_with(sheet: Sheet, model_id: int) -> list[SheetModel]:
    if stack := sheet.stack_of(model_id):
        return stack
    raise EditError("That model is no longer in the warband.")


def place_of(stack: list[SheetModel], copy_id: int) -> int:
    for member in stack:
        for place, copy in enumerate(member.model.kit):
            if copy.id == copy_id:
                return place
    raise EditError(f"{stack[0].name} no longer has that item.")


def _twin(model: Model, ids: Iterator[int]) -> Model:
    fresh = {"id": next(ids), "kit": tuple(Copy(id=next(ids), offer=copy.offer) for copy in model.kit)}
    return model.model_copy(update={**fresh, "career": None, "paid": None})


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
        kit += [Copy(id=next(ids), offer=key) for key in offer_keys]
        if len(kit) > MAX_KIT:
            raise EditError(f"A model can hold {MAX_KIT} items at most.")
        models.append(member.model.model_copy(update={"kit": tuple(kit)}))
    return _replacing(document, stack, models, ids)


def choosing(sheet: Sheet, document: Document, offer: Offer) -> Document:
    """Make a borrowed item the warband's choice from its armoury, unless it still has the present one."""
    copies = [*document.arsenal, *(copy for model in document.models for copy in model.kit)]
    carried = [sheet.catalogue.offer(copy.offer) for copy in copies]
    in_use = {other.item.key for other in carried if other.lender == offer.lender}
    for key, option in sheet.catalogue.options.items():
        present = {choice.value for choice in document.choices if choice.option == key}
        if lends(option, offer) and not present & in_use:
            kept = [choice for choice in document.choices if choice.option != key]
            return document.model_copy(update={"choices": (*kept, Choice(option=key, value=offer.item.key))})
    return document
