"""The rows of the armoury for one model: price, use of the Limit, and what buying would break."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from armoury.catalogue import Offer
from armoury.edition import Edition
from armoury.links import compendium_url
from armoury.names import fold, joined, resembles
from armoury.odds import OUT, percent
from armoury.schema.base import Cost
from warbands.builder.labels import for_all, removal_warning, warning_once_taken
from warbands.builder.swaps import SUPPLY_PROBLEMS, best_purchase, try_purchase
from warbands.builder.trials import Trial, reasons
from warbands.combat.attacks import Engagement, Situation
from warbands.combat.fighters import Fighter, fighter_of
from warbands.document import MAX_KIT
from warbands.rules import Sheet, SheetModel, costs
from warbands.rules.conditions import in_force
from warbands.rules.loadout import Loadout, Piece
from warbands.rules.model_checks import faults_of
from warbands.rules.options import is_on_show
from warbands.stat_blocks import kind_of

# Problems that no other purchase or sale would mend. Such rows sink to the foot of the list.
_NEVER_FOR_THIS_MODEL = ("banned", "fixed-kit", "forbidden", "only-for")
_GIST = 90
_NO_ODDS = (-1.0, "")


class Row(NamedTuple):
    key: str
    # The upgrade section that it stands under.
    heading: str
    item: str
    url: str
    # With the number owned, if that is more than one.
    name: str
    # The item as this model would have it.
    profile: str
    price: str
    # How much of the Limit is used and, for a stack, the price per model.
    remarks: str
    # A weapon's chance of taking the chosen target Out of Action.
    odds: str
    barred: str
    swaps: str
    # What is lost by removing it, or by removing what it replaces.
    warning: str
    # The size of the stack and, if it has several models, how the buttons' labels end.
    size: int
    buy_scope: str
    drop_scope: str
    is_owned: bool
    # The offer to buy and those to give up for it, or nothing if no further copy is on offer.
    buy: str
    # For sorting and sifting.
    is_out_of_reach: bool
    is_affordable: bool
    dearness: int
    # What the item itself costs, whatever it replaces, with the main currency last.
    list_price: tuple[int, ...]
    chance: float

    @property
    def is_barred(self) -> bool:
        return bool(self.barred) and not self.is_owned


def tab_of(offer: Offer) -> str:
    return "Glory" if offer.is_glory_item else offer.lender or offer.category.tab


def in_tabs(edition: Edition, offers: Iterable[Offer]) -> dict[str, list[Offer]]:
    """Under their categories, and then under each lending faction."""
    tabs: dict[str, list[Offer]] = {category.tab: [] for category in edition.ruleset.categories}
    for offer in offers:
        tabs.setdefault(tab_of(offer), []).append(offer)
    return {name: found for name, found in tabs.items() if found}


# One render asks for them several times. It saves 3% of a purchase.
@lru_cache(maxsize=512)
def tabs_of(loadout: Loadout) -> dict[str, list[Offer]]:
    offers = loadout.catalogue.offers.values()
    return in_tabs(loadout.catalogue.edition, (offer for offer in offers if is_on_show(offer, loadout)))


def first_useful_tab(loadout: Loadout) -> str | None:
    """The first tab with something that the model can take and, if it must buy kit, that it needs."""
    needs, fallback = _needs(loadout), None
    for name, offers in tabs_of(loadout).items():
        for offer in offers:
            if is_within_reach(loadout, offer):
                if not needs or _needs(loadout.with_kit((offer.key,))) < needs:
                    return name
                fallback = fallback or name
    return fallback


def is_within_reach(loadout: Loadout, offer: Offer) -> bool:
    """Whether the model could take it, if need be after buying or removing something else."""
    faults = faults_of(loadout.with_kit((offer.key,)))
    return not any(fault.problem.code in _NEVER_FOR_THIS_MODEL for fault in faults)


def _needs(loadout: Loadout) -> int:
    return sum(fault.problem.excess for fault in faults_of(loadout) if fault.problem.unfinished)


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


def rows_for(
    sheet: Sheet, model: SheetModel, offers: list[Offer], target: Fighter | None = None
) -> list[Row]:
    if len(model.model.kit) >= MAX_KIT:
        return []
    return sorted(
        (_row(sheet, model, offer, target) for offer in offers), key=lambda row: row.is_out_of_reach
    )


def affordable_rows(sheet: Sheet, model: SheetModel, target: Fighter | None = None) -> list[Row]:
    """What the model can add with no new problem, dearest first."""
    rows = [row for row in rows_for(sheet, model, all_offers(model), target) if row.is_affordable]
    return sorted(rows, key=lambda row: -row.dearness)


def _row(sheet: Sheet, model: SheetModel, offer: Offer, target: Fighter | None) -> Row:
    edition = sheet.catalogue.edition
    owned = [piece for piece in model.pieces if piece.offer is offer]
    may_add = not owned or _has_use_for_another(sheet, model, offer)
    if owned:
        replaced: Sequence[Piece] = ()
        trial = try_purchase(sheet, model, offer) if may_add else Trial(sheet, {}, [])
    else:
        replaced, trial = best_purchase(sheet, model, offer)
    after = next(after for after in trial.after.models if after.id == model.id)
    piece = next(piece for piece in reversed(after.bought) if piece.offer.key == offer.key)
    bearer, stack = (model if owned else after).loadout, sheet.stack_of(model.id)
    codes = {problem.code for problem in trial.breaks}
    may_add = may_add and (not owned or codes <= SUPPLY_PROBLEMS)
    is_out_of_reach = not owned and not codes.isdisjoint(_NEVER_FOR_THIS_MODEL)
    limit, each = sheet.limit(offer), (owned[-1] if owned else piece).cost
    given_up = [old.position or 0 for old in owned[-1:] or replaced]
    total = costs.total(member.bought[given_up[0]].cost for member in stack) if owned else each
    warnings = [removal_warning(sheet, stack, place) for place in given_up]
    if sheet.arsenal and not owned and sheet.stored_ids(offer):
        warnings.append(warning_once_taken(trial.after, model.id, offer.key))
    remarks = [
        f"{edition.short_price(each)} each" if len(stack) > 1 else "",
        f"{sheet.taken(offer)} of {limit} taken" if limit else "",
        f"{len(stored)} in the {sheet.words.arsenal}"
        if sheet.arsenal and (stored := sheet.stored_ids(offer))
        else "",
    ]
    has_odds = piece.range and not is_out_of_reach
    chance, odds = _odds(bearer, piece.name, target) if target and has_odds else _NO_ODDS
    return Row(
        key=offer.key,
        heading=offer.line.section if offer.line.entry else "",
        item=piece.name,
        url=compendium_url("item", edition, offer.item.key),
        name=f"{len(owned)} × {piece.name}" if len(owned) > 1 else piece.name,
        profile=item_profile(piece),
        price=edition.short_price(total) if owned else signed_price(edition, trial.price),
        remarks=" · ".join(filter(None, remarks)),
        odds=odds,
        barred=reasons(sheet, trial.breaks) if may_add else "",
        swaps=joined(old.name for old in replaced),
        warning=" ".join(filter(None, warnings)),
        size=len(stack),
        buy_scope=for_all(edition, len(stack), "for", trial.price),
        drop_scope=for_all(edition, len(stack), "from", total),
        is_owned=bool(owned),
        buy=" ".join([offer.key, *(old.offer.key for old in replaced)]) if may_add else "",
        is_out_of_reach=is_out_of_reach,
        is_affordable=may_add and not codes and any(amount > 0 for amount in trial.price.values()),
        dearness=trial.price.get(edition.ruleset.currencies[0].key, 0),
        list_price=tuple(each.get(currency.key, 0) for currency in reversed(edition.ruleset.currencies)),
        chance=chance,
    )


def _has_use_for_another(sheet: Sheet, model: SheetModel, offer: Offer) -> bool:
    """The model's own faults rule out most second copies, which then need no trial."""
    present = {fault.problem.identity: fault.problem.excess for fault in faults_of(model.loadout)}
    doubled = model.loadout.with_kit((*(copy.offer for copy in model.model.kit), offer.key))
    for problem, _, constraint in faults_of(doubled):
        if problem.code in _NEVER_FOR_THIS_MODEL and problem.subject == offer.key:
            return False
        is_worse = problem.excess > present.get(problem.identity, 0)
        is_grave = problem.code == "duplicate" or not problem.advice
        if is_worse and is_grave and (constraint is None or in_force(constraint, sheet, model)):
            return False
    return True


# With the fighters that it is keyed by, it saves over a quarter of a swap.
@lru_cache(maxsize=1024)
def _odds(bearer: Loadout, item: str, target: Fighter) -> tuple[float, str]:
    """Of the item's best profile in its first kind of attack. A star says that a rule is left out."""
    attacker = fighter_of(bearer)
    weapons = [weapon for weapon in attacker.weapons if weapon.piece and weapon.piece.name == item]
    attacks = [
        Engagement(attacker, each, target, Situation()) for each in weapons if each.kind is weapons[0].kind
    ]
    best = max((each for each in attacks if each.can_attack), key=lambda each: each.odds[OUT], default=None)
    if best is None:
        return _NO_ODDS
    return float(best.odds[OUT]), f"{percent(best.odds[OUT])}{'*' * bool(best.uncounted)}"


def item_profile(piece: Piece) -> str:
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


def signed_price(edition: Edition, price: Cost) -> str:
    main, *others = edition.ruleset.currencies
    parts = [f"{price[other.key]:+d} {other.key}" for other in others if price.get(other.key)]
    if price.get(main.key) or not parts:
        parts.insert(0, f"{price.get(main.key, 0):+d}")
    return " ".join(parts).replace("-", "−")
