"""What this system keeps about an army, beyond what every campaign does."""

from campaigns.systems.grimdark_future.tables import tables_of
from warbands.document import SystemState
from warbands.rules import Sheet


class State(SystemState):
    no_permadeath: bool = False
    # A house rule's change to the starting points.
    extra_funds: int = 0


def funds_of(sheet: Sheet) -> int:
    return max(0, tables_of(sheet.catalogue.edition).figures.funds + State.of(sheet.document).extra_funds)


def main_currency(sheet: Sheet) -> str:
    return sheet.catalogue.edition.ruleset.currencies[0].key
