"""The constraints of the rule vocabulary: what makes a list illegal. docs/packs.md has examples."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Discriminator, Field, Tag

from armoury.schema.base import EVERYTHING, Cited, Count, Price, Selector, Table
from armoury.schema.placement import ON_A_MODEL, Declaration, Fault, Place

# What acts once for the whole warband has a bearer only if a model brings it.
BEARER_KEYS = {"when.besides_bearer": ON_A_MODEL}


class Condition(Table, Declaration):
    """A statement about the whole warband. Every part that is given must hold."""

    needs_one_of = ("has", "lacks", "is_new", "spent")
    goes_with = dict.fromkeys(("besides", "besides_cheapest", "besides_bearer"), "spent")

    has: Selector | None = None
    lacks: Selector | None = None
    # It has not yet played a game of a campaign.
    is_new: bool = False
    spent: Price | None = None
    # Which models `spent` leaves out.
    besides: Selector | None = None
    besides_cheapest: Selector | None = None
    besides_bearer: bool = False


class BaseConstraint(Cited, Declaration):
    # Whether it is judged with the whole warband in view, and not from one model's kit alone.
    sees_warband: ClassVar[bool] = False

    models: Selector = EVERYTHING
    when: Condition | None = None
    unless: Condition | None = None
    why: str = ""
    advice: bool = False
    rule: str = ""


class Bounded(BaseConstraint):
    """Fixed bounds or, with `max_of`, `times` of these for every `per` of those."""

    needs_one_of: ClassVar[tuple[str, ...]] = ("min", "max", "max_of")
    goes_with = dict.fromkeys(("times", "per", "strictly_fewer"), "max_of")

    min: Count = 0
    max: Count | None = None
    max_of: Selector | None = None
    times: Count = 1
    per: int = Field(default=1, ge=1)
    strictly_fewer: bool = False

    def most_beside(self, others: int) -> int:
        return max(0, (others - self.strictly_fewer) * self.times // self.per)

    def faults(self, place: Place) -> Iterator[Fault]:
        yield from super().faults(place)
        if self.max is not None and self.min > self.max:
            yield "min", "is more than 'max', so nothing could be legal"


class WarbandCount(Bounded):
    sees_warband = True
    key_places = BEARER_KEYS | {"unless.besides_bearer": ON_A_MODEL}


class CountModels(WarbandCount):
    """How many such models the warband has."""

    needs_one_of = (*Bounded.needs_one_of, "per_budget")

    count: Selector
    # The bounds are for each entry on its own.
    of_each: bool = False
    # The maximum is one more for each whole so much of the budget.
    per_budget: Price | None = None

    def faults(self, place: Place) -> Iterator[Fault]:
        # The budget raises the maximum, so a minimum above `max` can still be met.
        yield from Declaration.faults(self, place) if self.per_budget else super().faults(place)
        if self.max_of and self.max_of.costs_over:
            yield "max_of.costs_over", "matches nothing here, since models are not matched by price"


class CountKit(WarbandCount):
    """How much such kit the warband has."""

    count_kit: Selector
    with_fixed: bool = False


class Carries(Bounded):
    """How much such kit one model has, its fixed kit included."""

    carries: Selector
    measure: Literal["copies", "kinds", "hands", "each"] = "copies"

    def faults(self, place: Place) -> Iterator[Fault]:
        yield from super().faults(place)
        if self.measure == "each" and (self.min or self.max_of):
            yield (
                "min" if self.min else "max_of",
                "does nothing with measure = 'each', which takes only 'max'",
            )


class Requires(BaseConstraint):
    requires: Selector


class Forbids(BaseConstraint):
    forbids: Selector


class TakesOnly(BaseConstraint):
    """The only battlekit that a model may buy. Upgrades are not battlekit."""

    takes_only: Selector


class PriceFloor(BaseConstraint):
    sees_warband = True

    costs_at_least: Price


class BudgetShare(BaseConstraint):
    """The most that one model, or one combined unit, may cost."""

    sees_warband = True

    percent_of_budget: Count


class Ceiling(BaseConstraint):
    """The most that the matching upgrades may raise each characteristic to. Other kit may go beyond."""

    never_zero = ("advances_up_to",)

    advances_up_to: dict[str, Count]
    by: Selector


# Each kind is tagged with its verb: the key by which a pack's table is known to be of that kind.
_AnyKind = (
    Annotated[CountModels, Tag("count")]
    | Annotated[CountKit, Tag("count_kit")]
    | Annotated[Carries, Tag("carries")]
    | Annotated[Requires, Tag("requires")]
    | Annotated[Forbids, Tag("forbids")]
    | Annotated[TakesOnly, Tag("takes_only")]
    | Annotated[PriceFloor, Tag("costs_at_least")]
    | Annotated[BudgetShare, Tag("percent_of_budget")]
    | Annotated[Ceiling, Tag("advances_up_to")]
)
CONSTRAINT_VERBS: list[str] = [tag.tag for _, tag in map(get_args, get_args(_AnyKind))]


def constraint_verb(table: Any) -> str | None:
    return next((verb for verb in CONSTRAINT_VERBS if isinstance(table, dict) and verb in table), None)


Constraint = Annotated[
    _AnyKind,
    Discriminator(
        constraint_verb,
        custom_error_type="constraint",
        custom_error_message=f"a constraint needs one of these keys: {', '.join(CONSTRAINT_VERBS)}",
    ),
]
