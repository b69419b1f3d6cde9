"""A run through the steps, with this system's tables and state."""

from campaigns.sequence import play
from campaigns.systems.trench_crusade.schema import Figures
from campaigns.systems.trench_crusade.state import State
from campaigns.systems.trench_crusade.tables import Tables


class Play(play.Play):
    rules: Tables
    figures: Figures

    @property
    def state(self) -> State:
        return State.of(self.document)
