"""What a discovery, a skill or an item gives once. docs/campaign-packs.md has examples."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from armoury.schema.base import EVERYTHING, Count, Names, Price, Selector
from armoury.schema.placement import Declaration
from armoury.schema.size_limits import ClampedTable

# Among the tables in `skill_from`: the skills of the warband's own Patron, and those of every Patron.
OWN_PATRON = "Own Patron"
ANY_PATRON = "Any Patron"


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


# A number, or dice as the books write them: D3, 3+D3, 6D6x10.
Amount = Annotated[
    str, Field(pattern=r"^(-?\d{1,6}|(\d{1,3}\+)?[1-9]?D[36](x\d{1,3})?)$"), BeforeValidator(_as_text)
]


class Pick(ClampedTable, Declaration):
    """A free choice of up to `count` items, together worth no more than `worth`."""

    stands_under = "pick"
    goes_with = {"rebate": "worth"}

    source: Literal["armoury", "glory items", "upgrades"] = "armoury"
    kit: Selector = EVERYTHING
    # These items instead, whether or not the list sells them.
    among: Names = ()
    count: int = Field(default=1, ge=1)
    worth: Price | None = None
    # Kit that counts as 1 less towards `worth`, and never as less than 1.
    rebate: Selector | None = None


class Reward(ClampedTable, Declaration):
    """Every part that is given applies, in the order of these fields."""

    stands_under = "rewards"
    needs_one_of = (
        *("strikes_off", "gain", "points", "exchange", "items", "discovers", "recruit"),
        *("pick", "xp_for", "mark", "skill_from", "heals"),
    )
    goes_with = {"how_many": "strikes_off", "or_cost": "items", "replaces": "items", "kit": "recruit"}

    on_roll: Count = 0
    strikes_off: Selector | None = None
    how_many: Count = 1
    gain: dict[str, Amount] = {}
    points: Amount | None = None
    # The most that may be exchanged, one for one, for victory points.
    exchange: Price | None = None
    items: Names = ()
    # An item that the warband may not have is paid out instead.
    or_cost: bool = False
    # The player may throw this item away to make room for `items`.
    replaces: Names = ()
    discovers: str = ""
    recruit: str = ""
    kit: Names = ()
    # Goes to the `recruit` if there is one, and otherwise to the Arsenal.
    pick: Pick | None = None
    # Up to this many ELITE models gain 1 Experience Point each.
    xp_for: Count = 0
    # One model gains this skill, and then one from `skill_from`.
    mark: str = ""
    skill_from: Names = ()
    heals: Literal["scar", "scar and injury"] | None = None
