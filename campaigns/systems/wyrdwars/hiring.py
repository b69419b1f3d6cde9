"""A location's discount on the next hire."""

from armoury.edition import Edition
from campaigns.systems.wyrdwars.schema import HireDiscount
from campaigns.systems.wyrdwars.state import State
from campaigns.systems.wyrdwars.tables import tables_of
from warbands.rules import Sheet


def discounts_of(edition: Edition) -> dict[str, HireDiscount]:
    """By the name of the location that gives each."""
    locations = tables_of(edition).figures.locations
    return {place.name: e.hire_discount for place in locations for e in place.walk() if e.hire_discount}


def open_discount(sheet: Sheet) -> HireDiscount | None:
    """It is used while a recruit has paid less than its price, so taking that recruit back restores it."""
    edition = sheet.catalogue.edition
    main = edition.ruleset.currencies[0].key
    recruits = (model for model in sheet.models if model.model.paid)
    if any((model.model.paid or {}).get(main, 0) < model.entry_cost.get(main, 0) for model in recruits):
        return None
    return discounts_of(edition).get(State.of(sheet.document).hire_discount)


def discount_text(edition: Edition, discount: HireDiscount) -> str:
    return f"{edition.ruleset.currencies[0].amount(discount.off)} off the next {discount.models}"
