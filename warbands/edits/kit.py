"""Edits to what a model carries."""

from collections.abc import Sequence
from itertools import count

from armoury.names import joined
from warbands.choices import choosing, unchoosing
from warbands.document import (
    MAX_KIT,
    Document,
    OwnedItem,
)
from warbands.edits.change import Change, EditError
from warbands.edits.lookups import place_of, stack_with
from warbands.edits.rewriting import replacing
from warbands.edits.titles import counted, title_of
from warbands.edits.warband import naming_choices
from warbands.rules import Sheet, SheetModel, costs, evaluate
from warbands.rules.companions import with_training
from warbands.stacks import place_for, with_changed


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
        return naming_choices(sheet, document, f"Bought {offer.item.name} for {title_of(stack)}")
    old = joined(stack[0].loadout.bought[place].name for place in places)
    return naming_choices(sheet, document, f"Swapped {old} for {offer.item.name} on {title_of(stack)}")


def drop(sheet: Sheet, model_id: int, copy_id: int) -> Change:
    stack = stack_with(sheet, model_id)
    place = place_of(stack, copy_id)
    name = stack[0].loadout.bought[place].name
    document = unchoosing(sheet, _rekitted(sheet.document, stack, [place]))
    return naming_choices(sheet, document, f"Removed {name} from {title_of(stack)}")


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


def _rekitted(document: Document, stack: list[SheetModel], dropped: list[int], *offer_keys: str) -> Document:
    ids = count(document.next_id)
    models = []
    for member in stack:
        kit = [copy for place, copy in enumerate(member.model.kit) if place not in dropped]
        kit += [OwnedItem(id=next(ids), offer=key) for key in offer_keys]
        if len(kit) > MAX_KIT:
            raise EditError(f"A model can hold {MAX_KIT} items at most.")
        models.append(member.model.model_copy(update={"kit": tuple(kit)}))
    return replacing(document, stack, models, ids)
