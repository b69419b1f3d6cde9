"""What an upgrade sells for, and the roll that the cheapest need."""

from campaigns.sequence.questions import Option
from campaigns.systems.grimdark_future.play import Play
from campaigns.systems.grimdark_future.schema import Figures
from campaigns.systems.grimdark_future.state import main_currency
from campaigns.systems.grimdark_future.tables import tables_of
from warbands.document import OwnedItem
from warbands.rules import Sheet, SheetModel
from warbands.rules.campaign_checks import is_new
from warbands.rules.loadout import Piece


def sale_price(figures: Figures, price: int) -> int:
    return price if price < 0 else price // (2 * figures.sale_step) * figures.sale_step


def needs_a_roll(sheet: Sheet, copy: OwnedItem, piece: Piece) -> bool:
    step = tables_of(sheet.catalogue.edition).figures.sale_step
    return not is_new(copy) and piece.cost.get(main_currency(sheet)) == step


def open_sales(sheet: Sheet) -> list[tuple[SheetModel, OwnedItem, Piece]]:
    """The upgrades that can still be rolled for before the next mission."""
    return [
        (model, copy, piece)
        for model in sheet.models
        for copy, piece in model.copies
        if needs_a_roll(sheet, copy, piece) and copy.receipt and not copy.receipt.unsold
    ]


def try_a_sale(play: Play) -> None:
    play.cited = play.rules.cite("quartermaster")
    sales = {str(copy.id): (model, copy, piece) for model, copy, piece in open_sales(play.sheet)}
    if not sales:
        return
    options = [Option(key, piece.name, play.name(model)) for key, (model, _, piece) in sales.items()]
    hint = play.explain("Each can be tried once after each mission.")
    model, copy, piece = sales[play.choose("upgrade to sell", "Which upgrade?", hint, options)]
    name, needed = f"{piece.name} of {play.name(model)}", play.figures.sells_on
    hint = play.explain(f"It sells for {play.main.amount(play.figures.sale_step)} on a {needed}+.")
    (face,) = play.roll(f"sale {copy.id}", f"Selling {name}", hint)
    if face >= needed:
        play.discard([copy.id])
        play.post(f"Sold {name}", piece.cost, kind="sale")
        play.say(f"A {face} sells {name} for {play.edition.price_text(piece.cost)}.")
        return
    assert copy.receipt
    unsold = copy.model_copy(update={"receipt": copy.receipt.model_copy(update={"unsold": True})})
    play.single_out(model.id, kit=tuple(unsold if each is copy else each for each in model.model.kit))
    play.say(f"A {face} finds no buyer for {name}.")
