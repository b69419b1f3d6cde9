"""What WyrdWars decides about a warband."""

from collections.abc import Iterator

from campaigns.systems.wyrdwars.levels import check_levels, earns_experience, experience_of
from warbands.campaign_system import CampaignSystem
from warbands.rules import SheetModel
from warbands.rules.sheet import Problem, Sheet


class Rules(CampaignSystem):
    def check_list(self, sheet: Sheet) -> Iterator[Problem]:
        return check_levels(sheet)

    def kept_experience(self, model: SheetModel) -> int | None:
        return experience_of(model) if earns_experience(model) or model.career.xp else None
