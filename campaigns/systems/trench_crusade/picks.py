"""Free picks: what an item counts for in one, and the recruits that have more than theirs allows."""

from collections.abc import Iterator

from armoury.catalogue import Offer
from armoury.names import joined
from armoury.schema.rewards import Pick
from warbands.rules.sheet import Problem, Sheet


def pick_worth(pick: Pick, offer: Offer) -> int | None:
    """How much of a pick's `worth` an item takes up, or None if the pick does not cover it."""
    cost = {currency: amount for currency, amount in offer.line.cost.items() if amount}
    if not pick.kit.matches(offer.labels.union(offer.item.keywords), offer.line.cost):
        return None
    if pick.worth is None:
        return 0
    if not cost.keys() <= pick.worth.keys():
        return None
    amount = sum(cost.values())
    return max(1, amount - 1) if pick.rebate and pick.rebate.matches(offer.labels) else amount


def check_discovered_recruits(sheet: Sheet) -> Iterator[Problem]:
    """A model that only a discovery gives has no upgrades of the picked kind beyond those it came with."""
    rewards = [(find, reward) for find in sheet.finds for reward in find.rewards]
    for find, reward in rewards:
        pick = reward.pick
        if not (pick and pick.worth and pick.source == "upgrades"):
            continue
        keys = [entry.key for entry in find.entries if entry.name == reward.recruit]
        for model in (model for key in keys for model in sheet.recruits.get(key, ())):
            worths = {
                copy.id: worth
                for copy, piece in model.copies
                if piece.name not in reward.kit and (worth := pick_worth(pick, piece.offer))
            }
            total, most = sum(worths.values()), sum(pick.worth.values())
            if total > most:
                allowed = sheet.catalogue.edition.price_text(pick.worth)
                names = joined(piece.name for copy, piece in model.copies if copy.id in worths)
                message = f"{model.entry.name} has {names}, worth {total}, and {find.name} gives {allowed}"
                brief = f"Over the {allowed} of {find.name}"
                yield Problem("price-ceiling", message, find, brief, find.key, total, model.id, tuple(worths))
