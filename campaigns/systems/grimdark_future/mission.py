"""What the steps know of the mission that was played, and what they have yet to apply."""

from collections import Counter
from dataclasses import dataclass, field

from campaigns.systems.grimdark_future.play import Play, Unit
from campaigns.systems.grimdark_future.schema import Aftermath
from warbands.document import Events
from warbands.rules.joining import units_of


@dataclass
class Mission:
    # Those that took part. The fields below know each unit by the id of its first model.
    units: list[Unit]
    casualties: set[int]
    # What each has earned so far.
    xp: Counter[int] = field(default_factory=Counter)
    # Those that are dead or disbanded, or that have lost the mission's experience in place of dying.
    lost: set[int] = field(default_factory=set)
    # The random events that take the place of a casualty's roll.
    fates: dict[int, Aftermath] = field(default_factory=dict)
    # The random event that lets deaths be rolled again, and whether the army has paid for that.
    second_chance: Aftermath | None = None
    has_paid: bool = False

    @classmethod
    def of(cls, play: Play, events: Events) -> "Mission":
        present = ([model for model in unit if model.id in play.fielded] for unit in units_of(play.before))
        units: list[Unit] = [unit for unit in present if unit]
        fallen = {unit[0].id for unit in units if all(model.id in events.out_of_action for model in unit)}
        return cls(units, fallen)

    @property
    def remaining(self) -> list[Unit]:
        return [unit for unit in self.units if unit[0].id not in self.lost]
