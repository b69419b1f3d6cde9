"""The choices that a list makes by carrying borrowed kit, where its file does not state them."""

from armoury.catalogue import Catalogue
from armoury.schema.lists import Item, Option
from warbands.rules.options import lends


def implied_choices(
    catalogue: Catalogue, stated: list[Item], carried: list[Item]
) -> list[tuple[Option, Item]]:
    """Only options that the stated choices leave open are filled, so none of these is a choice too many."""
    holders: dict[str, Item] = {}

    def place(item: Item, tried: set[str]) -> bool:
        """An item that two options could lend makes way for one that only its present option can."""
        offers = catalogue.offers_by_item.get(item.key, ())
        for key, option in catalogue.options.items():
            if key not in tried and any(lends(option, offer) for offer in offers):
                tried.add(key)
                if key not in holders or place(holders[key], tried):
                    holders[key] = item
                    return True
        return False

    chosen = {item.key: item for item in stated}
    borrowed = {
        item.key: item
        for item in carried
        if all(offer.lender for offer in catalogue.offers_by_item.get(item.key, ()))
    }
    for item in (chosen | borrowed).values():
        place(item, set())
    placed = {item.key: catalogue.options[key] for key, item in holders.items()}
    return [(placed[key], item) for key, item in borrowed.items() if key in placed and key not in chosen]
