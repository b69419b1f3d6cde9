"""Entries, armoury lines and items as the compendium shows them, worked out by the builder's own rules."""

from dataclasses import dataclass, replace

from armoury.catalogue import Catalogue, Offer, campaign_catalogue, catalogue_of
from armoury.edition import GLORY_ITEM, Edition
from armoury.schema.lists import Entry, FactionList, Item
from warbands.document import Document, Model
from warbands.rules import SheetModel, evaluate
from warbands.rules.options import is_on_show
from warbands.stat_blocks import KitLine, StatBlock, item_reminders, kind_of, reminder_of, stat_block_of


@dataclass(frozen=True)
class OfferText:
    """An offer in words. Two are equal if they differ only in where they are printed."""

    price: str
    conditions: tuple[str, ...]
    stipulations: tuple[str, ...]


@dataclass(frozen=True)
class Sale:
    list: FactionList
    offer: Offer
    terms: OfferText
    source: str
    is_changed: bool


def catalogue_with(catalogue: Catalogue, entry_key: str) -> Catalogue:
    """The list, with the discovery that adds this entry to it if it takes one."""
    edition = catalogue.edition
    for location in edition.campaign.locations.values() if edition.campaign else ():
        for find in location.finds:
            if any(entry.key == entry_key for entry in find.entries):
                return campaign_catalogue(edition, catalogue.list.key, ((location.key, find.key),))
    return catalogue


def recruit_of(catalogue: Catalogue, entry: Entry) -> SheetModel:
    """An entry as a warband's first such model, before it buys anything."""
    document = Document(
        ruleset=catalogue.edition.key,
        list=catalogue.list.key,
        budget={},
        models=(Model(id=1, entry=entry.key),),
    )
    return evaluate(catalogue, document).models[0]


def entry_block(catalogue: Catalogue, entry: Entry) -> StatBlock:
    """With every ability, those that depend on a choice or matter only while building included."""
    edition, recruit = catalogue.edition, recruit_of(catalogue, entry)
    rules = {rule.name: rule for rule in (*entry.abilities, *recruit.loadout.abilities)}.values()
    abilities = tuple(reminder_of(edition, rule) for rule in rules)
    return replace(
        stat_block_of(edition, [recruit]), abilities=abilities, price=edition.price_text(recruit.entry_cost)
    )


def how_many(entry: Entry) -> str:
    if entry.max == 0:
        return "None"
    if entry.max is None:
        return f"{entry.min} or more" if entry.min else "Any number"
    return str(entry.max) if entry.min == entry.max else f"{entry.min}–{entry.max}"


def offer_text(edition: Edition, offer: Offer) -> OfferText:
    line = offer.line
    if line.limit == 0:
        return OfferText("Not allowed", (), ())
    conditions = [
        f"{line.only} only" if line.only else "",
        f"Limit {line.limit}" if line.limit else "",
        f"replaces {', '.join(line.replaces)}" if line.replaces else "",
        line.note,
        GLORY_ITEM * offer.is_glory_item,
    ]
    return OfferText(edition.price_text(line.cost), tuple(filter(None, conditions)), offer.stipulations)


def sales_of(catalogue: Catalogue) -> list[Sale]:
    """The list's own offers, but for upgrades that none of its entries could take."""
    edition, parent = catalogue.edition, catalogue_of(catalogue.edition, catalogue.faction.key)
    names = {name for entry in catalogue.list.entries for name in (entry.name, *entry.counts_as)}
    every_name = {entry.name for entry in edition.entries.values()}
    sales = []
    for key, offer in catalogue.offers.items():
        meant_for = set(offer.line.only.any or ()) if offer.line.only and offer.is_upgrade else set()
        if offer.lender or (meant_for and meant_for <= every_name - names):
            continue
        terms, line = offer_text(edition, offer), offer.line
        is_changed = key not in parent.offers or terms != offer_text(edition, parent.offers[key])
        pages = dict.fromkeys(edition.short_source(cited) for cited in (line, *line.amended.values()))
        sales.append(Sale(catalogue.list, offer, terms, ", ".join(pages), is_changed))
    return sales


def glory_sales(catalogue: Catalogue) -> list[Sale]:
    edition = catalogue.edition
    own, parent = (
        campaign_catalogue(edition, found.key).offers for found in (catalogue.list, catalogue.faction)
    )
    return [
        Sale(
            catalogue.list,
            offer,
            terms,
            edition.short_source(offer.line),
            terms != offer_text(edition, parent.get(key, offer)),
        )
        for key, offer in own.items()
        if offer.is_glory_item and (terms := offer_text(edition, offer))
    ]


def upgrades_for(catalogue: Catalogue, entry: Entry) -> list[Sale]:
    loadout = recruit_of(catalogue, entry).loadout
    sales = [sale for sale in sales_of(catalogue) if sale.offer.is_upgrade and sale.offer.line.limit != 0]
    return [sale for sale in sales if is_on_show(sale.offer, loadout)]


def sellers_of(edition: Edition, item: Item) -> list[Sale]:
    """Each faction that sells an item, and each variant that does so on other terms."""
    lists = [
        found for faction in edition.factions.values() for found in (faction, *edition.variants_of(faction))
    ]
    catalogues = [catalogue_of(edition, found.key) for found in lists]
    sales = [sale for found in catalogues if item.key in found.offers_by_item for sale in sales_of(found)]
    sales += [
        sale
        for found in catalogues
        if any(line.item == item.name for line in found.glory_items)
        for sale in glory_sales(found)
    ]
    return [
        sale for sale in sales if sale.offer.item is item and (sale.is_changed or not sale.list.is_variant)
    ]


def owners_of(edition: Edition, item: Item) -> list[tuple[FactionList, Entry]]:
    """The entries that have an item as fixed kit, each in the first list where it does."""
    owners: dict[str, tuple[FactionList, Entry]] = {}
    for found in edition.lists.values():
        for entry in found.entries:
            if item.name in entry.kit:
                owners.setdefault(entry.name, (found, entry))
    return list(owners.values())


def item_line(edition: Edition, item: Item) -> KitLine:
    offer = catalogue_of(edition, next(iter(edition.lists))).fixed(item.name)
    building = tuple(reminder_of(edition, rule) for rule in item.rules if rule.building)
    reminders = item_reminders(edition, offer) + building
    keywords = (*item.keywords, *item.stipulations)
    return KitLine(item.title, item.key, 1, kind_of(offer), item.range, keywords, item.modes, reminders)
