"""Which of a warband's copies its discoveries can account for, where nothing records how they came."""

from armoury.schema.perks import Errand
from armoury.schema.rewards import Reward
from campaigns.systems.trench_crusade.picks import pick_worth
from warbands.rules import Sheet
from warbands.rules.campaign_checks import is_unlocked


def likely_finds(sheet: Sheet) -> set[int]:
    """The ids of copies that cannot have been bought, and that some discovery could have given."""
    rules = sheet.catalogue.edition.campaign
    assert rules
    copies = [(c.id, p.offer) for m in sheet.models for c, p in m.copies]
    copies += [(stored.copy.id, stored.offer) for stored in sheet.arsenal]
    unexplained = {
        copy_id: offer
        for copy_id, offer in sorted(copies, key=lambda pair: -sum(pair[1].line.cost.values()))
        if offer.standing == "foreign"
        or rules.figures.not_for_sale.matches(offer.labels)
        or (offer.is_glory_item and not offer.category.is_upgrade and not is_unlocked(sheet, offer))
    }
    rewards = [reward for find in sheet.finds for reward in find.rewards]
    rewards += [later for reward in rewards for later in _kept_for_later(sheet, reward)]
    wanted = set(unexplained)
    for reward in rewards:
        for names in (*([name] for name in reward.items), reward.pick.among if reward.pick else ()):
            unexplained.pop(
                next((i for i, offer in unexplained.items() if offer.item.name in names), 0), None
            )
    picks = [reward.pick for reward in rewards if reward.pick and reward.pick.source == "glory items"]
    # The narrowest go first, each taking the dearest that it can.
    for pick in sorted(picks, key=lambda pick: (pick.count > 1, sum((pick.worth or {"": 999}).values()))):
        room, taken = sum((pick.worth or {}).values()), 0
        for copy_id, offer in list(unexplained.items()):
            worth = pick_worth(pick, offer) if offer.is_glory_item else None
            if worth is not None and worth <= room and taken < pick.count:
                room, taken = room - worth, taken + 1
                del unexplained[copy_id]
    return wanted - unexplained.keys()


def _kept_for_later(sheet: Sheet, reward: Reward) -> list[Reward]:
    """What an item of this reward gives when it is used."""
    items = [sheet.catalogue.edition.items[name] for name in reward.items]
    effects = [effect for item in items for effect in item.every_effect]
    return [later for effect in effects if type(effect) is Errand for later in effect.rewards]
