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
