"""Giving a warrior a skill, an advance or a promotion."""

from campaigns.adjustments import adjusted
from campaigns.systems.wyrdwars.levels import earned_gains, has_room, level_ups_earned
from warbands.careers import call_names
from warbands.document import MAX_KIT, OwnedItem, Receipt
from warbands.edits import Change, EditError
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet


def add_upgrade(editor: LedgerEditor, model_id: int, offer_key: str, *, is_gift: bool) -> None:
    """A gift needs neither a Level Up nor the skill list."""
    receipt = Receipt(cost=editor.catalogue.offer(offer_key).line.cost, found=is_gift)
    kit = editor.model(model_id).model.kit
    editor.single_out(model_id, kit=(*kit, OwnedItem(id=editor.new_id(), offer=offer_key, receipt=receipt)))


def add_by_hand(sheet: Sheet, model_id: int, offer_key: str, reason: str, *, is_gift: bool) -> Change:
    editor, offer = LedgerEditor(sheet), sheet.catalogue.offer(offer_key)
    model, levels = editor.model(model_id), sheet.catalogue.edition.ruleset.levels
    name = call_names(sheet)[model_id]
    if not has_room(model):
        raise EditError(f"A warrior can hold {MAX_KIT} items, skills and advances at most.")
    # This is also how a wrong choice is put right, so a Level Up whose gain was given up counts as free.
    has_level_up = len(earned_gains(model)) < level_ups_earned(model)
    if levels and levels.gains.matches(offer.labels) and not (is_gift or has_level_up):
        raise EditError(
            f"{name} has no {levels.name} to take. Raise its experience first, or make this a gift."
        )
    add_upgrade(editor, model_id, offer_key, is_gift=is_gift)
    return adjusted(editor, f"{name} (gains {offer.item.name}{', as a gift' * is_gift})", reason)
