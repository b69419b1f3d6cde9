"""The state of a game: named counters, which taps change. static/js/tracker.js mirrors `apply`."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from armoury.schema.battle import BattleFigures, Deed
from battles.setup import Setup
from battles.sides import THEM, US, Side, Unit
from campaigns.sequence.result import own_deeds
from warbands.combat.fighters import figures_of
from warbands.document import MAX_MODELS
from warbands.rules import Sheet

END_TURN, UNDO = "end-turn", "undo"
# A side's Morale Check of this Turn.
PASSED, FAILED = 1, 2
# Who did a Glorious Deed. Our units follow, in order.
BY_WARBAND, BY_OPPONENT, FIRST_DOER = 1, 2, 3
_MOST_TURNS = 99
_MOST_POINTS = 999
_CHANGE = re.compile(r"([\w.-]+):([+-]?)(\d{1,3})", re.ASCII)
# Worked out as a Turn ends, and never set by a tap.
_OPENING = ("opened-down", "opened-out", "opened-shaken")


@dataclass(eq=False)
class Game:
    setup: Setup
    sheet: Sheet
    their_sheet: Sheet | None
    # For each tap that can be undone, what it replaced.
    history: list[dict[str, int]] = field(default_factory=list)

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
        """The highest value of each counter that a tap can change."""
        most = {
            f"deed-{number}": FIRST_DOER + len(self.sides[0].units) - 1 for number in range(len(self.deeds))
        }
        for side in self.sides:
            own = {"points": _MOST_POINTS, "shaken": 1, "fled": 1, "morale": FAILED, "failures": _MOST_TURNS}
            own |= {} if side.sheet else dict.fromkeys(("models", "down", "out"), MAX_MODELS)
            most |= {f"{side.key}.{name}": value for name, value in own.items()}
        for unit in self.units:
            flags = [
                "activated",
                "down",
                "out",
                "survived",
                *(f"used-{copy}" for copy, _ in unit.consumables),
            ]
            most |= {f"{unit.key}.{name}": 1 for name in flags}
            most |= {f"{unit.key}.{marker.key}": marker.most for marker in self.figures.markers}
        return most

    @cached_property
    def cleared(self) -> list[str]:
        """The counters that the end of a Turn puts back to 0."""
        return [name for name in self.most if name.endswith((".activated", ".morale"))]

    @cached_property
    def values(self) -> dict[str, int]:
        values = dict.fromkeys(
            [*self.most, *(f"{side.key}.{name}" for side in self.sides for name in _OPENING)], 0
        )
        for marker in self.figures.markers:
            for unit in self.units if marker.starts_with_keyword else ():
                count = unit.starting_markers(marker.starts_with_keyword)
                values[f"{unit.key}.{marker.key}"] = min(count, marker.most)
        return (
            values | {"turn": 1} | ({} if self.their_sheet else {f"{THEM}.models": self.setup.their_models})
        )

    def of(self, holder: Side | Unit, name: str) -> int:
        return self.values[f"{holder.key}.{name}"]

    def casualties(self, side: Side, units: list[Unit]) -> tuple[int, int]:
        """How many of these are Down, and how many Out of Action."""
        if side.sheet is None:
            return self.of(side, "down"), self.of(side, "out")
        out = [unit for unit in units if self.of(unit, "out")]
        return sum(self.of(unit, "down") for unit in units if unit not in out), len(out)

    def size(self, side: Side) -> int:
        return sum(unit.is_model for unit in side.units) if side.sheet else self.of(side, "models")

    def understands(self, command: str) -> bool:
        changes = [_CHANGE.fullmatch(word) for word in command.split(" ")]
        return command in (END_TURN, UNDO) or all(found and found[1] in self.most for found in changes)

    def apply(self, command: str) -> None:
        """`command` is END_TURN, UNDO, or changes such as "us-3.blood:+1 us-3.down:1"."""
        if command == UNDO:
            self.values.update(self.history.pop() if self.history else {})
            return
        changes = self._next_turn() if command == END_TURN else {}
        for name, sign, digits in _CHANGE.findall(command):
            if name in self.most:
                value = self.values[name] + int(sign + digits) if sign else int(digits)
                changes[name] = max(0, min(value, self.most[name]))
        if replaced := {
            name: self.values[name] for name, value in changes.items() if value != self.values[name]
        }:
            self.history.append(replaced)
            self.values.update(changes)

    def _next_turn(self) -> dict[str, int]:
        changes = dict.fromkeys(self.cleared, 0) | {"turn": min(self.values["turn"] + 1, _MOST_TURNS)}
        wears_off = self.figures.morale_checks.shaken == "one turn"
        for side in self.sides:
            shaken = int(self.of(side, "shaken") and not (wears_off and self.of(side, "opened-shaken")))
            opening = (*self.casualties(side, [unit for unit in side.units if unit.is_model]), shaken)
            changes |= {f"{side.key}.{name}": value for name, value in zip(_OPENING, opening, strict=True)}
            changes[f"{side.key}.shaken"] = shaken
        return changes
