"""The effects that act between the games of a campaign. docs/campaign-packs.md has examples."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from armoury.schema.base import BaseEffect, Count, Price, Selector, Table
from armoury.schema.constraints import BEARER_KEYS, Condition
from armoury.schema.placement import ON_A_MODEL, ON_THE_WARBAND, Declaration, Fault, Place
from armoury.schema.rewards import Amount, Reward
from armoury.schema.size_limits import ClampedTable

ExplorationSkill = Literal["extra dice", "re-roll", "lucky", "set dice", "duplicate", "seek", "circle back"]


class CampaignEffect(BaseEffect):
    @property
    def needs_table(self) -> str:
        return "campaign"


class Surgery(Table, Declaration):
    """2D6 for one scarred model: from `heals` up it loses a scar, and up to `harms` it gains one."""

    heals: Count
    harms: Count
    when: Condition | None = None

    def faults(self, place: Place) -> Iterator[Fault]:
        yield from super().faults(place)
        if self.when and self.when.besides_bearer:
            yield "when.besides_bearer", "does nothing for surgery; name the models in 'besides'"


class Perk(CampaignEffect, ClampedTable):
    """The figures and switches that the post-game steps read."""

    stands_under = "effects"
    key_places = {
        "xp_for_others": ON_A_MODEL,
        "companion": frozenset({Place.ITEM}),
        "cancels_trauma": frozenset({Place.ITEM}),
        "glory_items_up_to": frozenset({Place.DISCOVERY}),
    }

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

    def faults(self, place: Place) -> Iterator[Fault]:
        yield from super().faults(place)
        if not any(map(self._has, Perk.model_fields.keys() - BaseEffect.model_fields.keys())):
            yield "", "does nothing, since each of its keys is 0, false or empty"


class Income(CampaignEffect):
    """Gained after each game or, if negative, paid."""

    income: dict[str, Amount] = Field(min_length=1)
    # What its bearer must have been: in the Force, or also not Out of Action.
    needs: Literal["nothing", "fielded", "standing"] = "standing"
    # Something that the player counted during the game. The income is gained once for each.
    per: str = ""

    def faults(self, place: Place) -> Iterator[Fault]:
        yield from super().faults(place)
        if place in ON_THE_WARBAND and self.needs != "nothing":
            yield "income", f"does nothing on {place.value}, which has no bearer, without needs = 'nothing'"


class Binds(CampaignEffect):
    """Ties the matching kit to its bearer, so that it cannot be reallocated."""

    binds: Selector
    can_be_sold: bool = False
    can_be_lost: bool = False
    # It goes to the Arsenal, like other kit, when its bearer is sent home unfit, and when it retires.
    outlasts_bearer: bool = False
    outlasts_retirement: bool = False


class BuysLate(CampaignEffect):
    """Lets a model buy, after it was recruited, kit that is otherwise only for recruits."""

    buys_late: Selector
    # Paid once for each model that does so between two games.
    surcharge: Price | None = None


class Discount(CampaignEffect):
    """Lowers the price of what the whole warband buys from now on."""

    discount: Price
    kit: Selector
    down_to: Count = 0


class StrikesOff(CampaignEffect):
    """A way for the matching models to leave the roster during a game, with no roll."""

    strikes_off: Selector
    keeps_kit: bool = False


class Revival(CampaignEffect):
    """What it costs to bring the model back before the game after its death."""

    # A fallen model is asked for this without its kit, skills and injuries.
    places = ON_THE_WARBAND | {Place.ABILITY}

    revival: Price
    # It returns as a fresh model of this entry. Otherwise it returns as it was.
    returns_as: str = ""


class Errand(CampaignEffect):
    """Something that the player may do between games. An item that offers one is used up by it."""

    key_places = BEARER_KEYS

    errand: str
    rewards: tuple[Reward, ...] = Field(min_length=1)
    when: Condition | None = None
