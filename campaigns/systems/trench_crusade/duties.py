"""What a campaign warband still has to roll or choose, and what it may."""

from armoury.names import slug
from armoury.schema.perks import Errand
from armoury.schema.rewards import Reward
from campaigns.systems.trench_crusade.state import State
from warbands.campaign_system import Duty
from warbands.rules import Sheet, SheetModel
from warbands.rules.conditions import holds
from warbands.rules.perks import Held, held, is_elite

# The errand of sharing out a latecomer's experience and making the Advancement Rolls that are due.
ADVANCE = "advance"


def rolls_due(model: SheetModel) -> int:
    rules = model.loadout.catalogue.edition.campaign
    earned = rules.advancements_at(model.career.xp) if rules else 0
    return max(0, earned - model.career.advancements)


def errands_of(sheet: Sheet) -> dict[str, Held[Errand]]:
    """Those that are open now, by key. One that makes a discovery is open until it has been made."""
    campaign = sheet.document.campaign
    made = {found.location for found in campaign.discoveries} if campaign else set()
    return {
        slug(each.effect.errand): each
        for each in held(sheet, Errand)
        if not (each.effect.when and not holds(each.effect.when, sheet, each.model))
        and all(
            slug(reward.discovers) not in made and _is_possible(sheet, reward)
            for reward in each.effect.rewards
        )
    }


def _is_possible(sheet: Sheet, reward: Reward) -> bool:
    if reward.heals and not any(model.career.scars for model in sheet.models):
        return False
    wanted = reward.strikes_off
    return (
        wanted is None
        or sum(wanted.matches(model.loadout.traits) for model in sheet.models) >= reward.how_many
    )


def open_duties(sheet: Sheet) -> list[Duty]:
    duties, spare_xp = [], State.of(sheet.document).spare_xp
    if spare_xp and any(map(is_elite, sheet.models)):
        duties.append(Duty(ADVANCE, f"Share out {spare_xp} Experience Points"))
    elif due := sum(map(rolls_due, sheet.models)):
        duties.append(Duty(ADVANCE, f"Make {due} Advancement Roll{'s' * (due > 1)}"))
    return duties + [Duty(key, each.effect.errand) for key, each in errands_of(sheet).items()]
