"""The state of a game: named counters, which events change. static/js/tracker-replay.js mirrors `apply`."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from armoury.schema.battle import BattleFigures, Deed
from armoury.schema.campaign import Outcome
from battles.commands import EndTurn, SetCounters, Undo, parse_event
from battles.setup import Setup
from battles.sides import THEM, US, Side, Unit
from battles.turns import ABSENCES, Counters, Turn, backdated, corrections, with_opening
from campaigns.sequence.result import own_deeds
from warbands.combat.fighters import figures_of
from warbands.document import MAX_MODELS
from warbands.rules import Sheet

# What became of a side's Morale Check in a Turn.
PASSED, FAILED, WAIVED = 1, 2, 3
# Who did a Glorious Deed. Our units follow, in order.
BY_WARBAND, BY_OPPONENT, FIRST_DOER = 1, 2, 3
# How a player at the table said that the game ended, for our side.
RESULTS: dict[int, Outcome] = {1: "won", 2: "drawn", 3: "lost"}
# Undoing an event replays those after it, so this bounds the work of reading a game.
UNDO_REACH = 200
_MOST_TURNS = 99
_MOST_POINTS = 999


@dataclass(frozen=True)
class Step:
    """An event that changed something and has not been undone, with what it replaced."""

    key: str
    command: str
    replaced: Counters
    turns: tuple[Turn, ...]
    at: datetime | None = None


@dataclass(eq=False)
class Game:
    setup: Setup
    sheet: Sheet
    their_sheet: Sheet | None
    history: list[Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.values = self._first_values()
        self.turns: tuple[Turn, ...] = (Turn(dict(self.values), {}),)

    @property
    def figures(self) -> BattleFigures:
        return figures_of(self.sheet.catalogue.edition)

    @cached_property
    def sides(self) -> tuple[Side, Side]:
        return Side(US, self.sheet.name, self.sheet), Side(THEM, self.setup.opponent, self.their_sheet)

    @property
    def units(self) -> list[Unit]:
        return [unit for side in self.sides for unit in side.units]

    @cached_property
    def deeds(self) -> list[Deed]:
        """Those that are done during the game."""
        stated = self.setup.scenario.deeds if self.setup.scenario else ()
        return [deed for deed in (*stated, *own_deeds(self.sheet)) if not deed.for_winning]

    @cached_property
    def most(self) -> dict[str, int]:
        """The highest value of each counter that an event can change."""
        most = {
            f"deed-{number}": FIRST_DOER + len(self.sides[0].units) - 1 for number in range(len(self.deeds))
        }
        most |= {"plays-on": 1, "result": max(RESULTS)}
        for side in self.sides:
            # Nothing reads "failures", but the events of version 0.1.0 set it.
            own = {"points": _MOST_POINTS, "shaken": 1, "fled": 1, "morale": WAIVED, "failures": _MOST_TURNS}
            own |= {} if side.sheet else dict.fromkeys(("models", *ABSENCES), MAX_MODELS)
            most |= {f"{side.key}.{name}": value for name, value in own.items()}
        for unit in self.units:
            flags = ["activated", *ABSENCES, "survived", *(f"used-{copy}" for copy, _ in unit.consumables)]
            most |= {f"{unit.key}.{name}": 1 for name in flags}
            most |= {f"{unit.key}.{marker.key}": marker.most for marker in self.figures.markers}
        return most

    @cached_property
    def cleared(self) -> list[str]:
        """The counters that the end of a Turn puts back to 0."""
        return [name for name in self.most if name.endswith((".activated", ".morale"))]

    def _first_values(self) -> Counters:
        values = dict.fromkeys(self.most, 0)
        for marker in self.figures.markers:
            for unit in self.units if marker.starts_with_keyword else ():
                count = unit.starting_markers(marker.starts_with_keyword)
                values[f"{unit.key}.{marker.key}"] = min(count, marker.most)
        return (
            values | {"turn": 1} | ({} if self.their_sheet else {f"{THEM}.models": self.setup.their_models})
        )

    def of(self, holder: Side | Unit, name: str) -> int:
        return self.values[f"{holder.key}.{name}"]

    @property
    def turn(self) -> int:
        return self.values["turn"]

    @property
    def tapped_outcome(self) -> Outcome | None:
        return RESULTS.get(self.values["result"])

    @property
    def shaken_wears_off(self) -> bool:
        return self.figures.morale_checks.shaken == "one turn"

    def size(self, side: Side) -> int:
        return len(side.models) if side.sheet else self.of(side, "models")

    def understands(self, command: str) -> bool:
        event = parse_event(command)
        if isinstance(event, SetCounters):
            return all(name in self.most for name, _, _ in event.changes)
        return event is not None

    def is_out_of_reach(self, command: str) -> bool:
        """Whether this would undo an event that too many others have followed."""
        event = parse_event(command)
        return isinstance(event, Undo) and any(step.key == event.key for step in self.history[:-UNDO_REACH])

    def apply(self, command: str, key: str = "", at: datetime | None = None) -> None:
        match parse_event(command):
            case SetCounters() as event:
                self._record(command, key, at, *self._change(event, at))
            case EndTurn(turn):
                self._record(command, key, at, *self._end_turn(self.turn if turn is None else turn, at))
            case Undo(undone):
                self._undo(undone)

    def _record(
        self, command: str, key: str, at: datetime | None, turns: tuple[Turn, ...], changes: Counters
    ) -> None:
        replaced = {name: self.values[name] for name, value in changes.items() if value != self.values[name]}
        if replaced or (turns is not self.turns and turns != self.turns):
            self.history.append(Step(key, command, replaced, self.turns, at))
            self.values.update(changes)
            self.turns = turns

    def _undo(self, key: str | None) -> None:
        """The game becomes what it would be had that event never been made."""
        recent = self.history[-UNDO_REACH:] if key else self.history[-1:]
        start = next((index for index, step in enumerate(recent) if key in (None, step.key)), len(recent))
        for step in reversed(recent[start:]):
            self.history.pop()
            self.values.update(step.replaced)
            self.turns = step.turns
        for step in recent[start + 1 :]:
            self.apply(step.command, step.key, step.at)

    def _change(self, event: SetCounters, at: datetime | None) -> tuple[tuple[Turn, ...], Counters]:
        if event.is_opening:
            return with_opening(self.turns, self._changes_to(self.turns[-1].opening, event)), {}
        if (number := event.turn or self.turn) < self.turn:
            changes = self._changes_to(self.turns[number - 1].closing, event)
            lasts = dict.fromkeys(self.cleared, 0)
            lasts |= {f"{side.key}.shaken": 1 for side in self.sides if self.shaken_wears_off}
            return backdated(self.turns, self.values, number, changes, lasts)
        changes = self._changes_to(self.values, event)
        last = self.history[-1] if self.history else Step("", "", {}, self.turns)
        # An event that reverses the one before it mends a slip, and leaves no mark on the Turn.
        if changes and changes == last.replaced:
            previous = parse_event(last.command)
            if isinstance(previous, SetCounters) and (previous.turn or self.turn) >= self.turn:
                return last.turns, changes
        found = corrections(self.turns, self.values, changes, last.replaced, at)
        return with_opening(self.turns, found), changes

    def _changes_to(self, counters: Counters, event: SetCounters) -> Counters:
        wanted = {
            name: max(0, min(counters[name] + int(sign + digits) if sign else int(digits), self.most[name]))
            for name, sign, digits in event.changes
            if name in self.most
        }
        return {name: value for name, value in wanted.items() if value != counters[name]}

    def _end_turn(self, number: int, at: datetime | None) -> tuple[tuple[Turn, ...], Counters]:
        if number < self.turn or self.turn == _MOST_TURNS:
            return self.turns, {}
        opening = self.turns[-1].opening
        changes = dict.fromkeys(self.cleared, 0) | {"turn": self.turn + 1}
        if self.shaken_wears_off:
            changes |= {name: 0 for side in self.sides if opening[name := f"{side.key}.shaken"]}
        ended = replace(self.turns[-1], closing=dict(self.values))
        return (*self.turns[:-1], ended, Turn(self.values | changes, {}, at)), changes
