"""The points that a mission earns."""

from armoury.schema.campaign import Outcome
from campaigns.sequence.questions import Option
from campaigns.systems.grimdark_future.play import Play

_REWARDS = {"won": "Won the mission", "lost": "Lost the mission"}


def rewards_step(play: Play, outcome: Outcome) -> None:
    play.begin("Rewards", "rewards")
    figures, main = play.figures, play.main
    is_first = play.campaign.game == 2
    if is_first and (excess := play.purse - figures.most_saved) > 0:
        play.gain(f"Starting points beyond the {figures.most_saved} that can be saved", {main.key: -excess})
    play.gain_loot(_REWARDS[outcome], play.sheet.system.reward(outcome))
    reward, _ = play.multiplied("loot", figures.objective_reward)
    hint = play.explain(f"It earns {main.amount(reward)}.")
    options = [Option("no", "No"), Option("yes", "Yes")]
    if play.choose("objective", "Did you complete your special objective?", hint, options) == "yes":
        play.gain_loot("Special objective", figures.objective_reward)
