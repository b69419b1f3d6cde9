"""The kit that is listed on a model's first tab as well as on its own, to save most changes of tab."""

from itertools import islice

from armoury.catalogue import Catalogue, Offer
from warbands.builder import picker
from warbands.rules.loadout import loadout_of

_MOST_OFFERS = 7


def usual_kit(catalogue: Catalogue, entry_key: str, tab: str) -> list[Offer]:
    """What the starters give this entry, and then what they give most often. Nothing on any later tab.

    It asks nothing of what the model carries, so no purchase adds a row or takes one away.
    """
    recruit = loadout_of(catalogue, entry_key)
    if tab != picker.first_useful_tab(recruit):
        return []
    uses, giving = catalogue.edition.starter_uses, catalogue.edition.starters_giving
    own = {item for item in uses if catalogue.list.name in giving.get((recruit.entry.name, item), ())}
    offers = [
        offer
        for name, offers in picker.tabs_of(recruit).items()
        for offer in offers
        if name != tab and uses[offer.item.name] and not (offer.is_upgrade or offer.lender)
    ]
    offers.sort(key=lambda offer: (offer.item.name not in own, -uses[offer.item.name]))
    return list(islice((offer for offer in offers if picker.is_within_reach(recruit, offer)), _MOST_OFFERS))
