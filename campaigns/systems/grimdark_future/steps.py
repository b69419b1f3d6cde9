"""The steps in order."""

from campaigns.systems.grimdark_future.aftermaths import aftermaths_step
from campaigns.systems.grimdark_future.casualties import casualties_step
from campaigns.systems.grimdark_future.duties import LEVEL_UP, SALE, VETERAN
from campaigns.systems.grimdark_future.experience import experience_step
from campaigns.systems.grimdark_future.levels import level_up
from campaigns.systems.grimdark_future.mission import Mission
from campaigns.systems.grimdark_future.play import Play
from campaigns.systems.grimdark_future.recruits import train_a_recruit
from campaigns.systems.grimdark_future.rewards import rewards_step
from campaigns.systems.grimdark_future.sales import try_a_sale
from warbands.document import Events, Result
from warbands.rules import SheetModel

_ERRANDS = {LEVEL_UP: level_up, VETERAN: train_a_recruit, SALE: try_a_sale}


class Steps(Play):
    headings = {
        "Result": ("Result",),
        "Rewards": ("Rewards", "Random events"),
        "Casualties": ("Casualties",),
        "Experience": ("Experience", "Levels"),
    }

    def after_game(self, result: Result, events: Events) -> None:
        mission = Mission.of(self, events)
        rewards_step(self, result.outcome)
        aftermaths_step(self, mission)
        casualties_step(self, mission, events)
        experience_step(self, mission)
        self.begin("Levels", "experience")
        level_up(self)

    def new_rank(self, before: SheetModel | None, after: SheetModel) -> str:
        level = self.rules.levels_at(after.career.xp)
        return f"Reached level {level}" if before and level > self.rules.levels_at(before.career.xp) else ""

    def between_games(self, errand: str) -> None:
        if errand in _ERRANDS:
            _ERRANDS[errand](self)
