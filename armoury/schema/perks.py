"""The effects that act between the games of a campaign. docs/campaign-packs.md has examples."""

from typing import Literal

from pydantic import Field

from armoury.schema.base import BaseEffect, Count, Price, Selector, Table
from armoury.schema.bounds import BoundedTable
from armoury.schema.constraints import Condition
from armoury.schema.rewards import Amount, Reward

ExplorationSkill = Literal["extra dice", "re-roll", "lucky", "set dice", "duplicate", "seek", "circle back"]


class Surgery(Table):
    """2D6 for one scarred model: from `heals` up it loses a scar, and up to `harms` it gains one."""

    heals: Count
    harms: Count
    when: Condition | None = None


class Perk(BaseEffect, BoundedTable):
    """The figures and switches that the post-game steps read."""

    stands_under = "effects"

    # Of the model that has it
    extra_scars: Count = 0
    rerolls_trauma: bool = False
    never_promoted: bool = False
    max_xp: Count | None = None
    # It gains no experience until one of its Promotion Dice succeeds.
    no_xp: bool = False
    misses_game: bool = False
    outside_elite_count: bool = False
    outside_field_strength: bool = False
    xp_for_others: Count = 0
    # It can be sold for this, and half the cost of its kit.
    sells_for: Price | None = None
    # Its item takes the field as a model. The matching kit is lost when that model dies.
    companion: Selector | None = None
    # Of the warband
    always_survive: Selector | None = None
    cancels_trauma: bool = False
    surgery: Surgery | None = None
    promotion_dice: Count = 0
    exploration: ExplorationSkill | None = None
    extra_loot: Count = 0
    with_reinforcements: Price | None = None
    glory_items_up_to: Price | None = None
    deed: str = ""


class Income(BaseEffect):
    """Gained after each game or, if negative, paid."""

    income: dict[str, Amount] = Field(min_length=1)
    # What its bearer must have been: in the Force, or also not Out of Action.
    needs: Literal["nothing", "fielded", "standing"] = "standing"
    # Something that the player counted during the game. The income is gained once for each.
    per: str = ""


class Binds(BaseEffect):
    """Ties the matching kit to its bearer, so that it cannot be reallocated."""

    binds: Selector
    can_be_sold: bool = False
    can_be_lost: bool = False
    # It goes to the Arsenal, like other kit, when its bearer is sent home unfit, and when it retires.
    outlasts_bearer: bool = False
    outlasts_retirement: bool = False


class BuysLate(BaseEffect):
    """Lets a model buy, after it was recruited, kit that is otherwise only for recruits."""

    buys_late: Selector
    # Paid once for each model that does so between two games.
    surcharge: Price | None = None


class Discount(BaseEffect):
    """Lowers the price of what the whole warband buys from now on."""

    discount: Price
    kit: Selector
    down_to: Count = 0


class StrikesOff(BaseEffect):
    """A way for the matching models to leave the roster during a game, with no roll."""

    strikes_off: Selector
    keeps_kit: bool = False


class Revival(BaseEffect):
    """What it costs to bring the model back before the game after its death."""

    revival: Price
    # It returns as a fresh model of this entry. Otherwise it returns as it was.
    returns_as: str = ""


class Errand(BaseEffect):
    """Something that the player may do between games. An item that offers one is used up by it."""

    errand: str
    rewards: tuple[Reward, ...] = Field(min_length=1)
    when: Condition | None = None
