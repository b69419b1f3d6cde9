"""The one recruit after each mission that can start with experience."""

from campaigns.systems.grimdark_future.army_checks import recruits_of
from campaigns.systems.grimdark_future.levels import gain_trait
from campaigns.systems.grimdark_future.play import Play
from campaigns.systems.grimdark_future.records import Record, is_hero
from campaigns.systems.grimdark_future.state import main_currency
from campaigns.systems.grimdark_future.tables import tables_of
from warbands.rules import Sheet, SheetModel, costs


def possible_veterans(sheet: Sheet) -> list[SheetModel]:
    campaign, recruits = sheet.document.campaign, recruits_of(sheet)
    if campaign is None or campaign.game == 1 or any(model.career.xp for model in recruits):
        return []
    if sheet.purse[main_currency(sheet)] < tables_of(sheet.catalogue.edition).figures.veteran_fee:
        return []
    return [model for model in recruits if not is_hero(model.loadout)]


def train_a_recruit(play: Play) -> None:
    play.cited = play.rules.cite("recruiting")
    xp, fee = play.figures.veteran_xp, {play.main.key: play.figures.veteran_fee}
    price = play.edition.price_text(fee)
    hint = play.explain(f"It costs {price}.")
    model = play.choose_model(
        "veteran", f"Which recruit starts with {xp} XP?", hint, possible_veterans(play.sheet)
    )
    if model is None:
        return
    # The fee is part of the purchase, and so is refunded if the recruit is taken back.
    # A ledger from a file names no subjects, and its refunds go by what the model records as paid.
    subject = next((line.subject for line in play.campaign.ledger if line.subject == model.id), None)
    play.post(f"{xp} XP for {play.name(model)}", costs.negated(fee), kind="purchase", subject=subject)
    play.update_model(model.id, paid=costs.total([model.model.paid or {}, fee]))
    play.update_career(model.id, xp=xp)
    play.say(f"{play.name(model)} starts with {xp} XP, for {price}.")
    play.cited = play.rules.cite("experience")
    for number in range(Record.of(play.model(model.id)).traits_due):
        # Recruiting another unit in its place draws no new dice.
        gain_trait(play, [model], place=f"veteran trait {number}")
