"""What this system keeps about a warband, beyond what every campaign does."""

from warbands.document import SystemState


class State(SystemState):
    # Added to the Exploration Dice after the next game.
    extra_dice: int = 0
    # The name of the location whose discount on a hire lasts until the next game.
    hire_discount: str = ""
