"""The problems of a campaign warband that every system can have. Each system's rules call those it needs."""

from collections.abc import Iterator

from armoury.campaign_rules import CampaignRules
from armoury.catalogue import Catalogue, Offer
from armoury.schema.perks import BuysLate, Perk
from warbands.document import Campaign, OwnedItem
from warbands.rules import costs
from warbands.rules.companions import companion_of
from warbands.rules.sheet import Problem, Sheet, SheetModel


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


def check_discoveries(sheet: Sheet, rules: CampaignRules, campaign: Campaign) -> Iterator[Problem]:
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


def check_purse(sheet: Sheet, rules: CampaignRules) -> Iterator[Problem]:
    for currency in sheet.catalogue.edition.ruleset.currencies:
        if (short := -sheet.purse[currency.key]) > 0:
            message = f"The {sheet.words.warband} has spent {currency.amount(short)} more than it has"
            brief = f"{currency.amount(short)} short"
            yield Problem(
                "over-budget", message, rules.cite("quartermaster"), brief, f"{currency.key} owed", short
            )


def every_copy(sheet: Sheet) -> Iterator[tuple[SheetModel | None, OwnedItem, Offer]]:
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


def check_origins(sheet: Sheet, rules: CampaignRules) -> Iterator[Problem]:
    """Kit that the warband has, and could neither have bought nor found."""
    catalogue, scarce = sheet.catalogue, _scarce_offers(sheet.catalogue)
    for model, copy, offer in every_copy(sheet):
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
            message = f"The {sheet.words.arsenal} holds {name}, which {catalogue.list.name} cannot buy"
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


def check_late_upgrades(sheet: Sheet, rules: CampaignRules) -> Iterator[Problem]:
    for model in (model for model in sheet.models if model.model.paid is None):
        for copy, piece in model.new_copies:
            if rules.figures.for_recruits.matches(piece.traits):
                allowed = model.loadout.effects_of(BuysLate)
                if not any(effect.buys_late.matches(piece.traits) for effect in allowed):
                    message = f"{piece.name} can be bought only as a model is recruited"
                    cited, brief = rules.figures.for_recruits_source or rules.figures, "Only for new recruits"
                    yield Problem("too-late", message, cited, brief, piece.offer.key, 1, model.id, (copy.id,))


def check_rests(sheet: Sheet) -> Iterator[Problem]:
    for model in sheet.force:
        if misses := model.career.misses:
            game = sheet.words.game
            message = (
                f"{model.entry.name} must sit out the next {f'{misses} {game}s' if misses > 1 else game}"
            )
            assert sheet.catalogue.edition.campaign
            cited = sheet.catalogue.edition.campaign.cite("injuries")
            yield Problem("must-rest", message, cited, f"Must sit this {game} out", model=model.id)
