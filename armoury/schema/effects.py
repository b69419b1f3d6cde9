"""The effects of the rule vocabulary: what changes a profile, price or limit. docs/packs.md has examples."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, StrictInt, Tag

from armoury.schema.base import EVERYTHING, BaseEffect, Cited, Count, Names, Price, Selector, Table
from armoury.schema.constraints import BEARER_KEYS, Condition
from armoury.schema.perks import Binds, BuysLate, Discount, Errand, Income, Perk, Revival, StrikesOff
from armoury.schema.placement import ON_A_MODEL, Fault, Place
from armoury.schema.size_limits import ClampedTable


class ChangeProfile(BaseEffect):
    needs_one_of = ("gain", "lose", "set", "add", "at_least")

    gain: Names = ()
    lose: Names = ()
    set: dict[str, str] = {}
    add: dict[str, StrictInt] = {}
    at_least: dict[str, str] = {}


class ChangeKit(BaseEffect):
    needs_one_of = ("gain", "lose", "add_range")

    kit: Selector
    gain: Names = ()
    lose: Names = ()
    add_range: StrictInt = 0


class ChangePrice(BaseEffect):
    """Reprices the matching kit or, without `kit`, the model itself. A fraction rounds up."""

    needs_one_of = ("price", "price_times")

    kit: Selector | None = None
    price: Price | None = None
    price_times: float = Field(default=1, ge=0)
    copies: Literal["all", "first in warband", "later on model"] = "all"

    def faults(self, place: Place) -> Iterator[Fault]:
        yield from super().faults(place)
        if self.copies == "later on model" and self.kit is None:
            yield "copies", "does nothing without 'kit'"


class RaiseLimit(BaseEffect):
    key_places = BEARER_KEYS
    never_zero = ("limit_plus",)

    limit_plus: StrictInt
    kit: Selector
    when: Condition | None = None
    # Raises the Limit of one such item only, "while" the warband has the effect or "for good".
    chosen: Literal["while", "for good"] | None = None

    @property
    def needs_table(self) -> str:
        return "campaign" if self.chosen else ""

    def faults(self, place: Place) -> Iterator[Fault]:
        yield from super().faults(place)
        if self.chosen == "for good" and place not in (Place.ITEM, Place.SKILL):
            yield "chosen", f"cannot be 'for good' on {place.value}, only on an item or a skill"


class RaiseMax(BaseEffect):
    """Its `models` are the entries whose maximum it raises."""

    key_places = BEARER_KEYS
    never_zero = ("max_plus",)

    max_plus: StrictInt
    when: Condition | None = None
    # Only entries whose characteristics are below these.
    below: dict[str, Count] = {}

    def faults(self, place: Place) -> Iterator[Fault]:
        yield from super().faults(place)
        if place in ON_A_MODEL and self.models is EVERYTHING and not self.below:
            yield "max_plus", f"needs 'models' on {place.value}, to say whose maximum it raises"


class Waives(BaseEffect):
    """Lets the model have `count` pieces of such kit that are meant only for others."""

    never_zero = ("count",)

    waives: Selector
    count: Count = 1


class Borrows(BaseEffect):
    """Opens other factions' armouries to the model, for `count` items on their home terms."""

    never_zero = ("borrows", "count")

    borrows: Names
    kit: Selector = EVERYTHING
    count: Count = 1


class Fireteams(BaseEffect):
    """Allows fireteams. On an entry or item, each is the bearer and one of `members`."""

    key_places = {"models": ON_A_MODEL}
    never_zero = ("fireteams",)

    fireteams: Count
    members: Selector = EVERYTHING

    @property
    def needs_table(self) -> str:
        return "fireteams"

    def faults(self, place: Place) -> Iterator[Fault]:
        yield from super().faults(place)
        if place in ON_A_MODEL and self.fireteams > 1:
            yield "fireteams", f"can only be 1 on {place.value}, since its bearer is in one fireteam"


class OneHanded(Table):
    """Lets up to `count` 2-handed weapons take one hand each."""

    count: Count = 1
    models: Selector = EVERYTHING
    kit: Selector = EVERYTHING


class HandPool(Cited, ClampedTable):
    """A set of hands, and the kit that competes for them."""

    stands_under = "hands"

    name: str
    size: Count
    weapons: Selector
    # Kit that is not one of these weapons and still takes one hand.
    fillers: Selector = Selector(any=())
    # A filler takes no hand beside a 2-handed weapon when both have this stipulation.
    combo: str = ""
    one_handed: OneHanded | None = None
    only_with: Selector | None = None
    replaces: Names = ()
    why: str = ""


class ChangeHands(BaseEffect):
    """Each pool takes the place of the pool with its name, and of those that it `replaces`."""

    never_zero = ("hands",)

    hands: tuple[HandPool, ...]


# The first of these keys that a pack's table has gives its tag in `Effect`.
_KINDS = {
    **{key: key for key in ("income", "binds", "buys_late", "discount", "strikes_off", "revival", "errand")},
    **dict.fromkeys(Perk.model_fields.keys() - BaseEffect.model_fields.keys(), "perk"),
    "waives": "waives",
    "limit_plus": "limit",
    "max_plus": "max",
    "price": "price",
    "price_times": "price",
    "borrows": "borrows",
    "fireteams": "fireteams",
    "hands": "hands",
    "kit": "kit",
}


def _effect_kind(table: Any) -> str:
    return next((kind for key, kind in _KINDS.items() if isinstance(table, dict) and key in table), "profile")


Effect = Annotated[
    Annotated[ChangeProfile, Tag("profile")]
    | Annotated[ChangeKit, Tag("kit")]
    | Annotated[ChangePrice, Tag("price")]
    | Annotated[RaiseLimit, Tag("limit")]
    | Annotated[RaiseMax, Tag("max")]
    | Annotated[Borrows, Tag("borrows")]
    | Annotated[Fireteams, Tag("fireteams")]
    | Annotated[ChangeHands, Tag("hands")]
    | Annotated[Waives, Tag("waives")]
    | Annotated[Perk, Tag("perk")]
    | Annotated[Income, Tag("income")]
    | Annotated[Binds, Tag("binds")]
    | Annotated[BuysLate, Tag("buys_late")]
    | Annotated[Discount, Tag("discount")]
    | Annotated[StrikesOff, Tag("strikes_off")]
    | Annotated[Revival, Tag("revival")]
    | Annotated[Errand, Tag("errand")],
    Discriminator(_effect_kind),
]
