"""Calling for Reinforcements, in place of exploring and the Quartermaster."""

from armoury.names import joined
from campaigns.sequence.questions import Option
from campaigns.systems.trench_crusade.play import Play
from warbands.careers import stored_names
from warbands.rules.perks import perks_of


def reinforcements_step(play: Play) -> bool:
    """Whether they were called for."""
    play.begin("Reinforcements", "reinforcements")
    sheet, main = play.sheet, play.main
    threshold, worth, strongbox = sheet.budget[main.key], sheet.worth[main.key], sheet.purse[main.key]
    allowance, stored = max(0, threshold - worth), stored_names(sheet)
    forfeit = [main.amount(strongbox)] * (strongbox > 0) + [f"the Arsenal ({joined(stored)})"] * bool(stored)
    dice = play.rules.exploration_band(play.campaign.game - 1).dice
    options = [
        Option(
            "explore", "Explore", f"Roll {dice} dice for a location and loot, then visit the Quartermaster."
        ),
        Option(
            "call",
            "Call for Reinforcements",
            f"Up to {main.amount(allowance)} for new models and their kit. "
            f"You give up {joined([*forfeit, 'exploring', 'the Quartermaster'])}.",
        ),
    ]
    hint = f"The warband costs {main.amount(worth)}, and its next Threshold Value is {threshold}."
    if (
        play.choose("reinforcements", "Explore, or call for Reinforcements?", play.explain(hint), options)
        != "call"
    ):
        return False
    gifts = [(perk.rule, perk.with_reinforcements) for perk in perks_of(sheet) if perk.with_reinforcements]
    if stored:
        play.update(arsenal=())
        play.say(f"The Arsenal is abandoned: {joined(stored)}.")
    if strongbox > 0:
        play.gain("Strongbox given up for Reinforcements", {main.key: -strongbox})
    play.gain(f"Reinforcements, from {worth} up to {threshold}", {main.key: allowance})
    for rule, amounts in gifts:
        play.gain(rule, amounts)
    return True
