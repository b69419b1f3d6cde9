"""The edits that only a campaign warband has. Each keeps its own accounts."""

from armoury.names import joined, with_article
from armoury.schema.perks import Revival
from warbands.careers import call_names, open_step_of
from warbands.choices import choosing, unchoosing
from warbands.document import MAX_KIT, MAX_MODELS, Fallen, OwnedItem, Receipt
from warbands.edits import Change, EditError
from warbands.edits.lookups import place_of, stack_with
from warbands.edits.titles import counted, title_of
from warbands.quartermaster.ledger_editor import LedgerEditor, taken_out
from warbands.quartermaster.settling import sell_copy
from warbands.rules import Sheet, costs
from warbands.rules.campaign_checks import is_new
from warbands.rules.companions import companion_of, with_training
from warbands.rules.loadout import loadout_of
from warbands.rules.perks import binding
from warbands.rules.sheet import Stored
from warbands.stacks import with_copies


def _done(editor: LedgerEditor, summary: str, opens: int | None = None) -> Change:
    return Change(editor.document, summary, opens, is_settled=True, is_noteworthy=True)


def bench(sheet: Sheet, model_id: int, *, benched: bool) -> Change:
    editor = LedgerEditor(sheet)
    name = call_names(sheet)[editor.model(model_id).id]
    editor.update_career(model_id, benched=benched)
    return Change(
        editor.document,
        f"Benched {name}" if benched else f"Put {name} in the {sheet.words.force}",
        is_settled=True,
    )


def stock(sheet: Sheet, offer_key: str) -> Change:
    """Buy an item for the Arsenal."""
    if not sheet.system.has_arsenal:
        raise EditError(f"{sheet.catalogue.edition.ruleset.game} has no Arsenal.")
    if offer_key not in sheet.catalogue.offers:
        raise EditError("That item is not in this armoury.")
    offer, editor = sheet.catalogue.offers[offer_key], LedgerEditor(sheet)
    copy = OwnedItem(id=editor.new_id(), offer=offer_key)
    editor.store([copy])
    cost = editor.sheet.arsenal[-1].cost
    paid = editor.price_now(offer, cost)
    editor.discard([copy.id])
    editor.store([copy.model_copy(update={"receipt": Receipt(cost=cost, paid=paid)})])
    editor.post(f"Bought {offer.item.name}", costs.negated(paid), kind="purchase", subject=copy.id)
    if offer.lender:
        editor.document = choosing(sheet, editor.document, offer)
    return _done(editor, f"Bought {offer.item.name} for the {sheet.words.arsenal}")


def _stored(sheet: Sheet, copy_id: int) -> Stored:
    for stored in sheet.arsenal:
        if stored.copy.id == copy_id:
            return stored
    raise EditError(f"That item is no longer in the {sheet.words.arsenal}.")


def _names(sheet: Sheet, copies: list[OwnedItem], times: int = 1) -> str:
    return joined(counted(sheet.catalogue.offer(copy.offer).item.name, times) for copy in copies)


def issue(sheet: Sheet, model_id: int, copy_id: int) -> Change:
    """Give a model a copy from the Arsenal. Of a stack, the last model takes it."""
    stored, stack, editor = _stored(sheet, copy_id), stack_with(sheet, model_id), LedgerEditor(sheet)
    model = stack[-1]
    companion = companion_of(sheet.catalogue, sheet.document.arsenal, stored.copy)
    copies = with_training(sheet.catalogue, sheet.document, (companion or stored.copy).id)
    if len(model.model.kit) + len(copies) > MAX_KIT:
        raise EditError(f"A model can hold {MAX_KIT} items at most.")
    editor.discard(copy.id for copy in copies)
    editor.single_out(model.id, kit=with_copies(model.model.kit, map(taken_out, copies)))
    opens = None if model.id == model_id else model.id
    who = model.name if len(stack) == 1 else f"1 of {title_of(stack)}"
    return _done(editor, f"Gave {who} {_names(sheet, copies)} from the {sheet.words.arsenal}", opens)


def sell_stored(sheet: Sheet, copy_id: int) -> Change:
    stored, editor = _stored(sheet, copy_id), LedgerEditor(sheet)
    copies = with_training(sheet.catalogue, sheet.document, copy_id)
    editor.discard(copy.id for copy in copies)
    for each in (_stored(sheet, copy.id) for copy in copies):
        sell_copy(editor, each.copy, each.offer.item.name, each.cost)
    return _sale(sheet, editor, _names(sheet, copies), [stored.copy])


def sell_carried(sheet: Sheet, model_id: int, copy_id: int) -> Change:
    stack, editor = stack_with(sheet, model_id), LedgerEditor(sheet)
    place = place_of(stack, copy_id)
    for member in stack:
        copy, piece = member.model.kit[place], member.bought[place]
        if not is_new(copy) and (tie := binding(member.loadout, piece)) and not tie.can_be_sold:
            raise EditError(f"{piece.name} cannot be sold ({sheet.catalogue.edition.short_source(tie)}).")
        copies = with_training(sheet.catalogue, sheet.document, copy.id)
        editor.update_model(member.id, kit=tuple(other for other in member.model.kit if other not in copies))
        for sold, its_piece in member.copies:
            if sold in copies:
                sell_copy(editor, sold, its_piece.name, its_piece.cost)
    names = f"{_names(sheet, copies, len(stack))} of {title_of(stack)}"
    return _sale(sheet, editor, names, [member.model.kit[place] for member in stack])


def _sale(sheet: Sheet, editor: LedgerEditor, name: str, copies: list[OwnedItem]) -> Change:
    editor.document = unchoosing(sheet, editor.document)
    price = sheet.catalogue.edition.price_text(costs.difference(editor.sheet.purse, sheet.purse))
    return _done(editor, f"{'Took back' if all(map(is_new, copies)) else 'Sold'} {name} for {price}")


def refuse_bound_kit(sheet: Sheet, model_id: int, copy_ids: list[int]) -> None:
    """Kit that the rules tie to its bearer does not move, once it has been through a game."""
    stack = stack_with(sheet, model_id)
    places = [place_of(stack, copy_id) for copy_id in copy_ids] if sheet.document.campaign else []
    kit = stack[0].model.kit
    for place in places:
        copy, piece = stack[0].copies[place]
        if (companion := companion_of(sheet.catalogue, kit, copy)) and kit.index(companion) not in places:
            raise EditError(f"{piece.name} stays with its {_names(sheet, [companion])}.")
        has_fought = not all(is_new(member.model.kit[place]) for member in stack)
        if has_fought and (tie := binding(stack[0].loadout, piece)):
            raise EditError(
                f"{piece.name} cannot be reallocated ({sheet.catalogue.edition.short_source(tie)})."
            )


def revivable(sheet: Sheet) -> list[tuple[Fallen, Revival]]:
    """Those who fell in the last game and whom a rule can bring back."""
    campaign = sheet.document.campaign
    if campaign is None or not sheet.system.may_revive(sheet):
        return []
    return [
        (fallen, effect)
        for fallen in campaign.fallen
        if fallen.may_return and fallen.game == campaign.game - 1
        for effect in loadout_of(sheet.catalogue, fallen.model.entry).effects_of(Revival)[:1]
    ]


def revive(sheet: Sheet, model_id: int) -> Change:
    found = [(fallen, effect) for fallen, effect in revivable(sheet) if fallen.model.id == model_id]
    if not found or len(sheet.models) >= MAX_MODELS:
        raise EditError("That model cannot be brought back.")
    (fallen, effect), editor, catalogue = found[0], LedgerEditor(sheet), sheet.catalogue
    model = fallen.model
    summary = f"Brought back {model.name or with_article(catalogue.entry(model.entry)[0].name)}"
    if effect.returns_as:
        entry = next(entry for entry in catalogue.edition.entries.values() if entry.name == effect.returns_as)
        model = model.model_copy(update={"entry": entry.key, "career": None})
        summary += f" as {with_article(entry.name)}"
    editor.update(models=(*sheet.document.models, model))
    editor.update_campaign(fallen=tuple(other for other in editor.campaign.fallen if other is not fallen))
    editor.post(f"{summary} ({effect.rule})", costs.negated(effect.revival), kind="purchase")
    return _done(editor, summary)


def close_step(sheet: Sheet) -> Change:
    editor = LedgerEditor(sheet)
    step = open_step_of(sheet)
    close_open_step(editor)
    return _done(editor, step.done if step else "")


def close_open_step(editor: LedgerEditor) -> None:
    editor.sheet.system.close_step(editor)
    editor.update_campaign(open_step=None)
