"""What a rule does to an attack or a Morale Check. docs/battle-packs.md has examples."""

from functools import cached_property
from typing import Literal

from pydantic import StrictInt

from armoury.schema.base import EVERYTHING, Count, Names, Selector, Table
from armoury.schema.size_limits import ClampedTable

# On a keyword, * stands for the value that it is printed with.
Number = StrictInt | Literal["*"]


class Clause(ClampedTable):
    stands_under = "combat"

    # Whose rule it must be: the weapon in use, the attacker (that weapon included) or the target.
    of: Literal["weapon", "attacker", "target"] = "attacker"
    # The kind of attack and its circumstances.
    when: Selector = EVERYTHING
    weapon: Selector = EVERYTHING
    attacker: Selector = EVERYTHING
    target: Selector = EVERYTHING

    dice: Number = 0
    # The characteristics that the attack may use. The best is taken.
    uses: Names = ()
    always_hits: bool = False
    attacks: Number = 0
    # A miss ends the attacks.
    risky: bool = False
    injury_dice: Number = 0
    modifier: Number = 0
    # More dice, or fewer, are added together for the Injury Roll.
    extra_kept: StrictInt = 0
    pierces: Count = 0
    ignores_armour: bool = False
    # The five above apply only after a Critical Success.
    on_critical: bool = False
    # Its `injury_dice` and `modifier` are lost to a weapon that ignores armour.
    is_armour: bool = False
    # Nothing ignores or pierces the armour of this kit or, if it is no kit, of the model.
    keeps_armour: bool = False
    # Out of Action counts as Down.
    survives: Literal["once", "all but a Bloodbath"] | None = None
    # A Down that is rolled counts as a Minor Hit. With `survives`, so does the Down that this gives.
    stands_fast: bool = False
    # Circumstances, and the other model's rules, by name.
    ignores: Names = ()
    # A keyword for the weapon.
    gives: str = ""
    # The rule does more than its clauses say, so the odds name it.
    uncounted: bool = False


class Morale(ClampedTable):
    stands_under = "morale"

    dice: StrictInt = 0
    enemy_dice: StrictInt = 0
    # The factions whose checks `enemy_dice` reach.
    enemies: Selector = EVERYTHING
    # What its bearer must be.
    needs: Literal["standing", "present", "nothing"] = "present"
    # Added to the size of the warband, for each of up to `copies`.
    extra_models: Count = 0
    copies: Count = 1
    # These models, or the companion that this item is, are left out of the count.
    leaves_out: Selector | None = None


class OwnAttack(Table):
    """An attack that needs no weapon, or that kit gives apart from its profile."""

    range: str
    keywords: Names = ()
    attacker: Selector = EVERYTHING
    # Only for a model with no other attack of this kind.
    is_last_resort: bool = False


class InPlay(Table):
    """The part of a keyword, item or rule that the odds and the tracker read."""

    # Empty says that it changes no attack. None says nothing, so the odds may name the rule as uncounted.
    combat: tuple[Clause, ...] | None = None
    # The clauses that are `of` the weapon then belong to this attack.
    attack: OwnAttack | None = None
    morale: Morale | None = None

    @cached_property
    def gives_keywords(self) -> bool:
        return any(clause.gives for clause in self.combat or ())
