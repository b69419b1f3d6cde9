"""What an ordinary edit of the builder means in a campaign.

The edits know nothing of money. `settle` compares the warband before and after one: what is gone is
refunded or put in the Arsenal, and what is new comes from the Arsenal or is paid for.
"""

from dataclasses import replace

from armoury.names import joined
from armoury.schema.base import Cost
from armoury.schema.perks import BuysLate, Perk
from warbands.document import OwnedItem, Receipt
from warbands.edits import Change
from warbands.edits.titles import tallied
from warbands.quartermaster.ledger_editor import LedgerEditor, taken_out
from warbands.rules import Sheet, SheetModel, costs
from warbands.rules.campaign_checks import is_new
from warbands.rules.companions import companion_of, trainings
from warbands.rules.loadout import Piece
from warbands.rules.perks import binding
from warbands.stacks import has_stepped_out, with_changed, with_copies


def settle(sheet: Sheet, change: Change) -> Change:
    if change.is_settled or not change.document.campaign or not sheet.catalogue.in_campaign:
        return change
    editor, remarks = LedgerEditor(sheet, change.document), []
    _bring_training(editor, sheet)
    present = {model.id for model in editor.document.models} | {copy.id for copy in editor.document.carried}
    for model in sheet.models:
        if model.id not in present:
            remarks += _release(editor, model)
            continue
        for copy, piece in model.copies:
            if copy.id not in present:
                remarks += _put_away(editor, model, copy, piece, present)
    _take_from_arsenal(editor)
    _pay(editor, sheet)
    # Taking back a recruit is no loss, so it lets nobody stay beyond a maximum.
    if any(model.id not in present and model.model.paid is None for model in sheet.models):
        editor.keep_on(sheet)
    _step_back(editor, sheet)
    remarks += _movements(sheet, editor.document.arsenal, sheet.document.arsenal, "went to")
    remarks += _movements(sheet, sheet.document.arsenal, editor.document.arsenal, "came from")
    if change.is_noteworthy and editor.campaign.ledger is not change.document.campaign.ledger:
        price = costs.difference(sheet.purse, editor.sheet.purse)
        if min(price.values()) >= 0 and any(price.values()):
            remarks.append(f"paid {sheet.catalogue.edition.price_text(price)}")
    return replace(
        change,
        document=editor.document,
        summary="; ".join([change.summary, *dict.fromkeys(remarks)]),
        is_settled=True,
        is_noteworthy=change.is_noteworthy or bool(remarks),
    )


def _movements(
    sheet: Sheet, copies: tuple[OwnedItem, ...], others: tuple[OwnedItem, ...], verb: str
) -> list[str]:
    known = {copy.id for copy in others}
    names = tallied(sheet.catalogue.offer(copy.offer).item.name for copy in copies if copy.id not in known)
    return [f"{joined(names)} {verb} the {sheet.words.arsenal}"] if names else []


def _step_back(editor: LedgerEditor, before: Sheet) -> None:
    """A model that left its stack to take kit from the Arsenal goes back when the kit does."""
    stored = {copy.id for copy in editor.document.arsenal}
    for model, *rest in ([member.model for member in stack] for stack in before.stacks if stored):
        if has_stepped_out(model) and not rest and any(copy.id in stored for copy in model.kit):
            for now in (each for each in editor.document.models if each.id == model.id):
                editor.document = with_changed(editor.document, [now])


def proceeds(sheet: Sheet, copy: OwnedItem, cost: Cost) -> Cost:
    """What selling a copy brings: all that was paid if it has not been through a game."""
    if copy.receipt and copy.receipt.paid is not None:
        return copy.receipt.paid
    return sheet.system.sale_price(sheet.catalogue.offer(copy.offer), cost)


def sell_copy(editor: LedgerEditor, copy: OwnedItem, name: str, cost: Cost) -> None:
    """The copy has already been taken from where it was."""
    if is_new(copy):
        editor.refund(copy.id, name, proceeds(editor.sheet, copy, cost))
    else:
        editor.post(f"Sold {name}", proceeds(editor.sheet, copy, cost), kind="sale")


def _bring_training(editor: LedgerEditor, before: Sheet) -> None:
    """Take training from a model that has lost its companion, and give it to the model that gains it."""
    carried = {copy.id for copy in editor.document.carried}
    losers = [m.kit for m in before.document.models if any(copy.id not in carried for copy in m.kit)]
    for copies in (before.document.arsenal, *losers):
        for companion, training in trainings(before.catalogue, copies):
            if companion.id in carried:
                continue
            taker = None
            for model in editor.document.models:
                if training in model.kit:
                    editor.update_model(model.id, kit=tuple(copy for copy in model.kit if copy != training))
                elif any(copy.offer == companion.offer and not copy.receipt for copy in model.kit):
                    taker = taker or model
            if taker and all(copy.offer != training.offer for copy in taker.kit):
                editor.single_out(
                    taker.id, kit=(*taker.kit, OwnedItem(id=editor.new_id(), offer=training.offer))
                )


def _take_back(editor: LedgerEditor, copy: OwnedItem, piece: Piece) -> None:
    """A copy that has not been through a game goes back to where its model got it."""
    if copy.receipt and copy.receipt.from_arsenal:
        editor.store([copy])
    else:
        sell_copy(editor, copy, piece.name, piece.cost)


def _put_away(
    editor: LedgerEditor, model: SheetModel, copy: OwnedItem, piece: Piece, present: set[int]
) -> list[str]:
    tie = binding(model.loadout, piece)
    companion = companion_of(model.loadout.catalogue, model.model.kit, copy)
    if is_new(copy):
        _take_back(editor, copy, piece)
    elif companion and companion.id in present:
        sell_copy(editor, copy, piece.name, piece.cost)
        return [f"{piece.name} cannot be stored alone, so it was sold"]
    elif tie is None:
        editor.store([copy])
    elif tie.can_be_sold:
        sell_copy(editor, copy, piece.name, piece.cost)
        return [f"{piece.name} cannot be reallocated, so it was sold"]
    else:
        editor.post(f"{model.name} gave up {piece.name}, which cannot be sold or reallocated", {})
        return [f"{piece.name} cannot be sold or reallocated, so it is lost"]
    return []


def _release(editor: LedgerEditor, model: SheetModel) -> list[str]:
    kit = model.copies
    price = next((perk.sells_for for perk in model.loadout.effects_of(Perk) if perk.sells_for), None)
    is_sold, taken_along = price is not None and model.model.paid is None, []
    for copy, piece in kit:
        tie = binding(model.loadout, piece)
        if is_new(copy):
            _take_back(editor, copy, piece)
        elif is_sold or (tie and not tie.outlasts_retirement):
            taken_along.append((copy, piece))
        else:
            editor.store([copy])
    if model.model.paid is not None:
        editor.refund(model.id, model.name, model.model.paid)
        return []

    body = model.model.model_copy(update={"kit": tuple(copy for copy, _ in taken_along)})
    if price:
        worth = costs.total(piece.cost for _, piece in taken_along)
        amounts = costs.total([price, costs.halved({currency: worth.get(currency, 0) for currency in price})])
        editor.post(f"Sold {model.name}", amounts, kind="sale")
        editor.bury(body, "Sold")
        return [f"sold for {editor.catalogue.edition.price_text(amounts)}"]
    return editor.sheet.system.dismiss(editor, model, body)


def _take_from_arsenal(editor: LedgerEditor) -> None:
    arsenal = list(editor.document.arsenal)
    orders: dict[int, list[int]] = {}
    for model in editor.document.models if arsenal else ():
        kit = list(model.kit)
        for place, copy in enumerate(kit):
            if copy.receipt is None and (stored := next((c for c in arsenal if c.offer == copy.offer), None)):
                arsenal.remove(stored)
                kit[place] = taken_out(stored)
        # A copy takes its old place in the kit, and the first model of a stack sets the order for the rest.
        taken = [copy for copy, old in zip(kit, model.kit, strict=True) if copy is not old]
        in_order = with_copies([copy for copy in kit if copy not in taken], taken) if taken else ()
        order = orders.setdefault(model.stack or -model.id, [kit.index(copy) for copy in in_order])
        if taken or order:
            editor.update_model(model.id, kit=tuple([kit[place] for place in order] or kit))
            editor.update(arsenal=tuple(arsenal))


def _pay(editor: LedgerEditor, before: Sheet) -> None:
    veterans = {model.id for model in before.models}
    unpaid = [
        model.id
        for model in editor.document.models
        if model.id not in veterans or not all(copy.receipt for copy in model.kit)
    ]
    for model in [model for model in editor.sheet.models if model.id in unpaid] if unpaid else ():
        if model.id not in veterans:
            price = before.system.hire_price(editor, model)
            editor.post(f"Hired {model.name}", costs.negated(price), kind="purchase", subject=model.id)
            editor.update_model(model.id, paid=price)
        kit = list(model.model.kit)
        for place, piece in enumerate(model.bought):
            if kit[place].receipt is None:
                surcharge = _surcharge(model, piece) if model.id in veterans else {}
                paid = costs.total([editor.price_now(piece.offer, piece.cost), surcharge])
                text = f"Bought {piece.name} for {model.name}"
                editor.post(text, costs.negated(paid), kind="purchase", subject=kit[place].id)
                kit[place] = kit[place].model_copy(update={"receipt": Receipt(cost=piece.cost, paid=paid)})
        editor.update_model(model.id, kit=tuple(kit))


def _surcharge(model: SheetModel, piece: Piece) -> Cost:
    receipts = [copy.receipt for copy in model.model.kit if copy.receipt and copy.receipt.paid is not None]
    if model.model.paid is not None or any(receipt.paid != receipt.cost for receipt in receipts):
        return {}
    effects = [
        effect for effect in model.loadout.effects_of(BuysLate) if effect.buys_late.matches(piece.traits)
    ]
    return min((effect.surcharge or {} for effect in effects), key=len, default={})
