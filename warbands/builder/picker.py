"""The rows of the armoury for one model: price, use of the Limit, and what buying would break."""

from dataclasses import dataclass
from functools import lru_cache

from armoury.catalogue import Offer
from armoury.edition import Edition
from armoury.names import fold, joined, resembles
from armoury.schema.base import Cost
from warbands import edits
from warbands.blocks import kind_of
from warbands.builder.trials import Trial, reasons, try_out
from warbands.document import MAX_KIT
from warbands.rules import Sheet, SheetModel
from warbands.rules.evaluate import choice_traits
from warbands.rules.loadout import Loadout, Piece, loadout_of
from warbands.rules.model_checks import faults_of
from warbands.rules.options import is_on_show

# Problems that no other purchase or sale would mend. Such rows sink to the foot of the list.
_NEVER_FOR_THIS_MODEL = ("banned", "fixed-kit", "forbidden", "only-for")
# Problems of room, which giving up another item may mend.
_NO_ROOM = ("hands", "too-many")
_GIST = 90


@dataclass(frozen=True)
class Row:
    offer: Offer
    name: str
    # The item as this model would have it.
    profile: str
    trial: Trial
    price: str
    owned: int
    # How much of the Limit is used and, for a stack, the price per model.
    remarks: str
    barred: str
    swaps: str
    # What the row's buttons send. An empty one is not shown.
    buy: str
    buy_as_well: str
    drop: str

    @property
    def is_out_of_reach(self) -> bool:
        return not self.owned and any(problem.code in _NEVER_FOR_THIS_MODEL for problem in self.trial.breaks)


@lru_cache(maxsize=1024)
def tabs_of(loadout: Loadout) -> dict[str, list[Offer]]:
    """The offers on show to a model, under their categories and then under each lending faction."""
    catalogue = loadout.catalogue
    tabs: dict[str, list[Offer]] = {category.tab: [] for category in catalogue.edition.ruleset.categories}
    for offer in catalogue.offers.values():
        if is_on_show(offer, loadout):
            tabs.setdefault(offer.lender or offer.category.tab, []).append(offer)
    return {name: offers for name, offers in tabs.items() if offers}


def first_useful_tab(sheet: Sheet, model: SheetModel) -> str | None:
    choices = choice_traits(sheet.catalogue, sheet.document)
    for name, offers in tabs_of(model.loadout).items():
        for offer in offers:
            faults = faults_of(loadout_of(sheet.catalogue, model.entry.key, (offer.key,), choices))
            if not any(fault.problem.code in _NEVER_FOR_THIS_MODEL for fault in faults):
                return name
    return None


def all_offers(model: SheetModel) -> list[Offer]:
    return [offer for offers in tabs_of(model.loadout).values() for offer in offers]


def search(model: SheetModel, query: str) -> list[Offer]:
    offers, wanted = all_offers(model), fold(query)
    found = [
        offer
        for offer in offers
        if any(wanted in fold(text) for text in (offer.item.name, *offer.item.keywords))
    ]
    return found or [offer for offer in offers if resembles(query, offer.item.name)]


def rows_for(sheet: Sheet, model: SheetModel, offers: list[Offer]) -> list[Row]:
    if len(model.model.kit) >= MAX_KIT:
        return []
    return sorted((_row(sheet, model, offer) for offer in offers), key=lambda row: row.is_out_of_reach)


def affordable_rows(sheet: Sheet, model: SheetModel) -> list[Row]:
    """What the model can add with no new problem, dearest first."""
    rows = [row for row in rows_for(sheet, model, all_offers(model)) if not row.trial.breaks]
    main = sheet.catalogue.edition.ruleset.currencies[0].key
    spending = [row for row in rows if any(amount > 0 for amount in row.trial.price.values())]
    return sorted(spending, key=lambda row: -row.trial.price[main])


def _row(sheet: Sheet, model: SheetModel, offer: Offer) -> Row:
    edition = sheet.catalogue.edition
    owned = [piece for piece in model.pieces if piece.offer is offer]
    command = f"buy {model.id} {offer.key}"
    trial = try_out(sheet, edits.buy(sheet, model.id, offer.key))
    piece = next(after for after in trial.after.models if after.id == model.id).pieces[-1]
    replaced: list[Piece] = []
    if not owned and _lacks_room(trial, model):
        trial, replaced = _best_swap(sheet, model, offer, trial)

    limit = sheet.limit(offer)
    remarks = [
        f"{edition.short_price(piece.cost)} each" if len(sheet.stack_of(model.id)) > 1 and not owned else "",
        f"{sheet.taken(offer)} of {limit} taken" if limit else "",
    ]
    may_add = not owned or all(problem.code in ("over-budget", "limit") for problem in trial.breaks)
    may_add = may_add and not (owned and any(note.code == "duplicate" for note in trial.after.notes))
    return Row(
        offer=offer,
        name=f"{len(owned)} × {offer.item.name}" if len(owned) > 1 else offer.item.name,
        profile=_profile(piece),
        trial=trial,
        price=edition.short_price(owned[-1].cost) if owned else signed_price(edition, trial.price),
        owned=len(owned),
        remarks=" · ".join(filter(None, remarks)),
        barred=reasons(sheet, trial.breaks) if may_add else "",
        swaps=joined(old.name for old in replaced),
        buy=" ".join([command, *(str(model.copy_id(old)) for old in replaced)]) if may_add else "",
        buy_as_well=command if replaced else "",
        drop=f"drop {model.id} {model.copy_id(owned[-1])}" if owned else "",
    )


def _profile(piece: Piece) -> str:
    offer, item = piece.offer, piece.offer.item
    first_rule = item.rules[0].text if item.rules and not piece.range else ""
    parts = [
        offer.lender and f"From {offer.lender}",
        piece.range,
        kind_of(offer) if offer.hands else "",
        ", ".join((*piece.keywords, *offer.stipulations)),
        _cut(item.text or first_rule or ", ".join(item.includes)),
    ]
    return " · ".join(filter(None, parts))


def _cut(text: str) -> str:
    """A tap on the item's name gives the rest."""
    return text.rstrip(".") if len(text) <= _GIST else f"{text[:_GIST].rpartition(' ')[0].rstrip('.,:;')}…"


def _lacks_room(trial: Trial, model: SheetModel) -> bool:
    return any(problem.code in _NO_ROOM and problem.model == model.id for problem in trial.breaks)


def _best_swap(sheet: Sheet, model: SheetModel, offer: Offer, addition: Trial) -> tuple[Trial, list[Piece]]:
    """Give up one item of the same kind that is in the way or, failing that, all of them."""
    blamed = {copy for problem in addition.breaks if problem.code in _NO_ROOM for copy in problem.culprits}
    rivals = [p for p in model.pieces if p.offer.category is offer.category and model.copy_id(p) in blamed]
    for replaced in [[piece] for piece in reversed(rivals)] + ([rivals] if len(rivals) > 1 else []):
        copies = [model.copy_id(piece) or 0 for piece in replaced]
        trial = try_out(sheet, edits.buy(sheet, model.id, offer.key, *copies))
        if not _lacks_room(trial, model):
            return trial, replaced
    return addition, []


def signed_price(edition: Edition, price: Cost) -> str:
    main, *others = edition.ruleset.currencies
    parts = [f"{price[other.key]:+d} {other.key}" for other in others if price.get(other.key)]
    if price.get(main.key) or not parts:
        parts.insert(0, f"{price.get(main.key, 0):+d}")
    return " ".join(parts).replace("-", "−")
