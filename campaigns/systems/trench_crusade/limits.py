"""How many Battle Scars and Experience Points a model can have."""

from armoury.schema.perks import Perk
from armoury.schema.size_limits import MAXIMUMS
from campaigns.systems.trench_crusade.tables import tables_of
from warbands.rules.loadout import Loadout


def unfit_at(loadout: Loadout) -> int:
    extra = sum(perk.extra_scars for perk in loadout.effects_of(Perk))
    return tables_of(loadout.catalogue.edition).figures.unfit_at + min(
        extra, MAXIMUMS["effects"]["extra_scars"]
    )


def xp_cap(loadout: Loadout) -> Perk | None:
    caps = [perk for perk in loadout.effects_of(Perk) if perk.max_xp is not None]
    return min(caps, key=lambda perk: perk.max_xp or 0, default=None)
