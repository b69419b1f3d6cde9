"""What the builder's buttons say where they do more than usual: on a stack, or in a campaign."""

from armoury.edition import Edition
from armoury.schema.base import Cost
from armoury.schema.perks import Perk
from warbands.document import OwnedItem
from warbands.edits.titles import title_of
from warbands.quartermaster.settling import proceeds
from warbands.rules import Sheet, SheetModel, costs
from warbands.rules.campaign_checks import is_new
from warbands.rules.companions import companion_of, trainings
from warbands.rules.perks import binding
from warbands.rules.sheet import Stored

_SELL, _LOSE = "Sell", "Give up"


def for_all(edition: Edition, size: int, preposition: str, total: Cost) -> str:
    """The end of a label on a stack: " for all 3: 15 ducats"."""
    return f" {preposition} all {size}: {edition.price_text(total)}" if size > 1 else ""


def one_of(stack: list[SheetModel]) -> str:
    return stack[0].name if len(stack) == 1 else f"1 of {title_of(stack)}"


def taker(givers: list[SheetModel], stack: list[SheetModel]) -> str:
    """A model to give kit to and, where a stack is involved, how many copies each button would give."""
    if len(givers) == len(stack) == 1:
        return stack[0].name
    return f"{title_of(stack)} (move {min(len(givers), len(stack))}, or copy {len(stack)})"


def _sale(sheet: Sheet, lots: list[tuple[OwnedItem, list[tuple[OwnedItem, Cost]]]]) -> str:
    """Each lot is a copy, and all the copies where it lies. A companion is sold with its training."""
    sold = []
    for copy, held in lots:
        pairs = trainings(sheet.catalogue, [each for each, _ in held])
        ids = {copy.id, *(training.id for owner, training in pairs if owner.id == copy.id)}
        sold += [(each, cost) for each, cost in held if each.id in ids]
    total = sheet.catalogue.edition.short_price(costs.total(proceeds(sheet, *pair) for pair in sold))
    verb = "Refund" if all(is_new(copy) for copy, _ in sold) else "Sell"
    if len(lots) > 1:
        return f"{verb} all {len(lots)} for {total}"
    if total.startswith("−"):
        return f"Remove and pay {total[1:]}"
    return f"Refund {total}" if verb == "Refund" else f"Sell for {total}"


def stored_sale(sheet: Sheet, stored: Stored) -> str:
    # Only a companion takes other copies along, and looking for them in a large Arsenal is slow.
    is_companion = any(type(effect) is Perk and effect.companion for effect in stored.offer.item.every_effect)
    held = [(each.copy, each.cost) for each in (sheet.arsenal if is_companion else [stored])]
    return _sale(sheet, [(stored.copy, held)])


def carried_sale(sheet: Sheet, stack: list[SheetModel], place: int) -> str:
    """Nothing, if the item cannot be sold."""
    if fate_of(sheet, stack, place) == _LOSE:
        return ""
    lots = [(each.model.kit[place], [(copy, piece.cost) for copy, piece in each.copies]) for each in stack]
    return _sale(sheet, lots)


def fate_of(sheet: Sheet, stack: list[SheetModel], place: int) -> str:
    """A verb for removing an item, where that neither refunds nor stores it."""
    model = stack[0]
    if not sheet.document.campaign or all(is_new(each.model.kit[place]) for each in stack):
        return ""
    copy, piece = model.copies[place]
    if companion_of(sheet.catalogue, model.model.kit, copy):
        return _SELL
    tie = binding(model.loadout, piece)
    return "" if tie is None else _SELL if tie.can_be_sold else _LOSE


def removal_warning(sheet: Sheet, stack: list[SheetModel], place: int) -> str:
    if not (fate := fate_of(sheet, stack, place)):
        return ""
    copy, piece = stack[0].copies[place]
    if fate == _SELL:
        return sheet.system.sale_warning(sheet, copy, piece)
    return f"{piece.name} is lost if it is taken off."


def warning_once_taken(after: Sheet, model_id: int, offer_key: str) -> str:
    """For a copy from the Arsenal, which a model may take and then be unable to put back."""
    stack = after.stack_of(model_id)
    places = [place for place, copy in enumerate(stack[0].model.kit) if copy.offer == offer_key]
    return removal_warning(after, stack, places[-1]) if places else ""


def leaving_verb(sheet: Sheet, model: SheetModel) -> str:
    """What removing a model amounts to."""
    if not sheet.is_campaigning or model.model.paid is not None:
        return "Remove"
    if any(perk.sells_for for perk in model.loadout.effects_of(Perk)):
        return "Sell"
    return sheet.system.leaving_verb(model)


def model_removal(sheet: Sheet, stack: list[SheetModel]) -> str:
    label, verb = f"Remove {title_of(stack)}", leaving_verb(sheet, stack[0])
    if verb != "Remove":
        return f"{label}: {verb.lower()} {'it' if len(stack) == 1 else 'them'}"
    total = sheet.catalogue.edition.price_text(costs.total(member.cost for member in stack))
    return f"{label}: {total}" if len(stack) > 1 else label
