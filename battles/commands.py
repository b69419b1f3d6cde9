"""The commands of the tracker. They are stored as text, and wait as text in a browser that is offline.

    us-3.blood:+1 us-3.down:1    changes counters
    turn-2 us.morale:1           changes them in Turn 2, even if it has ended since
    opening us-3.down:1          corrects how the Turn in play began
    end-turn 2                   ends Turn 2, unless it has ended already
    result:1                     says how the game ended, which is a counter like any other
    undo KEY                     takes back the event with that key

Without its number or key, end-turn and undo mean the Turn in play and the latest event.
"""

import re
from dataclasses import dataclass

_CHANGE = re.compile(r"([\w.-]+):([+-]?)(\d{1,3})", re.ASCII)
_CHANGES = re.compile(
    rf"(?:turn-(?P<turn>[1-9]\d?) |(?P<opening>opening ))?{_CHANGE.pattern}(?: {_CHANGE.pattern})*", re.ASCII
)
_END_TURN = re.compile(r"end-turn(?: (\d\d?))?", re.ASCII)
_UNDO = re.compile(r"undo(?: (\w+))?", re.ASCII)


@dataclass(frozen=True)
class SetCounters:
    # Each is a counter's name, a sign if the change is relative, and digits.
    changes: list[tuple[str, str, str]]
    turn: int | None
    is_opening: bool


@dataclass(frozen=True)
class EndTurn:
    turn: int | None


@dataclass(frozen=True)
class Undo:
    key: str | None


def parse_event(command: str) -> SetCounters | EndTurn | Undo | None:
    if found := _CHANGES.fullmatch(command):
        turn = int(found["turn"]) if found["turn"] else None
        return SetCounters(_CHANGE.findall(command), turn, bool(found["opening"]))
    if found := _END_TURN.fullmatch(command):
        return EndTurn(int(found[1]) if found[1] else None)
    if found := _UNDO.fullmatch(command):
        return Undo(found[1])
    return None
