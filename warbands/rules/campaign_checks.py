"""The problems of a campaign warband as a whole: its Patron, Force, strongbox, Arsenal and new purchases."""

from collections.abc import Iterator

from armoury.campaign_rules import CampaignRules
from armoury.catalogue import Catalogue, Offer
from armoury.names import joined
from armoury.schema.campaign import Patron
from armoury.schema.perks import BuysLate, Perk
from warbands.document import Campaign, OwnedItem
from warbands.rules import costs
from warbands.rules.companions import companion_of
from warbands.rules.options import choice_text
from warbands.rules.perks import force_size
from warbands.rules.picks import check_discovered_recruits
from warbands.rules.sheet import Problem, Sheet, SheetModel

# Problems of the Force alone. Benching a model mends them, so they are no reason not to buy.
FORCE_PROBLEMS = ("threshold", "field-strength")


def patrons_open_to(sheet: Sheet) -> list[Patron]:
    catalogue = sheet.catalogue
    patrons = catalogue.edition.campaign.patrons.values() if catalogue.edition.campaign else ()
    if catalogue.list.only_patrons:
        return [patron for patron in patrons if patron.name in catalogue.list.only_patrons]
    traits = catalogue.traits.union(choice_text(catalogue, choice) for choice in sheet.document.choices)
    return [patron for patron in patrons if patron.lists.matches(traits)]


def is_unlocked(sheet: Sheet, offer: Offer) -> bool:
    """Whether a discovery lets the warband buy this Glory Item."""
    effects = [effect for find in sheet.finds for effect in find.effects]
    ceilings = [
        effect.glory_items_up_to for effect in effects if type(effect) is Perk and effect.glory_items_up_to
    ]
    return any(costs.reaches(ceiling, offer.line.cost) for ceiling in ceilings)


def is_found(copy: OwnedItem) -> bool:
    return copy.receipt is not None and copy.receipt.found


def is_new(copy: OwnedItem) -> bool:
    return copy.receipt is not None and copy.receipt.paid is not None


def check_campaign(sheet: Sheet) -> Iterator[Problem]:
    rules, campaign = sheet.catalogue.edition.campaign, sheet.document.campaign
    assert rules
    yield from _origins(sheet, rules)
    if campaign:
        yield from _patron(sheet, rules, campaign)
        yield from _discoveries(sheet, rules, campaign)
        yield from check_discovered_recruits(sheet)
        yield from _force(sheet, rules, campaign)
        yield from _purse(sheet, rules)
        yield from _late_upgrades(sheet, rules)
        if sheet.was_reinforced:
            yield from _reinforcements(sheet, rules, campaign)


def _patron(sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> Iterator[Problem]:
    own, open_to, patron = sheet.catalogue.list, patrons_open_to(sheet), rules.patrons.get(campaign.patron)
    if any(each is patron for each in open_to):
        return
    names = joined((each.name for each in open_to), "or")
    if patron is None:
        message = "The warband has not chosen its Patron" + (f": {names}" if names else "")
        yield Problem("patron", message, rules.cite("patrons"), "Needs a Patron", advice=True)
    else:
        message = f"{own.name} cannot have {patron.name} as its Patron" + (f", only {names}" if names else "")
        yield Problem(
            "patron", message, own.cite("only_patrons") if own.only_patrons else patron, "Not its Patron"
        )


def _discoveries(sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> Iterator[Problem]:
    seen = set()
    for found in campaign.discoveries:
        location, find = rules.locations.get(found.location), rules.find(found.location, found.find)
        if location and found.location in seen:
            message = f"{location.name} is discovered twice, and can be only once"
            yield Problem("discovery", message, rules.cite("exploration"), "Only once", location.key)
        elif location and find and not find.lists.matches(sheet.catalogue.traits):
            message = f"{sheet.catalogue.list.name} cannot choose {find.name} at {location.name}"
            yield Problem("discovery", message, find, "Not for this list", location.key)
        seen.add(found.location)


def _force(sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> Iterator[Problem]:
    main, cited = sheet.catalogue.edition.ruleset.currencies[0], rules.cite("forces")
    cost, threshold = sheet.cost[main.key], sheet.budget[main.key]
    if (over := cost - threshold) > 0:
        message = f"The Force costs {main.amount(cost)}, {over} over game {campaign.game}’s Threshold Value"
        brief = f"{main.amount(over)} over the Threshold Value"
        yield Problem("threshold", f"{message} of {threshold}", cited, brief, excess=over)
    size, most = force_size(sheet), sheet.field_strength or 0
    if size > most:
        message = f"The Force has {size} models, and game {campaign.game}’s Field Strength is {most}"
        yield Problem(
            "field-strength", message, cited, f"Over the Field Strength of {most}", excess=size - most
        )


def _purse(sheet: Sheet, rules: CampaignRules) -> Iterator[Problem]:
    for currency in sheet.catalogue.edition.ruleset.currencies:
        if (short := -sheet.purse[currency.key]) > 0:
            message = f"The warband has spent {currency.amount(short)} more than it has"
            brief = f"{currency.amount(short)} short"
            yield Problem(
                "over-budget", message, rules.cite("quartermaster"), brief, f"{currency.key} owed", short
            )


def _copies(sheet: Sheet) -> Iterator[tuple[SheetModel | None, OwnedItem, Offer]]:
    for model in sheet.models:
        yield from ((model, copy, piece.offer) for copy, piece in model.copies)
    yield from ((None, stored.copy, stored.offer) for stored in sheet.arsenal)


def _scarce_offers(catalogue: Catalogue) -> frozenset[str]:
    """The keys of the offers that a warband cannot simply buy."""
    rules = catalogue.edition.campaign
    assert rules
    offers = catalogue.offers.items()
    return frozenset(
        key for key, o in offers if o.is_glory_item or rules.figures.not_for_sale.matches(o.labels)
    )


def _origins(sheet: Sheet, rules: CampaignRules) -> Iterator[Problem]:
    """Kit that the warband has, and could neither have bought nor found."""
    catalogue, scarce = sheet.catalogue, _scarce_offers(sheet.catalogue)
    for model, copy, offer in _copies(sheet):
        if (model and offer.key not in scarce) or is_found(copy):
            continue
        name, cited = offer.item.name, offer.line.cite("limit")
        if offer.is_glory_item and not offer.category.is_upgrade and not is_unlocked(sheet, offer):
            price = catalogue.edition.price_text(offer.line.cost)
            code, cited, brief = "locked", rules.cite("glory_items"), "Needs a discovery"
            message = f"{name} is a Glory Item, and no discovery lets the warband buy one that costs {price}"
        elif rules.figures.not_for_sale.matches(offer.labels):
            code, message, brief = "forbidden", f"{name} can only be found, not bought", "Not for sale"
        elif model is None and (offer.standing != "listed" or offer.line.limit == 0):
            code, cited, brief = "not-in-list", catalogue.list, "Not in this armoury"
            message = f"The Arsenal holds {name}, which {catalogue.list.name} cannot buy"
        elif (
            model is None
            and offer.category.is_upgrade
            and not companion_of(catalogue, sheet.document.arsenal, copy)
        ):
            code, message, brief = (
                "forbidden",
                f"{name} is part of a model, and cannot be stored",
                "Not battlekit",
            )
        else:
            continue
        yield Problem(
            code, message, cited, brief, offer.key, model=model.id if model else None, culprits=(copy.id,)
        )


def _late_upgrades(sheet: Sheet, rules: CampaignRules) -> Iterator[Problem]:
    for model in (model for model in sheet.models if model.model.paid is None):
        for copy, piece in model.new_copies:
            if rules.figures.for_recruits.matches(piece.traits):
                allowed = model.loadout.effects_of(BuysLate)
                if not any(effect.buys_late.matches(piece.traits) for effect in allowed):
                    message = f"{piece.name} can be bought only as a model is recruited"
                    cited, brief = rules.figures.for_recruits_source, "Only for new recruits"
                    yield Problem("too-late", message, cited, brief, piece.offer.key, 1, model.id, (copy.id,))


def _reinforcements(sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> Iterator[Problem]:
    cited = rules.cite("reinforcements")
    for model, copy, offer in _copies(sheet):
        if model is None and campaign.open_step:
            message = f"{offer.item.name} cannot be stored: Reinforcements leave the Arsenal empty"
            yield Problem(
                "reinforced", message, cited, "The Arsenal must stay empty", offer.key, culprits=(copy.id,)
            )
        elif is_new(copy) and (model is None or model.model.paid is None):
            message = f"{offer.item.name} cannot be bought: after Reinforcements, only new recruits get kit"
            brief, bearer = "Reinforcements equip only new recruits", model.id if model else None
            yield Problem("reinforced", message, cited, brief, offer.key, 1, bearer, (copy.id,))
    if any(line.kind == "sale" and line.game == campaign.game - 1 for line in campaign.ledger):
        message = "Nothing can be sold after Reinforcements, which forgo the Quartermaster Step"
        yield Problem("reinforced", message, cited, "No selling after Reinforcements", "sale")
