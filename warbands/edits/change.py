"""What an edit returns, and what it raises."""

from dataclasses import KW_ONLY, dataclass

from warbands.document import (
    Document,
)


class EditError(Exception):
    """An edit cannot be made. The message is meant for the player."""


@dataclass(frozen=True)
class Change:
    document: Document
    # A line for the history.
    summary: str
    # A model that the edit made, for the builder to open.
    opens: int | None = None
    _: KW_ONLY
    # In a campaign: its purchases and losses are already in the ledger and the Arsenal.
    is_settled: bool = False
    # What it did may be off the screen, so the builder shows its summary.
    is_noteworthy: bool = False
    # Lines for a league's log, by kind: "roll", "undo" or "adjustment".
    log: tuple[tuple[str, str], ...] = ()
