"""The warband's options, and the kit that it borrows from other armouries."""

from collections import Counter
from collections.abc import Iterator

from armoury.catalogue import Catalogue, Offer, item_key_of
from armoury.edition import option_trait
from armoury.names import joined
from armoury.schema.effects import Borrows, Waives
from armoury.schema.lists import Option
from warbands.document import Choice
from warbands.rules.loadout import Loadout, Piece
from warbands.rules.sheet import Problem, Sheet, SheetModel
from warbands.rules.warband_checks import copy_ids


def lends(option: Option, offer: Offer) -> bool:
    return option.borrows == offer.lender != "" and option.kit.matches(offer.traits, offer.line.cost)


def opens(effect: Borrows, offer: Offer) -> bool:
    return offer.lender in effect.borrows and effect.kit.matches(offer.traits, offer.line.cost)


def values_of(catalogue: Catalogue, option: Option) -> dict[str, str]:
    """What can be chosen for an option: names by key."""
    if option.borrows:
        return {
            offer.item.key: offer.item.name for offer in catalogue.offers.values() if lends(option, offer)
        }
    return option.choice_names


def choice_text(catalogue: Catalogue, choice: Choice) -> str:
    return option_trait(*choice_names(catalogue, choice))


def choice_names(catalogue: Catalogue, choice: Choice) -> tuple[str, str]:
    """The names of the option and of what was chosen, even where this list has no such option."""
    edition = catalogue.edition
    anywhere = (option for found in edition.lists.values() for option in found.options)
    option = catalogue.options.get(choice.option) or next(
        (option for option in anywhere if option.key == item_key_of(choice.option)), None
    )
    names = option.choice_names if option else {}
    value = names.get(choice.value) or catalogue.offer(choice.value).item.name
    return option.name if option else choice.option, value


def is_on_show(offer: Offer, loadout: Loadout) -> bool:
    """Whether an offer is meant for this model at all, legal or not."""
    if offer.line.entry:
        return offer.line.entry == loadout.entry.name
    if offer.lender:
        by_option = any(lends(option, offer) for option in loadout.catalogue.list.options)
        return by_option or any(opens(effect, offer) for effect in loadout.effects_of(Borrows))
    if (rules := loadout.catalogue.edition.campaign) and loadout.catalogue.in_campaign:
        if rules.figures.not_for_sale.matches(offer.labels):
            return False
        if offer.is_glory_item and not offer.category.is_upgrade:
            return True
        if any(effect.waives.matches(offer.traits) for effect in loadout.effects_of(Waives)):
            return True
    if offer.is_upgrade or offer.is_glory_item:
        only = offer.line.only
        # What it asks for under `all`, such as a Sin, can still change, so that hides nothing.
        return only is None or only.matches(loadout.traits.union(only.all))
    # A model with terms of its own for an item buys it on those.
    others = loadout.catalogue.offers_by_item[offer.item.key]
    return not any(other.is_upgrade and is_on_show(other, loadout) for other in others)


def check_options(sheet: Sheet) -> Iterator[Problem]:
    catalogue, choices = sheet.catalogue, sheet.document.choices
    counts = Counter(choice.option for choice in choices)
    for key, option in catalogue.options.items():
        source = f" from {option.borrows}" if option.borrows else ""
        if option.required and not counts[key]:
            among = f": {joined(option.choices, 'or')}" if option.choices else source
            message = f"The warband must choose its {option.name}{among}"
            yield Problem("option", message, option, f"Needs a {option.name}", key, unfinished=True)
        elif counts[key] > 1:
            chosen = joined(choice_text(catalogue, choice) for choice in choices if choice.option == key)
            yield Problem(
                "option", f"Only one choice{source} is allowed, not {chosen}", option, "Only one choice", key
            )
    for choice in choices:
        known = catalogue.options.get(choice.option)
        if known is None or not accepts(catalogue, known, choice.value):
            message = f"{catalogue.list.name} cannot choose {choice_text(catalogue, choice)}"
            yield Problem("not-in-list", message, known or catalogue.list, "Not in this list", choice.value)


def accepts(catalogue: Catalogue, option: Option, value: str) -> bool:
    if option.borrows:
        return any(lends(option, offer) for offer in catalogue.offers_by_item.get(value, ()))
    return value in option.choice_names


def check_borrowing(sheet: Sheet) -> Iterator[Problem]:
    if not sheet.catalogue.lenders:
        return
    by_model: dict[int, list[tuple[SheetModel, Piece]]] = {}
    for offer in sheet.rationed_offers:
        if not offer.lender:
            continue
        purchases = sheet.purchases.get(offer.key, [])
        lending = {key: option for key, option in sheet.catalogue.options.items() if lends(option, offer)}
        if lending:
            yield from _by_option(sheet, lending, offer, purchases)
        else:
            for model, piece in purchases:
                by_model.setdefault(model.id, []).append((model, piece))
    for purchases in by_model.values():
        yield from _by_effect(sheet, purchases)


def _by_option(
    sheet: Sheet, lending: dict[str, Option], offer: Offer, purchases: list[tuple[SheetModel, Piece]]
) -> Iterator[Problem]:
    name, copies = offer.item.name, copy_ids(purchases) + sheet.stored_ids(offer)
    chosen = [
        option
        for key, option in lending.items()
        if any((each.option, each.value) == (key, offer.item.key) for each in sheet.document.choices)
    ]
    option = chosen[0] if chosen else next(iter(lending.values()))
    if not chosen:
        message = f"{name} is from {offer.lender}, and is not the warband's choice for {option.name}"
        brief = f"{option.name} allows one item from {offer.lender}"
    elif option.copies != "limit" and len(copies) > option.copies:
        message = f"{option.name} allows {option.copies} × {name}, and the warband has {len(copies)}"
        brief = f"{option.name} allows {option.copies}"
    else:
        return
    yield Problem("borrowed", message, option, brief, offer.key, len(copies), culprits=copies)


def _by_effect(sheet: Sheet, purchases: list[tuple[SheetModel, Piece]]) -> Iterator[Problem]:
    model = purchases[0][0]
    effects = model.loadout.effects_of(Borrows)
    opened = [
        (model, piece) for _, piece in purchases if any(opens(effect, piece.offer) for effect in effects)
    ]
    for _, piece in purchases:
        if (model, piece) not in opened:
            message = (
                f"{piece.name} is from {piece.offer.lender}, and this {model.entry.name} cannot borrow it"
            )
            cited, culprits = sheet.catalogue.list, copy_ids([(model, piece)])
            yield Problem(
                "borrowed", message, cited, "Not in this armoury", piece.offer.key, 1, model.id, culprits
            )
    if len(opened) > (most := sum(effect.count for effect in effects)):
        brief = f"{effects[0].rule} allows {most} borrowed {'item' if most == 1 else 'items'}"
        message = f"{brief}, and this {model.entry.name} has {joined(piece.name for _, piece in opened)}"
        yield Problem("borrowed", message, effects[0], brief, "", len(opened), model.id, copy_ids(opened))
