"""Kit that is found. It is free, and its Limits and bans still apply."""

from armoury.catalogue import Offer
from armoury.names import joined, slug
from armoury.schema.rewards import Pick, Reward
from campaigns.sequence.questions import Option
from campaigns.systems.trench_crusade.picks import pick_worth
from campaigns.systems.trench_crusade.play import Play
from warbands.offers import storage_offer
from warbands.rules.options import is_on_show
from warbands.stat_blocks import kind_of


def offer_named(play: Play, name: str) -> Offer:
    return play.catalogue.offer(storage_offer(play.catalogue, play.edition.items[name].key))


def offers_for(play: Play, model_id: int) -> list[Offer]:
    loadout = play.model(model_id).loadout
    return [
        offer for offer in play.catalogue.offers.values() if offer.is_upgrade and is_on_show(offer, loadout)
    ]


def give(play: Play, model_id: int, offer: Offer) -> None:
    """To the Arsenal, if the id is 0."""
    copy = play.found_copy(offer.key)
    if model_id:
        play.update_model(model_id, kit=(*play.model(model_id).model.kit, copy))
    else:
        play.store([copy])


def objection(play: Play, offer: Offer, model_id: int = 0) -> str:
    """Why the warband may not have one more of an item, or nothing if it may."""
    glory_items = (line.item for found in play.edition.lists.values() for line in found.glory_items)
    if offer.line.limit == 0 or (offer.standing != "listed" and offer.item.name in glory_items):
        return f"{play.catalogue.list.name} cannot take it"
    before, known = play.document, play.sheet.excesses
    give(play, model_id, offer)
    new = [p for p in play.sheet.problems if p.excess > known.get(p.identity, 0) and p.code != "threshold"]
    play.document = before
    return next(
        (problem.brief[0].lower() + problem.brief[1:] for problem in new if not problem.unfinished), ""
    )


def take_items(play: Play, key: str, reward: Reward, source: str) -> None:
    taken = []
    for name in reward.items:
        offer = offer_named(play, name)
        if not (reason := _make_room(play, key, reward, name) or objection(play, offer)):
            give(play, 0, offer)
            taken.append(name)
        elif reward.or_cost:
            play.gain(f"{source}, in place of {name} ({reason})", offer.line.cost)
        else:
            play.say(f"{name} is left behind: {reason}.")
    if taken:
        play.say(f"To the Arsenal: {joined(taken)}.")


def _make_room(play: Play, key: str, reward: Reward, name: str) -> str:
    """A find counts towards the Limit of what it replaces. If there is still no room for it, says why."""
    copies = [(stored.copy, stored.offer) for stored in play.sheet.arsenal]
    copies += [(copy, piece.offer) for model in play.sheet.models for copy, piece in model.copies]
    for copy, offer in copies:
        limit = play.sheet.limit(offer)
        if offer.item.name not in reward.replaces or limit is None or play.sheet.taken(offer) < limit:
            continue
        options = [Option("swap", f"Throw away the {offer.item.name}"), Option("keep", "Keep the old one")]
        with play.following(slug(name), copy.id):
            choice = play.choose(f"{key} replace", name, "The warband has no room for both.", options)
        if choice == "keep":
            return f"the warband keeps its {offer.item.name}"
        play.discard([copy.id])
        play.say(f"The {offer.item.name} is thrown away.")
        break
    return ""


def _on_offer(play: Play, rule: Pick, model_id: int) -> list[Offer]:
    if rule.among:
        return [offer_named(play, name) for name in rule.among]
    if rule.source == "upgrades":
        return offers_for(play, model_id)
    return [
        offer
        for offer in play.catalogue.offers.values()
        if offer.is_glory_item == (rule.source == "glory items")
        and not (offer.lender or offer.is_upgrade or offer.category.is_upgrade)
        and not play.figures.not_for_sale.matches(offer.labels)
    ]


def pick(play: Play, key: str, rule: Pick, source: str, model_id: int = 0) -> None:
    """One item at a time, until the player stops or nothing more fits."""
    room, unit = sum((rule.worth or {}).values()), next(iter(rule.worth or ()), "")
    for turn in range(rule.count):
        worths = {offer: pick_worth(rule, offer) for offer in _on_offer(play, rule, model_id)}
        offers = {
            offer.key: offer
            for offer, worth in worths.items()
            if worth is not None and worth <= room and not objection(play, offer, model_id)
        }
        if not offers:
            play.say("Nothing more can be taken." if turn else "There is nothing that the warband may take.")
            return
        price = play.edition.price_text
        options = [
            Option(offer.key, offer.item.name, f"{kind_of(offer)} · {price(offer.line.cost)}")
            for offer in sorted(offers.values(), key=lambda offer: -(worths[offer] or 0))
        ]
        options.append(Option("none", "Take nothing more" if turn else "Take nothing"))
        hint = "Choose an item, for free." + (
            f" Up to {room} {unit} {'left' if turn else 'in all'}." if unit else ""
        )
        if (choice := play.choose(f"{key} pick {turn}", source, hint, options)) == "none":
            return
        give(play, model_id, offers[choice])
        room -= worths[offers[choice]] or 0
        taker = play.name(play.model(model_id)) if model_id else "The Arsenal"
        play.say(f"{taker} gets {offers[choice].item.name}.")
