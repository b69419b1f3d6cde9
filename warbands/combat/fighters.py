"""A model as the odds see it: its weapons, and each rule that it brings to an attack."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from armoury.catalogue import Catalogue
from armoury.edition import Edition
from armoury.schema.battle import AttackKind, BattleFigures, Target
from armoury.schema.combat import InPlay
from armoury.schema.effects import ChangeProfile
from armoury.schema.lists import Item, Rule
from armoury.schema.ruleset import Keyword
from warbands.rules.loadout import Loadout, Piece, rules_of_marks


@dataclass(frozen=True, eq=False)
class Source:
    """A keyword, an item's text or a rule."""

    name: str
    text: str
    holder: InPlay
    # The value that a keyword is printed with.
    value: str = ""
    # The kit that it comes from.
    piece: Piece | None = None


@dataclass(frozen=True, eq=False)
class Weapon:
    name: str
    piece: Piece | None
    kind: AttackKind
    range: str
    traits: frozenset[str]
    sources: tuple[Source, ...]


@dataclass(frozen=True, eq=False)
class Fighter:
    edition: Edition
    traits: frozenset[str]
    profile: dict[str, str]
    # Apart from those of its weapons.
    sources: tuple[Source, ...]
    weapons: tuple[Weapon, ...] = ()

    @property
    def armour(self) -> int:
        return number_in(self.profile[figures_of(self.edition).armour]) or 0

    def armour_from(self, piece: Piece) -> int:
        key = figures_of(self.edition).armour
        changes = [effect for effect in piece.offer.item.every_effect if type(effect) is ChangeProfile]
        return sum(change.add.get(key, 0) for change in changes if change.models.matches(self.traits))

    @property
    def every_source(self) -> list[Source]:
        return [*self.sources, *(source for weapon in self.weapons for source in weapon.sources)]


def figures_of(edition: Edition) -> BattleFigures:
    assert edition.ruleset.battle, "asked only of a ruleset that has them"
    return edition.ruleset.battle


def number_in(text: str) -> int | None:
    found = re.search(r"[+-]?\d{1,3}", text)
    return int(found.group()) if found else None


def keyword_sources(
    edition: Edition, keywords: Iterable[str], piece: Piece | None = None
) -> Iterator[Source]:
    for printed in keywords:
        implied = known.implies if (known := edition.keyword(printed)) else ()
        for name in (printed, *implied):
            if (keyword := edition.keyword(name)) and not keyword.tag:
                yield Source(name, keyword.text, keyword, edition.value_of(name), piece)


def _rule_sources(rules: Iterable[Rule], piece: Piece | None = None) -> Iterator[Source]:
    return (Source(rule.name, rule.text, rule, piece=piece) for rule in rules if not rule.building)


def _item_sources(item: Item, piece: Piece) -> list[Source]:
    has_own = item.text or item.combat or item.morale or item.attack
    return [
        *([Source(item.name, item.text, item, piece=piece)] if has_own else []),
        *_rule_sources(item.rules, piece),
    ]


def _with_families(edition: Edition, traits: frozenset[str]) -> frozenset[str]:
    """BLAST 3" is also BLAST."""
    return traits.union(keyword.name for printed in traits if (keyword := edition.keyword(printed)))


def _weapons_of(edition: Edition, piece: Piece, rules: list[Source]) -> Iterator[Weapon]:
    """One for each profile of the piece, and each kind of attack that the profile can make."""
    item = piece.offer.item
    gained = [keyword for keyword in piece.keywords if keyword not in item.keywords]
    profiles = [(piece.name, piece.range, piece.keywords)]
    profiles += [(f"{piece.name}: {mode.name}", mode.range, (*mode.keywords, *gained)) for mode in item.modes]
    for name, ranges, keywords in profiles:
        sources = (*keyword_sources(edition, keywords, piece), *rules)
        traits = _with_families(edition, piece.traits.difference(piece.keywords).union(keywords))
        for reach in filter(None, ranges.split("/")):
            yield Weapon(name, piece, _kind_of(edition, reach), reach, traits, sources)


def _kind_of(edition: Edition, reach: str) -> AttackKind:
    kinds = figures_of(edition).attacks
    return next((kind for kind in kinds if kind.range == reach), kinds[0])


def _with_own_attacks(
    edition: Edition, weapons: list[Weapon], sources: list[Source], traits: frozenset[str]
) -> tuple[Weapon, ...]:
    stated = [(source, source.holder.attack) for source in sources if source.holder.attack]
    for source, attack in sorted(stated, key=lambda pair: pair[1].is_last_resort):
        kind = _kind_of(edition, attack.range)
        is_needed = not (attack.is_last_resort and any(weapon.kind is kind for weapon in weapons))
        if is_needed and attack.attacker.matches(traits):
            name = source.piece.name if source.piece and source.piece.range else source.name
            own = (*keyword_sources(edition, attack.keywords), source)
            labels = _with_families(edition, frozenset([source.name, *attack.keywords]))
            weapons.append(Weapon(name, source.piece, kind, attack.range, labels, own))
    return tuple(weapons)


# Each row of the picker makes a fighter, and they differ by one piece. It saves 2% of a purchase.
@lru_cache(maxsize=1024)
def _brought_by(edition: Edition, piece: Piece) -> tuple[list[Weapon], list[Source]]:
    """Its weapons, and the sources that are its bearer's."""
    own = _item_sources(piece.offer.item, piece)
    if piece.range:
        rules = [source for source in own if not source.holder.attack]
        return list(_weapons_of(edition, piece, rules)), [source for source in own if source.holder.attack]
    return [], [*keyword_sources(edition, piece.keywords, piece), *own]


def _warband_sources(catalogue: Catalogue, is_outsider: bool) -> list[Source]:
    rules = catalogue.game_rules if is_outsider else catalogue.rules
    return list(_rule_sources(rule for rule in rules if not rule.models))


def _model_keywords(edition: Edition, keywords: tuple[str, ...]) -> list[Source]:
    return list({source.name: source for source in keyword_sources(edition, keywords)}.values())


# A fighter holds what is worked out about it, so each loadout must keep one.
@lru_cache(maxsize=512)
def fighter_of(loadout: Loadout) -> Fighter:
    edition = loadout.catalogue.edition
    sources = [
        *_model_keywords(edition, loadout.keywords),
        *_rule_sources([*loadout.abilities, *rules_of_marks(edition, loadout.marks)]),
        *_warband_sources(loadout.catalogue, edition.ruleset.outside_list_rules.matches(loadout.traits)),
    ]
    carried, of_weapons = list[Weapon](), list[Source]()
    for piece in {piece.name: piece for piece in loadout.pieces}.values():
        weapons, brought = _brought_by(edition, piece)
        carried += weapons
        # A keyword that the kit confers is the model's already.
        (of_weapons if weapons else sources).extend(s for s in brought if s.name not in loadout.keywords)
    traits = loadout.traits.union(
        source.holder.name for source in sources if type(source.holder) is Keyword and not source.piece
    )
    return Fighter(
        edition,
        traits,
        loadout.profile,
        tuple(sources),
        _with_own_attacks(edition, carried, sources + of_weapons, traits),
    )


# The picker's odds are cached by their target's identity.
@lru_cache(maxsize=128)
def typical_fighter(edition: Edition, key: str) -> Fighter:
    """One of the ruleset's targets, or else its first."""
    target = typical_target(edition, key)
    profile = {figures_of(edition).armour: str(target.armour)}
    return Fighter(
        edition, frozenset(target.keywords), profile, tuple(keyword_sources(edition, target.keywords))
    )


def typical_target(edition: Edition, key: str) -> Target:
    targets = figures_of(edition).targets
    return next((target for target in targets if target.key == key), targets[0])
