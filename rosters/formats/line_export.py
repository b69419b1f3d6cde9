"""Writing the lines of a roster file: models, their kit and their careers."""

from typing import Any

from armoury.catalogue import item_key_of
from rosters.formats.line_import import usual_advancements, with_each_copy
from warbands.document import NO_CAREER, Career, Document, Mark, Model, OwnedItem
from warbands.offers import settle_terms, storage_offer
from warbands.rules import Sheet, evaluate


def given(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def named(fields: dict[str, Any]) -> str | dict[str, Any]:
    """A line with nothing but a name is written as that name."""
    return fields if len(fields) > 1 else str(fields["name"])


def _without_receipts(document: Document) -> Document:
    return with_each_copy(document, lambda copy: OwnedItem(id=copy.id, offer=copy.offer))


class LineWriter:
    """It writes only what reading the file would not work out by itself."""

    def __init__(self, sheet: Sheet) -> None:
        self.catalogue, campaign = sheet.catalogue, sheet.document.campaign
        self._careers = sheet.system.exported_careers(sheet)
        bare = _without_receipts(sheet.document) if campaign else sheet.document
        settled = settle_terms(self.catalogue, bare)
        self._is_plain = [model.kit for model in settled.models] == [model.kit for model in bare.models]
        # An unfinished sequence refers by id to what the warband has, and never to the fallen.
        kit = [*(copy for model in bare.models for copy in model.kit), *bare.arsenal]
        parts: list[Model | OwnedItem] = [*bare.models, *kit]
        self._ids = {part.id for part in parts} if campaign and campaign.unfinished else set()
        self._repriced = self._repriced_items(sheet, evaluate(self.catalogue, bare)) if campaign else set()

    @staticmethod
    def _repriced_items(sheet: Sheet, today: Sheet) -> set[str]:
        """The items of which some copy counts as other than it would cost today."""
        pairs = [
            (piece.offer, piece.cost, other.cost)
            for model, same in zip(sheet.models, today.models, strict=True)
            for piece, other in zip(model.bought, same.bought, strict=True)
        ]
        pairs += [(a.offer, a.cost, b.cost) for a, b in zip(sheet.arsenal, today.arsenal, strict=True)]
        return {offer.item.key for offer, cost, other in pairs if cost != other or cost != offer.line.cost}

    def model(self, model: Model) -> dict[str, Any]:
        entry, standing = self.catalogue.entry(model.entry)
        bare = (copy for copy in model.kit if not copy.receipt)
        lost = [copy for copy in bare if self.catalogue.offer(copy.offer).standing == "retired"]
        fields = {
            "entry": entry.key if standing == "retired" else entry.name,
            "name": model.name,
            "photo": model.photo,
            "kit": [self._carried(copy, entry.name) for copy in model.kit if copy not in lost],
            "notes": model.notes,
            "fireteam": model.fireteam,
            "joined": model.joined_unit,
            "unresolved": [item_key_of(copy.offer) for copy in lost],
            "id": model.id in self._ids and model.id,
        }
        paid = {} if model.paid is None else {"paid": model.paid}
        return given(fields) | (self._career(self.career_of(model)) if model.career else {}) | paid

    def career_of(self, model: Model) -> Career:
        return self._careers.get(model.id) or model.career or NO_CAREER

    def stored(self, copy: OwnedItem) -> str | dict[str, Any]:
        offer = self.catalogue.offer(copy.offer)
        usual = self.catalogue.offer(storage_offer(self.catalogue, offer.item.key))
        return self._kit(copy, usual.key != offer.key)

    def _carried(self, copy: OwnedItem, bearer: str) -> str | dict[str, Any]:
        if copy.receipt and copy.receipt.found:
            return self.stored(copy)
        offer = self.catalogue.offer(copy.offer)
        rivals = self.catalogue.offers_by_item.get(offer.item.key, ())
        return self._kit(copy, not self._is_plain and (len(rivals) > 1 or bool(offer.lender)), bearer)

    def _kit(self, copy: OwnedItem, needs_origin: bool, bearer: str = "") -> str | dict[str, Any]:
        offer, receipt = self.catalogue.offer(copy.offer), copy.receipt
        origin = offer.origin or self.catalogue.list.faction
        # An upgrade that was moved here from another entry keeps that entry's price.
        if offer.line.entry not in ("", bearer):
            origin = f"{offer.line.entry}: {offer.origin}".removesuffix(": ")
        fields = {
            "name": offer.item.name,
            "from": needs_origin and origin,
            "retired": offer.standing == "retired",
            "found": receipt and receipt.found,
            "from_arsenal": receipt and receipt.paid is not None and receipt.from_arsenal,
            "unsold": receipt and receipt.unsold,
            "cost": receipt and offer.item.key in self._repriced and receipt.cost,
            "id": copy.id in self._ids and copy.id,
        }
        paid = {"paid": receipt.paid} if receipt and receipt.paid is not None else {}
        return named(given(fields) | paid)

    def _career(self, career: Career) -> dict[str, Any]:
        fields = career.model_dump(include={"benched", "promoted", "xp", "scars", "kept_on", "misses"})
        fields["skills"] = [self._mark(mark) for mark in career.skills]
        fields["injuries"] = [self._mark(mark) for mark in career.injuries]
        usual = usual_advancements(self.catalogue.edition, career.xp, career.skills)
        return given(fields) | ({} if career.advancements == usual else {"advancements": career.advancements})

    def _mark(self, mark: Mark) -> str | dict[str, Any]:
        rules = self.catalogue.edition.campaign
        known = rules and (rules.skills.get(mark.key) or rules.injuries.get(mark.key))
        name = known.name if known else mark.key
        fields = mark.model_dump(include={"note", "healed", "granted"})
        return named(given({"name": name, **fields, "retired": not known}))
