"""Taking a warband into a campaign, under a Patron."""

from armoury.schema.base import Cost
from campaigns.starting import Way, begin_campaign
from campaigns.systems.trench_crusade.state import State
from campaigns.systems.trench_crusade.tables import tables_of
from warbands.edits import Change
from warbands.rules import Sheet


def start_campaign(
    sheet: Sheet, patron: str, way: Way = "new", played: int = 0, strongbox: Cost | None = None
) -> Change:
    tables = tables_of(sheet.catalogue.edition)
    state = State(patron=patron, spare_xp=played * tables.figures.latecomer_xp if way == "latecomer" else 0)
    name = tables.patrons[patron].name if patron in tables.patrons else "no Patron"
    return begin_campaign(sheet, state, way, played, strongbox, summary=f"Began a campaign under {name}")
