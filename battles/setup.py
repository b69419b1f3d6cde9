"""What is settled when a game starts. Later edits to either warband do not reach it."""

from armoury.schema.battle import Scenario
from warbands.document import Document, Part


class Army(Part):
    document: Document
    pack_versions: tuple[str, ...]


class Setup(Part):
    ours: Army
    opponent: str
    # From a share link or a league. Without it, only their number of models is tracked.
    theirs: Army | None = None
    their_models: int = 0
    their_seat: str | None = None
    scenario: Scenario | None = None
    scenario_source: str = ""

    @property
    def last_turn(self) -> int:
        """0 for a game with no limit."""
        return self.scenario.turns if self.scenario else 0

    @property
    def game_number(self) -> int | None:
        """The game of its campaign that the warband was about to play."""
        campaign = self.ours.document.campaign
        return campaign.game if campaign else None
