"""One weapon against one target: which clauses apply, and the rolls that they add up to."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

from armoury.names import fold
from armoury.odds import DOWN, KEPT, MINOR, Attack, InjuryRoll, Odds, Survives, Volley, odds_of
from armoury.schema.combat import Clause, InPlay
from armoury.schema.lists import Rule
from armoury.schema.size_limits import MAXIMUMS
from warbands.combat.fighters import Fighter, Source, Weapon, figures_of, keyword_sources, number_in

Side = Literal["weapon", "attacker", "target", "circumstance"]
_MOST_ATTACKS = MAXIMUMS["combat"]["attacks"]


@dataclass(frozen=True)
class Situation:
    circumstances: frozenset[str] = frozenset()
    # From markers spent on the attacker, and any rule that the odds leave out.
    dice: int = 0
    # Spent on the first Injury Roll.
    marker_dice: int = 0
    is_bloodbath: bool = False
    has_survived: bool = False


@dataclass(frozen=True)
class Applied:
    source: Source
    side: Side
    clause: Clause

    def number(self, field: str) -> int:
        value = getattr(self.clause, field)
        return (number_in(self.source.value) or 0) if value == "*" else int(value)

    def names(self, names: tuple[str, ...]) -> list[str]:
        return [self.source.value if name == "*" else name for name in names if name]


@dataclass(frozen=True, eq=False)
class Engagement:
    attacker: Fighter
    weapon: Weapon
    target: Fighter
    situation: Situation

    @cached_property
    def circumstances(self) -> frozenset[str]:
        """Those that this kind of attack can have."""
        possible = figures_of(self.attacker.edition).circumstances
        names = {each.name for each in possible if each.attack in ("", self.weapon.kind.name)}
        return self.situation.circumstances & names

    @cached_property
    def _own_sources(self) -> list[tuple[Source, Side]]:
        """Those of the target's weapons may defend it. Those of the attacker's other weapons do nothing."""
        sides: dict[Side, list[Source]] = {
            "weapon": list(self.weapon.sources),
            "attacker": [source for source in self.attacker.sources if source not in self.weapon.sources],
            "target": list(
                {(s.name, s.piece and s.piece.name): s for s in self.target.every_source}.values()
            ),
        }
        return [(source, side) for side, sources in sides.items() for source in sources]

    @cached_property
    def _given_keywords(self) -> list[str]:
        givers = [pair for pair in self._own_sources if pair[0].holder.gives_keywords]
        if not givers:
            return []
        found = self._matching(givers, self.circumstances, self.weapon.traits)
        # A rule of the kit that gives a keyword speaks for that kit, in place of the kit's keywords.
        ruled = {source.piece for source, _ in givers if source.piece and isinstance(source.holder, Rule)}
        gifts = [
            each
            for each in found
            if each.clause.gives and (isinstance(each.source.holder, Rule) or each.source.piece not in ruled)
        ]
        # A weapon is loaded from one piece of kit only: the first that fits it.
        first = {None if gift.source.piece else id(gift.source.holder): gift for gift in reversed(gifts)}
        names = dict.fromkeys(name for gift in first.values() for name in gift.names((gift.clause.gives,)))
        return [name for name in names if name not in self.weapon.traits]

    @cached_property
    def sources(self) -> list[tuple[Source, Side]]:
        given = keyword_sources(self.attacker.edition, self._given_keywords)
        return self._own_sources + [(source, "weapon") for source in given]

    def _matching(
        self, sources: list[tuple[Source, Side]], circumstances: frozenset[str], weapon: frozenset[str]
    ) -> Iterator[Applied]:
        situation = circumstances | {self.weapon.kind.name}
        for source, side in sources:
            for clause in source.holder.combat or ():
                if (
                    (side in (clause.of, "circumstance") or (side, clause.of) == ("weapon", "attacker"))
                    and clause.when.matches(situation)
                    and clause.weapon.matches(weapon)
                    and clause.attacker.matches(self.attacker.traits)
                    and clause.target.matches(self.target.traits)
                ):
                    yield Applied(source, side, clause)

    def applied(self, is_down: bool) -> list[Applied]:
        figures = figures_of(self.attacker.edition)
        names = self.circumstances | ({figures.target_down} if is_down else set())
        stated: list[tuple[Source, Side]] = [
            (Source(each.name, "", InPlay.model_construct(combat=each.combat)), "circumstance")
            for each in figures.circumstances
            if each.name in names
        ]
        weapon = self.weapon.traits.union(self._given_keywords)
        # The same keyword on two pieces of the target's kit counts once, unless it concerns the piece itself.
        found = {
            (
                each.source.name,
                each.side,
                id(each.clause),
                each.clause.keeps_armour and each.source.piece,
            ): each
            for each in self._matching([*stated, *self.sources], names, weapon)
        }.values()
        ignored = {
            (each.side == "target", fold(name)) for each in found for name in each.names(each.clause.ignores)
        }
        return [
            each
            for each in found
            if not (each.side != "target" and (True, fold(each.source.name)) in ignored)
            and not (each.side in ("target", "circumstance") and (False, fold(each.source.name)) in ignored)
        ]

    @property
    def is_down(self) -> bool:
        return figures_of(self.attacker.edition).target_down in self.circumstances

    @cached_property
    def clauses(self) -> list[Applied]:
        """Those of the first attack."""
        return self.applied(self.is_down)

    @property
    def ignored(self) -> list[str]:
        """The stated circumstances that a rule cancels."""
        names = {fold(name) for each in self.clauses for name in each.names(each.clause.ignores)}
        return sorted(name for name in self.circumstances if fold(name) in names)

    @cached_property
    def characteristic(self) -> tuple[str, int] | None:
        """None if the model has none that this weapon can use."""
        keys = [key for each in self.clauses for key in each.clause.uses] or [self.weapon.kind.characteristic]
        values = [(key, number_in(self.attacker.profile[key])) for key in keys]
        return max(((key, n) for key, n in values if n is not None), key=lambda pair: pair[1], default=None)

    @cached_property
    def first_attack(self) -> Attack:
        return self._attack(self.clauses)

    def _attack(self, clauses: list[Applied]) -> Attack:
        dice = sum(each.number("dice") for each in clauses) + self.situation.dice
        dice += self.characteristic[1] if self.characteristic else 0
        always = [each for each in clauses if not each.clause.on_critical]
        injury = self._injury(always)
        critical = injury if len(always) == len(clauses) else self._injury(clauses)
        return Attack(
            None if any(each.clause.always_hits for each in clauses) else dice,
            injury,
            critical._replace(dice=critical.dice + figures_of(self.attacker.edition).tables.critical_dice),
        )

    def armour_left(self, clauses: list[Applied]) -> int:
        whole, pieces = (
            self.target.armour,
            [each.source.piece for each in clauses if each.clause.keeps_armour],
        )
        kept = sum(self.target.armour_from(piece) if piece else whole for piece in set(pieces))
        pierced = whole + sum(each.clause.pierces for each in clauses)
        left = 0 if any(each.clause.ignores_armour for each in clauses) else min(pierced, 0)
        return max(whole, min(left, kept))

    def without_ignored_armour(self, clauses: list[Applied]) -> list[Applied]:
        if not any(each.clause.ignores_armour for each in clauses):
            return clauses
        kept = {each.source.piece for each in clauses if each.clause.keeps_armour}
        return [each for each in clauses if not each.clause.is_armour or kept & {each.source.piece, None}]

    def _injury(self, clauses: list[Applied]) -> InjuryRoll:
        clauses = self.without_ignored_armour(clauses)
        lowest = figures_of(self.attacker.edition).tables.lowest_modifier
        modifiers = [self.armour_left(clauses), *(each.number("modifier") for each in clauses)]
        # The cap is on the minuses together, and any plus is added to what it leaves.
        minus, plus = sum(m for m in modifiers if m < 0), sum(m for m in modifiers if m > 0)
        dice = sum(each.number("injury_dice") for each in clauses)
        return InjuryRoll(
            dice, max(minus, lowest) + plus, max(0, KEPT + sum(each.clause.extra_kept for each in clauses))
        )

    @property
    def count(self) -> int:
        return min(max([1, *(each.number("attacks") for each in self.clauses)]), _MOST_ATTACKS)

    @property
    def survives(self) -> Survives:
        kinds = {each.clause.survives for each in self.clauses}
        if "all but a Bloodbath" in kinds:
            return "all but a Bloodbath"
        return "once" if "once" in kinds and not self.situation.has_survived else None

    @property
    def can_attack(self) -> bool:
        return self.characteristic is not None or self.first_attack.dice is None

    @property
    def is_never_downed(self) -> bool:
        """A clause that both survives and stands fast turns even the Down of surviving into a Minor Hit."""
        return any(each.clause.stands_fast and each.clause.survives for each in self.clauses)

    @cached_property
    def odds(self) -> Odds:
        may_fall = self.count > 1 and not self.is_never_downed
        later = self._attack(self.applied(True)) if may_fall else self.first_attack
        volley = Volley(
            self.first_attack,
            later,
            self.count,
            any(each.clause.risky for each in self.clauses),
            self.survives,
            any(each.clause.stands_fast for each in self.clauses),
            self.situation.marker_dice,
            self.situation.is_bloodbath,
        )
        odds = list(odds_of(volley, figures_of(self.attacker.edition).tables))
        if self.is_never_downed:
            odds[MINOR], odds[DOWN] = odds[MINOR] + odds[DOWN], Fraction()
        return tuple(odds)

    @property
    def uncounted(self) -> list[tuple[Source, Side]]:
        """The rules that may change these odds, and that their packs do not wholly put in figures."""
        words = [word.casefold() for word in figures_of(self.attacker.edition).telling_words]
        found = [
            (source, side)
            for source, side in self.sources
            if source.holder.combat is None
            and not (side == "target" and source.piece and source.piece.range)
            and (side == "weapon" or any(word in source.text.casefold() for word in words))
        ]
        return list(
            dict.fromkeys(
                found + [(each.source, each.side) for each in self.clauses if each.clause.uncounted]
            )
        )
