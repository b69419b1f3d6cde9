"""The edits that only a campaign warband has. Each keeps its own accounts."""

from armoury.names import joined, with_article
from armoury.schema.perks import Revival
from warbands.careers import call_names
from warbands.choices import choosing, unchoosing
from warbands.document import MAX_KIT, MAX_MODELS, Copy, Fallen, Receipt
from warbands.edits import Change, EditError, counted, place_of, stack_with, title_of
from warbands.quartermaster.books import Books, taken_out
from warbands.quartermaster.settling import sell_copy
from warbands.rules import Sheet, costs
from warbands.rules.campaign_checks import is_new
from warbands.rules.companions import companion_of, with_training
from warbands.rules.loadout import loadout_of
from warbands.rules.perks import binding
from warbands.rules.sheet import Stored
from warbands.stacks import with_copies


def _done(books: Books, summary: str, opens: int | None = None) -> Change:
    return Change(books.document, summary, opens, is_settled=True, is_noteworthy=True)


def bench(sheet: Sheet, model_id: int, *, benched: bool) -> Change:
    books = Books(sheet)
    name = call_names(sheet)[books.model(model_id).id]
    books.update_career(model_id, benched=benched)
    return Change(
        books.document, f"Benched {name}" if benched else f"Put {name} in the Force", is_settled=True
    )


def stock(sheet: Sheet, offer_key: str) -> Change:
    """Buy an item for the Arsenal."""
    if offer_key not in sheet.catalogue.offers:
        raise EditError("That item is not in this armoury.")
    offer, books = sheet.catalogue.offers[offer_key], Books(sheet)
    copy = Copy(id=books.new_id(), offer=offer_key)
    books.store([copy])
    cost = books.sheet.arsenal[-1].cost
    paid = books.price_now(offer, cost)
    books.discard([copy.id])
    books.store([copy.model_copy(update={"receipt": Receipt(cost=cost, paid=paid)})])
    books.post(f"Bought {offer.item.name}", costs.negated(paid), kind="purchase", subject=copy.id)
    if offer.lender:
        books.document = choosing(sheet, books.document, offer)
    return _done(books, f"Bought {offer.item.name} for the Arsenal")


def _stored(sheet: Sheet, copy_id: int) -> Stored:
    for stored in sheet.arsenal:
        if stored.copy.id == copy_id:
            return stored
    raise EditError("That item is no longer in the Arsenal.")


def _names(sheet: Sheet, copies: list[Copy], times: int = 1) -> str:
    return joined(counted(sheet.catalogue.offer(copy.offer).item.name, times) for copy in copies)


def issue(sheet: Sheet, model_id: int, copy_id: int) -> Change:
    """Give a model a copy from the Arsenal. Of a stack, the last model takes it."""
    stored, stack, books = _stored(sheet, copy_id), stack_with(sheet, model_id), Books(sheet)
    model = stack[-1]
    companion = companion_of(sheet.catalogue, sheet.document.arsenal, stored.copy)
    copies = with_training(sheet.catalogue, sheet.document, (companion or stored.copy).id)
    if len(model.model.kit) + len(copies) > MAX_KIT:
        raise EditError(f"A model can hold {MAX_KIT} items at most.")
    books.discard(copy.id for copy in copies)
    books.single_out(model.id, kit=with_copies(model.model.kit, map(taken_out, copies)))
    opens = None if model.id == model_id else model.id
    who = model.name if len(stack) == 1 else f"1 of {title_of(stack)}"
    return _done(books, f"Gave {who} {_names(sheet, copies)} from the Arsenal", opens)


def sell_stored(sheet: Sheet, copy_id: int) -> Change:
    stored, books = _stored(sheet, copy_id), Books(sheet)
    copies = with_training(sheet.catalogue, sheet.document, copy_id)
    books.discard(copy.id for copy in copies)
    for each in (_stored(sheet, copy.id) for copy in copies):
        sell_copy(books, each.copy, each.offer.item.name, each.cost)
    return _sale(sheet, books, _names(sheet, copies), [stored.copy])


def sell_carried(sheet: Sheet, model_id: int, copy_id: int) -> Change:
    stack, books = stack_with(sheet, model_id), Books(sheet)
    place = place_of(stack, copy_id)
    for member in stack:
        copy, piece = member.model.kit[place], member.bought[place]
        if not is_new(copy) and (tie := binding(member.loadout, piece)) and not tie.can_be_sold:
            raise EditError(f"{piece.name} cannot be sold ({sheet.catalogue.edition.short_source(tie)}).")
        copies = with_training(sheet.catalogue, sheet.document, copy.id)
        books.update_model(member.id, kit=tuple(other for other in member.model.kit if other not in copies))
        for sold, its_piece in member.copies:
            if sold in copies:
                sell_copy(books, sold, its_piece.name, its_piece.cost)
    names = f"{_names(sheet, copies, len(stack))} of {title_of(stack)}"
    return _sale(sheet, books, names, [member.model.kit[place] for member in stack])


def _sale(sheet: Sheet, books: Books, name: str, copies: list[Copy]) -> Change:
    books.document = unchoosing(sheet, books.document)
    price = sheet.catalogue.edition.price_text(costs.difference(books.sheet.purse, sheet.purse))
    return _done(books, f"{'Took back' if all(map(is_new, copies)) else 'Sold'} {name} for {price}")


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
    if campaign is None or sheet.was_reinforced:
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
    (fallen, effect), books, catalogue = found[0], Books(sheet), sheet.catalogue
    model = fallen.model
    summary = f"Brought back {model.name or with_article(catalogue.entry(model.entry)[0].name)}"
    if effect.returns_as:
        entry = next(entry for entry in catalogue.edition.entries.values() if entry.name == effect.returns_as)
        model = model.model_copy(update={"entry": entry.key, "career": None})
        summary += f" as {with_article(entry.name)}"
    books.update(models=(*sheet.document.models, model))
    books.update_campaign(fallen=tuple(other for other in books.campaign.fallen if other is not fallen))
    books.post(f"{summary} ({effect.rule})", costs.negated(effect.revival), kind="purchase")
    return _done(books, summary)


def close_step(sheet: Sheet) -> Change:
    books = Books(sheet)
    step = books.campaign.open_step
    close_open_step(books)
    return _done(books, "Finished Reinforcements" if step == "reinforcements" else "Left the Quartermaster")


def close_open_step(books: Books) -> None:
    if books.campaign.open_step == "reinforcements":
        main = books.catalogue.edition.ruleset.currencies[0].key
        for stored in books.sheet.arsenal:
            if is_new(stored.copy):
                books.discard([stored.copy.id])
                sell_copy(books, stored.copy, stored.offer.item.name, stored.cost)
        if (unspent := books.sheet.purse[main]) > 0:
            books.post("Left unspent on Reinforcements", {main: -unspent})
        if names := [stored.offer.item.name for stored in books.sheet.arsenal]:
            books.post(f"Abandoned {joined(names)}: Reinforcements leave the Arsenal empty", {})
            books.update(arsenal=())
    books.update_campaign(open_step=None)
