"""A campaign's document while it is being changed. Money moves only through `post`."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import Any

from pydantic import JsonValue

from armoury.catalogue import Catalogue, Offer
from armoury.schema.base import Cost
from warbands.document import NO_CAREER, Campaign, Document, Fallen, LedgerLine, Model, OwnedItem, Receipt
from warbands.edits import EditError
from warbands.rules import Sheet, SheetModel, costs, evaluate
from warbands.rules.campaign_checks import is_new
from warbands.stacks import with_changed, with_copies


def today() -> date:
    return datetime.now(UTC).date()


def _with_origin(copy: OwnedItem, *, from_arsenal: bool | None) -> OwnedItem:
    if not (copy.receipt and is_new(copy)):
        return copy
    return copy.model_copy(update={"receipt": copy.receipt.model_copy(update={"from_arsenal": from_arsenal})})


def taken_out(copy: OwnedItem) -> OwnedItem:
    """A stored copy as a model carries it."""
    return _with_origin(copy, from_arsenal=True)


class LedgerEditor:
    def __init__(self, sheet: Sheet, document: Document | None = None, day: date | None = None) -> None:
        """`document` is an edit of the sheet's own, to carry on from."""
        self.document = document or sheet.document
        if self.document.campaign is None:
            raise EditError("This warband is not in a campaign.")
        if (rules := sheet.catalogue.edition.campaign) is None:
            raise EditError(f"{sheet.catalogue.edition.name} has no campaign rules.")
        self.rules, self.day, self._sheet = rules, day or today(), sheet

    @property
    def sheet(self) -> Sheet:
        """The warband as it stands now."""
        if self._sheet.document is not self.document:
            self._sheet = evaluate(self._sheet.catalogue, self.document, like=self._sheet)
        return self._sheet

    @property
    def catalogue(self) -> Catalogue:
        return self.sheet.catalogue

    @property
    def campaign(self) -> Campaign:
        assert self.document.campaign
        return self.document.campaign

    def model(self, model_id: int) -> SheetModel:
        for model in self.sheet.models:
            if model.id == model_id:
                return model
        raise EditError("That model is no longer in the warband.")

    def update(self, **fields: Any) -> None:
        self.document = self.document.model_copy(update=fields)

    def update_campaign(self, **fields: Any) -> None:
        self.update(campaign=self.campaign.model_copy(update=fields))

    def update_state(self, **fields: JsonValue) -> None:
        self.update_campaign(state=self.campaign.state | fields)

    def new_id(self) -> int:
        self.update(next_id=self.document.next_id + 1)
        return self.document.next_id - 1

    def post(self, text: str, amounts: Cost, **fields: Any) -> None:
        moved = {currency: amount for currency, amount in amounts.items() if amount}
        line = LedgerLine(game=self.campaign.game - 1, day=self.day, text=text, amounts=moved, **fields)
        self.update_campaign(ledger=(*self.campaign.ledger, line))

    def refund(self, subject: int, name: str, paid: Cost) -> None:
        """A purchase that is taken back before the next game leaves no trace."""
        others = tuple(line for line in self.campaign.ledger if line.subject != subject)
        if len(others) < len(self.campaign.ledger):
            self.update_campaign(ledger=others)
        elif any(paid.values()):
            self.post(f"Took back {name}", paid)

    def update_model(self, model_id: int, **fields: Any) -> None:
        models = (m.model_copy(update=fields) if m.id == model_id else m for m in self.document.models)
        self.update(models=tuple(models))

    def single_out(self, model_id: int, **fields: Any) -> None:
        """Change one model alone. It steps out of its stack, or back into it if it is like the rest again."""
        model = next(model for model in self.document.models if model.id == model_id)
        self.document = with_changed(self.document, [model.model_copy(update=fields)])

    def update_career(self, model_id: int, **fields: Any) -> None:
        before = next(model.career or NO_CAREER for model in self.document.models if model.id == model_id)
        if (career := before.model_copy(update=fields)) != before:
            self.single_out(model_id, career=None if career == NO_CAREER else career)

    def price_now(self, offer: Offer, cost: Cost) -> Cost:
        """What is free for a new warband may have a price later."""
        return costs.total([cost, offer.line.replacement or {}]) if self.campaign.game > 1 else cost

    def found_copy(self, offer_key: str) -> OwnedItem:
        cost = self.catalogue.offer(offer_key).line.cost
        return OwnedItem(id=self.new_id(), offer=offer_key, receipt=Receipt(cost=cost, found=True))

    def store(self, copies: Iterable[OwnedItem]) -> None:
        added = [_with_origin(copy, from_arsenal=None) for copy in copies]
        self.update(arsenal=with_copies(self.document.arsenal, added))

    def discard(self, copy_ids: Iterable[int]) -> None:
        """Take copies from wherever they are."""
        gone = set(copy_ids)
        self.update(arsenal=tuple(copy for copy in self.document.arsenal if copy.id not in gone))
        for model in self.document.models:
            if any(copy.id in gone for copy in model.kit):
                self.single_out(model.id, kit=tuple(copy for copy in model.kit if copy.id not in gone))

    def bury(self, model: Model, cause: str, *, may_return: bool = False) -> None:
        """Move a model from the roster to the fallen. Whoever shared its Fireteam is free again."""
        others = [other for other in self.document.models if other.id != model.id]
        free = {"fireteam": None, "joined_unit": None}
        rest = sum(other.team == model.team for other in others)
        # A joined unit of three carries on as two.
        if model.team is not None and not (model.joined_unit and rest > 1):
            others = [m.model_copy(update=free) if m.team == model.team else m for m in others]
        body = model.model_copy(update=free | {"stack": None})
        fallen = Fallen(model=body, game=self.campaign.game - 1, cause=cause, may_return=may_return)
        self.update(models=tuple(others))
        self.update_campaign(fallen=(*self.campaign.fallen, fallen))

    def keep_on(self, before: Sheet) -> None:
        """Models that were hired under a higher maximum may stay when a loss lowers it."""
        for problem in self.sheet.problems:
            if problem.code == "too-many" and problem.identity not in before.excesses:
                for model in self.sheet.recruits.get(problem.subject, []):
                    self.update_career(model.id, kept_on=True)


def with_receipts(sheet: Sheet, *, refundable: bool) -> Document:
    """Fix what every copy counts as, at today's prices."""

    def stamped(copy: OwnedItem, cost: Cost) -> OwnedItem:
        receipt = copy.receipt or Receipt(cost=cost, paid=cost if refundable else None)
        return copy.model_copy(update={"receipt": receipt})

    models = []
    for model in sheet.all_models:
        kit = tuple(stamped(copy, piece.cost) for copy, piece in model.copies)
        paid = model.entry_cost if refundable else model.model.paid
        models.append(model.model.model_copy(update={"kit": kit, "paid": paid}))
    arsenal = tuple(stamped(stored.copy, stored.cost) for stored in sheet.arsenal)
    return sheet.document.model_copy(update={"models": tuple(models), "arsenal": arsenal})
