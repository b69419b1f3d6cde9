"""What this system keeps about a warband, beyond what every campaign does."""

from warbands.document import SystemState
from warbands.rules import Sheet


class State(SystemState):
    # The key of its Patron.
    patron: str = ""
    # Promotion Dice rolled in a row without a promotion.
    failed_promotions: int = 0
    # A latecomer's Experience Points that are not yet shared out.
    spare_xp: int = 0
    # A house rule's change to the Threshold Value and to Field Strength.
    extra_threshold: int = 0
    extra_strength: int = 0


def was_reinforced(sheet: Sheet) -> bool:
    """Whether Reinforcements took the place of the last Quartermaster Step."""
    campaign = sheet.document.campaign
    last = campaign.games[-1] if campaign and campaign.games else None
    return bool(campaign and last and last.reinforced and last.number == campaign.game - 1)
