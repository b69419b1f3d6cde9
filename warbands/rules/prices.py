"""The prices that depend on more than one model: first copies, discounts, and what a campaign has paid."""

from dataclasses import replace

from armoury.catalogue import Catalogue, Offer
from armoury.schema.base import Cost
from armoury.schema.perks import Discount
from warbands.campaign_system import system_of
from warbands.document import Document, Model, OwnedItem
from warbands.rules import costs
from warbands.rules.loadout import Loadout, Piece, plain_piece
from warbands.rules.sheet import SheetModel, Stored


class Pricer:
    """Prices the models of one warband, in order."""

    def __init__(self, catalogue: Catalogue, document: Document, loadouts: list[Loadout]) -> None:
        self.catalogue = catalogue
        # The names that have had their first copy.
        self.repriced: set[str] = set()
        self.discounts: list[Discount] = []
        copies = (
            [*document.arsenal, *(copy for model in document.models for copy in model.kit)]
            if catalogue.in_campaign
            else []
        )
        if not all(copy.receipt for copy in copies):
            bought = {copy.offer for copy in copies if copy.receipt and not copy.receipt.found}
            self.repriced = {catalogue.offer(key).item.name for key in bought}
            effects = [effect for loadout in loadouts for effect in loadout.effects_of(Discount)]
            self.discounts = list({id(effect): effect for effect in effects}.values())

    def model(self, model: Model, loadout: Loadout) -> SheetModel:
        if not loadout.first_copy_prices and not self.catalogue.in_campaign:
            return SheetModel(model, loadout, loadout.entry_cost, loadout.pieces, loadout.cost)
        entry_cost, pieces = self._first_copies(loadout)
        if self.catalogue.in_campaign:
            pieces = [p if p.position is None else self._charged(p, model.kit[p.position]) for p in pieces]
        premiums = system_of(self.catalogue.edition).premiums(loadout, model.career) if model.career else ()
        cost = costs.total([entry_cost, *(piece.cost for piece in pieces), *(each.cost for each in premiums)])
        return SheetModel(model, loadout, entry_cost, tuple(pieces), cost, premiums)

    def stored(self, copy: OwnedItem) -> Stored:
        offer: Offer = self.catalogue.offer(copy.offer)
        return Stored(copy, offer, self._charged(plain_piece(offer, 0), copy).cost)

    def _first_copies(self, loadout: Loadout) -> tuple[Cost, list[Piece]]:
        entry_cost, pieces = loadout.entry_cost, list(loadout.pieces)
        for effect in loadout.first_copy_prices:
            if effect.kit is None:
                if loadout.entry.name not in self.repriced:
                    self.repriced.add(loadout.entry.name)
                    entry_cost = costs.repriced(entry_cost, effect)
                continue
            for index, piece in enumerate(pieces):
                is_first = not piece.is_fixed and piece.name not in self.repriced
                if is_first and effect.kit.matches(piece.traits, piece.cost):
                    self.repriced.add(piece.name)
                    pieces[index] = replace(
                        piece, cost=costs.repriced(piece.cost, effect), repriced_by=effect
                    )
        return entry_cost, pieces

    def _charged(self, piece: Piece, copy: OwnedItem) -> Piece:
        if copy.receipt:
            return piece if piece.cost == copy.receipt.cost else replace(piece, cost=copy.receipt.cost)
        for effect in self.discounts:
            if effect.kit.matches(piece.traits, piece.cost):
                piece = replace(piece, cost=costs.discounted(piece.cost, effect), repriced_by=effect)
        return piece
