"""Two devices that say different things about one roll, choice or deed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Clash:
    subject: str
    saved: str
    unsaved: str


@dataclass(frozen=True)
class Ruling:
    """A player's answer to a ClashError. It settles only the clashes that they read."""

    token: str
    keeps_saved: bool


class ClashError(Exception):
    def __init__(self, clashes: Sequence[Clash]) -> None:
        self.clashes = clashes
        self.token = hashlib.sha256(repr(clashes).encode()).hexdigest()[:20]


def keeps_saved(clashes: Sequence[Clash], ruling: Ruling | None) -> bool:
    """Raises ClashError until the player has said which side stands."""
    error = ClashError(clashes)
    if ruling is None or ruling.token != error.token:
        raise error
    return ruling.keeps_saved
