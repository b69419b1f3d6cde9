"""How far effects raise a warband's Limits and maxima."""

from armoury.names import slug
from armoury.schema.base import EVERYTHING, Selector
from armoury.schema.effects import RaiseLimit, RaiseMax
from armoury.schema.lists import Entry
from armoury.schema.perks import Revival
from warbands.document import Choice
from warbands.rules.characteristics import size_of
from warbands.rules.conditions import holds
from warbands.rules.loadout import loadout_of
from warbands.rules.sheet import Sheet, SheetModel


def raise_caps(sheet: Sheet) -> None:
    """Each effect counts once, however many models have the ability that carries it."""
    chosen = []
    for effect, entries in _raises(sheet):
        if isinstance(effect, RaiseMax):
            _raise_maxima(sheet, effect, entries)
        elif effect.chosen:
            chosen.append(effect)
        else:
            for key, offer in sheet.catalogue.offers.items():
                if effect.kit.matches(offer.traits, offer.line.cost):
                    sheet.extra_limits[key] += effect.limit_plus
    if sheet.catalogue.in_campaign:
        _raise_chosen_limits(sheet, chosen)


def _raises(sheet: Sheet) -> list[tuple[RaiseLimit | RaiseMax, Selector]]:
    """Those in force, each with the entries that it is for."""
    found = []
    for effect, concerned in sheet.catalogue.cap_raises:
        if isinstance(effect, RaiseLimit):
            is_present = sheet.has(concerned, effect.models)
        else:
            # A maximum that names no entries is raised for those of its rule.
            is_present = effect.models is EVERYTHING or sheet.has(concerned)
        if is_present and (not effect.when or holds(effect.when, sheet)):
            found.append((effect, concerned if effect.models is EVERYTHING else effect.models))
    asked = set()
    for model in sheet.models:
        for effect in model.loadout.cap_raises:
            # A condition goes through the whole warband, so it is asked again only if the bearer matters.
            if id(effect) in asked and not (effect.when and effect.when.besides_bearer):
                continue
            asked.add(id(effect))
            if (effect, effect.models) not in found and (not effect.when or holds(effect.when, sheet, model)):
                found.append((effect, effect.models))
    return found


def _raise_maxima(sheet: Sheet, effect: RaiseMax, entries: Selector) -> None:
    for key in sheet.catalogue.entries:
        loadout = loadout_of(sheet.catalogue, key)
        is_small = all(size_of(loadout.profile[column]) < size for column, size in effect.below.items())
        if is_small and entries.matches(loadout.traits):
            sheet.extra_maxima[key] += effect.max_plus


def _raise_chosen_limits(sheet: Sheet, present: list[RaiseLimit]) -> None:
    """Until a choice is on record, it falls on the first item that is over its Limit."""
    campaign, edition = sheet.document.campaign, sheet.catalogue.edition
    recorded = {choice.option: choice.value for choice in campaign.raised_limits} if campaign else {}
    effects = {slug(effect.rule): effect for effect in present}
    if recorded.keys() - effects.keys():
        lasting = {slug(e.rule): e for e in edition.chosen_limits if e.chosen == "for good"}
        effects = {rule: lasting[rule] for rule in recorded if rule in lasting} | effects
    for rule, effect in sorted(effects.items(), key=lambda pair: pair[0] not in recorded):
        over = (
            offer.key
            for offer in sheet.rationed_offers
            if effect.kit.matches(offer.traits, offer.line.cost)
            and 0 < (sheet.limit(offer) or 0) < sheet.taken(offer)
        )
        if key := recorded.get(rule) or next(over, None):
            sheet.extra_limits[key] += effect.limit_plus
            sheet.raised_limits.append(Choice(option=rule, value=key))


def stands_outside_maximum(sheet: Sheet, entry: Entry, models: list[SheetModel]) -> bool:
    """Whether a campaign explains why there are more of these than can be hired."""
    campaign = sheet.document.campaign
    if campaign is None or any(model.model.paid is not None for model in models):
        return False
    if all(model.career.kept_on for model in models):
        return True
    discovered = sum(reward.recruit == entry.name for find in sheet.finds for reward in find.rewards)
    if entry in sheet.catalogue.edition.discovered_entries:
        return len(models) <= discovered
    revivals = (loadout_of(sheet.catalogue, key).effects_of(Revival) for key in sheet.catalogue.entries)
    return campaign.game > 1 and any(
        effect.returns_as == entry.name for found in revivals for effect in found
    )
