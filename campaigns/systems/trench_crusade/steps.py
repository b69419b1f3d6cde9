"""The steps in order."""

from campaigns.sequence.result import done_deeds
from campaigns.systems.trench_crusade.duties import errands_of
from campaigns.systems.trench_crusade.experience import experience_step, share_out_spare_xp
from campaigns.systems.trench_crusade.exploration import exploration_step
from campaigns.systems.trench_crusade.play import Play
from campaigns.systems.trench_crusade.promotions import promotion_step
from campaigns.systems.trench_crusade.reinforcements import reinforcements_step
from campaigns.systems.trench_crusade.rewards import apply_reward
from campaigns.systems.trench_crusade.skills import make_advancement_rolls
from campaigns.systems.trench_crusade.trauma import trauma_step
from warbands.document import Events, Result


class Steps(Play):
    headings = {
        "Result": ("Result",),
        "Trauma": ("Trauma",),
        "Experience": ("Promotions", "Experience"),
        "Explore": ("Reinforcements", "Exploration"),
    }

    def after_game(self, result: Result, events: Events) -> None:
        deeds = done_deeds(self.before, result, events)
        trauma_step(self, result, events)
        self.keep_on(self.before)
        promotion_step(self, len(deeds))
        experience_step(self, deeds)
        make_advancement_rolls(self, apply_reward)
        if reinforcements_step(self):
            self.update_campaign(open_step="reinforcements")
        else:
            exploration_step(self, won=result.outcome == "won")

    def between_games(self, errand: str) -> None:
        if source := errands_of(self.sheet).get(errand):
            before = self.document
            for index, reward in enumerate(source.effect.rewards):
                apply_reward(self, f"{errand} {index}", reward, source.effect.rule)
            if self.document != before:  # an item that gave nothing is not used up
                self.discard([source.copy or 0])
        else:
            share_out_spare_xp(self)
            make_advancement_rolls(self, apply_reward)
