"""The builder's campaign panels: the Force, the Arsenal, and what can be bought for it."""

from dataclasses import dataclass
from typing import Any

from armoury.catalogue import Catalogue, Offer
from armoury.links import compendium_url
from armoury.names import with_article
from warbands.builder.labels import one_of, stored_sale, warning_once_taken
from warbands.builder.picker import in_tabs, item_profile, signed_price
from warbands.builder.trials import reasons, try_out
from warbands.careers import call_names, career_remarks, duties_of, open_step_of
from warbands.document import MAX_KIT
from warbands.quartermaster import edits
from warbands.rules import Sheet, SheetModel
from warbands.rules.campaign_checks import is_new
from warbands.rules.loadout import plain_piece
from warbands.rules.options import lends
from warbands.rules.sheet import Stored


@dataclass(frozen=True)
class ArsenalRow:
    """An item, and the one command that its button sends."""

    url: str
    name: str
    profile: str
    remarks: str
    price: str
    barred: str
    command: str
    label: str
    warning: str = ""


def arsenal_tab(sheet: Sheet) -> str:
    return sheet.words.arsenal.capitalize()


def force_panel(sheet: Sheet) -> dict[str, Any]:
    names, price = call_names(sheet), sheet.catalogue.edition.short_price
    rows = [
        {
            "id": model.id,
            "name": names[model.id],
            "about": " · ".join([*career_remarks(model), ", ".join(piece.name for piece in model.bought)]),
            "price": price(model.cost),
            "benched": model.career.benched,
        }
        for model in sheet.models
    ]
    return {"force_rows": rows}


def arsenal_panel(sheet: Sheet, tab: str) -> dict[str, Any]:
    catalogue, edition = sheet.catalogue, sheet.catalogue.edition
    tabs = in_tabs(edition, (each for each in catalogue.offers.values() if _can_be_stocked(catalogue, each)))
    stored = [
        {
            "id": each.copy.id,
            "name": each.offer.item.name,
            "url": compendium_url("item", edition, each.offer.item.key),
            "profile": item_profile(plain_piece(each.offer, 0)),
            "sale": stored_sale(sheet, each),
        }
        for each in sheet.arsenal
    ]
    return {
        "stored": stored,
        "bearers": [(stack[0].id, one_of(stack)) for stack in sheet.stacks],
        "store_tabs": list(tabs),
        "store_rows": [_stock_row(sheet, offer) for offer in tabs.get(tab, ())],
    }


def _can_be_stocked(catalogue: Catalogue, offer: Offer) -> bool:
    rules = catalogue.edition.campaign
    if offer.is_upgrade or offer.category.is_upgrade:
        return False
    if rules and rules.figures.not_for_sale.matches(offer.labels):
        return False
    return not offer.lender or any(lends(option, offer) for option in catalogue.list.options)


def _stock_row(sheet: Sheet, offer: Offer) -> ArsenalRow:
    edition, trial = sheet.catalogue.edition, try_out(sheet, edits.stock(sheet, offer.key))
    limit = sheet.limit(offer)
    return ArsenalRow(
        url=compendium_url("item", edition, offer.item.key),
        name=offer.item.name,
        profile=item_profile(plain_piece(offer, 0)),
        remarks=f"{sheet.taken(offer)} of {limit} taken" if limit else "",
        price=signed_price(edition, trial.price),
        barred=reasons(sheet, trial.breaks),
        command=f"stock {offer.key}",
        label=f"Buy {offer.item.name} for the {sheet.words.arsenal}",
    )


def issue_rows(sheet: Sheet, model: SheetModel) -> list[ArsenalRow]:
    """What the Arsenal could give one model."""
    edition, rows = sheet.catalogue.edition, []
    stack = sheet.stack_of(model.id)
    # A copy that can still be refunded is not the same as one that has been through a game.
    kinds: dict[tuple[str, bool], list[Stored]] = {}
    for each in sheet.arsenal if len(model.model.kit) < MAX_KIT else ():
        kinds.setdefault((each.offer.key, is_new(each.copy)), []).append(each)
    for each, *others in kinds.values():
        trial = try_out(sheet, edits.issue(sheet, model.id, each.copy.id))
        remarks = [
            f"{len(others) + 1} stored" if others else "",
            "refundable" if is_new(each.copy) else "",
            f"for 1 of the {len(stack)}" if len(stack) > 1 else "",
        ]
        row = ArsenalRow(
            url=compendium_url("item", edition, each.offer.item.key),
            name=each.offer.item.name,
            profile=item_profile(plain_piece(each.offer, 0)),
            remarks=" · ".join(filter(None, remarks)),
            price="",
            barred=reasons(sheet, trial.breaks),
            command=f"issue {model.id} {each.copy.id}",
            label=f"Take {each.offer.item.name} from the {sheet.words.arsenal}",
            warning=warning_once_taken(trial.after, stack[-1].id, each.copy.offer),
        )
        rows.append(row)
    return rows


def campaign_banner(sheet: Sheet) -> dict[str, Any]:
    """What the campaign is waiting for."""
    catalogue, revivals = sheet.catalogue, []
    for fallen, effect in edits.revivable(sheet):
        who = fallen.model.name or with_article(catalogue.entry(fallen.model.entry)[0].name)
        form = f" as {with_article(effect.returns_as)}" if effect.returns_as else ""
        revivals.append(
            (fallen.model.id, f"Bring back {who}{form} for {catalogue.edition.price_text(effect.revival)}")
        )
    return {
        "campaign": sheet.document.campaign,
        "open_step": open_step_of(sheet),
        "revivals": revivals,
        "duties": duties_of(sheet),
    }
