"""One entry with its kit, worked out: final keywords, profile, abilities and prices.

A loadout knows no ids and no other model, so identical models share one, and the picker's trial purchases
work out only the model that they change.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeVar

from armoury.catalogue import Catalogue, Offer, Standing
from armoury.edition import Edition, hands_trait
from armoury.schema.base import BaseEffect, Cost
from armoury.schema.constraints import Constraint
from armoury.schema.effects import (
    ChangeHands,
    ChangeKit,
    ChangePrice,
    ChangeProfile,
    Effect,
    HandPool,
    RaiseLimit,
    RaiseMax,
)
from armoury.schema.lists import Entry, Rule
from warbands.document import Career
from warbands.rules import costs
from warbands.rules.characteristics import final_profile, plus
from warbands.rules.ratings import Rating, rated_profile, ratings_of, sums_of
from warbands.rules.units import outfit_of

EffectT = TypeVar("EffectT", bound=BaseEffect)


class Marks(NamedTuple):
    """The part of a career that changes a loadout. Skills and injuries are keys."""

    promoted: bool = False
    skills: tuple[str, ...] = ()
    injuries: tuple[str, ...] = ()


UNMARKED = Marks()


def marks_of(career: Career) -> Marks:
    injuries = tuple(mark.key for mark in career.injuries if not mark.healed)
    return Marks(career.promoted, tuple(mark.key for mark in career.skills), injuries)


@dataclass(frozen=True, eq=False)
class Piece:
    """A piece of kit or an upgrade as this model has it."""

    offer: Offer
    # Its place in the model's bought kit; None for fixed kit.
    position: int | None
    keywords: tuple[str, ...]
    range: str
    cost: Cost
    repriced_by: BaseEffect | None = None

    @cached_property
    def name(self) -> str:
        return self.offer.item.name

    @cached_property
    def is_fixed(self) -> bool:
        return self.position is None

    @cached_property
    def traits(self) -> frozenset[str]:
        hands = self.offer.hands
        return self.offer.labels.union(self.keywords, [hands_trait(hands)] if hands else [])


@dataclass(frozen=True, eq=False)
class Loadout:
    catalogue: Catalogue
    entry: Entry
    standing: Standing
    choices: frozenset[str]
    in_fireteam: bool
    marks: Marks
    pieces: tuple[Piece, ...]
    keywords: tuple[str, ...]
    traits: frozenset[str]
    # The entry's abilities, then the list's rules that single this model out.
    abilities: tuple[Rule, ...]
    # What the entry, its kit and its marks bring, apart from the effects of the list's rules.
    own_effects: tuple[Effect, ...]
    effects: tuple[Effect, ...]
    ratings: tuple[Rating, ...] = ()

    @cached_property
    def bought(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.pieces if not piece.is_fixed)

    @cached_property
    def rationed(self) -> tuple[Piece, ...]:
        return tuple(piece for piece in self.bought if piece.offer.line.limit or piece.offer.lender)

    def with_kit(self, offer_keys: tuple[str, ...]) -> "Loadout":
        return loadout_of(
            self.catalogue, self.entry.key, offer_keys, self.choices, self.in_fireteam, self.marks
        )

    def effects_of(self, kind: type[EffectT]) -> list[EffectT]:
        if kind not in self._effects_by_kind:
            self._effects_by_kind[kind] = _applying(self.effects, kind, self.traits)
        return self._effects_by_kind[kind]

    @cached_property
    def _effects_by_kind(self) -> dict[type, list[Any]]:
        return {}

    @cached_property
    def entry_cost(self) -> Cost:
        cost = self.entry.cost
        for effect in self.effects_of(ChangePrice):
            if effect.kit is None and effect.copies == "all":
                cost = costs.repriced(cost, effect)
        return cost

    @cached_property
    def cost(self) -> Cost:
        return costs.total([self.entry_cost, *(piece.cost for piece in self.bought)])

    @cached_property
    def first_copy_prices(self) -> list[ChangePrice]:
        return [effect for effect in self.effects_of(ChangePrice) if effect.copies == "first in warband"]

    @cached_property
    def profile(self) -> dict[str, str]:
        edition = self.catalogue.edition
        fixed_effects = [effect for name in self.entry.kit for effect in edition.items[name].effects]
        included = _applying(fixed_effects, ChangeProfile, self.traits)
        columns = edition.ruleset.characteristics
        printed = rated_profile(self.entry.profile, self.ratings)
        return final_profile(columns, printed, self.effects_of(ChangeProfile), included)

    @cached_property
    def hand_pools(self) -> tuple[HandPool, ...]:
        pools = {pool.name: pool for pool in self.catalogue.edition.ruleset.hands}
        for pool in (pool for effect in self.effects_of(ChangeHands) for pool in effect.hands):
            pools = {name: kept for name, kept in pools.items() if name not in pool.replaces} | {
                pool.name: pool
            }
        return tuple(pools.values())

    @cached_property
    def own_constraints(self) -> tuple[tuple[Constraint, Piece | None], ...]:
        """The constraints that the entry and its kit bring, each with the piece that brings it."""
        rules = [*self.entry.abilities, *rules_of_marks(self.catalogue.edition, self.marks)]
        holders: list[Entry | Rule] = [self.entry, *(rule for rule in rules if _concerns(rule, self.traits))]
        found: list[tuple[Constraint, Piece | None]] = [
            (constraint, None) for holder in holders for constraint in holder.constraints
        ]
        for piece in {piece.name: piece for piece in self.pieces}.values():
            item = piece.offer.item
            found += [(constraint, piece) for constraint in item.constraints]
            for rule in item.rules:
                found += [(each, piece) for each in rule.constraints if _concerns(rule, self.traits)]
        return tuple(found)

    @cached_property
    def constraints(self) -> tuple[tuple[Constraint, Piece | None], ...]:
        """All that bind this model: its own, the list's and the game's."""
        rules = [rule for rule in self.catalogue.rules if rule.constraints and _concerns(rule, self.traits)]
        general = [(constraint, None) for rule in rules for constraint in rule.constraints]
        return tuple(
            pair for pair in (*self.own_constraints, *general) if pair[0].models.matches(self.traits)
        )

    @cached_property
    def warband_constraints(self) -> list[Constraint]:
        """Those of its own that need the whole warband in view."""
        return [found for found, _ in self.own_constraints if found.sees_warband]

    @cached_property
    def fixed_names(self) -> set[str]:
        return {piece.name for piece in self.pieces if piece.is_fixed}

    @cached_property
    def counted_pieces(self) -> list[Piece]:
        """Buying fixed kit again is a problem of its own, so such a copy is not counted as carried too."""
        return [piece for piece in self.pieces if piece.is_fixed or piece.name not in self.fixed_names]

    @cached_property
    def kit_traits(self) -> frozenset[str]:
        return frozenset[str]().union(*(piece.traits for piece in self.counted_pieces))

    @cached_property
    def cap_raises(self) -> list[RaiseLimit | RaiseMax]:
        return [
            found
            for found in self.own_effects
            if type(found) is RaiseMax or (type(found) is RaiseLimit and found.models.matches(self.traits))
        ]


# Other caches go by a loadout's identity. It also saves a fifth of a page of 100 models.
@lru_cache(maxsize=1024)
def loadout_of(
    catalogue: Catalogue,
    entry_key: str,
    offer_keys: tuple[str, ...] = (),
    choices: frozenset[str] = frozenset(),
    in_fireteam: bool = False,
    marks: Marks = UNMARKED,
) -> Loadout:
    """`choices` are the warband's options, as traits that each of its models has."""
    edition = catalogue.edition
    entry, standing = catalogue.entry(entry_key)
    pieces = _pieces(catalogue, entry, [catalogue.offer(key) for key in offer_keys])
    labels = choices.union([entry.name], entry.counts_as, entry.tags, *_labels_from(pieces))
    marked = rules_of_marks(edition, marks)
    if catalogue.in_campaign:
        labels = labels.union(catalogue.traits, (rule.name for rule in marked))

    keywords = list(entry.keywords)
    if marks.promoted and edition.campaign:
        keywords.append(edition.campaign.figures.elite)
    if in_fireteam and edition.ruleset.fireteams:
        keywords.append(edition.ruleset.fireteams.keyword)
    keywords += _conferred(edition, pieces)

    # Keywords are gained on the strength of those printed or carried; all else sees the final ones.
    traits = _with_keywords(edition, labels, keywords)
    list_rules = _list_rules(catalogue, entry, traits)
    own_effects = tuple(_own_effects(entry, pieces, marked, traits))
    effects = (*_list_effects(list_rules, traits), *own_effects)
    keywords = _changed(keywords, _applying(effects, ChangeProfile, traits))
    ratings: list[Rating] = []
    if edition.ruleset.units:
        ratings = ratings_of(catalogue, entry, keywords, [piece.offer for piece in pieces])
        sums = sums_of(ratings)
        keywords = list(dict.fromkeys([*(sums.get(each, each) for each in keywords), *sums.values()]))
        pieces = [_without(piece, sums) for piece in pieces]
    if (final := _with_keywords(edition, labels, keywords)) != traits:
        traits = final
        own_effects = tuple(_own_effects(entry, pieces, marked, traits))
        effects = (*_list_effects(list_rules, traits), *own_effects)

    if kit_changes := _applying(effects, ChangeKit, traits):
        pieces = [_changed_piece(piece, kit_changes) for piece in pieces]
    if prices := _applying(effects, ChangePrice, traits):
        pieces = _priced(pieces, prices)
    singled_out = [rule for rule in list_rules if rule.models]
    abilities = tuple(rule for rule in (*entry.abilities, *singled_out) if _concerns(rule, traits))
    return Loadout(
        catalogue,
        entry,
        standing,
        choices,
        in_fireteam,
        marks,
        tuple(pieces),
        tuple(keywords),
        traits,
        abilities,
        own_effects,
        effects,
        tuple(ratings),
    )


def rules_of_marks(edition: Edition, marks: Marks) -> list[Rule]:
    if marks is UNMARKED or edition.campaign is None:
        return []
    skills, injuries = edition.campaign.skills, edition.campaign.injuries
    found: list[Rule | None] = [*map(skills.get, marks.skills)]
    for place, key in enumerate(marks.injuries):
        if (injury := injuries.get(key)) and (injury.twice == "stacks" or key not in marks.injuries[:place]):
            found.append(injury)
    return [rule for rule in found if rule]


def _pieces(catalogue: Catalogue, entry: Entry, offers: list[Offer]) -> list[Piece]:
    replaced = {name for offer in offers for name in offer.line.replaces}
    fixed = [name for name in entry.kit if name not in replaced]
    fixed += [name for offer in offers for name in offer.item.includes]
    if catalogue.edition.ruleset.units:
        fixed = outfit_of(catalogue, entry, offers).kit
    placed = [*((None, catalogue.fixed(name)) for name in fixed), *enumerate(offers)]
    return [plain_piece(offer, position) for position, offer in placed]


# Other caches go by a piece's identity.
@lru_cache(maxsize=1024)
def plain_piece(offer: Offer, position: int | None) -> Piece:
    return Piece(offer, position, offer.item.keywords, offer.item.range, offer.line.cost)


def _without(piece: Piece, summed: Collection[str]) -> Piece:
    """What is in the unit's sum is not printed on its gear too, where it would be counted again."""
    kept = tuple(each for each in piece.keywords if each not in summed)
    return (
        replace(piece, keywords=kept)
        if piece.is_fixed and not piece.range and kept != piece.keywords
        else piece
    )


def _labels_from(pieces: list[Piece]) -> Iterator[tuple[str, ...]]:
    return ((piece.name, *piece.offer.item.tags) for piece in pieces)


def _conferred(edition: Edition, pieces: list[Piece]) -> Iterator[str]:
    for piece in pieces:
        # The keywords of anything that attacks belong to its attacks.
        if piece.offer.category.confers_keywords and not piece.range:
            for printed in piece.keywords:
                keyword = edition.keyword(printed)
                if keyword and not keyword.stays_on_kit:
                    yield printed


def _with_keywords(edition: Edition, labels: frozenset[str], keywords: list[str]) -> frozenset[str]:
    known = filter(None, map(edition.keyword, keywords))
    return labels.union(keywords, *(keyword.implies for keyword in known))


def _list_rules(catalogue: Catalogue, entry: Entry, traits: frozenset[str]) -> list[Rule]:
    rules = catalogue.list.rules
    if catalogue.edition.ruleset.outside_list_rules.matches(traits):
        rules = tuple(rule for rule in rules if rule.models and entry.name in rule.models.terms)
    return [*catalogue.game_rules, *rules]


def _concerns(rule: Rule, traits: frozenset[str]) -> bool:
    return rule.models is None or rule.models.matches(traits)


def _list_effects(rules: Iterable[Rule], traits: frozenset[str]) -> Iterator[Effect]:
    return (effect for rule in rules if rule.effects and _concerns(rule, traits) for effect in rule.effects)


def _own_effects(
    entry: Entry, pieces: list[Piece], marked: list[Rule], traits: frozenset[str]
) -> Iterator[Effect]:
    yield from _list_effects(entry.abilities, traits)
    for piece in sorted(pieces, key=lambda piece: piece.name):
        yield from piece.offer.item.effects
        if piece.offer.item.rules:
            yield from _list_effects(piece.offer.item.rules, traits)
    yield from _list_effects(marked, traits)


def _applying(effects: Iterable[Effect], kind: type[EffectT], traits: frozenset[str]) -> list[EffectT]:
    return [effect for effect in effects if type(effect) is kind and effect.models.matches(traits)]


def _changed(keywords: Iterable[str], changes: list[ChangeProfile] | list[ChangeKit]) -> list[str]:
    lost = {keyword for change in changes for keyword in change.lose}
    gained = [keyword for change in changes for keyword in change.gain]
    return [keyword for keyword in dict.fromkeys([*keywords, *gained]) if keyword not in lost]


def _changed_piece(piece: Piece, effects: list[ChangeKit]) -> Piece:
    changes = [effect for effect in effects if effect.kit.matches(piece.traits, piece.cost)]
    if not changes:
        return piece
    further = sum(change.add_range for change in changes)
    return replace(piece, keywords=tuple(_changed(piece.keywords, changes)), range=plus(piece.range, further))


def _priced(pieces: list[Piece], effects: list[ChangePrice]) -> list[Piece]:
    priced, seen = [], set()
    for piece in pieces:
        for effect in effects if not piece.is_fixed else ():
            is_due = effect.copies == "all" or (effect.copies == "later on model" and piece.name in seen)
            if is_due and effect.kit and effect.kit.matches(piece.traits, piece.cost):
                piece = replace(piece, cost=costs.repriced(piece.cost, effect), repriced_by=effect)
        seen.add(piece.name)
        priced.append(piece)
    return priced
