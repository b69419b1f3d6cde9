"""A warband at a glance, as the front page and the comparison show it."""

from dataclasses import dataclass
from functools import cached_property

from armoury.heraldry import Heraldry
from armoury.registry import PackRegistry
from warbands.builder.readiness import is_far_under_budget
from warbands.builder.roster import is_leader
from warbands.heraldry import heraldry_for
from warbands.models import Warband
from warbands.revisions import sheet_of
from warbands.rules import Sheet
from warbands.stat_blocks import totals_line, verdict


@dataclass(frozen=True)
class WarbandCard:
    warband: Warband
    sheet: Sheet

    @cached_property
    def heraldry(self) -> Heraldry:
        return heraldry_for(self.sheet)

    @cached_property
    def leaders_photo(self) -> str | None:
        """Where the rules mark no leader, the first model stands for one."""
        leaders = [model for model in self.sheet.models if is_leader(model.loadout)]
        return next((model.model.photo for model in leaders or self.sheet.models), None)

    @property
    def totals_line(self) -> str:
        return totals_line(self.sheet)

    @property
    def cost(self) -> str:
        return self.sheet.catalogue.edition.price_text(self.sheet.cost)

    @property
    def budget(self) -> str:
        return self.sheet.catalogue.edition.price_text(self.sheet.budget)

    @property
    def force_size(self) -> int:
        return sum(model.entry.is_model for model in self.sheet.force)

    @property
    def verdict(self) -> str:
        return verdict(self.sheet)

    @property
    def is_legal_so_far(self) -> bool:
        return self.sheet.legal and is_far_under_budget(self.sheet)


def card_of(warband: Warband, registry: PackRegistry) -> WarbandCard:
    return WarbandCard(warband, sheet_of(warband.latest, registry))
