"""How well an item suits a model, judged from the packs' data alone. It is advice, and no rule of a game."""

from armoury.catalogue import Offer
from armoury.edition import Edition
from armoury.schema.battle import AttackKind
from armoury.schema.combat import Clause, InPlay
from armoury.schema.effects import ChangeProfile
from armoury.schema.lists import Item
from warbands.combat.fighters import keyword_sources, number_in
from warbands.rules.loadout import Loadout

# A score is a sum of these. An item that scores below zero is a poor buy.
_IN_OWN_STARTER = 3.0
_IN_ANOTHER_STARTER = 2.0
_NAMED_IN_ITS_RULES = 1.5
_FIRST_WEAPON = 4.0
_NEW_KIND_OF_ATTACK = 1.5
_BETTER_CHARACTERISTIC = 1.5
_FIRST_ARMOUR = 3.0
_WASTED = -6.0
# An item that the starters use this often counts as a staple, which is worth 1.
_STAPLE = 12


def suitability(loadout: Loadout, offer: Offer) -> float:
    """It does not ask whether the purchase is legal."""
    if any(piece.name == offer.item.name for piece in loadout.pieces):
        return _WASTED
    need = _as_weapon(loadout, offer) if offer.item.range else _as_other_kit(loadout, offer)
    return need + _precedent(loadout, offer) - _extravagance(loadout, offer)


def is_armed(loadout: Loadout) -> bool:
    has_own_attack = any(rule.attack and not rule.attack.is_last_resort for rule in loadout.abilities)
    return has_own_attack or any(piece.range for piece in loadout.pieces)


def _as_weapon(loadout: Loadout, offer: Offer) -> float:
    edition = loadout.catalogue.edition
    weapons = [piece for piece in loadout.pieces if piece.range]
    kinds = _kinds_of(edition, offer.item.range)
    if any(piece.offer.category.key == offer.category.key for piece in weapons):
        need = _WASTED
    elif not is_armed(loadout):
        need = _FIRST_WEAPON + _NEW_KIND_OF_ATTACK
    else:
        covered = [kind for piece in weapons for kind in _kinds_of(edition, piece.range)]
        need = _NEW_KIND_OF_ATTACK if any(kind not in covered for kind in kinds) else 0
    return need + max((_aptitude(loadout, offer.item, kind) for kind in kinds), default=0)


def _kinds_of(edition: Edition, ranges: str) -> list[AttackKind]:
    """A game with no figures for battle has none."""
    kinds = edition.ruleset.battle.attacks if edition.ruleset.battle else ()
    reaches = ranges.split("/") if kinds else []
    return [next((kind for kind in kinds if kind.range == reach), kinds[0]) for reach in reaches]


def _aptitude(loadout: Loadout, item: Item, kind: AttackKind) -> float:
    """Above zero for the model's better kind of attack, and below for its worse."""
    edition = loadout.catalogue.edition
    skills = {
        each.name: number_in(loadout.profile.get(each.characteristic, "")) or 0
        for each in (edition.ruleset.battle.attacks if edition.ruleset.battle else ())
    }
    own = skills.pop(kind.name)
    if own > 0 and _always_hits(edition, item):  # the model's skill would go unused
        return -_BETTER_CHARACTERISTIC
    return _BETTER_CHARACTERISTIC * max(-1, min(own - max(skills.values(), default=own), 1))


def _always_hits(edition: Edition, item: Item) -> bool:
    return any(clause.always_hits for clause in _clauses_of(edition, item))


def _clauses_of(edition: Edition, item: Item) -> list[Clause]:
    keywords = [source.holder for source in keyword_sources(edition, item.keywords)]
    holders: list[InPlay] = [item, *item.rules, *keywords]
    return [clause for holder in holders for clause in holder.combat or ()]


def _as_other_kit(loadout: Loadout, offer: Offer) -> float:
    edition = loadout.catalogue.edition
    # Ammunition is kit that gives a weapon a keyword.
    gifts = [clause for clause in _clauses_of(edition, offer.item) if clause.gives]
    if gifts and not any(_has_weapon_for(loadout, clause) for clause in gifts):
        return _WASTED
    is_first = all(piece.offer.category.key != offer.category.key for piece in loadout.pieces)
    return _FIRST_ARMOUR if is_first and _is_armour(edition, offer.item) else 0


def _is_armour(edition: Edition, item: Item) -> bool:
    figures = edition.ruleset.battle
    changes = [effect for effect in item.every_effect if type(effect) is ChangeProfile]
    return bool(figures and any(change.add.get(figures.armour, 0) < 0 for change in changes))


def _has_weapon_for(loadout: Loadout, clause: Clause) -> bool:
    return any(
        clause.weapon.matches(piece.traits) and clause.when.matches(frozenset([kind.name]))
        for piece in loadout.pieces
        if piece.range
        for kind in _kinds_of(loadout.catalogue.edition, piece.range)
    )


def _precedent(loadout: Loadout, offer: Offer) -> float:
    """What the starters and the model's own rules say of the item."""
    edition, entry, item = loadout.catalogue.edition, loadout.entry, offer.item.name
    lists = edition.starters_giving.get((entry.name, item), [])
    given = _IN_OWN_STARTER if loadout.catalogue.list.name in lists else _IN_ANOTHER_STARTER if lists else 0
    is_named = offer.is_upgrade or any(item in ability.text for ability in entry.abilities)
    return given + _NAMED_IN_ITS_RULES * is_named + min(edition.starter_uses[item] / _STAPLE, 1)


def _extravagance(loadout: Loadout, offer: Offer) -> float:
    """Dear kit is wasted on a cheap model. It is 0 up to a quarter of the model's own price."""
    main = loadout.catalogue.edition.ruleset.currencies[0].key
    if not (worth := loadout.entry.cost.get(main, 0)):
        return 0
    return 2 * max(0, offer.line.cost.get(main, 0) / worth - 0.25)
